"""Holding back Ctrl-C and SIGTERM for the moment in which a finished run is written."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Deliver an interrupt that comes during the block once it has ended."""
    if threading.current_thread() is not threading.main_thread():  # the only one that is interrupted
        yield
        return
    received: list[int] = []
    ours = [each for each in SIGNALS if signal.getsignal(each) is not None]  # one set from C could not be put back
    handlers = {each: signal.signal(each, lambda number, _: received.append(number)) for each in ours}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if received:
        signal.raise_signal(received[0])
