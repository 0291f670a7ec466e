"""The stages of run.py on the imitation of a GPU, with a fly of 21 neurons.

It exits with 0 if every check passes but `gpu`, which needs a real one. The recorded verdict is therefore never a pass.
Each check's figures count the steps, launches and synchronisations that it would ask of a GPU.
"""

import sys
import time
from pathlib import Path

MINUTES = 240  # more than it needs

if __name__ == "__main__":
    began = time.monotonic()
    tests = Path(__file__).resolve().parents[1]
    sys.path[:0] = [str(tests.parent), str(tests)]

    from flylock.cli.pipes import outlive_readers

    from gpu.stages.command import run_command
    from gpu.stages.plan import GPU, REHEARSAL

    outlive_readers()
    result = run_command(__doc__, REHEARSAL, MINUTES, began)
    unmet = [name for name in result.selected if name != GPU and not result[name].passed]
    print(f"The rehearsal did not pass: {'; '.join(unmet)}." if unmet else "The rehearsal passed.")
    sys.exit(1 if unmet else 0)
