"""Placeholder."""

from nbbot.commands.request import Command

COMMANDS: tuple[Command, ...] = ()
