"""A table of conditions, such as a silencing screen or a dose-response curve."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from fly_core.connectomes.groups import roles
from fly_core.inputs.absent import Absent, absent_error, refuse_absent, skipped_notes
from fly_core.inputs.perturbations import Named, Perturbation, Rated
from fly_core.inputs.selections import select
from fly_core.inputs.sweeps import Row, read_conditions
from fly_core.support.errors import InputError
from flylock.campaigns.trials import Setting, trials_for
from flylock.runs.inputs import DEFAULT_MS, Inputs
from flylock.studies.panels import Results, point_of
from flylock.studies.study import Design, Measured, Options, Study, run_study, setting
from oracles.case import Case
from reports.schema.study import Panel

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
    skip_absent: bool = False,
    unknown_sign: str | None = None,
    min_synapses: int | None = None,
    **options: Unpack[Options],
) -> Study:
    """Run each row of a table with the columns `excite`, `silence` and `name`, and measure the rates of `watch`.

    `excite` and `silence` hold for every row. By default each of the connectome's roles is watched.
    With `skip_absent`, IDs that the connectome lacks are left out, and the report lists them.
    """
    inputs = Inputs(connectome, stimulus and Path(stimulus).expanduser(), ms, adapt, device="cpu")
    inputs = inputs.under((), (), skip_absent=skip_absent).with_protocol(unknown_sign, min_synapses)
    common = Perturbation.of(excite, silence, skip_absent=skip_absent)
    watched = Perturbation.of((), watch).silence
    if len(watched) > MOST_WATCHED:
        raise InputError(f"at most {MOST_WATCHED} targets can be watched; neurons.parquet has every neuron's rate")
    if isinstance(conditions, str | Path):
        rows = read_conditions(table := Path(conditions).expanduser())
    else:
        rows, table = _rows_of(conditions), Path("a-DataFrame")
    excites = any(each.excite for each in (common, *(row.perturbation for row in rows)))
    if not excites and stimulus is None:
        raise InputError("no condition excites a neuron, so none could spike; add --excite or --stimulus")
    own = {"stimulus": stimulus, "ms": float(ms), "adapt": bool(adapt), "watch": list(watched)}
    own |= {"excite": common.excite_words, "silence": list(common.silence), "skip_absent": common.skip_absent}
    defaults = Options(trials=trials_for(options.get("trials"), excites), shuffles=DEFAULT_SHUFFLES)
    return run_study(["sweep", table], inputs, partial(_design, rows, common, watched), defaults | options, **own)


def _rows_of(frame: "pd.DataFrame") -> list[Row]:
    """By way of a file, so that it is read as one is."""
    with tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
        frame.to_csv(path := Path(scratch, "DataFrame.csv"))  # the index keeps an empty row from being a blank one
        return read_conditions(path, Path())


def _design(rows: list[Row], common: Perturbation, watched: tuple[str, ...], case: Case) -> Design:
    named = roles(case.connectome)
    watching = {each: select(each, case.connectome, case.targets) for each in watched if each not in named}
    absent = _absent_from(common, case)
    absent += [each for selection in watching.values() for each in selection.absent]
    for row in rows:
        with _blaming(row):
            absent += _absent_from(row.perturbation, case)
    refuse_absent(absent, case.connectome, skip=common.skip_absent)

    groups = {each: named[each] if each in named else watching[each].neurons for each in watched}
    groups = {name: neurons for name, neurons in groups.items() if len(neurons)}
    if watched and not groups:
        unwatched = [each for selection in watching.values() for each in selection.absent]
        raise absent_error(unwatched, case.connectome, "Without them no neuron is left to watch")
    if not (groups or named):
        raise InputError("this connectome has no types to watch by default; name some neurons with --watch")

    common.resolve(case.connectome, case.targets)  # so that its faults are not blamed on a row
    settings = []
    for row in rows:
        excite, silence = common.excite + row.perturbation.excite, common.silence + row.perturbation.silence
        with _blaming(row):
            settings.append(setting(case, row.name, replace(common, excite=excite, silence=silence)))
    notes = skipped_notes((each.id for each in absent), case.connectome)
    return Design(settings, groups or named, partial(_analyse, bool(watched), notes))


def _absent_from(perturbation: Perturbation, case: Case) -> list[Absent]:
    return [each for target in perturbation.targets for each in select(target, case.connectome, case.targets).absent]


@contextmanager
def _blaming(row: Row) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{row.where}: {error}") from None


def _analyse(asked_for: bool, notes: list[str], measured: Measured) -> Results:
    settings = measured.design.settings
    x_label, doses = _doses(settings)
    panels = []
    for group in measured.design.groups:
        points = [point_of(each.name, measured.rates(i, group), x=doses[i]) for i, each in enumerate(settings)]
        spiked = any(point.real.value or point.shuffled.value for point in points)
        panels.append(Panel(f"Rate of {group}", "Hz", points, x_label, shown=asked_for or spiked))
    silent = [group for group, panel in zip(measured.design.groups, panels, strict=True) if not panel.shown]
    if silent:
        notes = [*notes, f"Silent under every condition: {', '.join(silent)}."]
    return Results(panels, notes)


def _doses(settings: list[Setting]) -> tuple[str, list[float | None]]:
    """If the conditions differ in nothing but one target's rate, they make a curve."""
    rates = [dict(each.perturbation.excite) for each in settings]
    varied = [
        target
        for target in {name for each in rates for name in each}
        if len({each.get(target, 0) for each in rates}) > 1
    ]
    if len(varied) != 1 or len({each.perturbation.silence for each in settings}) > 1:
        return "", [None] * len(settings)
    doses = [each.get(varied[0], 0.0) for each in rates]
    single = [dose for dose in doses if not isinstance(dose, tuple)]
    if len(single) < len(doses):  # a file's own rates are no one dose
        return "", [None] * len(settings)
    return f"{varied[0]} (Hz)", [*single]
