"""From the motor readout, which is all that the body knows of the fly, to what its muscles do."""

from collections.abc import Sequence
from typing import NamedTuple

from fly_core.world.calibration.record import POOLED, Calibration, Curve, pool_role

# The roles that the body reads, in the order in which `Motor.efforts` takes their rates.
ROLES = (*map(pool_role, POOLED), "wing_power", "jump_left", "jump_right", "proboscis")
TAKEOFF_HZ = 55
FEEDING_HZ = 15
SILENT_HZ = 2**-10  # a silent pool's readout is not quite 0


class Efforts(NamedTuple):
    """What the muscles do in one millisecond. Each number is a share of full strength, from 0 to 1.

    `jumping` says whether both jump muscles fire fast enough to take off, and `sucking` whether the proboscis feeds.
    """

    forward: float = 0.0
    left: float = 0.0
    right: float = 0.0
    back: float = 0.0
    groom: float = 0.0
    wings: float = 0.0
    jumping: bool = False
    sucking: bool = False


class Motor:
    def __init__(self, calibration: Calibration) -> None:
        sources = (*POOLED, "fly")
        self._full_wings = calibration.wings.full_hz
        self._pools = [
            (pool, [(sources.index(source), curve) for source, curve in pool.cross_talk.items()])
            for pool in (calibration.pools[command] for command in POOLED)
        ]

    def efforts(self, rates: Sequence[float]) -> Efforts:
        *_, wing_power, jump_left, jump_right, proboscis = rates
        wings = min(wing_power / self._full_wings, 1.0)
        shares = []
        for rate, (pool, cross_talk) in zip(rates, self._pools, strict=False):
            for source, curve in cross_talk:
                rate -= _on_the_curve(curve, rates[source])
            full = pool.full_hz + (pool.full_in_flight_hz - pool.full_hz) * wings
            shares.append(min(rate / full, 1.0) if rate >= SILENT_HZ else 0.0)
        jumping = jump_left > TAKEOFF_HZ and jump_right > TAKEOFF_HZ
        return Efforts._make((*shares, wings, jumping, proboscis > FEEDING_HZ))


def _on_the_curve(curve: Curve, at: float) -> float:
    """Interpolate a cross-talk curve: straight lines from the origin through its points, and level after the last."""
    x0 = y0 = 0.0
    for x1, y1 in curve:
        if at < x1:
            return y0 + (y1 - y0) * (at - x0) / (x1 - x0)
        x0, y0 = x1, y1
    return y0
