"""Writes docs/options.md from the commands' declarations. Run it after changing an option."""

import inspect
from collections import defaultdict
from pathlib import Path

from flylock.cli.application import COMMANDS, module_of
from flylock.cli.declared import declared_in

PAGE = Path(__file__).resolve().parents[2] / "docs/options.md"
PYTHON_ONLY = ("simulate_batch", "compile_fly")
HEAD = """<!-- Written by tests/whole/options_page.py. Change an option where it is declared. -->
# Options

This page gives the meaning of every argument of the [commands](commands.md) and of their [Python functions](api.md).
An argument's Python name is its option's, with underscores, unless one is shown.
An option marked … may be repeated, and takes one value or a list in Python.
"""
COLUMNS = "| argument | meaning | default |\n|---|---|---|\n"


def name_of(each, in_python):
    option = each.option
    if in_python or option.python_only or option.subcommands:
        return f"`{each.name}`"
    words = option.metavar.strip("[].") if option.is_argument else f"{each.flag} {option.metavar or ''}".strip()
    python_name = f" (`{each.name}`)" if option.flag or option.is_argument else ""
    return f"`{words}`{' …' if option.repeats else ''}{python_name}"


def default_of(each):
    if each.default is inspect.Parameter.empty:
        return "required"
    if each.option.default:
        return each.option.default
    if each.default is False:
        return "off"
    if each.default in (None, (), ""):
        return "none"
    return f"`{each.default:g}`" if isinstance(each.default, float) else f"`{each.default}`"


def row(each, in_python=False):
    return f"| {name_of(each, in_python)} | {each.option.meaning} | {default_of(each)} |\n"


def shared_options(commands):
    """Return, by name, the options that several commands declare alike, in the form that most of them have."""
    by_name = defaultdict(list)
    for each in (each for command in commands for each in command.options):
        by_name[each.name].append(each)
    shared = {}
    for name, declared in sorted(by_name.items()):
        rows = list(map(row, declared))
        commonest = max(rows, key=rows.count)
        if rows.count(commonest) > 1:
            shared[name] = declared[rows.index(commonest)]
    return shared


def section(title, command, shared):
    in_python = title.startswith("flylock.")
    by_position = ", ".join(each.name for each in command.options if each.is_positional)
    text = f"\n## `{title}`\n\n{command.summary}\nIn Python: `flylock.{command.function}({by_position}, ...)`.\n"
    taken, rows = [], []
    for each in (each for each in command.options if not each.option.hidden):
        common = shared.get(each.name)
        if common is None or common.option.meaning != each.option.meaning:
            rows.append(row(each, in_python))
            continue
        name = each.name if in_python or each.option.python_only or each.option.is_argument else each.flag
        own_default = "" if default_of(each) == default_of(common) else f" (default: {default_of(each)})"
        taken.append(f"`{name}`{own_default}")
    if taken:
        text += f"\nShared options: {', '.join(taken)}.\n"
    if rows:
        text += f"\n{COLUMNS}{''.join(rows)}"
    return text


def page():
    commands = {f"flylock {command}": declared_in(module_of(command)) for command in COMMANDS}
    commands |= {f"flylock.{name}": declared_in(name) for name in PYTHON_ONLY}
    shared = shared_options(commands.values())
    sections = (section(title, command, shared) for title, command in commands.items())
    return f"{HEAD}\n## Shared options\n\n{COLUMNS}{''.join(map(row, shared.values()))}{''.join(sections)}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
