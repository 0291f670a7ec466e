import gzip
from pathlib import Path

from fly_core.connectomes.loading import load
from fly_core.connectomes.protocol import Protocol
from fly_core.connectomes.sources import find_source
from references.readers.network import read_network


def write_files(folder="tables", **texts):
    """Each keyword is a file's name, with .csv left out."""
    Path(folder).mkdir(exist_ok=True)
    for name, text in texts.items():
        path = Path(folder, name if "." in name else f"{name}.csv")
        path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return Path(folder)


def read_both(path, **protocol):
    """Returns the loaders' connectome, once the references are known to read the same."""
    connectome, network = load(find_source(path, Protocol(**protocol))), read_network(Path(path), **protocol)
    assert connectome.ids.tolist() == [cell.id for cell in network.cells]
    for ours, theirs in (("types", "type"), ("sides", "side"), ("classes", "family")):
        assert getattr(connectome, ours).tolist() == [getattr(cell, theirs) for cell in network.cells]
    assert connectome.superclasses.tolist() == [cell.superclass for cell in network.cells]
    assert connectome.subclasses.tolist() == [cell.subclass for cell in network.cells]
    assert (connectome.counts != network.synapses).nnz == 0
    assert connectome.signs == network.signs
    assert list(connectome.edits) == network.edits
    assert vars(connectome.stages[-1]) == network.rules[-1]
    return connectome


def counts_of(connectome):
    """By pair of IDs."""
    ids, entries = connectome.ids.tolist(), connectome.counts.tocoo()
    return {(ids[pre], ids[post]): int(count) for pre, post, count in zip(*entries.coords, entries.data, strict=True)}


def sources_of(connectome):
    """The neurons and synapses of each source of signs."""
    return {each["source"]: (each["neurons"], each["synapses"]) for each in connectome.signs["sources"]}
