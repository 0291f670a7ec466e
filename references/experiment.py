"""A network and a stimulus, as the references read them."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from references.calibration import Calibration, all_roles
from references.groups import Groups
from references.network import Network, read_network
from references.tables import number, text_columns

Kicks: TypeAlias = dict[int, list[int]]  # step -> neurons


@dataclass
class Experiment:
    network: Network
    targets: dict[str, tuple[np.ndarray, np.ndarray]]  # members, and the mV per step that one level gives each
    changes: dict[int, dict[str, float]]  # step -> target -> level
    roles: dict[str, list[int]]
    adapt: bool
    kicks: Kicks = field(default_factory=dict)

    @property
    def ids(self) -> np.ndarray:
        return np.array([cell.id for cell in self.network.cells], np.int64)

    def with_levels(self, levels: list[tuple[int, str, float]]) -> "Experiment":
        """Each is a step, a target and a level, written after the stimulus's own at that step."""
        groups, changes = Groups(self.network), {step: dict(each) for step, each in self.changes.items()}
        for step, name, level in levels:
            changes.setdefault(step, {})[name] = level
        added = dict(_target(groups, name) for name in {name for _, name, _ in levels})
        return replace(self, targets=self.targets | added, changes=changes)


def _target(groups: Groups, spelling: str) -> tuple[str, tuple[np.ndarray, np.ndarray]]:
    name, members = groups.target(spelling)
    return name, (np.array(members, np.int64), np.array(groups.gains(members)) / 64)


def read_experiment(folder: Path, stimulus: Path, adapt: bool, calibration: Calibration | None = None) -> Experiment:
    network = read_network(folder)
    groups = Groups(network)
    experiment = Experiment(network, {}, {}, all_roles(groups, calibration), adapt)
    times, written, levels = text_columns(stimulus, "time_ms", "target", "level")
    names = {}
    for spelling in dict.fromkeys(written):
        names[spelling], target = _target(groups, spelling)
        experiment.targets[names[spelling]] = target
    for time, spelling, level in zip(times, written, levels, strict=True):
        experiment.changes.setdefault(round(10 * number(time)), {})[names[spelling]] = int(number(level))
    return experiment
