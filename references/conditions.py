"""Excitation and silencing, by the rules in docs/model.md."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from references.experiment import Experiment
from references.groups import Groups
from references.tables import number, text_columns


def under(
    experiment: Experiment,
    excite: Iterable[tuple[str, float]],
    silence: Iterable[str],
    seed: int,
    trial: int,
    steps: int,
) -> Experiment:
    groups, kicks = Groups(experiment.network), defaultdict(list)
    rates = {neuron: hz for target, hz in excite for neuron in _members(groups, target)}
    for neuron, hz in sorted(rates.items()):
        stream = np.random.Philox(counter=groups.cells[neuron].id % 2**64 << 192, key=seed + (trial << 64))
        for step in np.flatnonzero(np.random.Generator(stream).random(steps) < hz / 10_000).tolist():
            kicks[step].append(neuron)
    silenced = [neuron for target in silence for neuron in _members(groups, target)]
    return replace(experiment, network=experiment.network.with_cast(rates, silenced), kicks=dict(kicks))


def with_given_kicks(experiment: Experiment, steps: list[int], ids: list[int]) -> Experiment:
    """In place of the drawn ones. Every neuron that is kicked is excited."""
    by_id, kicks = Groups(experiment.network).by_id, defaultdict(list)
    for step, id in zip(steps, ids, strict=True):
        kicks[step].append(by_id[id])
    excited = sorted({*experiment.network.excited, *(by_id[id] for id in ids)})
    return replace(experiment, network=replace(experiment.network, excited=excited), kicks=dict(kicks))


def _members(groups: Groups, target: str) -> list[int]:
    if not target.startswith("file:"):
        return groups.target(target)[1]
    return [groups.by_id[int(number(id))] for id in _ids(Path(target[5:])) if id]


def _ids(path: Path) -> list[str]:
    for name in ("id", "flywire_id", "root_id", "bodyId", "body_id"):
        with suppress(ValueError):
            return text_columns(path, name)[0]
    return re.findall(r"-?[0-9][0-9.eE+]*", re.sub("#.*", "", path.read_text("utf-8-sig", "replace")))
