"""A connectome's neurons: their labels, and what the files say of each one's sign."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from references.readers.forms import File, Form, columns_of
from references.readers.tables import first_column_ids, header, number, text_columns

INHIBITS = r"gaba(ergic)?|glu(t|tamate|tamatergic)?|ha|his(t|tamine|taminergic)?"
CHOLINERGIC = r"ach|acetylcholine|cholinergic"
EXCITES = CHOLINERGIC + r"|da|dop|ser|5-?ht|serotonin|serotonergic|oa|oct|tyr|(dop|octop|tyr)amin(e|ergic)"
NOTHING = r"|na|#?n/a|nan|none|null|-"
LABELS = ("type", "side", "superclass", "family", "subclass", "instance")


@dataclass(slots=True)
class Cell:
    id: int
    type: str = ""
    side: str = ""
    superclass: str = ""
    family: str = ""
    subclass: str = ""
    instance: str = ""
    transmitters: list[str] = field(default_factory=list)  # as written, the most trusted first
    stated_signs: tuple[int, ...] = ()  # from each table that has one
    scored_signs: tuple[int, ...] = ()
    # references/readers/signs.py decides these.
    voted_sign: int = 0  # by its connection rows
    sign: int = 1
    sign_source: str = "guess"
    dissent: bool = False  # whether some evidence is for each sign
    synapses: int = 0  # that it sends, in the files

    @property
    def transmitter(self) -> str:
        """The first listed transmitter that has a sign, unless a more trusted column calls it unclear."""
        for written in self.transmitters:
            if sign_of(written) or written.lower() in ("unclear", "unknown"):
                return written
        return ""


@cache
def names(written: str, pattern: str) -> bool:
    """Whether one of a cell's transmitters matches."""
    words = re.split(r"[^\w-]+", written.lower())
    if any(re.fullmatch("no[nt]?|negative|without", word) for word in words):
        return False
    return any(re.fullmatch(pattern, word) for word in words)


@cache
def sign_of(written: str) -> int:
    return names(written, EXCITES) - names(written, INHIBITS)


def stated(written: str) -> int | None:
    """The value of a cell in a `sign` column."""
    written = written.strip().lower().replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(NOTHING, written):
        return None
    return {"excitatory": 1, "inhibitory": -1}.get(written) or int(number(written))


def read_cells(form: Form, tables: list[tuple[File, Path]]) -> list[Cell]:
    """Read the neurons from their tables, in order of ascending ID."""
    cells: dict[int, Cell] = {}
    if form.name == "shiu":
        cells = {id: Cell(id) for id in first_column_ids(tables[0][1])}
    for file, path in tables:
        if file.needs:
            _add_table(cells, file, path, lists_them=file is form.cells)
    for cell in cells.values():
        if not cell.side and cell.instance[-2:] in ("_L", "_R"):
            cell.side = cell.instance[-1]
        cell.side = {"l": "L", "left": "L", "r": "R", "right": "R"}.get(cell.side.lower(), cell.side)
    return [cells[id] for id in sorted(cells) if cells[id].superclass or form.name != "malecns"]


def _add_table(cells: dict[int, Cell], file: File, path: Path, lists_them: bool) -> None:
    present = header(path, *file.needs)
    wanted = [(attribute, name) for attribute in (*LABELS, "nt") for name in columns_of(file, path, attribute)]
    wanted += [("sign", name) for name in present if name == "sign"]
    scores = [name for name in present if name.endswith(" avg")]
    if not any(re.fullmatch(INHIBITS, name[:-4]) for name in scores):
        scores = []
    ids, *columns = text_columns(path, file.needs[0], *(name for _, name in wanted), *scores)

    numbers = [int(id if id.isdigit() else number(id)) if id else None for id in ids]
    if lists_them:
        cells.update({id: Cell(id) for id in numbers if id is not None})
    rows = [(row, cells[id]) for row, id in enumerate(numbers) if id is not None and id in cells]
    for (attribute, _), column in zip(wanted, columns, strict=False):
        for row, cell in rows:
            if attribute == "nt":
                cell.transmitters.append(column[row])
            elif attribute == "sign":
                if (sign := stated(column[row])) is not None:
                    cell.stated_signs += (sign,)
            elif not getattr(cell, attribute):
                setattr(cell, attribute, column[row])
    if scores:
        for row, cell in rows:
            if sign := _by_scores(scores, [each[row] for each in columns[len(wanted) :]]):
                cell.scored_signs += (sign,)


def _by_scores(columns: list[str], written: list[str]) -> int:
    sums = {True: 0, False: 0}
    for name, score in zip(columns, written, strict=True):
        sums[names(name[:-4], INHIBITS)] += _trillionths(score)
    return -1 if sums[True] - sums[False] > 500 else int(sums[False] > 0)


@cache
def _trillionths(score: str) -> int:
    return 0 if re.fullmatch(NOTHING, score.lower()) else round(number(score) * 10**12)
