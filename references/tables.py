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
    for record in records:
        header = [_key(name) for name in record.schema.names]
        columns = [_numbers_or_text(record.column(header.index(_key(name)))) for name in names]
        filled = pa.array(np.any([column.is_valid() for column in columns], axis=0), pa.bool_())
        yield [column.filter(filled) for column in columns]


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


def _key(name: str) -> str:
    return " ".join(name.lower().replace("_", " ").replace("-", " ").split())


def _numbers_or_text(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        return _numbers_or_text(column.dictionary).take(column.indices)
    return column if pa.types.is_integer(column.type) or pa.types.is_floating(column.type) else column.cast(pa.string())


def _text_batches(path: Path, names: tuple[str, ...]) -> Iterator[list[pa.Array]]:
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig", newline="") as file:
        top = list(islice(file, 100))
        for start, delimiter in product(range(len(top)), ",;\t|"):
            header = [_key(cell) for cell in next(_rows(top[start:], delimiter), [])]
            if all(_key(name) in header for name in names):
                positions = [header.index(_key(name)) for name in names]
                rows = islice(_rows(chain(top[start:], file), delimiter), 1, None)
                while some := list(islice(rows, 2**16)):
                    yield [pa.array([row[position] for row in some]) for position in positions]
                return
    raise ValueError(f"{path} has no header with {names}")


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return (row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if "".join(row).strip())
