"""The command table, dispatch, and one file for each family of commands."""
