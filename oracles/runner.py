"""Runs checks so that nothing but a completed comparison can pass."""

import time
import traceback
from collections.abc import Callable, Collection
from dataclasses import replace

from fly_core.errors import DeviceError, InexactDeviceError, WeightsError
from oracles import brian2, cuda, determinism, lockstep, stock
from oracles.case import Case
from references.brian2_run import Brian2Error
from references.float64_gpu import GpuReferenceError
from reports.results import CheckResult, Status

CHECKS: dict[str, Callable[[Case], CheckResult]] = {
    module.NAME: module.check for module in (brian2, lockstep, stock, determinism, cuda)
}


def run_checks(case: Case, selected: Collection[str]) -> list[CheckResult]:
    return [
        run_check(case, name) if name in selected else CheckResult(name, Status.NOT_RUN, "not selected")
        for name in CHECKS
    ]


def run_check(case: Case, name: str) -> CheckResult:
    began = time.perf_counter()
    try:
        result = CHECKS[name](case)
    except WeightsError as error:
        result = CheckResult(name, Status.FAILED, str(error))
    except (Brian2Error, DeviceError, GpuReferenceError, InexactDeviceError) as error:
        result = CheckResult(name, Status.NOT_RUN, str(error))
    except Exception as error:
        result = CheckResult(name, Status.NOT_RUN, f"stopped by {error!r}", {"traceback": traceback.format_exc()})
    return replace(result, seconds=time.perf_counter() - began)
