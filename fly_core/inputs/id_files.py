"""Files that name neurons: a table with a column of IDs, or a bare list of them."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa

from fly_core import limits
from fly_core.errors import InputError
from fly_core.inputs.spikes import neurons_of
from fly_core.inputs.tables import Batch, Table, check_file, read_table, read_whole

ID_COLUMNS = ("id", "flywire_id", "root_id", "bodyId", "body_id")
COMMENT = r"#(?!N/A|[A-Z/0]+[!?]).*"  # a spreadsheet's error stands for an ID that is lost
BETWEEN_IDS = r"""[\s,;\[\]"']+"""


def read_id_file(path: Path, ids: np.ndarray, rate_columns: tuple[str, ...] = ()) -> np.ndarray:
    """The neurons' indices, ascending and each once."""
    check_file(path)
    if path.stat().st_size > limits.ID_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {limits.ID_FILE_BYTES // 2**20} MB for a file of IDs")
    batch = _bare_list(path) or read_whole(
        Table(path, (), limits.NEURONS, either=(ID_COLUMNS,), optional=rate_columns), read_table
    )
    if rates := next((name for name in rate_columns if name in batch.columns), None):
        raise InputError(f"{path}: its column {rates!r} would have no effect; remove it, and give a rate after @")
    if not len(batch):
        raise InputError(f"{path}: holds no ID")
    return np.unique(neurons_of(batch, ids, ID_COLUMNS))


def _bare_list(path: Path) -> Batch | None:
    """One ID to a line, all on one line, or in brackets. Anything else could be a table that has lost its header."""
    text = re.sub(COMMENT, "", path.read_text("utf-8-sig", "replace"))
    if not re.match(rf"({BETWEEN_IDS})?[-#0-9]", text) or re.search("(?i)id\\b", text):
        return None
    words = [
        (row, word) for row, line in enumerate(text.splitlines(), 1) for word in re.split(BETWEEN_IDS, line) if word
    ]
    rows = np.array([row for row, _ in words])
    if text.count("[") > 1 or (1 < len(set(rows)) < len(rows) and not text.lstrip().startswith("[")):
        raise InputError(f"{path}: has several columns and no header; name the column of IDs 'id'")
    return Batch(path, rows, {"id": pa.array([word for _, word in words])})
