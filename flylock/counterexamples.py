"""What a failed check leaves behind: a plot, and a small file from which `replay` runs it again."""

import base64
import json
from pathlib import Path

from fly_core.dynamics import STEPS_PER_MS
from fly_core.errors import InputError
from fly_core.inputs.tables import check_file
from flylock.inputs import Inputs
from oracles.case import Case
from reports.plots import plot_failure
from reports.results import CheckResult, Status, write_json

FORMAT, VERSION = "flylock.counterexample", 1


def write_evidence(folder: Path, inputs: Inputs, case: Case, checks: list[CheckResult]) -> None:
    for check in checks:
        if check.status != Status.FAILED:
            continue
        if check.failure:
            title = f"{check.name} failed on {inputs.connectome} ({case.source.description})"
            plot_failure(folder / f"failure-{check.name}.png", check.failure, title)
        named = case.source.folder != Path(inputs.connectome).expanduser()
        record = {
            "format": FORMAT,
            "version": VERSION,
            "check": check.name,
            "found": check.summary,
            "connectome": str(inputs.connectome if named else case.source.folder.absolute()),
            "sha256": case.source.hashes,
            # The whole run, so that sampled stretches and restarts fall where they did, and a mended check can pass.
            "steps": case.steps,
            "adapt": case.adapt,
            "threads": case.threads,
            "stock_steps": case.stock_steps,
            "device": case.device,
            # The file itself, not what the loader made of it, since the loader may be at fault.
            "stimulus_suffix": case.stimulus.suffix,
            "stimulus_base64": base64.b64encode(case.stimulus.read_bytes()).decode(),
        }
        write_json(folder / f"counterexample-{check.name}.json", record)


def read_counterexample(path: Path, scratch: Path) -> tuple[str, Inputs, dict[str, str]]:
    """The check, its inputs and the connectome's hashes. The stimulus is written into `scratch`."""
    check_file(path)
    try:
        record = json.loads(path.read_text(encoding="utf-8-sig"))
        if record["format"] != FORMAT:
            raise ValueError(f"it is a {record['format']} file")
        if record["version"] > VERSION:
            raise ValueError(f"its format version {record['version']} needs a newer flylock")
        stimulus = (scratch / "stimulus").with_suffix(record["stimulus_suffix"])
        stimulus.write_bytes(base64.b64decode(record["stimulus_base64"], validate=True))
        settings = record["steps"] / STEPS_PER_MS, record["adapt"], record["threads"], record["stock_steps"]
        inputs = Inputs(str(record["connectome"]), stimulus, *settings, record.get("device", "cpu"))
        return str(record["check"]), inputs, dict(record["sha256"])
    except KeyError as error:
        raise InputError(f"{path}: not a counterexample: it lacks {error}") from error
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: not a counterexample: {error}") from error
