"""A whole run."""

from dataclasses import dataclass

from fly_core.engines.engine import Recording
from fly_core.engines.state import State


@dataclass(frozen=True)
class Outcome:
    recording: Recording
    final: State
