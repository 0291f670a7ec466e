"""results.json, written anew after every message, so that a run which is cut short leaves all that it found."""

import time
from dataclasses import asdict, replace

from fly_core.devices import describe_device
from fly_core.storage import written_atomically
from flylock.cli import terminal
from flylock.provenance import at_the_end, describe_run
from flylock.versions import versions
from reports.reading import RESULTS
from reports.results import NOT_SELECTED, CheckResult, Status, Verification, write_json
from reports.timings import Timing

from gpu.stages.aims import aims
from gpu.stages.messages import Facts, SoFar
from gpu.stages.plan import GPU

NOT_REACHED = "the run ended before it"


class Record:
    """`checks` has every check of the plan, and `finished` those that will not run again."""

    def __init__(self, folder, settings, names, selected, line):
        self.folder, self.settings, self._selected = folder, settings, tuple(selected)
        self.checks = {
            name: CheckResult(name, Status.NOT_RUN, NOT_REACHED if name in selected else NOT_SELECTED) for name in names
        }
        self.finished = {}
        self.gpu_problem = None  # set once a job has found that no GPU can be used
        self._timings = {}
        self._facts = Facts(describe_device("cpu"), {})
        self._run = describe_run(["gpu"]) | {"line": line}
        self._versions = versions()
        self._began = time.monotonic()
        self._save()

    def log_of(self, stage):
        return self.folder / f"{stage}.log"

    def note(self, message):
        """Take in a job's message."""
        match message:
            case CheckResult():
                self._finish(message)
                if message.name == GPU and not message.passed and not self.settings.imitated:
                    self.gpu_problem = message.summary
            case SoFar(result):
                self.checks[result.name] = _no_pass(result)
            case Timing():
                self._timings[message.row] = message
            case Facts():
                self._facts = Facts(message.device, self._facts.inputs | message.inputs)
        self._save()

    def cut_short(self, names, why):
        """End the first of a job's remaining checks, which was running. A later job may still run the others."""
        if not names or self.gpu_problem is not None:
            return
        running = self.checks[names[0]]
        if running.name not in self.finished:
            found = f"{running.summary}; " if running.figures else ""
            self._finish(replace(running, summary=found + why))
        for name in set(names) - self.finished.keys():
            self.checks[name] = CheckResult(name, Status.NOT_RUN, f"its job ended during {running.name}")
        self._save()

    def end(self, why):
        """Give this reason to the checks that no job has reached, or has left half done."""
        for name, check in self.checks.items():
            if check.summary == NOT_REACHED:
                self.checks[name] = replace(check, summary=why)
            elif check.figures and name not in self.finished:
                self.checks[name] = replace(check, summary=f"{check.summary}; {why}")
        self._save()

    def _finish(self, result):
        """Jobs that run side by side may report the same check. A pass then replaces no other result."""
        if result.name in self.finished and result.passed:
            return
        self.checks[result.name] = self.finished[result.name] = result
        clock = time.strftime("%H:%M:%S", time.gmtime(time.monotonic() - self._began))
        terminal.say(f"{clock} {result.name}: {result.status} ({result.seconds:.0f} s): {result.summary}")

    def _save(self):
        timings = list(self._timings.values())
        details = {
            "timings": [asdict(timing) for timing in timings],
            "targets": aims(timings, self.checks.get("lockstep")),
            "seconds": time.monotonic() - self._began,
        }
        self.result = Verification(
            list(self.checks.values()),
            self._selected,
            self._facts.inputs,
            self._facts.device,
            details=details,
            run=at_the_end(self._run) | {"seeds": {"the demo fly": 0, "kicks": 0, "properties": 0}},
            versions=self._versions,
        )
        with written_atomically(self.folder / RESULTS) as scratch:
            write_json(scratch, self.result.record())


def _no_pass(result):
    return replace(result, status=Status.NOT_RUN) if result.passed else result
