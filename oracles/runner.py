"""Runs checks so that nothing but a completed comparison can pass."""

import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from fly_core.errors import DeviceError, InexactDeviceError, WeightsError
from oracles import brian2, checkpoint, cuda, determinism, lockstep, stock, wiring
from oracles.case import Case
from references.brian2_run import Brian2Error
from references.float64_gpu import GpuReferenceError
from reports.results import CheckResult, Status

HOST_CHECKS = ("merged", "text", "bridge")


def _with_the_host(name: str, case: Case) -> CheckResult:
    """Imported late, since they load PyTorch and transformers."""
    from oracles.merged import bridge, merged, text
    from oracles.merged.hosted import Mismatch

    try:
        return {module.NAME: module.check for module in (merged, text, bridge)}[name](case)
    except Mismatch as mismatch:
        return CheckResult(name, Status.FAILED, str(mismatch))


CHECKS: dict[str, Callable[[Case], CheckResult]] = {
    module.NAME: module.check for module in (brian2, lockstep, stock, determinism, wiring, checkpoint, cuda)
} | {name: partial(_with_the_host, name) for name in HOST_CHECKS}


def run_check(case: Case, name: str) -> CheckResult:
    return guarded(name, lambda: CHECKS[name](case))


def guarded(name: str, check: Callable[[], CheckResult]) -> CheckResult:
    began = time.perf_counter()
    try:
        result = check()
    except WeightsError as error:
        result = CheckResult(name, Status.FAILED, str(error))
    except (Brian2Error, DeviceError, GpuReferenceError, InexactDeviceError) as error:
        result = CheckResult(name, Status.NOT_RUN, str(error))
    except Exception as error:
        result = CheckResult(name, Status.NOT_RUN, f"stopped by {error!r}", {"traceback": traceback.format_exc()})
    return replace(result, seconds=time.perf_counter() - began)
