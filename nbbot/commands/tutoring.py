"""The commands for studying: checking, practice, homework and printing."""

from nbbot.commands import checking, homework_setting, homework_taking, practising, printing

COMMANDS = (
    *checking.COMMANDS,
    *practising.COMMANDS,
    *homework_setting.COMMANDS,
    *homework_taking.COMMANDS,
    *printing.COMMANDS,
)
