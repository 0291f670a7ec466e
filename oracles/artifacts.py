"""What the checks share about a case: each thing is built once, when it is first needed, and recorded."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, Self, TypeVar, overload

Value = TypeVar("Value")
Artifacts = dict["Artifact[Any]", Any]  # all that has been built for one case


class Owner(Protocol):
    @property
    def artifacts(self) -> Artifacts: ...


class Artifact(Generic[Value]):
    """One thing that is built from a case. Call it with the case or, if `Case` declares it, read it as an attribute."""

    def __init__(self, build: Callable[[Any], Value]) -> None:
        self._build = build
        self.__doc__ = build.__doc__

    def __call__(self, case: Owner) -> Value:
        if self not in case.artifacts:
            case.artifacts[self] = self._build(case)
        value: Value = case.artifacts[self]
        return value

    def if_built(self, case: Owner) -> Value | None:
        """Return it only if something has needed it, so that a report names nothing that the run did not use."""
        return case.artifacts.get(self)

    @overload
    def __get__(self, case: None, owner: type) -> Self: ...
    @overload
    def __get__(self, case: Owner, owner: type) -> Value: ...
    def __get__(self, case: Owner | None, owner: type) -> Self | Value:
        return self if case is None else self(case)


class DeviceArtifact(Artifact[Value]):
    """An artifact that holds only for the device on which it was built."""
