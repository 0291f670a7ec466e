"""A folder that runs a run's circuits in a browser, from any static web server."""

from contextlib import suppress
from pathlib import Path

from fly_core.errors import InputError
from fly_core.storage import hidden_folder
from flylock.outputs import CIRCUIT, is_output, require_writable
from flylock.viewer.circuits.scene import FORMAT, VERSION, find_scene
from flylock.viewer.files import SCENE
from reports.reading import versioned

EXPORTED = ("cartpole", "xox")


def _exported_circuits(folder: Path) -> set[str]:
    """Empty unless the folder is an export."""
    with suppress(OSError, KeyError, TypeError, ValueError):
        names = (each["file"] for each in versioned((folder / SCENE).read_bytes(), FORMAT, VERSION)["models"])
        return set(filter(CIRCUIT.fullmatch, names))
    return set()


def export_circuit(run: str | Path, out: str | Path, *, overwrite: bool = False) -> Path:
    """Write the page and the circuits of a cartpole or xox run that passed. Returns the folder."""
    scene, folder = find_scene(run), Path(out).expanduser()
    if not scene:
        raise InputError(f"{run}: is not a run of `flylock circuit`")
    if scene.experiment not in EXPORTED:
        raise InputError(
            f"only {' and '.join(EXPORTED)} run in a browser alone; watch this one with `flylock serve {run}`"
        )
    if not scene.passed:
        raise InputError(f"{run}: its checks did not pass, so its circuits are not exported")
    nearest, earlier = require_writable(folder), _exported_circuits(folder)
    if folder.exists() and any(folder.iterdir()):
        if not earlier or any(is_output(path.name) and path.name not in earlier for path in folder.iterdir()):
            raise InputError(f"{folder}: holds other files; an export needs a folder of its own")
        if not overwrite:
            raise InputError(f"{folder}: already holds an export; choose another, or add --overwrite")
    with hidden_folder(nearest) as stage:
        for name, read in (files := scene.files("alone")).items():
            (stage / name).write_bytes(read())
        folder.mkdir(parents=True, exist_ok=True)
        for name in files:
            (stage / name).replace(folder / name)
    for name in earlier - files.keys():
        (folder / name).unlink(missing_ok=True)
    return folder
