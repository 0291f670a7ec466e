"""results.json, written anew after every message, so that a run which is cut short leaves all that it found."""

import time
from contextlib import suppress
from dataclasses import replace

from fly_core.support.storage import written_atomically
from flylock.cli import terminal
from flylock.package.versions import versions
from flylock.runs.provenance import at_the_end, describe_run, device_record
from reports.schema.details import Details
from reports.schema.inputs import RunInputs
from reports.schema.reading import RESULTS
from reports.schema.results import NOT_SELECTED, CheckResult, Status, Verification, write_json
from reports.schema.timings import Timing

from gpu.stages.aims import aims
from gpu.stages.messages import Facts, SoFar, with_more_figures
from gpu.stages.plan import GPU, JOBS

NOT_REACHED = "the run ended before it"


class Record:
    """`checks` has every check of the plan, and `finished` those that will not run again."""

    def __init__(self, folder, settings, names, selected, line):
        self.folder, self.settings, self._selected = folder, settings, tuple(selected)
        self.checks = {
            name: CheckResult(name, Status.NOT_RUN, NOT_REACHED if name in selected else NOT_SELECTED) for name in names
        }
        self.finished = {}
        self.printed = set()
        self.gpu_problem = None  # set once a job has found that no GPU can be used
        self._so_far = {}
        self._mishaps = []
        self._timings = {}
        self._facts = Facts(device_record("cpu"), RunInputs())
        self._run = replace(describe_run(["gpu"]), line=line)
        self._versions = versions()
        self._began = time.monotonic()
        self._save()

    def log_of(self, stage):
        return self.folder / f"{stage}.log"

    def note(self, message):
        """Take in a job's message."""
        match message:
            case CheckResult():
                self._end_check(message, final=True)
                if message.name == GPU and not message.passed and not self.settings.imitated:
                    self.gpu_problem = message.summary
            case SoFar(result):
                status = Status.NOT_RUN if result.passed else result.status
                self.checks[result.name] = self._so_far[result.name] = replace(result, status=status)
            case Timing():
                self._timings[message.row] = message
            case Facts():
                self._facts = Facts(message.device, RunInputs.read(self._facts.inputs | message.inputs))
        self._save()

    def cut_short(self, stage, names, why, *, final):
        """End the first of a job's remaining checks, which was running.

        A later job may run the others and, unless it is `final` or had already failed, that one too.
        """
        if self.gpu_problem is not None:
            return
        self._mishaps.append(f"{stage}, during {names[0] if names else 'its exit'}: {why}")
        if not names:
            return
        running, *others = names
        for name in set(others) - self.finished.keys():
            self.checks[name] = CheckResult(name, Status.NOT_RUN, f"its job ended during {running}")
        if running not in self.finished:
            self._end_check(CheckResult(running, Status.NOT_RUN, why), final=final)
        self._save()

    def end(self, why):
        """Give this reason to the checks that no job has reached, and say how the jobs ended."""
        if self._mishaps:
            self._end_check(CheckResult(JOBS, Status.NOT_RUN, "; ".join(self._mishaps)), final=True)
        elif self.finished.keys() == set(self._selected) - {JOBS} and self.gpu_problem is None:
            self._end_check(CheckResult(JOBS, Status.PASSED, "every job ended by itself, in time"), final=True)
        for name, check in self.checks.items():
            if check.summary == NOT_REACHED:
                self.checks[name] = replace(check, summary=why)
        self._save()

    def _end_check(self, result, *, final):
        """A check that ends without a verdict keeps what it had found, and a failure is never replaced."""
        so_far = self._so_far.pop(result.name, None)
        earlier = self.finished.get(result.name)  # from a job that ran beside this one
        if earlier is not None and (result.passed or earlier.status == Status.FAILED):
            return
        if so_far is not None and result.status == Status.NOT_RUN and result.summary != so_far.summary:
            summary = f"{so_far.summary}; {result.summary}"
            result = with_more_figures(replace(result, summary=summary), so_far.figures)
        if so_far is not None and so_far.status == Status.FAILED:
            result = replace(result, status=Status.FAILED)
        self.checks[result.name] = result
        if final or result.status == Status.FAILED:
            self.finished[result.name] = result
        self.printed.add(result.name)
        clock = time.strftime("%H:%M:%S", time.gmtime(time.monotonic() - self._began))
        with suppress(OSError):  # the terminal may have gone
            terminal.say(f"{clock} {result.name}: {result.status} ({result.seconds:.0f} s): {result.summary}")

    def _save(self):
        timings = list(self._timings.values())
        details = Details(
            timings=timings, targets=aims(timings, self.checks.get("lockstep")), seconds=time.monotonic() - self._began
        )
        self.result = Verification(
            list(self.checks.values()),
            self._selected,
            self._facts.inputs,
            self._facts.device,
            details=details,
            run=replace(at_the_end(self._run), seeds={"the demo fly": 0, "kicks": 0, "properties": 0}),
            versions=self._versions,
        )
        with written_atomically(self.folder / RESULTS) as scratch:
            write_json(scratch, self.result.record())
