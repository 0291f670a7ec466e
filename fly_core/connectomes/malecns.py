"""The MaleCNS release's three files, and the edits that the model makes to them."""

from pathlib import Path

import numpy as np
from scipy import sparse

from fly_core import limits
from fly_core.connectomes import neurons
from fly_core.connectomes.connectome import Connectome, Stage, stage
from fly_core.connectomes.edges import check_input_limit, read_counts, signed_by_sender
from fly_core.inputs import cells
from fly_core.inputs.tables import Batch, Reader, Table, read_whole

SCALE = 0.73
GAP_JUNCTION_SYNAPSES = 250
EDGE_COLUMNS = ("body_pre", "body_post", "weight")


def read_neurons(path: Path, read: Reader, optional: tuple[str, ...] = ()) -> tuple[Batch, np.ndarray, np.ndarray]:
    """Their rows, IDs and sides."""
    columns = ("bodyId", "type", "superclass", "class", "subclass", "somaSide", "rootSide")
    bodies = read_whole(Table(path, columns, limits.ANNOTATION_ROWS, optional=optional), read)
    rows, ids = neurons.neuron_rows(bodies.take(np.flatnonzero(cells.labels(bodies, "superclass") != "")), "bodyId")
    soma_sides = cells.labels(rows, "somaSide")
    return rows, ids, neurons.sides(np.where(soma_sides != "", soma_sides, cells.labels(rows, "rootSide")))


def read_transmitters(path: Path, ids: np.ndarray, read: Reader) -> tuple[Batch, np.ndarray]:
    table = Table(path, ("body", "consensus_nt", "predicted_nt"), limits.ANNOTATION_ROWS)
    return neurons.about(read_whole(table, read), "body", ids)


def load(files: dict[str, Path], read: Reader) -> Connectome:
    rows, ids, sides = read_neurons(files["annotations"], read)
    types = cells.labels(rows, "type")
    signs = _signs(files["transmitters"], ids, read)

    counts = read_counts(files["weights"], EDGE_COLUMNS, ids, read, listed_in=None)
    counts = signed_by_sender(counts, signs)
    stages = [Stage("bodies with a superclass are neurons", len(ids)), stage("rows between two neurons", counts)]
    edits = []

    senders = np.repeat(np.arange(len(ids), dtype=np.int32), np.diff(counts.indptr))
    kenyon = cells.labels(rows, "class") == "Kenyon_Cell"
    for name, dropped in (
        ("self-connections", senders == counts.indices),
        ("connections between Kenyon cells", kenyon[senders] & kenyon[counts.indices] & (senders != counts.indices)),
    ):
        connections, synapses = int(dropped.sum()), int(np.abs(counts.data[dropped]).sum())
        counts.data[dropped] = 0
        stages.append(stage(f"without {name}", counts))
        edits.append(f"dropped {connections:,} {name} ({synapses:,} synapses)")
    del senders

    junctions = [
        (fiber, partner)
        for fiber in np.flatnonzero((types == "DNp01") & np.isin(sides, ["L", "R"]))
        for partner in np.flatnonzero(np.isin(types, ["TTMn", "PSI"]) & (sides == sides[fiber]))
    ]
    pre, post = np.array(junctions, np.int32).reshape(-1, 2).T
    added = sparse.coo_array((np.full(len(pre), GAP_JUNCTION_SYNAPSES, np.int32), (pre, post)), shape=counts.shape)
    counts = counts + added.tocsr()
    counts.eliminate_zeros()
    check_input_limit(counts, ids, files["weights"])
    stages.append(stage("with the giant fiber's gap junctions", counts))
    edits += [
        f"added {GAP_JUNCTION_SYNAPSES} excitatory synapses from DNp01 {ids[fiber]} to {types[partner]} {ids[partner]}"
        for fiber, partner in junctions
    ]
    edits.append(f"scaled every synapse by {SCALE}")

    return Connectome(
        format="malecns",
        ids=ids,
        types=types,
        sides=sides,
        superclasses=cells.labels(rows, "superclass"),
        subclasses=cells.labels(rows, "subclass"),
        counts=counts,
        scale=SCALE,
        stages=tuple(stages),
        edits=tuple(edits),
    )


def _signs(path: Path, ids: np.ndarray, read: Reader) -> np.ndarray:
    rows, indices = read_transmitters(path, ids, read)
    consensus = cells.labels(rows, "consensus_nt")
    signs = np.ones(len(ids), np.int32)
    signs[indices] = neurons.signs(rows, np.where(consensus != "", consensus, cells.labels(rows, "predicted_nt")))
    return signs
