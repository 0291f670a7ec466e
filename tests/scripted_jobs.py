"""Workers for the GPU command's tests. Importing this module is quick, so that their processes start at once."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from reports.schema.entries import Figures
from reports.schema.results import CheckResult, Status
from reports.schema.timings import Timing

from gpu.stages.messages import SoFar


def scripted(settings, names, known, send):
    """Do what each check's name says."""
    for name in names:
        if name in known:
            continue
        print(f"{name} started")
        match name.split():
            case ["crashes"]:
                os.kill(os.getpid(), signal.SIGSEGV)
            case ["quits"]:
                sys.exit(0)
            case ["hangs", "deaf"]:
                signal.signal(signal.SIGTERM, signal.SIG_IGN)
                child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
                Path(os.environ["PIDS"]).write_text(f"{os.getpid()} {child.pid}")
                hang()
            case ["hangs", "after", *status]:
                send(Timing("fused", Status.PASSED, device="cuda", mode="eager", step_seconds=[1], peak_gpu_bytes=1))
                send(SoFar(CheckResult(name, Status(" ".join(status)), "half is done", Figures.read({"done": 1}))))
                hang()
            case ["hangs", "once"] if not Path(os.environ["TMPDIR"], "hung").exists():
                Path(os.environ["TMPDIR"], "hung").touch()
                hang()
            case ["fails", "and", "then", *status]:
                send(SoFar(CheckResult(name, Status.FAILED, "one row is wrong")))
                send(CheckResult(name, Status(" ".join(status)), "the rest"))
            case ["passes", "and", "crashes"]:
                send(CheckResult(name, Status.PASSED, ""))
                os.kill(os.getpid(), signal.SIGKILL)
            case ["fails", "and", "interrupts"]:
                send(SoFar(CheckResult(name, Status.FAILED, "one row is wrong")))
                os.kill(os.getppid(), signal.SIGTERM)
                hang()
            case ["fails"]:
                send(CheckResult(name, Status.FAILED, "as it should"))
            case _:
                send(CheckResult(name, Status.PASSED, f"after {sorted(known)}"))


def hang():
    time.sleep(600)


def with_a_fault_in_stock(settings, names, known, send):
    from fly_core.engines.stock.decoder import Decoder

    from gpu.stages.work import run_checks

    Decoder.step = Decoder.read_tick
    run_checks(settings, names, known, send)
