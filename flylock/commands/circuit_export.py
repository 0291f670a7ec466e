"""A folder that runs a run's circuits in a browser, from any static web server."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from fly_core.support.errors import InputError
from flylock.options.declaring import Option, command
from flylock.options.shared import Overwrite
from flylock.outputs.folder import OutputFolder, require_its_own_folder
from flylock.outputs.listing import Kind
from flylock.viewer.circuits.scene import find_scene

EXPORTED = ("cartpole", "xox")


@dataclass(frozen=True)
class Options:
    run: Annotated[str | Path, Option("A run of cartpole or xox that passed.", "RUN_DIR", is_argument=True)]
    out: Annotated[str | Path, Option("A folder of its own for the page.", "DIR")]
    _: KW_ONLY
    overwrite: Overwrite = False


@command(Options)
def export_circuit(options: Options) -> Path:
    """Write a page that runs the trained circuits in the browser alone, from any static web server."""
    run = options.run
    scene = find_scene(run)
    folder = Path(options.out).expanduser()
    if not scene:
        raise InputError(f"{run}: is not a run of `flylock circuit`")
    if scene.experiment not in EXPORTED:
        raise InputError(
            f"only {' and '.join(EXPORTED)} run in a browser alone; watch this one with `flylock serve {run}`"
        )
    if not scene.passed:
        raise InputError(f"{run}: its checks did not pass, so its circuits are not exported")
    require_its_own_folder(folder, Kind.EXPORT)
    files = scene.files("alone")
    output = OutputFolder(
        folder, "export", options.overwrite, writes=files, reads=scene.models.values(), kind=Kind.EXPORT
    )
    with output.staging() as stage:
        for name, read in files.items():
            (stage / name).write_bytes(read())
    return folder
