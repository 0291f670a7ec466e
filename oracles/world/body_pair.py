"""The integer body beside the float one, on the same motor rates."""

import math
from collections import Counter, deque
from collections.abc import Sequence
from typing import Any

from fly_core.world.body.body import Body
from fly_core.world.body.motor import ROLES
from fly_core.world.body.senses import sense_levels
from references.world.body import ONE, IntegerBody, Muscles, fixed
from references.world.calibration import Calibration
from reports.schema.results import Failure, Trace

TOLERANCES = {"x (mm)": 0.05, "y (mm)": 0.05, "z (mm)": 0.05, "heading (rad)": 0.01, "dust": 0.01, "fed (s)": 0.003}
MOST_OTHER_MS, TRACED_MS = 0.005, 200  # the first is a share
BRIEF_SHARE = 0.01  # of those tolerances, which are for a minute, in a run of a few seconds
SIDES = "float body", "integer body"


class Parted(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(str(failure))
        self.failure = failure


class BodyPair:
    """Neither body is ever corrected by the other."""

    def __init__(self, calibration: Calibration, start: Body, *, brief: bool) -> None:
        self._tolerances = {name: each * (BRIEF_SHARE if brief else 1) for name, each in TOLERANCES.items()}
        self._muscles = Muscles(calibration)
        self.put(start)
        self.ms, self.other_ms, self.largest = 0, 0, {"mm": 0.0, "rad": 0.0, "dust": 0.0}
        self.events, self._first_other = Counter[str](), list[Failure]()
        self._past: deque[tuple[tuple[float, ...], ...]] = deque(maxlen=TRACED_MS)

    def put(self, body: Body) -> None:
        pose = fixed(body.x), fixed(body.y), fixed(body.heading, 360), body.place, fixed(body.z)
        self.integer = IntegerBody(
            self._muscles, *pose, fixed(body.speed), fixed(body.climb), body.dust_ms, body.fed_ms
        )

    def follow(self, body: Body, rates: Sequence[float], roles: Sequence[str] = ROLES) -> None:
        """`body` is where these rates took the float one. Raises once the two are too far apart."""
        twin, before = self.integer, self.integer.place
        twin.step({role: round(rate * ONE) for role, rate in zip(roles, rates, strict=True)})
        self.ms += 1
        heading = math.radians(body.heading)
        ours = body.x, body.y, body.z, heading, body.dust_ms / 300, body.fed_ms / 1000
        turned = math.remainder(twin.heading / ONE * math.tau - heading, math.tau)
        theirs = twin.x / ONE, twin.y / ONE, twin.z / ONE, heading + turned, twin.dust_ms / 300, twin.fed_ms / 1000
        self._past.append((ours, theirs))
        apart = [abs(a - b) for a, b in zip(ours, theirs, strict=True)]
        apart[apart.index(max(apart[:3]))] = mm = math.hypot(*apart[:3])
        for index, (quantity, allowed) in enumerate(self._tolerances.items()):
            if not apart[index] <= allowed:  # written so that NaN fails
                raise Parted(self._failure(quantity, ours[index], theirs[index], index, allowed))
        for name, distance in (("mm", mm), ("rad", apart[3]), ("dust", apart[4])):
            self.largest[name] = max(self.largest[name], distance)

        found, expected = {"place": body.place} | sense_levels(body), {"place": twin.place} | twin.senses()
        if found != expected:
            name = next(name for name in expected if found[name] != expected[name])
            self.other_ms += 1
            self._first_other = self._first_other or [self._failure(name, found[name], expected[name], 2)]
        self.events.update(name for name, level in expected.items() if level and name != "place")
        self.events[f"{before} to {twin.place}" if before != twin.place else before] += 1

    def finish(self) -> None:
        if self.other_ms > MOST_OTHER_MS * self.ms:
            raise Parted(self._first_other[0])

    def _failure(self, quantity: str, ours: Any, theirs: Any, traced: int, allowed: float | None = None) -> Failure:
        steps = [10 * ms for ms in range(self.ms - len(self._past) + 1, self.ms + 1)]
        traces = {side: Trace(steps, [each[index][traced] for each in self._past]) for index, side in enumerate(SIDES)}
        values = dict(zip(SIDES, (ours, theirs), strict=True))
        return Failure(
            10 * self.ms, quantity, values, allowed=allowed, trace_of=list(TOLERANCES)[traced], traces=traces
        )
