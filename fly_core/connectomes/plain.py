"""Plain tables: `neurons` and `edges`. Nothing is dropped or added."""

from pathlib import Path

import numpy as np

from fly_core import limits
from fly_core.connectomes import neurons
from fly_core.connectomes.connectome import Connectome, stage
from fly_core.connectomes.edges import read_counts, signed_by_sender
from fly_core.inputs import cells
from fly_core.inputs.tables import Reader, Table, read_whole


def load(files: dict[str, Path], read: Reader) -> Connectome:
    table = Table(files["neurons"], ("id", "type", "side", "transmitter"), limits.NEURONS)
    rows, ids = neurons.neuron_rows(read_whole(table, read), "id")
    signs = neurons.signs(rows, cells.labels(rows, "transmitter"))
    counts = read_counts(files["edges"], ("pre", "post", "count"), ids, read, listed_in=table.path)
    return Connectome(
        format="plain",
        ids=ids,
        types=cells.labels(rows, "type"),
        sides=neurons.sides(cells.labels(rows, "side")),
        superclasses=np.full(len(ids), ""),
        subclasses=np.full(len(ids), ""),
        counts=signed_by_sender(counts, signs),
        scale=1.0,
        stages=(stage("rows for the same pair add up", counts),),
    )
