"""Measuring a calibration, and checking how the body moves with it."""

from functools import partial
from pathlib import Path

from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from fly_core.world.pilots.rules import RULES
from flylock.runs.evidence import plot_failures
from flylock.runs.provenance import device_record
from flylock.runs.report import Report
from flylock.tasks import movement
from flylock.tasks.agreement import score_host
from flylock.tasks.loop_setup import LoopInputs
from oracles.case import Case
from oracles.guard import guarded
from oracles.world import body
from reports.schema.details import Details
from reports.schema.results import Verification
from reports.schema.world import FitRow, PoolRow

REPORTS, MOST_REPORTS = 40 * len(RULES), 100_000


def calibrate(
    connectome: str | Path | None = None,
    *,
    adapt: bool = False,
    model: str | Path | None = None,
    host: str | Path | None = None,
    host_dtype: str = "float32",
    reports: int = REPORTS,
    device: str | None = None,
    threads: int | None = None,
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Write calibration.json, check how the body moves with it, and score the host on `reports` other situations."""
    if reports not in range(1, MOST_REPORTS + 1):
        raise InputError(f"--reports must be from 1 to the limit of {MOST_REPORTS:,}, not {reports}")
    inputs = LoopInputs.of(connectome, adapt, model, host, host_dtype, None, device, threads)
    report = Report("calibrate", out, overwrite, key, **inputs.options(), reports=reports)
    with inputs.open(progress, afresh=True) as setup:
        case = setup.case.given(Case.body_calibration, setup.calibration)
        moving = partial(movement.check_movement, setup.loop, partial(case.progress, "the movement checks"))
        checks = [guarded(movement.NAME, moving), body.CHECK(case)]
        plot_failures(inputs.inputs, case, checks)
        agreement, visitors = score_host(setup, reports, partial(case.progress, "scoring the host"))
        pools = [
            PoolRow(
                full_hz=pool.full_hz,
                full_in_flight_hz=pool.full_in_flight_hz,
                cross_talk=pool.cross_talk,
                neurons=len(pool.neurons),
                command=command,
            )
            for command, pool in setup.calibration.pools.items()
        ]
        fits = [
            FitRow(command=command, reference=fit.reference, threshold=fit.threshold, slope=fit.slope)
            for command, fit in setup.fit.answer_bridge.items()
        ]
        details = Details(agreement=agreement, visitors=visitors, pools=pools, fit=fits)
        names, hardware = tuple(each.name for each in checks), device_record(case.device)
        result = Verification(checks, names, setup.record, hardware, details=details)
        return report.publish(result, case.evidence, inputs.inputs.seeds())
