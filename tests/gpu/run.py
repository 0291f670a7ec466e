"""Everything that needs a real GPU, on a full-size demo fly, with the most wanted results first.

It runs from a checkout as it is, and needs neither nox, Brian2, Dask nor the shared folder. Each result, timing and
log line reaches the folder as it is made. docs/cuda.md describes the stages.
"""

import sys
import time
from pathlib import Path

MINUTES = 9.5

if __name__ == "__main__":
    began = time.monotonic()
    tests = Path(__file__).resolve().parents[1]
    sys.path[:0] = [str(tests.parent), str(tests)]

    from flylock.cli.pipes import outlive_readers

    from gpu.stages.command import run_command
    from gpu.stages.plan import Settings

    outlive_readers()
    sys.exit(run_command(__doc__, Settings(), MINUTES, began).exit_status)
