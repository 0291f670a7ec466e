"""flylock-outputs.json: the list of the files that a run wrote, each with its SHA-256."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from fly_core.support.destination import files_under
from fly_core.support.storage import file_sha256, written_atomically
from flylock.outputs.names import LIST
from reports.schema.reading import read_bytes, versioned
from reports.schema.results import write_json

FORMAT, VERSION = "flylock.outputs", 1


class Kind(StrEnum):
    """Outputs replace only those of their own kind."""

    RUN = "run"
    RECORDING = "recording"
    EXPORT = "export"


@dataclass(frozen=True)
class Listing:
    """`others` names the files that lay in a report's folder already, under names that outputs have."""

    kind: Kind
    files: Mapping[str, str]
    others: tuple[str, ...] = ()

    @classmethod
    def of(cls, kind: Kind, stage: Path) -> "Listing":
        """List everything in `stage`."""
        return cls(kind, {name: file_sha256(stage / name) for name in files_under(stage)})

    def write(self, folder: Path) -> None:
        record = {"format": FORMAT, "version": VERSION, "kind": self.kind, "files": self.files, "others": self.others}
        with written_atomically(folder / LIST) as scratch:
            write_json(scratch, record)


def read_listing(folder: Path) -> Listing | None:
    """Return the folder's list, or None if it has none that can be read."""
    with suppress(OSError, KeyError, TypeError, ValueError):
        record = versioned(read_bytes(folder / LIST), FORMAT, VERSION)
        return Listing(Kind(record["kind"]), dict(record["files"]), tuple(map(str, record["others"])))
    return None
