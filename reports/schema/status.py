"""How a check ends, and how several endings make one verdict."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import StrEnum


class Status(StrEnum):
    """How a check ended. Only PASSED is true, so that `assert check.status` can fail."""

    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not run"

    def __bool__(self) -> bool:
        return self is Status.PASSED


def worst(statuses: Iterable[Status]) -> Status:
    """Return the verdict on several statuses. It is a pass only if there is one at least, and all passed."""
    found = set(statuses)
    if Status.FAILED in found:
        return Status.FAILED
    return Status.PASSED if found == {Status.PASSED} else Status.NOT_RUN


class TrueIfPassed(ABC):
    """A result that carries a verdict. It is true only if it passed, so that `assert result` can fail.

    Where such a result is optional, test it with `is None`: `if result` would take a failure for no result.
    """

    @property
    @abstractmethod
    def passed(self) -> bool: ...

    def __bool__(self) -> bool:
        return self.passed
