"""Refuses values that the parser would mishandle: a repeated option's, of which it keeps only the last, and a key."""

from copy import copy
from typing import Any

from typer.core import TyperGroup, TyperOption

from flylock.cli.private_keys import refuse_stray_keys
from flylock.options.command_line import single_values


def check_values(command: Any, words: list[str]) -> None:
    """Refuse a misplaced private key, and an option that takes one value but is given two."""
    values = _option_values(command, words)
    refuse_stray_keys(words, values)
    single_values(values)


def _option_values(command: Any, words: list[str]) -> list[tuple[str, str]]:
    """Parse the words as the subcommand will, and return every value of each option that takes one.

    Usage errors are left to the real parse.
    """
    while isinstance(command, TyperGroup):
        names = [word for word in words if not word.startswith("-")]  # a group's own options take no values
        if not names or names[0] not in command.commands:
            return []
        command, words = command.commands[names[0]], words[words.index(names[0]) + 1 :]

    collecting = copy(command)
    collecting.params = [copy(parameter) for parameter in command.params]
    options = [each for each in collecting.params if _takes_one_value(each)]
    for option in options:
        option.multiple = True
    parser = collecting.make_parser(
        collecting.context_class(collecting, resilient_parsing=True, ignore_unknown_options=True)
    )
    given, _, _ = parser.parse_args(list(words))
    return [(option.opts[0], value) for option in options for value in given.get(option.name, ())]


def _takes_one_value(parameter: object) -> bool:
    return isinstance(parameter, TyperOption) and not (parameter.multiple or parameter.is_flag)
