"""A folder that replays a show from any static web server."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from fly_core.errors import InputError
from fly_core.loop.loop import WINDOW_MS
from fly_core.storage import written_atomically
from flylock.outputs import require_writable
from flylock.viewer.files import CHUNK_FRAMES, FORMAT, SCENE, VERSION, Files, as_json, chunk_name, packed
from flylock.viewer.show import Frame
from reports.reading import versioned
from reports.results import TrueIfPassed

MOST_MS = 3_600_000
DATA = re.compile(r"scene\.json|neurons\.bin|partners\.bin|frames-[0-9]{5}\.bin")


@dataclass(frozen=True)
class Recorded(TrueIfPassed):
    """A recording. It passed if it ran to its end and did not diverge from float64."""

    folder: Path
    ms: int
    interrupted: bool
    failure: str | None  # where it parted from float64, if that followed

    @property
    def passed(self) -> bool:
        return self.failure is None and not self.interrupted


def is_a_recording(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / SCENE).read_bytes())["format"] == FORMAT)
    except (OSError, ValueError, TypeError, KeyError):
        return False


def recorded_files(folder: Path) -> Callable[[str], bytes | None]:
    """Its data, which may still be growing. Whatever else lies there, and whatever a link leads to, is not served."""
    try:
        versioned((folder / SCENE).read_bytes(), FORMAT, VERSION)
    except ValueError as error:
        raise InputError(f"{folder / SCENE}: {error}") from error

    def read(name: str) -> bytes | None:
        is_own = DATA.fullmatch(name) and (folder / name).is_file() and not (folder / name).is_symlink()
        return (folder / name).read_bytes() if is_own else None

    return read


class Tape:
    """It is a whole recording from its first frame on, however the process ends."""

    def __init__(self, out: str | Path | None, overwrite: bool) -> None:
        names = (f"record-{datetime.now():%Y%m%d-%H%M%S}" + f"-{number}" * (number > 1) for number in count(1))
        unused = (Path("runs", name) for name in names if not Path("runs", name).exists())
        self.folder = next(unused) if out is None else Path(out).expanduser()
        self._overwrite, self._frames, self._saved = overwrite, list[bytes](), 0  # the last counts whole chunks
        self._require_room()

    def _require_room(self) -> None:
        require_writable(self.folder)
        if self.folder.exists() and any(self.folder.iterdir()):
            if not is_a_recording(self.folder):
                raise InputError(f"{self.folder}: holds other files; a recording needs a folder of its own")
            if not self._overwrite:
                raise InputError(f"{self.folder}: already holds a recording; choose another, or add --overwrite")

    @property
    def ms(self) -> int:
        return WINDOW_MS * (self._saved * CHUNK_FRAMES + len(self._frames))

    def begin(self, files: Files, scene: dict[str, Any]) -> None:
        self._files, self._scene = files, scene | {"mode": "replay"}

    def add(self, frame: Frame) -> None:
        if self.ms < MOST_MS:
            self._frames.append(frame.encoded())
        if self._files:
            self.save()
        if len(self._frames) == CHUNK_FRAMES:
            self.save()
            self._saved, self._frames = self._saved + 1, []

    def save(self) -> None:
        """The scene comes last, and says how many frames there are. An earlier recording stays until there is one."""
        if not self._frames:
            return
        if self._files:
            contents = {name: make() for name, make in self._files.items()}
            self._require_room()  # again, since loading takes a while
            self.folder.mkdir(parents=True, exist_ok=True)
            self._write(SCENE, as_json(self._scene | {"frames": 0}))
            self._overwrite = True  # from here on the folder is this recording's
            for earlier in [path for path in self.folder.iterdir() if DATA.fullmatch(path.name) and path.name != SCENE]:
                earlier.unlink()
            for name, content in contents.items():
                self._write(name, content)
            self._files = {}
        self._write(chunk_name(self._saved), packed(b"".join(self._frames)))
        self._write(SCENE, as_json(self._scene | {"frames": self.ms // WINDOW_MS}))

    def _write(self, name: str, content: bytes) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        with written_atomically(self.folder / name) as scratch:
            scratch.write_bytes(content)
