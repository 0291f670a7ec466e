"""A user's text, made to stay text wherever it is shown."""

import re


def in_a_spreadsheet(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + cell if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def printable(text: str) -> str:
    """Control codes would steer a terminal, and XML cannot hold them."""
    return re.sub(
        r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]",
        lambda match: ascii(match[0])[1:-1],
        text,
    )


def in_markdown(text: str) -> str:
    return re.sub(r"[!-+/:<-@\[-`{-~]|(?<=www)\.", r"\\\g<0>", printable(text))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
