"""Rows of a stimulus that end by themselves."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from fly_core.inputs.tables import Batch
from fly_core.inputs.writes import Write


class Setting(NamedTuple):
    """One row of a stimulus, in steps. With an end, it is a pulse."""

    start: int
    target: str
    level: int
    end: int | None
    place: int  # in its batch


def pulse_ends(batch: Batch, settings: Iterable[Setting]) -> list[Write]:
    """Return a write of level 0 at each pulse's end, unless its target's next row starts just then.

    Raises InputError where two rows would hold a target at once, since they could be meant to add up or to take turns.
    """
    writes = []
    for target, group in groupby(sorted(settings, key=attrgetter("target", "start")), attrgetter("target")):
        own = list(group)
        standing = None  # the last row without an end
        for pulse, after in zip(own, [*own[1:], None], strict=True):
            if pulse.end is None:
                standing = pulse
            if pulse.end is None or (after and after.start == pulse.end):
                continue
            if after and after.start < pulse.end:
                cause = f"{target} is set while the pulse of row {batch.rows[pulse.place]} lasts; end that one first"
                raise batch.error(after.place, cause)
            if standing and standing.level:
                cause = f"after this pulse, {target} could be at 0 or at the level of row {batch.rows[standing.place]}"
                raise batch.error(pulse.place, f"{cause}; give that row an end, or add one for when the pulse ends")
            writes.append(Write(pulse.end, target, 0))
    return writes
