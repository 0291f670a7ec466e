"""Where a run's files go, and which earlier ones they may replace."""

from flylock.outputs.folder import OutputFolder, require_writable
from flylock.outputs.names import CIRCUIT

__all__ = ["CIRCUIT", "OutputFolder", "require_writable"]
