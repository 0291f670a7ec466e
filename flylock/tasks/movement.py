"""The movement checks: held commands, and what the body then does."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from statistics import fmean

from fly_core.world.body.arena import AIR, signed
from fly_core.world.body.body import TURN_DEGREES, Body
from fly_core.world.body.motor import Efforts
from fly_core.world.body.senses import sense_levels
from fly_core.world.loop.loop import WINDOW_MS, Held, Loop
from reports.schema.results import CheckResult, Status
from reports.schema.world import MovementAim, MovementFigures

NAME = "movement"
START = Body(16, -6, 90)  # away from the drops, the perch and the walls
SETTLING_MS = 160
MEASURED_MS = 400
FLIGHT_MS = 2000
RELEASE_MS = 150
LANDING_MS = 600
FORWARD_LEVELS = (6, 9, 12, 15)
FLIGHT_LEVELS = (12, 15)
TURN_LEVEL = 12
WALKING_LEVEL = 12
SIDES = {"left": 1, "right": -1}


def _at_least(what: str, measured: float, bound: float) -> MovementAim:
    return MovementAim(what=what, measured=measured, aim=f"at least {bound:g}", met=measured >= bound)


def _under(what: str, measured: float, bound: float) -> MovementAim:
    return MovementAim(what=what, measured=measured, aim=f"under {bound:g}", met=measured < bound)


class _Runner:
    def __init__(self, loop: Loop, advanced: Callable[[], None]) -> None:
        self._loop = loop
        self._advanced = advanced
        self.ms_aloft = 0

    def hold(self, ms: int, levels: Mapping[str, float]) -> tuple[list[Body], list[Efforts]]:
        """Hold these levels for `ms`, and return the bodies and the efforts. The bodies begin with the one before."""
        bodies = [self._loop.body]
        efforts: list[Efforts] = []
        pilot = Held(self._loop.engine, levels)
        for _ in range(-(-ms // WINDOW_MS)):
            window = self._loop.window(pilot)
            bodies = bodies + window.bodies
            efforts = efforts + window.efforts
        self.ms_aloft += sum(body.place == AIR for body in bodies[1:])
        return bodies, efforts

    def settle(self, levels: Mapping[str, float]) -> None:
        self._advanced()
        self._loop.start(START)
        self.hold(SETTLING_MS, levels)

    def pace(self, **levels: float) -> tuple[float, float]:
        """Return the mean speed in mm/s and the turning in degrees/s to the left, once these levels have settled."""
        self.settle(levels)
        bodies, _ = self.hold(MEASURED_MS, levels)
        turns = (signed(after.heading - before.heading) for before, after in pairwise(bodies))
        return 1000 * fmean(body.speed for body in bodies[1:]), 1000 * fmean(turns)

    def left_after_release(self, pool: str) -> MovementAim:
        efforts = self.hold(2 * RELEASE_MS, {})[1][RELEASE_MS - 1 :]
        return _under(
            f"{pool}'s pool from {RELEASE_MS} ms after release, %", 100 * max(getattr(e, pool) for e in efforts), 20
        )


def _on_foot(runner: _Runner) -> Iterator[MovementAim]:
    runner.settle({})
    yield _under("ms in which a fly at rest moves", sum(body != START for body in runner.hold(MEASURED_MS, {})[0]), 1)
    slower = 0.0
    for level in FORWARD_LEVELS:
        speed, drift = runner.pace(forward=level)
        yield MovementAim(
            what=f"forward at {level}, mm/s", measured=speed, aim=f"over {slower:.3g}", met=speed > slower
        )
        yield _under(f"forward at {level}, drift in °/s", abs(drift), 12)
        slower = speed
    yield runner.left_after_release("forward")
    for side, sign in SIDES.items():
        yield _at_least(
            f"{side} while walking, °/s", sign * runner.pace(forward=WALKING_LEVEL, **{side: TURN_LEVEL})[1], 45
        )
        yield _at_least(f"{side} while standing, °/s", sign * runner.pace(**{side: TURN_LEVEL})[1], 45)
        runner.pace(**{side: 15})
        yield runner.left_after_release(side)
    yield _at_least("back, mm/s", -runner.pace(back=15)[0], 4)
    yield runner.left_after_release("back")
    runner.pace(groom=15)
    yield _under("ms in the air under the walking commands", runner.ms_aloft, 1)


def _in_flight(runner: _Runner, level: int) -> Iterator[MovementAim]:
    def steering(efforts: list[Efforts]) -> float:
        """Return the fly's own turning in degrees/s, without its swerves away from the walls."""
        return 1000 * TURN_DEGREES * fmean(each.left - each.right for each in efforts)

    name = f"fly at {level}"
    wings = {"fly": level}
    runner.settle(wings | {"jump": 15})
    bodies, efforts = runner.hold(FLIGHT_MS, wings)
    yield _under(f"{name}, drift in °/s", abs(steering(efforts)), 30)
    yield _under(f"{name}, % of the time at a wall", 100 * fmean(sense_levels(b)["antenna"] > 0 for b in bodies), 20)
    for side, sign in SIDES.items():
        more, efforts = runner.hold(SETTLING_MS + MEASURED_MS, wings | {side: TURN_LEVEL})
        yield _at_least(f"{name}, {side} in °/s", sign * steering(efforts[SETTLING_MS:]), 90)
        bodies += more
    yield _under(f"{name}, ms not in the air", sum(body.place != AIR for body in bodies), 1)
    places = [body.place for body in runner.hold(LANDING_MS, {})[0]]
    yield _under(
        f"{name}, ms until it has landed",
        max((ms + 1 for ms, at in enumerate(places) if at == AIR), default=0),
        LANDING_MS,
    )


def check_movement(loop: Loop, advanced: Callable[[int, int], None]) -> CheckResult:
    runs = iter(range(100))
    total = 3 + len(FORWARD_LEVELS) + 3 * len(SIDES) + len(FLIGHT_LEVELS)
    runner = _Runner(loop, lambda: advanced(next(runs), total))
    findings = [*_on_foot(runner), *(each for level in FLIGHT_LEVELS for each in _in_flight(runner, level))]
    missed = [f"{each.what}: {each.measured:.3g}, not {each.aim}" for each in findings if not each.met]
    summary = "; ".join(missed) or f"the body meets all {len(findings)} aims for resting, walking, turning and flying"
    return CheckResult(NAME, Status.FAILED if missed else Status.PASSED, summary, MovementFigures(aims=findings))
