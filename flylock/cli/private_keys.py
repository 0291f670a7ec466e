"""Refuses a private key anywhere but as the value of --key, since an error would print it and a log would keep it."""

from collections.abc import Iterable

from fly_core.support.errors import InputError

MARK = "PRIVATE KEY-----"


def refuse_stray_keys(words: list[str], values: Iterable[tuple[str, str]]) -> None:
    """`values` has the options as they were parsed: after `--out $UNSET`, the word `--key` is only a value."""
    in_place = sum(option == "--key" and MARK in value for option, value in values)
    if sum(MARK in word for word in words) > in_place:
        raise InputError("an argument holds a private key, but is not the value of a command's --key")
