"""`flylock circuit`: cuts a circuit, trains it and its controls, checks them, and writes the report."""

import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from fly_core.circuits.cuts.circuit import Circuit
from fly_core.circuits.cuts.roles import find_roles
from fly_core.circuits.cuts.rules import cut_circuit
from fly_core.connectomes import generated
from fly_core.connectomes.sources import find_source
from fly_core.connectomes.unedited import read_unedited
from fly_core.support import limits
from fly_core.support.devices import choose_device
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress, no_progress
from flylock.campaigns.campaign import kept_folder
from flylock.campaigns.cluster import ClusterSpec
from flylock.circuits.conditions import SHUFFLED
from flylock.circuits.design import Experiment, changed, find_experiment, lazily
from flylock.circuits.failures import lockstep_verdict
from flylock.circuits.scores import score_table, summarised
from flylock.circuits.workers import run_units
from flylock.runs.inputs import source_record
from flylock.runs.provenance import device_record
from flylock.runs.rates import write_csv
from flylock.runs.report import Report
from oracles.circuits import topology
from oracles.guard import guarded
from reports.render.circuit_plots import plot_circuit
from reports.schema.circuit import CircuitDetails, UnitResult
from reports.schema.details import CampaignDetails, Details
from reports.schema.entries import plain
from reports.schema.inputs import CircuitInput, ConnectomeInput, RunInputs, Signs
from reports.schema.results import Verification

if TYPE_CHECKING:
    import pandas as pd

SCORES, GENERATED = "scores.csv", "generated"
SURELY_SHUFFLED = 50_000  # connections
CONTROLS = (topology.SHUFFLED, topology.NO_EDGES)
CUTS, QUICK_SEEDS, LAST_SEED = ("published", "small"), 2, 2**31 - 1


@dataclass(frozen=True)
class CircuitRun(Verification):
    """Its verdict is on the arithmetic and the wiring. The scores decide none."""

    def frame(self) -> "pd.DataFrame":
        """What scores.csv holds: a row for each condition and seed."""
        found = self.details.circuit
        assert found
        return score_table(found.units, [each.column for each in found.measures]).to_pandas()


def _listed(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))


def _conditions(experiment: Experiment, asked: list[str]) -> list[str]:
    known = {name.lower(): name for name in experiment.conditions}
    wanted = {name: name.lower().replace("-", " ").replace("_", " ") for name in asked}
    if unknown := [name for name, lowered in wanted.items() if lowered not in known]:
        raise InputError(f"unknown condition {unknown[0]!r}; choose from {', '.join(experiment.conditions)}")
    return [name for lowered, name in known.items() if lowered in wanted.values() or not asked]


def _seeds(experiment: Experiment, count: int | None, first: int | None, quick: bool) -> range:
    count = (QUICK_SEEDS if quick else len(experiment.seeds)) if count is None else count
    first = experiment.seeds[0] if first is None else first
    if count not in range(1, limits.CIRCUIT_SEEDS + 1):
        raise InputError(f"seeds must be from 1 to the limit of {limits.CIRCUIT_SEEDS:,}, not {count}")
    if not 0 <= first <= LAST_SEED or first % 1:
        raise InputError(f"the first seed must be a whole number from 0 to {LAST_SEED:,}, not {first}")
    return range(int(first), int(first + count))


def _cut(
    name: str, connectome: str | Path | None, roles: Mapping[str, Sequence[str]], small: bool
) -> tuple[Path, Circuit, ConnectomeInput, dict[str, list[str]]]:
    """Return the source's path, the cut, the source's record, and the patterns that chose each role's members."""
    source = find_source(generated.cached_folder() if connectome is None else connectome)
    wiring = read_unedited(source)
    cut = cut_circuit(name, wiring, found := find_roles(name, wiring, roles), small)
    whole = ConnectomeInput(
        **vars(source_record(connectome or GENERATED, source)),
        neurons=len(wiring),
        connections=wiring.counts.nnz,
        rules=[],
        edits=[],
        signs=Signs.read(wiring.sign_summary),
    )
    return source.path, cut, whole, {role: list(each) for role, each in found.patterns.items()}


def _require_a_shuffle(cut: Circuit, seeds: range) -> None:
    for shuffled in map(cut.shuffled, seeds if len(cut.pre) < SURELY_SHUFFLED else ()):
        if np.array_equal(shuffled.pre, cut.pre):
            raise InputError(
                f"the cut's {len(cut.pre):,} connections are too few or too dense for a shuffle to change them; "
                "name the other conditions with --condition"
            )


