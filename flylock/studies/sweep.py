"""A table of conditions, such as a silencing screen or a dose-response curve."""

import tempfile
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from fly_core.connectomes.groups import roles
from fly_core.errors import InputError
from fly_core.inputs.conditions import Condition, Named, Rated, members
from fly_core.inputs.sweeps import Row, read_conditions
from flylock.campaigns.trials import Setting, trials_for
from flylock.inputs import DEFAULT_MS, Inputs
from flylock.studies.panels import Panel, Point, Results
from flylock.studies.study import Design, Measured, Options, Study, run_study, setting
from oracles.case import Case

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_SHUFFLES, MOST_WATCHED = 3, 100


def sweep(
    conditions: "str | Path | pd.DataFrame",
    connectome: str | Path = "demo",
    stimulus: str | Path | None = None,
    *,
    ms: float = DEFAULT_MS,
    adapt: bool = False,
    excite: Rated = (),
    silence: Named = (),
    watch: Named = (),
    **options: Unpack[Options],
) -> Study:
    """Run each row of a table with the columns `excite`, `silence` and `name`, and measure the rates of `watch`.

    `excite` and `silence` hold for every row. By default each of the connectome's roles is watched.
    """
    inputs, common = (
        Inputs(connectome, stimulus and Path(stimulus).expanduser(), ms, adapt, device="cpu"),
        Condition.of(excite, silence),
    )
    watched = Condition.of((), watch).silence
    if len(watched) > MOST_WATCHED:
        raise InputError(f"at most {MOST_WATCHED} targets can be watched; neurons.parquet has every neuron's rate")
    if isinstance(conditions, str | Path):
        rows = read_conditions(table := Path(conditions).expanduser())
    else:
        rows, table = _rows_of(conditions), Path("a-DataFrame")
    excites = any(each.excite for each in (common, *(row.condition for row in rows)))
    if not excites and stimulus is None:
        raise InputError("no condition excites a neuron, so none could spike; add --excite or --stimulus")
    own = {"stimulus": stimulus, "ms": float(ms), "adapt": bool(adapt), "watch": list(watched)}
    own |= {"excite": common.excite_words, "silence": list(common.silence)}
    defaults = Options(trials=trials_for(options.get("trials"), excites), shuffles=DEFAULT_SHUFFLES)
    return run_study(["sweep", table], inputs, partial(_design, rows, common, watched), defaults | options, **own)


def _rows_of(frame: "pd.DataFrame") -> list[Row]:
    """By way of a file, so that it is read as one is."""
    with tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
        frame.to_csv(path := Path(scratch, "DataFrame.csv"))  # the index keeps an empty row from being a blank one
        return read_conditions(path, Path())


def _design(rows: list[Row], common: Condition, watched: tuple[str, ...], case: Case) -> Design:
    common.cast(case.connectome, case.targets)  # so that its faults are not blamed on a row
    named, settings = roles(case.connectome), []
    groups = {each: named[each] if each in named else members(each, case.connectome, case.targets) for each in watched}
    for row in rows:
        both = Condition(common.excite + row.condition.excite, common.silence + row.condition.silence)
        try:
            settings.append(setting(case, row.name, both))
        except InputError as error:
            raise InputError(f"{row.where}: {error}") from None
    if not (groups or named):
        raise InputError("this connectome has no types to watch by default; name some neurons with --watch")
    return Design(settings, groups or named, partial(_analyse, bool(watched)))


def _analyse(asked_for: bool, measured: Measured) -> Results:
    settings = measured.design.settings
    x_label, doses = _doses(settings)
    panels = []
    for group in measured.design.groups:
        points = [Point.of(each.name, measured.rates(i, group), x=doses[i]) for i, each in enumerate(settings)]
        spiked = any(point.real.value or point.shuffled.value for point in points)
        panels.append(Panel(f"Rate of {group}", "Hz", points, x_label, shown=asked_for or spiked))
    silent = [group for group, panel in zip(measured.design.groups, panels, strict=True) if not panel.shown]
    return Results(panels, [f"Silent under every condition: {', '.join(silent)}."] * bool(silent))


def _doses(settings: list[Setting]) -> tuple[str, list[float | None]]:
    """If the conditions differ in nothing but one target's rate, they make a curve."""
    rates = [dict(each.condition.excite) for each in settings]
    varied = [
        target
        for target in {name for each in rates for name in each}
        if len({each.get(target, 0) for each in rates}) > 1
    ]
    if len(varied) != 1 or len({each.condition.silence for each in settings}) > 1:
        return "", [None] * len(settings)
    return f"{varied[0]} (Hz)", [each.get(varied[0], 0) for each in rates]
