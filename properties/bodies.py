"""Generated calibrations and motor streams, on which the float body and the integer body must agree."""

from dataclasses import replace

from hypothesis import strategies as st

from fly_core.world.body.arena import AIR, FLOOR, LID, WALL
from fly_core.world.body.body import HEAD, Body
from fly_core.world.calibration.record import POOLED, Calibration, Curve, Pool, Wings
from oracles.world.streams import GAITS, MUSCLES, Stream, Stretch

MOST_STRETCHES = 60


def _hertz(least: int, most: int) -> st.SearchStrategy[float]:
    return st.integers(100 * least, 100 * most).map(lambda hundredths: hundredths / 100)


def _fine(least: float, most: float) -> st.SearchStrategy[float]:
    """Draw numbers on a grid that both bodies hold exactly, so that they start at the same place."""
    return st.integers(int(1024 * least), int(1024 * most)).map(lambda parts: parts / 1024)


@st.composite
def calibrations(draw: st.DrawFn) -> Calibration:
    def curve() -> Curve:
        return [(own, draw(_hertz(0, 10))) for own in sorted(draw(st.sets(_hertz(1, 200), min_size=1, max_size=4)))]

    def pool(command: str) -> Pool:
        others = draw(st.lists(st.sampled_from([each for each in (*POOLED, "fly") if each != command]), max_size=2))
        return Pool(draw(_hertz(10, 200)), draw(_hertz(3, 200)), {other: curve() for other in others}, ["1"])

    return Calibration("", False, Wings(draw(_hertz(10, 200)), 100), {command: pool(command) for command in POOLED})


@st.composite
def streams(draw: st.DrawFn, ms: int) -> Stream:
    """Draw a motor stream, whose stretches repeat until it is `ms` long.

    Rates may lie exactly on a threshold, and stay there.
    """
    shares = st.floats(0, 1.3).map(lambda less: 1.3 - less) | st.sampled_from([1.0, 0.42, 0.5, 0.55])
    gaits = st.sampled_from(GAITS[::-1]).flatmap(lambda names: st.fixed_dictionaries(dict.fromkeys(names, shares)))
    anything = st.dictionaries(st.sampled_from(MUSCLES), shares)
    stretch = st.builds(
        Stretch,
        st.integers(1, 3000) | st.integers(100, 600),
        gaits | anything,
        st.booleans(),
        st.sampled_from([0, 0.2]),
    )
    drawn = draw(st.lists(stretch, min_size=1, max_size=MOST_STRETCHES))
    stretches: list[Stretch] = []
    left = ms
    while left:
        each = drawn[len(stretches) % len(drawn)]
        stretches.append(replace(each, ms=min(each.ms, left)))
        left -= stretches[-1].ms
    x, y = (draw(_fine(HEAD - WALL, WALL - HEAD)) for _ in "xy")
    z = draw(st.just(0.0) | _fine(0, LID))
    return Stream("a generated stream", Body(x, y, draw(_fine(0, 360)), AIR if z else FLOOR, z), stretches)