def _found(name: str, experiment: Experiment, settings: Any, seeds: range, units: list[UnitResult]) -> CircuitDetails:
    """Return what results.json records of the units. A failure's clues are left out: they have their own files."""
    return CircuitDetails(
        experiment=name,
        seeds=list(seeds),
        parameters={unit.condition: unit.parameters for unit in units},
        measures=[summarised(measure, units) for measure in experiment.measures(settings)],
        curve_axes=experiment.curve_axes,
        notes=list(experiment.notes),
        units=[replace(unit, models=[replace(model, clues=None) for model in unit.models]) for unit in units],
    )


def circuit(
    name: str,
    connectome: str | Path | None = None,
    *,
    quick: bool = False,
    seeds: int | None = None,
    first_seed: int | None = None,
    conditions: str | Iterable[str] = (),
    roles: Mapping[str, str | Iterable[str]] | None = None,
    settings: Mapping[str, float | str] | None = None,
    cut: str | None = None,
    env: str | Iterable[str] = (),
    device: str | None = None,
    workers: int | None = None,
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> CircuitRun:
    """Train `recall`, `cartpole`, `xox` or `platformer` beside its controls, by default on generated wiring."""
    experiment, progress, cluster_spec = find_experiment(name), progress or no_progress, ClusterSpec(workers=workers)
    given_roles, levels = {role: _listed(each) for role, each in (roles or {}).items()}, _listed(env)
    chosen, numbers = _conditions(experiment, _listed(conditions)), _seeds(experiment, seeds, first_seed, quick)
    usual = experiment.quick if quick else experiment.full
    if cut not in (None, *CUTS):
        raise InputError(f"unknown cut {cut!r}; choose {' or '.join(CUTS)}")
    if levels and name != "platformer":
        raise InputError("only the platformer takes other environments")
    used = changed(replace(usual, levels=tuple(levels)) if levels else usual, settings or {})
    changes = {each: value for each, value in asdict(used).items() if value != getattr(usual, each)}
    options: dict[str, Any] = {"connectome": connectome, "quick": quick, "seeds": seeds, "first_seed": first_seed}
    options |= {"condition": _listed(conditions), "cut": cut, "env": levels, "device": device, "workers": workers}
    options |= {"role": [f"{role}={pattern}" for role, each in given_roles.items() for pattern in each]}
    options |= {"set": [f"{each}={value}" for each, value in (settings or {}).items()]}
    report = Report("circuit", out, overwrite, key, name, **options)
    device = choose_device(device)

    progress("cutting the circuit", 0, None)
    small, prepare = cut == "small" if cut else device == "cpu", None
    source, wiring, whole, patterns = _cut(name, connectome, given_roles, small)
    if SHUFFLED in chosen:
        _require_a_shuffle(wiring, numbers)
    environments = None
    if levels:
        attempts = lazily("attempts")
        attempts.count_actions(levels, wiring.places["retina"].tolist())
        environments = list(map(attempts.fingerprint, levels))
        prepare = attempts.registration(levels)
    described = CircuitInput(
        experiment=name,
        cut=wiring.cut,
        neurons=len(wiring),
        connections=len(wiring.pre),
        roles=patterns,
        members={role: len(each) for role, each in wiring.roles.items()},
        environments=environments,
        quick=bool(quick),
        settings=plain(used),
        changed=plain(changes),
    )
    plan, at_once = (
        list(product(chosen, numbers)),
        workers or (1 if quick or device == "cuda" else cluster_spec.local_workers),
    )
    identity = [sorted(whole.files.values()), plain(described), plan, device]
    with kept_folder(identity, progress) as folder, tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
        units, resumed = run_units(name, wiring, plan, asdict(used), device, folder, at_once, progress, prepare)
        progress("auditing the wiring", 0, None)
        evidence, models = Path(scratch), [model for unit in units for model in unit.models]
        files = {  # what each should hold comes from the plan, not from the code that trained it
            Path(shutil.copy(folder / each.file, evidence)): (
                condition if condition in CONTROLS else topology.OWN,
                seed,
            )
            for (condition, seed), unit in zip(plan, units, strict=True)
            for each in unit.models
        }
        checks = [
            lockstep_verdict(models, evidence, device),
            guarded(topology.NAME, partial(topology.check, source, name, small, given_roles, files)),
        ]
        found = _found(name, experiment, used, numbers, units)
        write_csv(evidence / SCORES, score_table(units, [each.column for each in found.measures]))
        title = f"{name} on {whole.name} ({whole.description})"
        plot_circuit(evidence / "circuit.png", found, f"{title}, quick" if quick else title)
        details = Details(circuit=found, campaign=CampaignDetails(units=len(plan), resumed=resumed, workers=at_once))
        record = RunInputs(connectome=whole, circuit=described)
        names, narrowed = tuple(check.name for check in checks), len(chosen) < len(experiment.conditions)
        result = CircuitRun(checks, names, record, device_record(device), narrowed=narrowed, details=details)
        return report.publish(result, evidence, {"the first run of each condition": numbers[0]})
