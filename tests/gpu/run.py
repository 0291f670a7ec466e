"""Everything that needs a real GPU: the GPU tests, then the checks and the benchmark on a full-size demo fly.

    python tests/gpu/run.py [--out FOLDER]

It runs from a checkout as it is, and needs neither nox, Brian2 nor the shared folder. It writes results.json, anew
after each stage, so a run that is cut short leaves a file that says what was not run.
"""

import argparse
import atexit
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))
SCRATCH = tempfile.TemporaryDirectory(prefix="flylock-gpu-")
os.environ.setdefault("FLYLOCK_CACHE", SCRATCH.name)  # before flylock is imported

from fly_core.devices import describe_device, find_gpu, usable_cores  # noqa: E402
from fly_core.inputs.conditions import Condition  # noqa: E402
from fly_core.storage import written_atomically  # noqa: E402
from flylock.benchmark import closed_loop, hosted  # noqa: E402
from flylock.benchmark.timing import all_timed, time_engines  # noqa: E402
from flylock.cli import terminal  # noqa: E402
from flylock.evidence import weights_record  # noqa: E402
from flylock.inputs import Inputs  # noqa: E402
from flylock.provenance import at_the_end, describe_run  # noqa: E402
from flylock.verification import CHECK_NAMES  # noqa: E402
from flylock.versions import versions  # noqa: E402
from oracles.case import Trial  # noqa: E402
from oracles.runner import guarded  # noqa: E402
from properties.suite import run_named  # noqa: E402
from reports import overview, tables  # noqa: E402
from reports.results import CheckResult, Status, Verification, write_json  # noqa: E402

FULL_SIZE = Inputs("demo:166700", None, 1000, False, device="cuda", host="pilot")
CHECKS = [name for name in CHECK_NAMES if name != "brian2"]
EXCITED_CHECKS, EXCITED_MS = ("lockstep", "stock", "cuda"), 50
EXCITED = Trial(Condition.of(["sugar", "antenna"], "type:demo taste brake"))
MOST_TEST_PROCESSES = 8


