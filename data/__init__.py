"""Example tables, installed as `nbbot.examples`."""
