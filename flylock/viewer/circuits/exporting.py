"""A folder that runs a run's circuits in a browser, from any static web server."""

from pathlib import Path

from fly_core.support.errors import InputError
from flylock.outputs.folder import OutputFolder, require_its_own_folder
from flylock.outputs.listing import Kind
from flylock.viewer.circuits.scene import find_scene

EXPORTED = ("cartpole", "xox")


def export_circuit(run: str | Path, out: str | Path, *, overwrite: bool = False) -> Path:
    """Write the page and the circuits of a cartpole or xox run that passed. Returns the folder."""
    scene = find_scene(run)
    folder = Path(out).expanduser()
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
    output = OutputFolder(folder, "export", overwrite, writes=files, reads=scene.models.values(), kind=Kind.EXPORT)
    with output.staging() as stage:
        for name, read in files.items():
            (stage / name).write_bytes(read())
    return folder
