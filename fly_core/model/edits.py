"""Noticing that weights have been edited in place, at the cost of a counter each."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

import torch

Result = TypeVar("Result")


class UntilEdited(Generic[Result]):
    """Keeps a function's result for as long as these tensors stay as they are."""

    def __init__(self, tensors: Iterable[torch.Tensor], *known: Result) -> None:
        """Watch these tensors. `known` is the result for them as they are, if there is one."""
        self._tensors = [each for each in tensors if not each.is_inference()]
        self._versions = self._now()
        self._results = known

    def _now(self) -> list[int]:
        return [each._version for each in self._tensors]

    def get(self, compute: Callable[[], Result]) -> Result:
        if not self._results or self._now() != self._versions:
            self._results = (compute(),)
            self._versions = self._now()
        return self._results[0]
