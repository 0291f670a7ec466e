"""Runs each job in a process of its own, and stops it when its share of the time is over.

This process never touches the GPU, so a job that hangs or crashes cannot take it along.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import wait
from pathlib import Path

from reports.schema.results import CheckResult

from gpu.stages.plan import GPU

TESTS = Path(__file__).resolve().parents[2]
ENDING_SECONDS = 1  # for jobs to end after each signal
LOOKING_SECONDS = 0.1  # between looks at the clock
INTERRUPTED = "the run was interrupted"


class Process:
    """A running job, with whatever processes it starts."""

    def __init__(self, job, record, scratch):
        self._record, self._stage = record, job.stage
        self._names = [name for name in job.checks if name not in record.finished]
        self._log = record.log_of(job.stage)
        folder = Path(tempfile.mkdtemp(dir=scratch))
        (folder / "order").write_bytes(pickle.dumps((record.settings, job.checks, record.finished)))
        self.pipe, their_end = Pipe(duplex=False)
        with their_end, self._log.open("ab") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-u", "-m", "gpu.stages.job", folder / "order", str(their_end.fileno())],
                cwd=folder,
                env=_environment(record.settings, scratch),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[their_end.fileno()],
                process_group=0,
            )

    def receive(self):
        """Record one message. Return False if the job has ended instead."""
        try:
            message = self.pipe.recv()
        except (EOFError, OSError):
            return False
        self._record.note(message)
        if isinstance(message, CheckResult):
            self._names.remove(message.name)
        return True

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, number)

    def status_by(self, deadline):
        """Return the exit status, or None for a process that still runs, as one in a hung driver may for ever."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(max(0, deadline - time.monotonic()))

    def ended(self):
        """Record how the job ended by itself. Its exit status may be slow to come, and counts only if it is not 0."""
        status = self.status_by(time.monotonic() + ENDING_SECONDS)
        self.signal(signal.SIGKILL)  # for any process that it left behind
        if self._names or status:
            self.abandon(f"its process ended with status {status}", final=True)

    def abandon(self, why, *, final):
        """Say why the checks that the job has not finished have no verdict."""
        self._record.cut_short(self._stage, self._names, f"{why}; see {self._log.name}", final=final)

    def stopped(self, why):
        """Record what the job had sent before it was stopped, and then the stop."""
        while self.pipe.poll() and self.receive():
            pass
        self.abandon(why, final=False)


def run_turns(turns, record, deadline, interrupted):
    """Give each turn its share of the time until `deadline`. What a turn leaves goes to the later ones.

    The run ends early once the event `interrupted` is set.
    """
    with tempfile.TemporaryDirectory(prefix="flylock-gpu-", ignore_cleanup_errors=True) as scratch:
        for number, turn in enumerate(turns):
            left = deadline - time.monotonic()
            seconds = left * turn.share / sum(each.share for each in turns[number:]) - 2 * ENDING_SECONDS
            if seconds > 0:
                _run_turn(turn, record, seconds, Path(scratch), interrupted)
            if record.gpu_problem is not None or interrupted.is_set():
                record.end(record.gpu_problem or INTERRUPTED)
                return
    record.end("the time was over before it")


def _run_turn(turn, record, seconds, scratch, interrupted):
    deadline = time.monotonic() + seconds
    running = {}
    try:
        for job in turn.jobs:
            if set(job.checks) - {GPU, *record.finished}:
                process = Process(job, record, scratch)
                running[process.pipe] = process
        while running and time.monotonic() < deadline and not interrupted.is_set():
            for pipe in wait(list(running), LOOKING_SECONDS):
                if not running[pipe].receive():
                    running.pop(pipe).ended()
    finally:
        _stop(running.values())
    for process in running.values():
        process.stopped(
            INTERRUPTED if interrupted.is_set() else f"stopped after {seconds:.0f} s, its share of the time"
        )


def _stop(processes):
    for number in (signal.SIGTERM, signal.SIGKILL):
        deadline = time.monotonic() + ENDING_SECONDS
        for process in processes:
            process.signal(number)
        for process in processes:
            process.status_by(deadline)


def _environment(settings, scratch):
    """The jobs share a cache, and leave their temporary files where the supervisor removes them."""
    paths = [str(TESTS.parent), str(TESTS), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = {"FLYLOCK_CACHE": str(scratch / "cache")} | os.environ
    environment |= {"PYTHONPATH": os.pathsep.join(paths), "TMPDIR": str(scratch), "OMP_WAIT_POLICY": "PASSIVE"}
    if settings.imitated:
        environment["CUDA_VISIBLE_DEVICES"] = ""
    return environment
