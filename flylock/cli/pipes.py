"""Printing to a reader that may leave early, as `head` does."""

import os
import sys
from typing import Any, TextIO


class _Stream:
    """A text stream that discards its output once the reader has gone."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except ConnectionError:
            self._discard_the_rest()
            return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except ConnectionError:
            self._discard_the_rest()

    def _discard_the_rest(self) -> None:
        null = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null, self._stream.fileno())
        os.close(null)


def outlive_readers() -> None:
    """Let the command finish when stdout or stderr is closed, since rich and typer would both exit with 1.

    This lasts until the process ends, because Python's own last flush would change the status too.
    """
    if sys.stdout:
        sys.stdout = _Stream(sys.stdout)
    if sys.stderr:
        sys.stderr = _Stream(sys.stderr)
