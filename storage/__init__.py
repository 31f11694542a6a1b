"""Durable records, one TinyDB file for each owner. Knows nothing of the bot."""
