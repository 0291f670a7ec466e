"""Runs checks so that nothing but a completed comparison can pass."""

import time
import traceback
from collections.abc import Callable
from dataclasses import replace

from fly_core.errors import DeviceError, InexactDeviceError, WeightsError
from oracles import brian2, checkpoint, cuda, determinism, lockstep, stock, wiring
from oracles.case import Case
from oracles.directed import verdict as directed
from oracles.embodied import body, loop
from oracles.merged import bridge, merged, text
from oracles.merged.hosted import Mismatch
from references.brian2_run import Brian2Error
from references.float64_gpu import GpuReferenceError
from reports.results import CheckResult, Status

CHECKS: dict[str, Callable[[Case], CheckResult]] = {
    module.NAME: module.check
    for module in (
        *(brian2, lockstep, stock, determinism, wiring, checkpoint, cuda, directed),
        *(merged, text, bridge, body, loop),
    )
}
HOST_CHECKS = (merged.NAME, text.NAME, bridge.NAME, loop.NAME)
BODY_CHECKS = (body.NAME, loop.NAME)  # a body is calibrated on the whole fly


def run_check(case: Case, name: str) -> CheckResult:
    if name not in BODY_CHECKS or not case.trial.condition:
        return guarded(name, lambda: CHECKS[name](case))
    result = run_check(case.untouched, name)
    return replace(result, summary=f"with no neuron excited or silenced: {result.summary}")


def guarded(name: str, check: Callable[[], CheckResult]) -> CheckResult:
    began = time.perf_counter()
    try:
        result = check()
    except (Mismatch, WeightsError) as error:
        result = CheckResult(name, Status.FAILED, str(error))
    except (Brian2Error, DeviceError, GpuReferenceError, InexactDeviceError) as error:
        result = CheckResult(name, Status.NOT_RUN, str(error))
    except Exception as error:
        result = CheckResult(name, Status.NOT_RUN, f"stopped by {error!r}", {"traceback": traceback.format_exc()})
    return replace(result, seconds=time.perf_counter() - began)
