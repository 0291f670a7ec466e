"""Keeps Ctrl-C and SIGTERM from cutting short the writing of a report."""

import math
import signal
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, Self

ECHO_SECONDS = 2  # a wrapper such as `timeout` sends one Ctrl-C on a second time


class Interrupts:
    """In its block an interrupt acts as usual, unless it echoes the last one or comes after `hold()`.

    A held interrupt is delivered as the block ends, if no exception is ending it already.
    """

    def __init__(self) -> None:
        self._handlers: dict[int, Callable[[int, FrameType | None], Any]] = {}
        self._held_until = -math.inf
        self._held: int | None = None

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():  # the only one that is interrupted
            for number in (signal.SIGINT, signal.SIGTERM):
                if callable(handler := signal.getsignal(number)):
                    self._handlers[number] = handler
                    signal.signal(number, self._receive)
        return self

    def hold(self) -> None:
        self._held_until = math.inf

    def _receive(self, number: int, frame: FrameType | None) -> None:
        if time.monotonic() < self._held_until:
            self._held = number
            return
        self._held_until = time.monotonic() + ECHO_SECONDS
        self._handlers[number](number, frame)

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        if self._held is None or error_type:
            return
        try:
            self._handlers[self._held](self._held, None)
        except KeyboardInterrupt as interrupt:
            interrupt.add_note("INTERRUPTED after every check had run. The whole report was written.")
            raise
