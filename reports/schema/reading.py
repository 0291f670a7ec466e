"""Reading back a run's results.json."""

import json
from pathlib import Path
from typing import Any, TypeAlias

from reports.schema.results import FORMAT, NOT_SELECTED, VERSION, Status

RESULTS = "results.json"
MOST_BYTES = 2**28

Record: TypeAlias = dict[str, Any]


class ReportError(ValueError):
    """A run or a key cannot be used. The message names where and why."""


def run_folder(run: str | Path) -> Path:
    """A run is named by its folder, its results or its signed report."""
    path = Path(run).expanduser()
    if not path.exists():
        raise ReportError(f"{path}: no such file or folder")
    return path if path.is_dir() else path.parent


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise ReportError(f"{path}: no such file")
    if path.stat().st_size > MOST_BYTES:
        raise ReportError(f"{path}: larger than the limit of {MOST_BYTES // 2**20} MiB")
    return path.read_bytes()


def results_path(run: str | Path) -> Path:
    path, folder = Path(run).expanduser(), run_folder(run)
    return folder / RESULTS if path == folder or path.name.endswith((".dsse.json", ".sigstore.json")) else path


def read_results(run: str | Path) -> Record:
    path = results_path(run)
    return parse_results(read_bytes(path), path)


def versioned(data: bytes, format: str, newest: int) -> Record:
    """Raises KeyError, TypeError or ValueError, for the caller to name the file."""
    record = dict(json.loads(data))
    if record["format"] != format:
        raise ValueError(f"it is a {record['format']} file")
    if int(record["version"]) > newest:
        raise ValueError(f"its format version {record['version']} needs a newer flylock")
    return record


def parse_results(data: bytes, path: Path) -> Record:
    """What a version 1 file may lack is filled in."""
    try:
        record = versioned(data, FORMAT, VERSION)
        Status(record["verdict"])
        checks = [(str(each["name"]), Status(each["status"]), str(each["summary"])) for each in record["checks"]]
        selected = [name for name, _, summary in checks if summary != NOT_SELECTED]
        usual = {"selected": selected, "excused": [], "device": None, "run": {"command": "verify"}}
        return usual | record | {"partial": bool(record["partial"]), "inputs": dict(record["inputs"])}
    except KeyError as error:
        raise ReportError(f"{path}: not a run's results: it lacks {error}") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise ReportError(f"{path}: not a run's results: {error}") from error
