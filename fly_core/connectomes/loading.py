"""Loading a source, from its files or from the cache of an earlier load."""

import hashlib
import json
import zipfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy import sparse

from fly_core.connectomes import flywire, malecns, plain
from fly_core.connectomes.connectome import Connectome, Stage
from fly_core.connectomes.sources import Source
from fly_core.inputs.tables import Reader, read_table
from fly_core.storage import cache_folder, code_digest, written_atomically

LOADERS = {"plain": plain.load, "malecns": malecns.load, "shiu": flywire.load_shiu, "codex": flywire.load_codex}
WORTH_CACHING_CONNECTIONS = 500_000
CACHED_CONNECTOMES = 4
_COLUMNS = ("ids", "types", "sides", "superclasses", "subclasses")


def load(source: Source, read: Reader = read_table) -> Connectome:
    return LOADERS[source.form](source.files, read)


def load_cached(source: Source) -> Connectome:
    """The key covers the files' bytes and the loaders' code. A damaged or unwritable cache only costs time."""
    key = json.dumps([source.form, source.hashes, code_digest("connectomes", "inputs", "limits.py")])
    path = cache_folder("connectomes", hashlib.sha256(key.encode()).hexdigest()[:32] + ".npz")
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return restore(path)
    connectome = load(source)
    if connectome.counts.nnz >= WORTH_CACHING_CONNECTIONS:
        with suppress(OSError):
            store(connectome, path)
    return connectome


def store(connectome: Connectome, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    facts = [connectome.format, connectome.scale, [asdict(each) for each in connectome.stages], connectome.edits]
    arrays = {name: getattr(connectome, name) for name in _COLUMNS}
    arrays |= {name: getattr(connectome.counts, name) for name in ("data", "indices", "indptr")}
    with written_atomically(path) as scratch:
        np.savez(scratch, facts=json.dumps(facts), **arrays)
    for old in sorted(path.parent.glob("[!.]*.npz"), key=lambda each: -each.stat().st_mtime)[CACHED_CONNECTOMES:]:
        old.unlink()


def restore(path: Path) -> Connectome:
    with np.load(path) as stored:  # a zip file, so every array is read against its CRC
        form, scale, stages, edits = json.loads(str(stored["facts"]))
        columns = {name: stored[name] for name in _COLUMNS}
        size = len(columns["ids"])
        counts = sparse.csr_array((stored["data"], stored["indices"], stored["indptr"]), shape=(size, size))
    stages = tuple(Stage(**each) for each in stages)
    return Connectome(format=form, counts=counts, scale=scale, stages=stages, edits=tuple(edits), **columns)
