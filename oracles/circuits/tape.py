"""What a batch of runs was shown, from rest on. It is held compressed, since a game's frames are large and plain."""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

MOST_BYTES = 2**26  # of all that is kept, compressed, and of one input, unpacked


@dataclass
class Tape:
    """A batch's inputs in order, each compressed. It takes no more once it has grown too large."""

    shape: tuple[int, ...] = ()  # of one input, with the batch first
    dtype: str = "float64"
    packed: list[bytes] = field(default_factory=list)
    size: int = 0

    @classmethod
    def of(cls, inputs: Iterable[np.ndarray]) -> "Tape":
        tape = cls()
        for shown in inputs:
            tape.add(shown)
        return tape

    def add(self, shown: np.ndarray) -> None:
        if self.size < MOST_BYTES and shown.nbytes <= MOST_BYTES:
            self.shape, self.dtype = shown.shape, shown.dtype.name
            self.packed.append(zlib.compress(shown.tobytes(), 1))
            self.size += len(self.packed[-1])

    def __iter__(self) -> Iterator[np.ndarray]:
        for each in self.packed:
            yield np.frombuffer(zlib.decompressobj().decompress(each, MOST_BYTES), self.dtype).reshape(self.shape)

    def record(self) -> dict[str, Any]:
        inputs = [base64.b64encode(each).decode() for each in self.packed]
        held = {"shape": list(self.shape), "dtype": self.dtype, "zlib_base64": inputs}
        return held | {"sha256": hashlib.sha256(json.dumps(held).encode()).hexdigest()}

    @classmethod
    def read(cls, record: dict[str, Any]) -> "Tape":
        """Decode a tape's record. Raises KeyError, TypeError or ValueError, for the caller to name the file."""
        tape = cls(tuple(record["shape"]), record["dtype"], list(map(base64.b64decode, record["zlib_base64"])))
        if tape.record() != record:  # other inputs might not reach the failure
            raise ValueError("its inputs have been changed or damaged")
        return tape
