"""Measuring a calibration, and checking how the body moves with it."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Annotated

from fly_core.support.errors import InputError
from fly_core.world.pilots.rules import RULES
from flylock.options.declaring import Option, command
from flylock.options.shared import Embodied, ModelsConnectome, Signed
from flylock.runs.evidence import plot_failures
from flylock.runs.provenance import device_record
from flylock.runs.run import Run
from flylock.tasks import movement
from flylock.tasks.agreement import score_host
from flylock.tasks.loop_setup import LoopRequest
from oracles.case import Case
from oracles.guard import guarded
from oracles.world import body
from reports.schema.details import Details
from reports.schema.results import Verification
from reports.schema.world import FitRow, PoolRow

MOST_SITUATIONS = 100_000


@dataclass(frozen=True)
class Options(Embodied, Signed):
    connectome: ModelsConnectome = None
    _: KW_ONLY
    reports: Annotated[
        int | None, Option("How many situations to score the host on.", "N", default="40 for each of the pilot's rules")
    ] = None


@command(Options)
def calibrate(options: Options) -> Verification:
    """Find the motor pools and fit the bridge, check how the body moves, and score the host."""
    situations = 40 * len(RULES) if options.reports is None else options.reports
    if situations not in range(1, MOST_SITUATIONS + 1):
        raise InputError(f"--reports must be from 1 to the limit of {MOST_SITUATIONS:,}, not {situations}")
    loop = LoopRequest.of(options)
    run = Run("calibrate", loop.request.settled(options))
    with loop.open(options.progress, afresh=True) as setup:
        case = setup.case.given(Case.body_calibration, setup.calibration)
        moving = partial(movement.check_movement, setup.loop, partial(case.progress, "the movement checks"))
        checks = [guarded(movement.NAME, moving), body.CHECK(case)]
        plot_failures(loop.request, case, checks)
        agreement, visitors = score_host(setup, situations, partial(case.progress, "scoring the host"))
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
        return run.publish(result, case.evidence, loop.request.seeds())
