"""A small table reader of the references' own. Explaining a bad file is the loaders' job; this one just raises."""

import csv
import gzip
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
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
        columns = [record.column(header.index(_key(name))) for name in names]
        filled = pa.array(np.any([column.is_valid() for column in columns], axis=0), pa.bool_())
        yield [column.filter(filled) for column in columns]


def text_columns(path: Path, *names: str) -> list[list[str]]:
    columns: list[list[str]] = [[] for _ in names]
    for batch in batches(path, *names):
        for column, cells in zip(columns, batch, strict=True):
            column += ["" if cell is None else str(cell).strip() for cell in cells.to_pylist()]
    return columns


def first_column_ids(path: Path) -> list[int]:
    matches = (re.match(r'[\s"]*\+?(\d+)', line) for line in path.read_text("utf-8-sig").splitlines())
    return [int(match[1]) for match in matches if match]


def number(cell: object) -> Decimal:
    return Decimal(str(cell).strip().replace(",", "."))


def integers(cells: pa.Array) -> np.ndarray:
    try:
        return cells.cast(pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        return np.array([int(number(cell)) for cell in cells.to_pylist()], np.int64)


def _key(name: str) -> str:
    return " ".join(name.lower().replace("_", " ").replace("-", " ").split())


def _text_batches(path: Path, names: tuple[str, ...]) -> Iterator[list[pa.Array]]:
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig", newline="") as file:
        for line in file:
            for delimiter in ",;\t|":
                header = [
                    _key(cell) for row in csv.reader([line], delimiter=delimiter, skipinitialspace=True) for cell in row
                ]
                if all(_key(name) in header for name in names):
                    positions = [header.index(_key(name)) for name in names]
                    rows = (
                        row
                        for row in csv.reader(file, delimiter=delimiter, skipinitialspace=True)
                        if "".join(row).strip()
                    )
                    while some := list(islice(rows, 2**16)):
                        yield [pa.array([row[position] for row in some]) for position in positions]
                    return
    raise ValueError(f"{path} has no header with {names}")
