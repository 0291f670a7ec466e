"""Training the small pilot."""

from functools import partial
from pathlib import Path

from fly_core.support.destination import Destination, files_under
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress, no_progress
from fly_core.support.storage import hidden_folder
from flylock.outputs import require_writable

TRAINING_STEPS, MOST_TRAINING_STEPS = 3000, 1_000_000


def train_pilot(
    out: str | Path, *, seed: int = 0, steps: int = TRAINING_STEPS, progress: Progress | None = None
) -> Path:
    """Train a small pilot on the CPU, into a new folder that `host` then takes. The defaults are the built-in one's."""
    folder = Path(out).expanduser().absolute()
    for name, value, least, most in (("seed", seed, 0, 2**63 - 1), ("steps", steps, 1, MOST_TRAINING_STEPS)):
        if value not in range(least, most + 1):
            raise InputError(f"--{name} must be from {least} to the limit of {most:,}, not {value}")
    require_writable(folder)
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder}: is not empty; choose another --out")
    from fly_core.world.pilots.training import train

    with hidden_folder(folder if folder.exists() else folder.parent) as stage:
        train(stage, seed, steps, partial(progress or no_progress, "training"))
        nothing_listed = Destination(folder, lambda _: {}, (), overwrite=False)
        nothing_listed.commit(stage, files_under(stage)[::-1])  # the config last
    return folder
