"""A verdict on another simulator's spikes."""

import os
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from fly_core.inputs.perturbations import Named, Rated
from fly_core.inputs.spike_forms import ColumnOptions
from fly_core.inputs.tables import check_file
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from fly_core.support.storage import file_sha256
from flylock.runs.evidence import plot_failures, write_judged_spikes
from flylock.runs.inputs import DEFAULT_MS, Inputs
from flylock.runs.judged_run import JudgedRun, given_neurons, with_kick_table, with_unknown_kicks
from flylock.runs.provenance import device_record
from flylock.runs.report import Report
from oracles.guard import guarded
from oracles.judge import verdict
from oracles.judge.following import DEFAULT_TOLERANCE_MV
from reports.render.text import in_ranges
from reports.schema.details import Details
from reports.schema.inputs import FileInput, KickTableInput, RunInputs, SpikeTableInput, TableForm
from reports.schema.results import Verification

WIDEST_TOLERANCE_MV = 0.1  # under half of what one step of the strongest drive adds


def judge(
    spikes: str | Path | Iterable[str | Path],
    connectome: str | Path = "demo",
    stimulus: str | Path | None = None,
    *,
    ms: float = DEFAULT_MS,
    adapt: bool = False,
    excite: Rated = (),
    silence: Named = (),
    skip_absent: bool = False,
    unknown_sign: str | None = None,
    min_synapses: int | None = None,
    seed: int | None = None,
    kicks: str | Path | None = None,
    tolerance_mv: float = DEFAULT_TOLERANCE_MV,
    trial: int | None = None,
    id_column: str | None = None,
    time_column: str | None = None,
    trial_column: str | None = None,
    time_unit: str | None = None,
    time_offset_ms: float | None = None,
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Say whether a spike table is a valid run of the model on these inputs, and if not, which mistake explains it.

    `spikes` is a file, or the files of one run. Every trial in it is judged, or just `trial`. The excited neurons'
    kicks are those in the table `kicks`, or else flylock's own for `seed`. With neither, their spikes are taken as
    given. The three `_column` arguments name the spike table's columns, `time_unit` is "s", "ms" or "step", and
    `time_offset_ms` is added to each time to give the start of its step.

    Raises InputError for a table that cannot be read whole.
    """
    if not 0 <= tolerance_mv <= WIDEST_TOLERANCE_MV:
        raise InputError(f"the tolerance must be from 0 to the limit of {WIDEST_TOLERANCE_MV} mV, not {tolerance_mv:g}")
    columns = ColumnOptions(id_column, time_column, trial_column, time_unit, time_offset_ms)
    names = [spikes] if isinstance(spikes, str | os.PathLike) else list(spikes)
    if not names:
        raise InputError("there is no spike table in this list")
    paths = [_existing(name) for name in names]
    kick_path = None if kicks is None else _existing(kicks)
    inputs = Inputs(connectome, stimulus, ms, adapt, device="cpu").with_protocol(unknown_sign, min_synapses)
    inputs = inputs.under(excite, silence, seed or 0, trial or 0, skip_absent)
    options = inputs.options() | asdict(columns)
    options |= {"device": None, "tolerance_mv": tolerance_mv, "seed": seed, "trial": trial, "kicks": kicks}
    report = Report("judge", out, overwrite, key, *names, **options)
    if kick_path:
        inputs = with_kick_table(inputs)
    elif seed is None:
        inputs = with_unknown_kicks(inputs)
    with inputs.open(progress, cached=False) as case:
        run = JudgedRun.read(case, paths, columns, kick_path, trial)
        record = _with_tables(inputs.record(case), run, names, kicks, trial)
        named = run.table.numbered or trial is not None
        check = guarded(
            verdict.NAME,
            partial(verdict.check_trials, run.case_of, run.spikes, tolerance_mv, given_neurons(case), named=named),
        )
        if run.unjudged:
            others = (
                f"The kicks have other trials, which the table lacks and were not judged: {in_ranges(run.unjudged)}"
            )
            check = replace(check, summary=f"{check.summary}. {others}")
        plot_failures(inputs, case, [check])
        details = Details(spikes=write_judged_spikes(inputs, case, run.spikes, check, named=named))
        hardware, partly = device_record("cpu"), bool(run.unjudged)
        result = Verification([check], (verdict.NAME,), record, hardware, narrowed=partly, details=details)
        return report.publish(result, case.evidence, inputs.seeds())


def _existing(name: str | Path) -> Path:
    check_file(path := Path(name).expanduser())
    return path


def _with_tables(
    record: RunInputs, run: JudgedRun, names: list[str | Path], kicks: str | Path | None, trial: int | None
) -> RunInputs:
    """Add the tables to a record of the inputs: their files, how they were read, and which trials were judged."""
    numbers = list(run.spikes)
    if run.table.numbered and len(numbers) == 1:
        trial = numbers[0]
    first, *further = map(_file_record, names)
    table = SpikeTableInput(
        name=first.name,
        sha256=first.sha256,
        further_files=further,
        form=TableForm.read(asdict(run.table.form)),
        trial=trial,
        trials=numbers if len(numbers) > 1 else None,
    )
    record = replace(record, spike_table=table)
    if kicks is not None:
        file = _file_record(kicks)
        record = replace(record, kick_table=KickTableInput(name=file.name, sha256=file.sha256, trial=trial))
    if run.case.trial.perturbation or kicks is not None:
        record = replace(record, condition=run.condition_record())
    return record


def _file_record(name: str | Path) -> FileInput:
    return FileInput(name=str(name), sha256=file_sha256(Path(name).expanduser()))
