"""The stimulus used when none is given: a tour of a connectome's registers."""

import csv
from pathlib import Path

import numpy as np

from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.groups import commonest_types, named_targets

LAP_MS = 1000
LEVELS = (14, 12, 15, 13)
AFTERGLOW_LEVEL = 5


def toured_targets(connectome: Connectome) -> list[str]:
    if targets := list(named_targets(connectome)) or [f"type:{name}" for name in commonest_types(connectome)]:
        return targets
    busiest = np.argsort(-np.diff(connectome.counts.indptr), kind="stable")[:8]
    return [f"id:{neuron_id}" for neuron_id in connectome.ids[busiest]]


def write_tour(path: Path, connectome: Connectome, milliseconds: float) -> None:
    """Write the tour as a stimulus file.

    Each second, every target in turn is driven hard, then weakly, then released. Neighbours overlap.
    """
    targets = toured_targets(connectome)
    slot = LAP_MS // (len(targets) + 3)
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["time_ms", "target", "level"])
        for lap in range(0, int(np.ceil(milliseconds)), LAP_MS):
            for turn, target in enumerate(targets):
                for slots, level in ((0, LEVELS[turn % len(LEVELS)]), (2, AFTERGLOW_LEVEL), (3, 0)):
                    if (time := lap + (turn + slots) * slot) < milliseconds:
                        table.writerow([time, target, level])