class Tests:
    """The tests that take the `gpu` fixture, with the mutants. They run beside the checks, and end before timing."""

    def __init__(self, scratch, selection):
        self._report, self._log = scratch / "tests.xml", scratch / "tests.log"
        processes = min(MOST_TEST_PROCESSES, usable_cores() // 2)
        command = [sys.executable, "-m", "pytest", "--quiet", f"--junit-xml={self._report}", *selection]
        command += ["-o", "addopts=", *["-n", str(processes)] * (processes > 1 and bool(find_spec("xdist")))]
        # So that no test can fall back on the imitation.
        environment = os.environ | {"FLYLOCK_REQUIRE_GPU": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
        with self._log.open("w") as log:
            self._process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=log, stderr=log)
        atexit.register(self._process.terminate)

    def result(self):
        status = self._process.wait()
        print(self._log.read_text(errors="replace"))
        if not self._report.exists():
            return CheckResult("tests", Status.NOT_RUN, f"pytest ended with status {status} and no report")
        suite = ElementTree.parse(self._report).find("testsuite")
        outcomes = {
            kind: [test.get("name") for test in suite.iterfind(f"testcase[{kind}]")]
            for kind in ("failure", "error", "skipped")
        }
        total, failed, skipped = int(suite.get("tests")), outcomes["failure"] + outcomes["error"], outcomes["skipped"]
        verdict = Status.FAILED if failed else Status.NOT_RUN if status or skipped or not total else Status.PASSED
        summary = f"of {total} GPU tests, {len(failed)} failed and {len(skipped)} were skipped"
        figures = {"tests": total, "failed": failed, "skipped": skipped}
        return CheckResult("tests", verdict, summary, figures, seconds=float(suite.get("time")))


def targets(timings):
    """The aims for an H100 at full size. They are reported, and decide no verdict."""
    timed = [each for each in timings if each.status == Status.PASSED and each.device == "cuda"]

    def figures(name, engine, alone):
        graphs = [each for each in timed if (each.engine, each.mode, each.flies == 1) == (engine, "graphs", alone)]
        return [getattr(each, name) for each in graphs]

    pace, rate = "seconds_per_simulated_second", "fly_seconds_per_second"
    aims = [
        ("fused graphs, one fly, s per simulated s", figures(pace, "fused", True), "at most", 0.05),
        ("fused graphs, best batch, fly-seconds per s", figures(rate, "fused", False), "at least", 100),
        ("stock graphs, one fly, s per simulated s", figures(pace, "stock", True), "at most", 25),
        ("GPU memory of the largest row, GB", [each.peak_gpu_bytes / 1e9 for each in timed], "at most", 8),
    ]
    return [
        {
            "name": name,
            "aim": f"{sense} {aim}",
            "measured": max(found, default=None),
            "met": bool(found) and (max(found) <= aim if sense == "at most" else max(found) >= aim),
        }
        for name, found, sense, aim in aims
    ]


class Results:
    def __init__(self, path, windows=5000):
        self.windows = windows
        names = [
            *CHECKS,
            *(f"{name}, excited" for name in EXCITED_CHECKS),
            "tests",
            hosted.NAME,
            *[closed_loop.NAME] * bool(windows),
            "timing",
        ]
        self.checks = {name: CheckResult(name, Status.NOT_RUN, "the run ended before it") for name in names}
        self.path, self.timings, self.inputs, self._began = path, [], {}, time.perf_counter()
        self._run = describe_run(["gpu"]) | {"line": "python tests/gpu/run.py"}
        self._device = describe_device("cpu" if find_gpu().problem else "cuda")
        self.save()

    def add(self, check):
        self.checks[check.name] = check
        terminal.say(f"{check.name} {check.status} ({check.seconds:.0f} s): {check.summary}")
        self.save()

    def save(self):
        details = {"timings": [asdict(timing) for timing in self.timings], "targets": targets(self.timings)}
        self.result = Verification(
            list(self.checks.values()),
            tuple(self.checks),
            self.inputs,
            self._device,
            details=details | {"seconds": time.perf_counter() - self._began},
            run=at_the_end(self._run) | {"seeds": {"the demo fly": 0, "properties": 0}},
            versions=versions(),
        )
        with written_atomically(self.path) as scratch:
            write_json(scratch, self.result.record())


def run(results, inputs, tests, batches=(), trial=EXCITED):
    with inputs.open(None, cached=False) as case:
        results.inputs = inputs.record(case)
        for name in CHECKS:
            results.add(run_named(case, name))
        excited = replace(case, steps=min(case.steps, 10 * EXCITED_MS), host=None).under(trial)
        excited.untouched_experiment = case.untouched_experiment
        for name in EXCITED_CHECKS:
            results.add(replace(run_named(excited, name), name=f"{name}, excited"))
        del excited  # before the timing takes the GPU's memory
        results.inputs |= weights_record(case)
        results.add(tests.result())
        results.add(guarded(hosted.NAME, lambda: hosted.merging_cost(case, results.checks, repeats=3)))
        if windows := results.windows:
            results.add(guarded(closed_loop.NAME, lambda: closed_loop.loop_cost(case, results.checks, windows)))
        for engine in ("fused", "stock"):
            results.timings += time_engines(case, [engine], results.checks, batches=batches)
            results.save()
    results.add(all_timed(results.timings))
    details = results.result.details
    for table in (*tables.timing_tables(details["timings"]), *tables.target_tables(details["targets"])):
        terminal.show(table)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("runs", time.strftime("gpu-%Y%m%d-%H%M%S")), metavar="FOLDER")
    path = parser.parse_args().out / "results.json"
    if path.exists():
        parser.error(f"{path} exists; choose another --out")
    path.parent.mkdir(parents=True, exist_ok=True)
    results = Results(path)
    if problem := find_gpu().problem:
        for check in list(results.checks.values()):
            results.add(replace(check, summary=f"cannot use CUDA: {problem}"))
    else:
        run(results, FULL_SIZE, Tests(Path(SCRATCH.name), ["tests/gpu", "-m", "gpu"]))
    terminal.say(f"{overview.VERDICTS[results.result.verdict]}. Results: {path}; `flylock report sign` signs them.")
    return results.result.exit_status


if __name__ == "__main__":
    sys.exit(main())
