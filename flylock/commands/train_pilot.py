"""Training the small pilot."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

from fly_core.support.destination import Destination, files_under
from fly_core.support.errors import InputError
from fly_core.support.progress import no_progress
from fly_core.support.storage import hidden_folder
from flylock.options.declaring import Option, command
from flylock.options.shared import Watched
from flylock.outputs import require_writable

MOST_STEPS = 1_000_000


@dataclass(frozen=True)
class Options(Watched):
    out: Annotated[str | Path, Option("A new folder for the pilot.", "DIR")]
    _: KW_ONLY
    seed: Annotated[int, Option("The seed of the first weights and of the situations.", "N")] = 0
    steps: Annotated[int, Option("Training steps, of about 45 situations each.", "N")] = 3000


@command(Options)
def train_pilot(options: Options) -> Path:
    """Train a small pilot on the scripted pilot's moves, as the built-in one was.

    It trains on the CPU, and returns a folder that `host` takes.
    """
    folder = Path(options.out).expanduser().absolute()
    seed, steps = options.seed, options.steps
    for name, value, least, most in (("seed", seed, 0, 2**63 - 1), ("steps", steps, 1, MOST_STEPS)):
        if value not in range(least, most + 1):
            raise InputError(f"--{name} must be from {least} to the limit of {most:,}, not {value}")
    require_writable(folder)
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder}: is not empty; choose another --out")
    from fly_core.world.pilots.training import train

    with hidden_folder(folder if folder.exists() else folder.parent) as stage:
        train(stage, seed, steps, partial(options.progress or no_progress, "training"))
        nothing_listed = Destination(folder, lambda _: {}, (), overwrite=False)
        nothing_listed.commit(stage, files_under(stage)[::-1])  # the config last
    return folder
