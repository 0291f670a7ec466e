"""Loading a source, from its files or from the cache of an earlier load."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from fly_core.connectomes import malecns
from fly_core.connectomes.connectome import Connectome, Stage, stage
from fly_core.connectomes.edges import check_input_limit, read_edges
from fly_core.connectomes.editing import under_protocol
from fly_core.connectomes.forms import MALECNS
from fly_core.connectomes.neurons import read_neurons
from fly_core.connectomes.signs import GUESS, find_signs
from fly_core.connectomes.sources import Source
from fly_core.inputs.tables import Reader, read_table
from fly_core.support.cache import cache_optional, make_way_for_file
from fly_core.support.storage import cache_folder, code_digest, written_atomically

WORTH_CACHING_CONNECTIONS = 500_000
CACHED_CONNECTOMES = 4
_COLUMNS = ("ids", "types", "sides", "superclasses", "classes", "subclasses")


def load(source: Source, read: Reader = read_table) -> Connectome:
    """Read the source's files, give each connection its sign, and make the protocol's edits and the model's."""
    connectome, guessed = _as_in_the_files(source, read)
    connectome = under_protocol(connectome, guessed, source.protocol)
    if source.form == MALECNS:
        connectome = malecns.edited(connectome)
        check_input_limit(connectome.counts, connectome.ids, source.files["weights"])
    connectome.counts.eliminate_zeros()
    return connectome


def _as_in_the_files(source: Source, read: Reader) -> tuple[Connectome, np.ndarray]:
    """Return the connectome before any edit, and which of its neurons' signs are guesses."""
    neurons = read_neurons(source.form, source.files, read)
    edges = read_edges(source.form, source.files, neurons.ids, read)
    signs = find_signs(neurons, edges)
    counts = signs.applied_to(edges.counts)

    if source.form == MALECNS:
        stages = [Stage("bodies with a superclass are neurons", len(neurons.ids))]
        stages.append(stage("rows between two neurons", edges.counts))
    else:
        stages = [Stage(f"found in the {table.file.part}", len(table.members)) for table in neurons.tables[1:]]
        stages.append(stage("rows for the same pair add up", edges.counts))
    if not counts.data.all():
        stages.append(stage("without the output of neurons whose sign is 0", counts))
    connectome = Connectome(
        format=source.form.family,
        ids=neurons.ids,
        types=neurons.labels["type"],
        sides=neurons.labels["side"],
        superclasses=neurons.labels["superclass"],
        classes=neurons.labels["class"],
        subclasses=neurons.labels["subclass"],
        counts=counts,
        scale=1.0,
        stages=tuple(stages),
        name=source.title,
        signs=signs.summary(edges.counts),
    )
    return connectome, signs.sources == GUESS


def load_cached(source: Source) -> Connectome:
    """Load a source, from the cache if it is there.

    The key covers the files' bytes and the loaders' code. A damaged or unwritable cache only costs time.
    """
    code = code_digest("connectomes", "inputs", "support/limits.py")
    key = json.dumps([source.form.name, source.hashes, source.protocol.options, code])
    path = cache_folder("connectomes", hashlib.sha256(key.encode()).hexdigest()[:32] + ".npz")
    with suppress(Exception):  # a damaged zip file raises errors of many kinds
        return replace(restore(path), name=source.title)
    connectome = load(source)
    if connectome.counts.nnz >= WORTH_CACHING_CONNECTIONS:
        with cache_optional():
            make_way_for_file(path)
            store(connectome, path)
    return connectome


def store(connectome: Connectome, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    facts = {name: getattr(connectome, name) for name in ("format", "scale", "edits", "name", "signs")}
    facts["stages"] = [asdict(each) for each in connectome.stages]
    arrays = {name: getattr(connectome, name) for name in _COLUMNS}
    arrays |= {name: getattr(connectome.counts, name) for name in ("data", "indices", "indptr")}
    with written_atomically(path) as scratch:
        np.savez(scratch, facts=json.dumps(facts), **arrays)
    for old in sorted(path.parent.glob("[!.]*.npz"), key=lambda each: -each.stat().st_mtime)[CACHED_CONNECTOMES:]:
        old.unlink()


def restore(path: Path) -> Connectome:
    with np.load(path) as stored:
        if damaged := stored.zip.testzip():  # NumPy alone would not reach the CRC of an array whose shape is damaged
            raise ValueError(f"{path}: {damaged} is damaged")
        facts = json.loads(str(stored["facts"]))
        columns = {name: stored[name] for name in _COLUMNS}
        size = len(columns["ids"])
        counts = sparse.csr_array((stored["data"], stored["indices"], stored["indptr"]), shape=(size, size))
    facts |= {"stages": tuple(Stage(**each) for each in facts["stages"]), "edits": tuple(facts["edits"])}
    return Connectome(counts=counts, **facts, **columns)
