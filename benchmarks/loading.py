"""What loading costs at the MaleCNS's real size: python benchmarks/loading.py STANDIN_FOLDER

The stand-in's weights are padded with rows of fragments to the release's 151,856,684 rows in 2,318 record batches.
Each side loads each folder in a process of its own.
"""

import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.feather as feather

from fly_core.connectomes.loading import load
from fly_core.connectomes.sources import find_source
from references.readers.network import read_network

ROWS, BATCH_ROWS, REPEATS = 151_856_684, 2**16, 3
FRAGMENT_IDS = 1_700_000_000, 1_790_000_000


def write_padded(standin, folder):
    for path in standin.glob("body-*"):
        shutil.copy(path, folder)
    (weights,) = standin.glob("connectome-weights-*")
    table, random = feather.read_table(weights), np.random.default_rng(0)
    columns = [column.to_numpy() for column in table.columns]
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_file(folder / weights.name, table.schema, options=options) as file:
        for start in range(0, ROWS, BATCH_ROWS):
            size = min(BATCH_ROWS, ROWS - start)
            own = slice(len(table) * start // ROWS, len(table) * (start + size) // ROWS)
            added = size - (own.stop - own.start)
            senders = random.choice(columns[0], added)
            padding = senders, random.integers(*FRAGMENT_IDS, added), random.integers(1, 3, added)
            order = random.permutation(size)
            mixed = [np.r_[column[own], more][order] for column, more in zip(columns, padding, strict=True)]
            file.write_batch(pa.record_batch(mixed, schema=table.schema))


def measure(side, folder):
    """Returns seconds, with the loaders' hashing of the files, and the peak memory in GB."""
    began = time.perf_counter()
    if side == "loaders":
        load(find_source(folder))
    else:
        read_network(folder)
    peak_kb = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return time.perf_counter() - began, int(peak_kb) * 1024 / 1e9


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as padded,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes,
    ):
        processes.submit(write_padded, Path(sys.argv[1]), Path(padded)).result()
        for side in ("loaders", "references"):
            for name, folder in (("stand-in", sys.argv[1]), ("real size", padded)):
                runs = [processes.submit(measure, side, Path(folder)).result() for _ in range(REPEATS)]
                seconds, peaks = zip(*runs, strict=True)
                print(f"{side}, {name}: {statistics.median(seconds):.1f} s, {max(peaks):.2f} GB")
