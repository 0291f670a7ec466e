"""What the page loads, in the forms that docs/viewer.md gives."""

import gzip
import json
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.sources import Source
from fly_core.support.documents import Format
from flylock.viewer import anatomy
from reports.schema.results import strict

# The formats of scene.json: for the fly's page, and for a circuit's.
RECORDING = Format("flylock.recording", 1)
CIRCUIT_PAGE = Format("flylock.circuit-page", 1)
SCENE = "scene.json"
CHUNK_FRAMES = 50
COUNT_BITS = 4
PAGE = Path(__file__).with_name("page")

Files = dict[str, Callable[[], bytes]]  # by path


def as_json(value: Any) -> bytes:
    return json.dumps(strict(value), separators=(",", ":")).encode()


def packed(data: bytes) -> bytes:
    return gzip.compress(data, 4, mtime=0)


def chunk_name(number: int) -> str:
    return f"frames-{number:05}.bin"


def encode_frame(facts: dict[str, Any], spike_neurons: np.ndarray) -> bytes:
    """Encode two lengths, the JSON, and for each neuron that fired its distance from the last and its count."""
    neurons, counts = np.unique(spike_neurons, return_counts=True)
    words = np.diff(neurons.astype(np.int64), prepend=0) << COUNT_BITS | np.minimum(counts, 2**COUNT_BITS - 1)
    text = as_json(facts)
    text += b" " * (-len(text) % 4)
    return np.array([len(text), len(words)], "<u4").tobytes() + text + words.astype("<u4").tobytes()


def page_files(page: Path = PAGE) -> Files:
    return {path.relative_to(page).as_posix(): path.read_bytes for path in page.rglob("*") if path.is_file()}


def neuron_files(connectome: Connectome, source: Source) -> tuple[Files, dict[str, Any]]:
    """Return the files that describe the neurons, and the part of the scene that explains them."""
    places, at_somata = anatomy.positions(connectome, source)
    (types, kinds), (sides, on_side) = (
        np.unique(each, return_inverse=True) for each in (connectome.types, connectome.sides)
    )
    arrays = (connectome.ids, "<i8"), (kinds, "<u4"), (on_side, "<u4"), (np.rint(places * 2**14), "<i2")
    neurons = b"".join(array.astype(kind).tobytes() for array, kind in (*arrays, (anatomy.regions(connectome), "u1")))
    files: Files = {
        "neurons.bin": cache(lambda: packed(neurons)),
        "partners.bin": cache(lambda: packed(anatomy.strongest_partners(connectome).astype("<i4").tobytes())),
    }
    facts = {"count": len(connectome), "at_somata": at_somata, "partners": anatomy.PARTNERS}
    names = {
        "types": types.tolist(),
        "sides": sides.tolist(),
        "regions": [each[0] for each in anatomy.REGIONS.values()],
    }
    return files, facts | names


def scene_of(mode: str, labels: Iterable[tuple[str, str]], neurons: dict[str, Any]) -> dict[str, Any]:
    return RECORDING.headed({"mode": mode, "labels": list(labels), "chunk_frames": CHUNK_FRAMES, "neurons": neurons})
