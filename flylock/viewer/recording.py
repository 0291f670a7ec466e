"""A folder that replays a show from any static web server."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fly_core.support.destination import unused_path
from fly_core.support.storage import written_atomically
from fly_core.world.loop.loop import WINDOW_MS
from flylock.outputs.folder import OutputFolder, require_its_own_folder
from flylock.outputs.listing import Kind, Listing
from flylock.outputs.names import UNFINISHED
from flylock.viewer.files import CHUNK_FRAMES, RECORDING, SCENE, Files, as_json, chunk_name, packed, page_files
from flylock.viewer.show import Frame
from reports.schema.results import TrueIfPassed

MOST_MS = 3_600_000
DATA = re.compile(r"scene\.json|neurons\.bin|partners\.bin|frames-[0-9]{5}\.bin")


@dataclass(frozen=True)
class Recorded(TrueIfPassed):
    """A recording. It passed if it ran to its end and did not diverge from float64."""

    folder: Path
    ms: int
    interrupted: bool
    failure: str | None  # where it diverged from float64, if that followed

    @property
    def passed(self) -> bool:
        return self.failure is None and not self.interrupted


def is_a_recording(folder: Path) -> bool:
    return RECORDING.is_format_of(folder / SCENE)


def recorded_files(folder: Path) -> Callable[[str], bytes | None]:
    """Return a reader of a recording's data, which may still be growing.

    Whatever else lies there, and whatever a link leads to, is not served.
    """
    RECORDING.read(folder / SCENE, dict)  # which refuses a scene that the page would misread

    def read(name: str) -> bytes | None:
        is_own = DATA.fullmatch(name) and (folder / name).is_file() and not (folder / name).is_symlink()
        return (folder / name).read_bytes() if is_own else None

    return read


class Tape:
    """A recording as it is made. It is whole from its first frame on, however the process ends.

    Where there is an earlier recording, it grows in a folder inside that one, and takes its place only in `finish`.
    """

    def __init__(self, out: str | Path | None, overwrite: bool, reads: Iterable[Path]) -> None:
        if out is not None:
            require_its_own_folder(Path(out).expanduser(), Kind.RECORDING)
        writes = [*page_files(), SCENE, "neurons.bin", "partners.bin", "frames-[0-9][0-9][0-9][0-9][0-9].bin"]
        self._output = OutputFolder(out, "record", overwrite, writes=writes, reads=reads, kind=Kind.RECORDING)
        self.folder = self._output.path
        self.discarded = False
        self._frames: list[bytes] = []
        self._whole_chunks = 0
        self._hashes: dict[str, str] = {}

    @property
    def ms(self) -> int:
        return WINDOW_MS * (self._whole_chunks * CHUNK_FRAMES + len(self._frames))

    @property
    def _is_aside(self) -> bool:
        """Whether it is not in the folder that was asked for, which holds something else."""
        return self.folder != self._output.path

    def begin(self, files: Files, scene: dict[str, Any]) -> None:
        self._files = files
        self._scene = scene | {"mode": "replay"}

    def add(self, frame: Frame) -> None:
        if self.ms < MOST_MS:
            self._frames.append(frame.encoded())
        if self._files:
            self._start()
        if len(self._frames) == CHUNK_FRAMES:
            self.save()
            self._whole_chunks += 1
            self._frames = []

    def _start(self) -> None:
        contents = {name: make() for name, make in self._files.items()}
        if self.folder.exists() and any(self.folder.iterdir()):
            self.folder = unused_path(self.folder, UNFINISHED)
        for name, content in contents.items():
            self._write(name, content)
        self._files = {}
        self.save()

    def save(self) -> None:
        """Write the newest frames, and then the scene, which says how many there are."""
        if not self._frames or self._files:
            return
        self._write(chunk_name(self._whole_chunks), packed(b"".join(self._frames)))
        self._write(SCENE, as_json(self._scene | {"frames": self.ms // WINDOW_MS}))
        Listing(Kind.RECORDING, self._hashes).write(self.folder)

    def finish(self) -> None:
        """Save a complete recording, and put it in the place of an earlier one."""
        self.save()
        if self._is_aside:
            self._output.commit(self.folder)
            self._remove_folder()

    def discard(self) -> None:
        """Remove a recording that was made aside, and leave the earlier one."""
        if self._is_aside:
            self._remove_folder()
            self.discarded = True

    def _remove_folder(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder = self._output.path

    def _write(self, name: str, content: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        with written_atomically(self.folder / name) as scratch:
            scratch.write_bytes(content)
        self._hashes[name] = hashlib.sha256(content).hexdigest()
