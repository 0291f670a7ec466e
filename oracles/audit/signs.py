"""Each neuron's sign, and where it came from."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from oracles.audit.findings import Finding, write_rows
from references.readers.cells import Cell
from references.readers.network import Network
from reports.schema.audit import AuditedSigns, DoubtfulSign
from reports.schema.inputs import Signs

COLUMNS = ("id", "type", "source", "sign", "disagrees", "synapses", "transmitters", "rows_say", "scores_say")
SHOWN = 10


def list_signs(network: Network, path: Path) -> AuditedSigns:
    """Write every neuron to a CSV, the doubtful ones first, and return the doubtful ones with the most synapses."""
    cells = sorted(network.cells, key=lambda cell: (cell.sign_source != "guess", not cell.dissent, -cell.synapses))
    write_rows(path, COLUMNS, map(_row, cells))
    guesses = [cell for cell in cells[:SHOWN] if cell.sign_source == "guess"]
    disagreeing = sorted((cell for cell in cells if cell.dissent), key=lambda cell: -cell.synapses)[:SHOWN]
    doubtful = [_doubtful(cell) for cell in guesses + disagreeing]
    signs = Signs.read(network.signs)
    return AuditedSigns(sources=signs.sources, disagreeing=signs.disagreeing, doubtful=doubtful)


def _doubtful(cell: Cell) -> DoubtfulSign:
    _, *values = _row(cell)
    return DoubtfulSign(id=str(cell.id), **dict(zip(COLUMNS[1:], values, strict=True)))


def _row(cell: Cell) -> tuple[Any, ...]:
    transmitters = "; ".join(filter(None, cell.transmitters))
    evidence = transmitters, cell.voted_sign or None, next(iter(cell.scored_signs), None)
    return cell.id, cell.type, cell.sign_source, cell.sign, cell.dissent, cell.synapses, *evidence


def sign_findings(network: Network, origin: dict[str, Any]) -> Iterator[Finding]:
    """Hold a checkpoint's account of its signs, if it has one, to the files."""
    if origin.get("signs", network.signs) != network.signs:
        yield Finding("wrong", "account of the signs' sources", expected=str(network.signs), found=str(origin["signs"]))
