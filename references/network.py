"""A connectome folder, read by the rules in docs/inputs.md."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from references.tables import batches, first_column_ids, integers, number, text_columns

GAP_JUNCTION_SYNAPSES = 250


@dataclass
class Cell:
    id: int
    type: str = ""
    side: str = ""
    transmitter: str = ""
    superclass: str = ""
    family: str = ""
    subclass: str = ""

    def __post_init__(self) -> None:
        self.side = {"l": "L", "left": "L", "r": "R", "right": "R"}.get(self.side.lower(), self.side)

    @property
    def sign(self) -> int:
        return -1 if re.match(r"gaba|glu|his|ha$", self.transmitter.lower()) else 1


@dataclass
class Network:
    cells: list[Cell]  # by ascending ID
    synapses: sparse.csr_array  # [pre, post], signed
    scale: float = 1.0
    flywire: bool = False
    rules: list[dict[str, Any]] = field(default_factory=list)  # what is left after each
    edits: list[str] = field(default_factory=list)
    excited: list[int] = field(default_factory=list)  # these have no refractory period
    silenced: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rules = self.rules or [_left_after("rows for the same pair add up", self.synapses)]

    def connections_from(self, senders: np.ndarray) -> np.ndarray:
        """Their places in the arrays of `synapses`."""
        starts, ends = self.synapses.indptr[senders], self.synapses.indptr[senders + 1]
        return np.repeat(ends - np.cumsum(ends - starts), ends - starts) + np.arange((ends - starts).sum())

    def with_cast(self, excited: Iterable[int], silenced: Iterable[int]) -> "Network":
        network = replace(self, excited=sorted(set(excited)), silenced=sorted(set(silenced)))
        if network.silenced:
            network.synapses = synapses = self.synapses.copy()
            for neuron in network.silenced:
                synapses.data[synapses.indptr[neuron] : synapses.indptr[neuron + 1]] = 0
            synapses.eliminate_zeros()
            network.rules = [*self.rules, _left_after("without the silenced neurons' output", synapses)]
            lost = [network.rules[-2][key] - network.rules[-1][key] for key in ("connections", "synapses")]
            words = f"dropped {lost[0]:,} connections ({lost[1]:,} synapses)"
            network.edits = [*self.edits, f"silenced {len(network.silenced):,} of the neurons: {words}"]
        return network


def _left_after(rule: str, synapses: sparse.sparray) -> dict[str, Any]:
    counts = {"connections": int(np.count_nonzero(synapses.data)), "synapses": int(abs(synapses.data).sum())}
    return {"rule": rule, "neurons": synapses.shape[0], **counts}


def read_network(folder: Path, edited: bool = True) -> Network:
    """Unedited, the MaleCNS keeps every row between two neurons, and only the agreed transmitters."""

    def find(pattern: str) -> Path | None:
        visible = (path for path in folder.iterdir() if path.name[0] != "." and path.name[:2] != "~$")
        return next((path for path in visible if re.fullmatch(pattern, path.name, re.IGNORECASE)), None)

    table = r"\.(csv|tsv|csv\.gz|parquet|feather)"
    types = find(r"Supplemental_file1_neuron_annotations\.tsv")
    if (neurons := find("neurons" + table)) and (edges := find("edges" + table)):
        cells = _sorted([Cell(id, *rest) for id, rest in _rows(neurons, "id", "type", "side", "transmitter")])
        return Network(cells, _signed(cells, _counts(cells, edges, "pre", "post", "count")))
    parts = [
        find(rf"{name}-.*\.feather") for name in ("body-annotations", "body-neurotransmitters", "connectome-weights")
    ]
    if parts[0] and parts[1] and parts[2]:
        return _malecns(parts[0], parts[1], parts[2], edited)
    if (neurons := find(r".*Completeness.*\.csv")) and (edges := find(r".*Connectivity.*\.parquet")):
        cells = _flywire_cells(dict.fromkeys(first_column_ids(neurons), ""), types)
        return Network(
            cells, _counts(cells, edges, "Presynaptic_ID", "Postsynaptic_ID", "Excitatory x Connectivity"), flywire=True
        )
    if (neurons := find(r"neurons\.csv(\.gz)?")) and (edges := find(r"connections\.csv(\.gz)?")):
        cells = _flywire_cells({id: rest[0] for id, rest in _rows(neurons, "root_id", "nt_type")}, types)
        return Network(
            cells, _signed(cells, _counts(cells, edges, "pre_root_id", "post_root_id", "syn_count")), flywire=True
        )
    raise ValueError(f"{folder} holds no connectome")


def _rows(path: Path, *names: str) -> list[tuple[int, list[str]]]:
    return [(int(number(id)), rest) for id, *rest in zip(*text_columns(path, *names), strict=True) if id]


def _sorted(cells: list[Cell]) -> list[Cell]:
    return sorted(cells, key=lambda cell: cell.id)


def _counts(cells: list[Cell], path: Path, *names: str) -> sparse.csr_array:
    """Rows between two of the cells, summed by pair."""
    ids = pa.array([cell.id for cell in cells], pa.int64())
    kept = [np.empty((3, 0), np.int32)]
    for pre, post, count in batches(path, *names):
        ends = [pc.index_in(integers(column), ids).fill_null(-1).to_numpy() for column in (pre, post)]
        rows = np.array([*ends, integers(count)], np.int32)
        kept.append(rows[:, (ends[0] >= 0) & (ends[1] >= 0)])
    rows = np.concatenate(kept, axis=1)
    del kept
    return sparse.csr_array((rows[2], (rows[0], rows[1])), shape=(len(cells), len(cells)))


def _signed(cells: list[Cell], counts: sparse.csr_array) -> sparse.csr_array:
    counts.data *= np.array([cell.sign for cell in cells], np.int8).repeat(np.diff(counts.indptr))
    return counts


def _flywire_cells(transmitters: dict[int, str], types: Path | None) -> list[Cell]:
    labels = defaultdict(
        lambda: ["", "", ""], _rows(types, "root_id", "cell_type", "side", "cell_sub_class") if types else []
    )
    return _sorted(
        [Cell(id, labels[id][0], labels[id][1], name, subclass=labels[id][2]) for id, name in transmitters.items()]
    )


def _malecns(annotations: Path, transmitters: Path, weights: Path, edited: bool) -> Network:
    released = {
        id: agreed or predicted * edited
        for id, (agreed, predicted) in _rows(transmitters, "body", "consensus_nt", "predicted_nt")
    }
    bodies = _rows(annotations, "bodyId", "type", "somaSide", "rootSide", "superclass", "class", "subclass")
    cells = _sorted(
        [
            Cell(id, type, soma_side or root_side, released.get(id, ""), superclass, family, subclass)
            for id, (type, soma_side, root_side, superclass, family, subclass) in bodies
            if superclass
        ]
    )
    edges = _signed(cells, _counts(cells, weights, "body_pre", "body_post", "weight")).tocoo(copy=False)
    if not edited:
        return Network(cells, edges.tocsr())
    rules: list[dict[str, Any]] = [
        {"rule": "bodies with a superclass are neurons", "neurons": len(cells), "connections": None, "synapses": None},
        _left_after("rows between two neurons", edges),
    ]
    edits = []
    kenyon = np.array([cell.family == "Kenyon_Cell" for cell in cells])
    for name, dropped in (
        ("self-connections", edges.row == edges.col),
        ("connections between Kenyon cells", kenyon[edges.row] & kenyon[edges.col]),
    ):
        edges.data[dropped] = 0
        rules.append(_left_after(f"without {name}", edges))
        lost = [rules[-2][key] - rules[-1][key] for key in ("connections", "synapses")]
        edits.append(f"dropped {lost[0]:,} {name} ({lost[1]:,} synapses)")

    gap_junctions = sparse.dok_array(edges.shape, dtype=np.int32)
    for pre, fiber in enumerate(cells):
        if fiber.type == "DNp01" and fiber.side in ("L", "R"):
            for post, cell in enumerate(cells):
                if cell.type in ("TTMn", "PSI") and cell.side == fiber.side:
                    gap_junctions[pre, post] = GAP_JUNCTION_SYNAPSES
                    ends = f"from DNp01 {fiber.id} to {cell.type} {cell.id}"
                    edits.append(f"added {GAP_JUNCTION_SYNAPSES} excitatory synapses {ends}")
    synapses = edges.tocsr() + gap_junctions.tocsr()
    rules.append(_left_after("with the giant fiber's gap junctions", synapses))
    return Network(cells, synapses, scale=0.73, rules=rules, edits=[*edits, "scaled every synapse by 0.73"])
