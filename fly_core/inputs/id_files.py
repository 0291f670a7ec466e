"""Files that name neurons: a table with a column of IDs and perhaps one of rates, or a bare list of IDs."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from fly_core.inputs import cells, quantities
from fly_core.inputs.kicks import STEPS_PER_SECOND
from fly_core.inputs.tables import Batch, Table, read_table, read_whole
from fly_core.inputs.workbooks import WORKBOOK, read_sheets
from fly_core.support import limits
from fly_core.support.errors import InputError
from fly_core.support.limits import check_file

ID_COLUMNS = ("id", "flywire_id", "root_id", "bodyId", "body_id")
SIZES = ("length", "len", "width")  # beside IDs and without a unit of time, these are the neurons' own
UNNAMED_SERIES = "0"  # the header under which pandas saves one
COMMENT = r"#(?!N/A|[A-Z/0]+[!?]).*"  # a spreadsheet's error stands for an ID that is lost
COMMENTED_HEADER = r"(?im)^#\s*(?:[\w ]+[,;\t]|(?:\w+_|body)?id )(.+)$"  # of two columns; it gives the second
BETWEEN_IDS = r"""[\s,;\[\]"']+"""


@dataclass(frozen=True)
class IdFile:
    """A file's entries, in its own order."""

    ids: np.ndarray
    rows: np.ndarray
    rates_hz: np.ndarray | None = None


def read_id_file(path: Path, *, with_rates: bool = False) -> IdFile:
    """Read the IDs and, if they are asked for and the file has a column of them, the rates."""
    check_file(path)
    if path.stat().st_size > limits.ID_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {limits.ID_FILE_BYTES // 2**20} MB for a file of IDs")
    table = Table(path, (), limits.NEURONS, either=(ID_COLUMNS,))
    batch = _bare_list(path) or read_whole(table, read_table)
    if not len(batch):
        raise InputError(f"{path}: holds no ID")
    times = (name for name in batch.header if quantities.time_meaning(name) and name.strip().lower() not in SIZES)
    quantities.refuse_columns(path, times, "its neurons are named for the whole run, so remove it, or use a stimulus")
    found = IdFile(_ids(batch), batch.rows)
    if with_rates and (column := _rate_column(batch)):
        batch = read_whole(replace(table, optional=(column,)), read_table)
        return replace(found, rates_hz=_rates(batch, column, found.ids))
    return found


def _bare_list(path: Path) -> Batch | None:
    """Read a list of IDs without a header, or return None if the file is not one.

    The IDs stand one to a line, all on one line, or in brackets. Anything else could be a table that has lost its
    header.
    """
    commented = _text_of(path)
    text = re.sub(COMMENT, "", commented)
    if not re.match(rf"({BETWEEN_IDS})?[-#0-9]", text) or re.search("(?i)id\\b", text):
        return None
    if any(map(quantities.is_plain_rate, re.findall(COMMENTED_HEADER, commented))):
        raise InputError(f"{path}: its header names a column of rates, but is a comment; remove the #")
    words = [
        (row, word) for row, line in enumerate(text.splitlines(), 1) for word in re.split(BETWEEN_IDS, line) if word
    ]
    rows = np.array([row for row, _ in words])
    if text.count("[") > 1 or (1 < len(set(rows)) < len(rows) and not text.lstrip().startswith("[")):
        raise InputError(f"{path}: has several columns and no header; name the column of IDs 'id'")
    return Batch(path, rows, {"id": pa.array([word for _, word in words])})


def _text_of(path: Path) -> str:
    """Return what may be a bare list. A workbook is one only if a single sheet has anything in it."""
    if path.suffix.lower() != WORKBOOK:
        return path.read_text("utf-8-sig", "replace")
    first, *others = read_sheets(path).values()
    return "" if others else first


def _ids(batch: Batch) -> np.ndarray:
    return cells.agreed(batch, {name: cells.integers(batch, name) for name in ID_COLUMNS if name in batch.columns})


def _rate_column(batch: Batch) -> str | None:
    names = [name.strip() for name in batch.header if quantities.means_a_rate(name) or name.strip() == UNNAMED_SERIES]
    if len(names) > 1:
        raise InputError(f"{batch.path}: both the columns {names[0]!r} and {names[1]!r} could be the rates; keep one")
    unclear = (name for name in names if not quantities.is_plain_rate(name))
    quantities.refuse_columns(batch.path, unclear, "name it rate_hz if it holds the rates to excite at, or remove it")
    if names:
        units = (name for name in batch.header if quantities.words_of(name) in ("unit", "units"))
        quantities.refuse_columns(batch.path, units, "put the unit in the rates' name, as in rate_hz")
    return names[0] if names else None


def _rates(batch: Batch, column: str, ids: np.ndarray) -> np.ndarray:
    texts = cells.labels(batch, column).tolist()
    decimal_commas = batch.delimiter == ";" or any("," in text for text in texts)
    unit = quantities.rate_unit(column)
    if not unit and not any(text.lower().endswith("khz") for text in texts):
        unit = quantities.HZ_PER_UNIT["hz"]
    by_id: dict[int, float] = {}
    for index, (neuron_id, text) in enumerate(zip(ids.tolist(), texts, strict=True)):
        try:
            rate = quantities.parse_quantity(text, unit, quantities.HZ_PER_UNIT, decimal_commas)
        except ValueError as error:
            raise batch.error(index, f"{column} {error}") from None
        if not 0 <= rate <= STEPS_PER_SECOND:
            raise batch.error(index, f"{column} {text} is outside 0 to {STEPS_PER_SECOND:,} Hz")
        if by_id.setdefault(neuron_id, abs(float(rate))) != float(rate):
            raise batch.error(index, f"neuron {neuron_id} has another rate in an earlier row, {by_id[neuron_id]:g} Hz")
    return np.array([by_id[neuron_id] for neuron_id in ids.tolist()])
