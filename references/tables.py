"""A small table reader of the references' own. Explaining a bad file is the loaders' job; this one just raises."""

import csv
import gzip
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain, islice, product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq


def batches(path: Path, *names: str) -> Iterator[list[pa.Array]]:
    """The named columns, some rows at a time, without blank rows."""
    if path.suffix.lower() == ".parquet":
        records = pq.ParquetFile(path).iter_batches(2**20)
    elif path.suffix.lower() == ".feather":
        file = pa.ipc.open_file(pa.OSFile(str(path)))
        records = (file.get_batch(index) for index in range(file.num_record_batches))
    else:
        yield from _text_batches(path, names)
        return
    keys = header(path)
    positions = [keys.index(key(name)) for name in names]
    for record in records:
        columns = [_numbers_or_text(record.column(position)) for position in positions]
        if all(column.null_count for column in columns):
            filled = pa.array(np.any([column.is_valid() for column in columns], axis=0), pa.bool_())
            columns = [column.filter(filled) for column in columns]
        yield columns


def header(path: Path, *names: str) -> list[str]:
    """The names of all columns, in lower case and with spaces between words. A text table's header has `names`."""
    if path.suffix.lower() == ".parquet":
        return [key(name) for name in pq.read_schema(path).names]
    if path.suffix.lower() == ".feather":
        with pa.ipc.open_file(str(path)) as file:
            return [key(name) for name in file.schema.names]
    return [key(name) for name in next(_from_the_header_on(path, names))]


def text_columns(path: Path, *names: str) -> list[list[str]]:
    columns: list[list[str]] = [[] for _ in names]
    for batch in batches(path, *names):
        for column, cells in zip(columns, batch, strict=True):
            column += [(cell or "").strip() for cell in cells.cast(pa.string()).to_pylist()]
    return columns


def first_column_ids(path: Path) -> list[int]:
    """The numbers that start the rows below the header, which is the row with `Completed` if there is one."""
    lines = path.read_text("utf-8-sig").splitlines(keepends=True)
    header = next((index for index, line in enumerate(lines) if re.search(r'(?i)[,;\t|][ "]*completed\b', line)), 0)
    delimiter = max(",;\t|", key="".join(lines[header : header + 2]).count)
    cells = [row[0].strip() for row in _rows(lines[header:], delimiter)]
    return [int(number(cell)) for cell in cells[1:] if cell[:1] in "+0123456789"]


def number(cell: object) -> Decimal:
    return Decimal(str(cell).strip().replace(",", "."))


def integers(cells: pa.Array) -> np.ndarray:
    try:
        return cells.cast(pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        return np.array([int(number(cell)) for cell in cells.to_pylist()], np.int64)


def key(name: str) -> str:
    return " ".join(name.lower().replace("_", " ").replace("-", " ").split())


def _numbers_or_text(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        return _numbers_or_text(column.dictionary).take(column.indices)
    return column if pa.types.is_integer(column.type) or pa.types.is_floating(column.type) else column.cast(pa.string())


def sheets(path: Path) -> list[list[list[str]]]:
    """The rows of each visible sheet of a workbook, without the blank ones. Its numbers have 15 digits."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    found = []
    with CalamineWorkbook.from_path(path) as book:
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = book.get_sheet_by_name(sheet.name).to_python()
                rows = [[format(cell, ".15g") if type(cell) is float else str(cell) for cell in row] for row in cells]
                found.append([row for row in rows if "".join(row).strip()])
    return found


def _text_batches(path: Path, names: tuple[str, ...]) -> Iterator[list[pa.Array]]:
    rows = _from_the_header_on(path, names)
    keys = [key(cell) for cell in next(rows)]
    positions = [keys.index(key(name)) for name in names]
    while some := list(islice(rows, 2**16)):
        yield [pa.array([row[position] for row in some]) for position in positions]


def _from_the_header_on(path: Path, names: tuple[str, ...]) -> Iterator[list[str]]:
    """The header is the widest of the first rows that have these names, since a title may have one too."""

    def width(row: list[str]) -> int:
        keys = [key(cell) for cell in row]
        return sum(map(bool, keys)) if all(key(name) in keys for name in names) else 0

    if path.suffix.lower() == ".xlsx":
        tails = [rows[start:] for rows in sheets(path) for start in range(min(len(rows), 100)) if width(rows[start])]
        if tails:
            yield from max(tails, key=lambda rows: width(rows[0]))
            return
    else:
        opener = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            top = list(islice(file, 100))
            ways = product(range(len(top)), ",;\t|")
            widths = {(start, mark): width(next(_rows(top[start:], mark), [])) for start, mark in ways}
            if any(widths.values()):
                start, delimiter = max(widths, key=widths.__getitem__)
                yield from _rows(chain(top[start:], file), delimiter)
                return
    raise ValueError(f"{path} has no header with {names}")


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return (row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if "".join(row).strip())
