"""A network and a stimulus, as the references read them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from references.groups import Groups
from references.network import Network, read_network
from references.tables import number, text_columns


@dataclass
class Experiment:
    network: Network
    targets: dict[str, tuple[np.ndarray, np.ndarray]]  # members, and the mV per step that one level gives each
    changes: dict[int, dict[str, int]]  # step -> target -> level
    roles: dict[str, list[int]]
    adapt: bool

    @property
    def ids(self) -> np.ndarray:
        return np.array([cell.id for cell in self.network.cells], np.int64)


def read_experiment(folder: Path, stimulus: Path, adapt: bool) -> Experiment:
    network = read_network(folder)
    groups = Groups(network)
    experiment = Experiment(network, {}, {}, groups.roles(), adapt)
    times, written, levels = text_columns(stimulus, "time_ms", "target", "level")
    names = {}
    for spelling in dict.fromkeys(written):
        names[spelling], members = groups.target(spelling)
        experiment.targets[names[spelling]] = np.array(members, np.int64), np.array(groups.gains(members)) / 64
    for time, spelling, level in zip(times, written, levels, strict=True):
        experiment.changes.setdefault(round(10 * number(time)), {})[names[spelling]] = int(number(level))
    return experiment
