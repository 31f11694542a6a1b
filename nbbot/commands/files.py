"""The commands that take or give files, and those that share a dataset."""

from nbbot.commands import exporting, file_answers, sharing, uploading

COMMANDS = (*uploading.COMMANDS, *file_answers.COMMANDS, *exporting.COMMANDS, *sharing.COMMANDS)
