"""What a batch of runs was shown, from rest on. It is held compressed, since a game's frames are large and plain."""

import base64
import math
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

MOST_BYTES = 2**26  # of all that is kept, compressed, and of one input, unpacked
DTYPES = ("uint8", "int8", "int32", "int64", "float32", "float64")


@dataclass
class Tape:
    """It ends where it has grown too large."""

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
            unpacker = zlib.decompressobj()
            unpacked = unpacker.decompress(each, MOST_BYTES + 1)
            if not unpacker.eof or len(unpacked) != math.prod(self.shape) * np.dtype(self.dtype).itemsize:
                raise ValueError("an input is not of the shape that it states")
            yield np.frombuffer(unpacked, self.dtype).reshape(self.shape)

    def record(self) -> dict[str, Any]:
        inputs = [base64.b64encode(each).decode() for each in self.packed]
        return {"shape": list(self.shape), "dtype": self.dtype, "zlib_base64": inputs}

    @classmethod
    def read(cls, record: dict[str, Any]) -> "Tape":
        """Raises KeyError, TypeError or ValueError, for the caller to name the file."""
        packed = [base64.b64decode(each, validate=True) for each in record["zlib_base64"]]
        tape = cls(tuple(record["shape"]), record["dtype"], packed)
        try:
            if tape.dtype not in DTYPES or len(tape.shape) < 2 or not sum(each.size for each in tape):
                raise ValueError("it has no inputs that a circuit could be shown")
        except zlib.error as error:
            raise ValueError(f"its inputs are damaged ({error})") from error
        return tape
