"""How long work tells its caller what it is doing."""

from collections.abc import Callable

# Called with what is being done, how much of it is done, and of how much (None if unknown).
Progress = Callable[[str, int, int | None], None]


def no_progress(task: str, done: int, total: int | None) -> None:
    pass
