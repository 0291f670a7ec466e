"""A verdict on another simulator's spikes."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from fly_core.devices import describe_device
from fly_core.errors import InputError
from fly_core.inputs.conditions import Named, Rated
from fly_core.inputs.kicks import NO_KICKS
from fly_core.inputs.spikes import read_kicks, read_spikes
from fly_core.inputs.tables import check_file
from fly_core.storage import file_sha256
from flylock.evidence import write_failures, write_spikes
from flylock.inputs import DEFAULT_MS, Inputs
from flylock.reporting import Report
from oracles.case import Progress
from oracles.judge import verdict
from oracles.judge.following import DEFAULT_TOLERANCE_MV
from oracles.runner import guarded
from reports.results import Verification

WIDEST_TOLERANCE_MV = 0.1  # under half of what one step of the strongest drive adds


def judge(
    spikes: str | Path,
    connectome: str | Path = "demo",
    stimulus: str | Path | None = None,
    *,
    ms: float = DEFAULT_MS,
    adapt: bool = False,
    excite: Rated = (),
    silence: Named = (),
    seed: int = 0,
    kicks: str | Path | None = None,
    tolerance_mv: float = DEFAULT_TOLERANCE_MV,
    trial: int | None = None,
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Whether a spike table is a valid run of the model on these inputs, and if not, which mistake explains it."""
    if not 0 <= tolerance_mv <= WIDEST_TOLERANCE_MV:
        raise InputError(f"the tolerance must be from 0 to the limit of {WIDEST_TOLERANCE_MV} mV, not {tolerance_mv:g}")
    check_file(path := Path(spikes).expanduser())
    inputs = Inputs(connectome, stimulus, ms, adapt, device="cpu").under(excite, silence, seed, trial or 0)
    options = inputs.options() | {"device": None, "tolerance_mv": tolerance_mv, "trial": trial, "kicks": kicks}
    report = Report("judge", out, overwrite, key, spikes, **options)
    tables = [path]
    if kicks is not None:
        check_file(kick_path := Path(kicks).expanduser())
        inputs, tables = replace(inputs, trial=replace(inputs.trial, kicks=NO_KICKS), tour=False), [path, kick_path]
    report.spare(*tables)
    with inputs.open(progress, cached=False) as case:
        spike_steps, neurons, number = read_spikes(path, case.connectome.ids, case.steps, trial)
        table, chosen = (spike_steps, neurons), replace(case.trial, number=number)
        if kicks is not None:
            unrated = replace(chosen.condition, excite=tuple((target, 0.0) for target, _ in chosen.condition.excite))
            given = read_kicks(kick_path, case.connectome.ids, case.steps, number or trial)
            chosen = replace(chosen, condition=unrated, kicks=given)
        case = case.under(chosen)
        record = inputs.record(case) | {"spike_table": _table_record(spikes, trial)}
        record |= {} if kicks is None else {"kick_table": _table_record(kicks, number or trial)}
        check = guarded(verdict.NAME, partial(verdict.check, case, table, tolerance_mv))
        write_failures(inputs, case, [check])
        details = write_spikes(inputs, case, table, case.connectome.ids, "the table", {})
        result = Verification([check], (verdict.NAME,), record, describe_device("cpu"), details=details)
        return report.publish(result, case.evidence, inputs.seeds())


def _table_record(name: str | Path, trial: int | None) -> dict[str, object]:
    return {"name": str(name), "sha256": file_sha256(Path(name).expanduser()), "trial": trial}
