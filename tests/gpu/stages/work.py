"""What a job does for each check's name."""

import time
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial

import flylock
from fly_core.devices import describe_device, find_gpu
from fly_core.dynamics import STEPS_PER_MS
from fly_core.errors import InexactDeviceError
from fly_core.inputs.conditions import Condition
from flylock.benchmark import closed_loop, hosted
from flylock.benchmark.timing import all_timed, time_engines
from flylock.evidence import weights_record
from flylock.inputs import Inputs
from oracles import cuda, lockstep
from oracles.case import Trial
from oracles.guard import guarded
from properties.suite import run_named
from reports.results import CheckResult, Status

from gpu.stages.messages import Facts
from gpu.stages.mutants import try_gpu_mutants
from gpu.stages.plan import GPU
from gpu.stages.suite import run_gpu_tests

PROGRESS_SECONDS = 5


def run_checks(settings, names, known, send):
    """Run the checks in turn, and send each result. `known` has the results of earlier jobs, by name."""
    with ExitStack() as kept:
        imitation = kept.enter_context(_imitated_gpu()) if settings.imitated else None
        work = Work(settings, known, send, kept)
        for name in names:
            work.log.begin(name)
            if imitation:
                imitation.counts.clear()
            result = replace(guarded(name, partial(work.check, name)), name=name)
            if imitation:
                result = replace(result, figures=result.figures | {"counted": dict(imitation.counts)})
            work.log.end(result)
            known[name] = result
            send(result)
            if name == GPU and find_gpu().problem:
                return


def _imitated_gpu():
    from imitation.machine import imitate_gpu
    from pytest import MonkeyPatch

    return imitate_gpu(MonkeyPatch())


class Log:
    """Lines for the stage's log, which jobs may share. Each names the time and the check."""

    def __init__(self):
        self._check, self._task, self._said_at = None, None, 0.0

    def say(self, text):
        self._said_at = time.monotonic()
        print(f"{time.strftime('%H:%M:%S')} {self._check}: {text}\n", end="")

    def begin(self, check):
        self._check = check
        self.say("started")

    def progress(self, task, done, total):
        if task != self._task or time.monotonic() > self._said_at + PROGRESS_SECONDS:
            self._task = task
            self.say(f"{task}, {done:,} of {total:,}" if total else task)

    def end(self, result):
        self.say(f"{result.status}: {result.summary}")
        for name in ("traceback", "counted"):
            if result.figures.get(name):
                self.say(f"{name}: {result.figures[name]}")


class Work:
    def __init__(self, settings, known, send, kept):
        self._settings, self._known, self._send, self._kept = settings, known, send, kept
        self.log = Log()

    def check(self, name):
        settings = self._settings
        match name.split(", "):
            case ["gpu"]:
                return self._gpu()
            case ["first use", engine]:
                return _first_use(engine)
            case [check, "excited"]:
                return run_named(self._excited, check)
            case ["cuda", engine]:
                return cuda.check(self._case, [engine])
            case ["lockstep"]:
                return lockstep.follow(self._case)
            case ["lockstep", "in the host"]:
                return lockstep.follow_in_its_host(self._case)
            case ["timing", engine]:
                return self._timing(engine)
            case [hosted.NAME]:
                return hosted.merging_cost(self._case, self._known, settings.repeats)
            case [closed_loop.NAME]:
                return closed_loop.loop_cost(self._case, self._known, settings.windows)
            case ["tests"]:
                return run_gpu_tests(self._send, self.log.say, real_gpu=not settings.imitated)
            case ["mutants"]:
                return try_gpu_mutants(self._send, self.log.progress)
            case _:
                return run_named(self._case, name)

    def _gpu(self):
        if problem := find_gpu().problem:
            return CheckResult(GPU, Status.NOT_RUN, f"cannot use CUDA: {problem}")
        device = describe_device("cuda")
        self._send(Facts(device, {}))
        if self._settings.imitated:
            return CheckResult(GPU, Status.NOT_RUN, "the imitation stood in for a GPU, so no time here is a GPU's")
        return CheckResult(GPU, Status.PASSED, device["gpu"]["name"])

    @cached_property
    def _case(self):
        settings = self._settings
        inputs = Inputs(settings.connectome, None, settings.ms, False, device="cuda", host=settings.host)
        case = self._kept.enter_context(inputs.open(self.log.progress, cached=False))
        case.weights = case.compiled
        record = inputs.record(case) | weights_record(case) | {"host": case.host().origin}
        self._send(Facts(describe_device("cuda"), record))
        return case

    @cached_property
    def _excited(self):
        settings = self._settings
        short = replace(self._case, steps=min(self._case.steps, round(settings.excited_ms * STEPS_PER_MS)), host=None)
        return short.under(Trial(Condition.of(settings.excite, settings.silence)))

    def _timing(self, engine):
        checks = self._known | {cuda.NAME: replace(self._known[f"cuda, {engine}"], name=cuda.NAME)}
        options = {"batches": self._settings.batches, "repeats": self._settings.repeats, "keep": self._send}
        return all_timed(time_engines(self._case, [engine], checks, **options))


def _first_use(engine):
    """Making an engine on a GPU runs that test. A small fly gives the answer before the large one has loaded."""
    weights = flylock.compile_fly("demo:300")
    try:
        for graphs in (False, True):
            flylock.new_batch(weights, 1, engine, device="cuda", graphs=graphs)
    except InexactDeviceError as error:
        return CheckResult("first use", Status.FAILED, str(error))
    return CheckResult("first use", Status.PASSED, "eager and graphs give the CPU's bits on a small network")
