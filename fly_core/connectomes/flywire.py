"""FlyWire, as Shiu et al.'s tables or as a Codex export. Nothing is dropped or added."""

from pathlib import Path

import numpy as np
from scipy import sparse

from fly_core import limits
from fly_core.connectomes import neurons
from fly_core.connectomes.connectome import Connectome, Stage, stage
from fly_core.connectomes.edges import read_counts, signed_by_sender
from fly_core.inputs import cells
from fly_core.inputs.tables import FIRST_COLUMN, Reader, Table, read_whole


def load_shiu(files: dict[str, Path], read: Reader) -> Connectome:
    table = Table(files["neurons"], (FIRST_COLUMN,), limits.NEURONS, landmark="completed")
    _, ids = neurons.neuron_rows(read_whole(table, read), FIRST_COLUMN)
    columns = ("Presynaptic_ID", "Postsynaptic_ID", "Excitatory x Connectivity")
    return _annotated(
        ids, read_counts(files["edges"], columns, ids, read, listed_in=table.path, signed=True), files, read
    )


def load_codex(files: dict[str, Path], read: Reader) -> Connectome:
    table = Table(files["neurons"], ("root_id", "nt_type"), limits.NEURONS)
    rows, ids = neurons.neuron_rows(read_whole(table, read), "root_id")
    signs = neurons.signs(rows, cells.labels(rows, "nt_type"))
    counts = read_counts(files["edges"], ("pre_root_id", "post_root_id", "syn_count"), ids, read, listed_in=table.path)
    return _annotated(ids, signed_by_sender(counts, signs), files, read)


def _annotated(ids: np.ndarray, counts: sparse.csr_array, files: dict[str, Path], read: Reader) -> Connectome:
    labels = {name: np.full(len(ids), "") for name in ("cell_type", "cell_sub_class", "side")}
    stages = [stage("rows for the same pair add up", counts)]
    if "annotations" in files:
        table = Table(files["annotations"], ("root_id", *labels), limits.ANNOTATION_ROWS)
        rows, indices = neurons.about(read_whole(table, read), "root_id", ids)
        stages.insert(0, Stage("found in the annotations", len(indices)))
        for name in labels:
            found = cells.labels(rows, name)
            labels[name] = labels[name].astype(found.dtype)
            labels[name][indices] = found
    return Connectome(
        format="flywire",
        ids=ids,
        types=labels["cell_type"],
        sides=neurons.sides(labels["side"]),
        superclasses=np.full(len(ids), ""),
        subclasses=labels["cell_sub_class"],
        counts=counts,
        scale=1.0,
        stages=tuple(stages),
    )
