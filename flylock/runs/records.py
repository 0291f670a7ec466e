"""What a report or a checkpoint records of each kind of input."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from fly_core.checkpoint.files import recorded_hashes
from fly_core.compiler.weights import Weights
from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.sources import Source
from fly_core.inputs.stimulus import kicks_of
from fly_core.support.storage import arrays_sha256
from oracles.case import Case
from oracles.compare.outcome import spikes_sha256
from reports.schema.entries import plain
from reports.schema.inputs import ConditionInput, ConnectomeFiles, ConnectomeInput, ModelInput, RuleCount, Signs


def condition_record(case: Case) -> ConditionInput:
    trial, perturbed = case.trial, case.perturbed
    ids = case.connectome.ids
    kicks = kicks_of(case.writes)
    is_drawn = trial.kicks is None
    return ConditionInput(
        excite=trial.perturbation.excite_words if is_drawn else [name for name, _ in trial.perturbation.excite],
        silence=list(trial.perturbation.silence),
        excited=len(np.union1d(ids[perturbed.excited], kicks.ids)),
        silenced=len(perturbed.silenced),
        sha256=arrays_sha256(ids[perturbed.excited], perturbed.rates_hz, ids[perturbed.silenced]),
        seed=trial.seed if is_drawn else None,
        trial=trial.number,
        kicks=len(kicks),
        kicks_sha256=spikes_sha256(kicks.steps, kicks.ids),
    )


def source_record(name: str | Path, source: Source) -> ConnectomeFiles:
    return ConnectomeFiles(
        name=str(name),
        description=source.description,
        published_release=source.release is not None,
        files={path.name: source.hashes[part] for part, path in source.files.items()},
        protocol=source.protocol.options or None,
    )


def connectome_record(name: str | Path, source: Source, connectome: Connectome) -> ConnectomeInput:
    loaded = connectome.stages[-1]
    return ConnectomeInput(
        **vars(source_record(name, source)),
        neurons=loaded.neurons,
        connections=loaded.connections or 0,
        synapses=loaded.synapses,
        rules=[RuleCount(**asdict(stage)) for stage in connectome.stages],
        edits=list(connectome.edits),
        signs=Signs.read(connectome.signs),
    )


def model_record(folder: Path) -> ModelInput:
    return ModelInput(name=str(folder), files=recorded_hashes(folder))


def skipped_ids(absent: Iterable[int]) -> list[str] | None:
    """Return the IDs in order, or None if there are none."""
    return [str(each) for each in sorted(set(absent))] or None


def with_origin(weights: Weights, source: Source, absent: Iterable[int] = ()) -> Weights:
    origin = plain(source_record(source.portable_name, source))
    if skipped := skipped_ids(absent):
        origin["skipped_ids"] = skipped
    return replace(weights, origin=origin | weights.origin)
