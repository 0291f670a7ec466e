"""Times one workload on the CPU in a fresh process, so that its memory and start-up are its own."""

import json
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from fly_core.engines.state import State
from flylock.benchmark.workloads import Workload, recorded_sha256, runner_for
from flylock.inputs import Inputs
from flylock.siblings import ROOT
from oracles.case import Case
from reports.timings import Row

_COMMAND = "import sys; sys.path.append(sys.argv[1]); from flylock.benchmark.worker import main; main(sys.argv[2])"


class WorkerError(RuntimeError):
    pass


def measure(case: Case, workload: Workload, repeats: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(prefix="flylock-") as folder:
        if workload.start:
            workload.start.save(Path(folder, "start.safetensors"))
        inputs = [
            str(case.source.folder.absolute()),
            str(case.stimulus),
            workload.steps.stop / 10,
            case.adapt,
            workload.row.threads,
        ]
        Path(folder, "job.json").write_text(json.dumps([inputs, asdict(workload.row), repeats]))
        command = [sys.executable, "-P", "-c", _COMMAND, str(ROOT), folder]
        process = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if process.returncode:
            raise WorkerError("".join(process.stderr.strip().splitlines()[-1:]) or f"exit status {process.returncode}")
        return dict(json.loads(Path(folder, "result.json").read_text()))


def main(folder: str) -> None:
    inputs, fields, repeats = json.loads(Path(folder, "job.json").read_text())
    row, start = Row(**fields), Path(folder, "start.safetensors")
    began = time.perf_counter()
    with replace(Inputs(*inputs), device="cpu").open(None, cached=False) as case:
        load_seconds = time.perf_counter() - began
        runner = runner_for(case, row, State.load(start) if start.exists() else None, repeats)
        hashes = [recorded_sha256(runner.run(), runner.ids) for _ in range(1 if row.engine == "brian2" else repeats)]
    result = {
        "threads": runner.threads,
        # The references are charged for their own reader, not for the loaders' look at the files.
        "load_seconds": runner.load_seconds or load_seconds,
        "compile_seconds": runner.compile_seconds,
        "step_seconds": runner.step_seconds,
        "peak_bytes": _peak_bytes(),
        "hashes": hashes,
    }
    Path(folder, "result.json").write_text(json.dumps(result))


def _peak_bytes() -> int | None:
    """Of this process or the largest that it started. Its own ru_maxrss would include its parent's."""
    if sys.platform != "linux":
        return None
    import resource

    own = re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return 1024 * max(int(own[1]), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) if own else None
