"""The commands that examine a model."""

from nbbot.commands import explaining, measuring, tuning

COMMANDS = (*measuring.COMMANDS, *explaining.COMMANDS, *tuning.COMMANDS)
