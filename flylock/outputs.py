"""Output folders that appear whole or not at all, and never replace an earlier run unasked."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from fly_core.calibration.file import CALIBRATION
from fly_core.checkpoint import HASHES
from fly_core.errors import InputError
from fly_core.loop.episodes import EPISODES
from fly_core.storage import hidden_folder
from oracles.audit import verdict as audit
from oracles.runner import CHECKS
from reports.pages import PAGES
from reports.signing import ENVELOPE, PUBLIC_KEY

# The files that say what a run was. They are removed first and arrive last.
SUMMARIES = ("run.json", "results.json", "bench.json")
OUTPUTS = {*SUMMARIES, *PAGES, ENVELOPE, PUBLIC_KEY, *audit.FILES, "mutants.csv", "items.csv"}
OUTPUTS |= {CALIBRATION, EPISODES, "trials.csv", "trials.png", "scores.csv", "circuit.png"}
OUTPUTS |= {"spikes.parquet", "rates.csv", "motor.csv", "raster.png", "bench.png", "run.png"}
OUTPUTS |= {f"failure-{check}.png" for check in (*CHECKS, "judge")}
OUTPUTS |= {f"counterexample-{check}.json" for check in (*CHECKS, "properties")}
OUTPUTS |= {
    "shiu.parquet",
    "kicks.parquet",
    "types.csv",
    "neurons.parquet",
    "study.csv",
    "study.png",
    "failure-trials.png",
}
NUMBERED = re.compile(r"(trace-(fused|stock)-[a-z0-9-]+|counterexample-[a-z0-9]+-[0-9]+)\.json")
CIRCUIT = re.compile(r"circuit-[a-z-]+-[0-9]+(-static)?\.safetensors")
FLY_FOLDER = re.compile(r"fly-[0-9]+")


def is_output(name: str) -> bool:
    return name in OUTPUTS or bool(NUMBERED.fullmatch(name) or CIRCUIT.fullmatch(name))


def is_in_a_run(path: Path) -> bool:
    return is_output(path.name) and any(path.with_name(name).exists() for name in SUMMARIES)


def require_writable(path: Path) -> Path:
    """Returns the nearest folder on its way that exists."""
    nearest = next(each for each in (path.absolute(), *path.absolute().parents) if os.path.lexists(each))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"{path}: cannot write here, because {nearest} is not a writable folder")
    return nearest


class OutputFolder:
    """Other files in the folder are left alone."""

    def __init__(self, out: str | Path | None, command: str, overwrite: bool) -> None:
        self._named, self._overwrite = out is not None, overwrite
        self.path = (
            Path(out).expanduser() if out is not None else Path("runs", f"{command}-{datetime.now():%Y%m%d-%H%M%S}")
        )
        if self._named:
            self._earlier_outputs()
        self._nearest_folder()

    def _nearest_folder(self) -> Path:
        return require_writable(self.path if self._named else self.path.parent)

    def _earlier_outputs(self) -> list[Path]:
        if (self.path / CALIBRATION).exists() and (self.path / HASHES).exists():
            raise InputError(f"{self.path}: holds a calibrated checkpoint; choose another --out")
        if (self.path / "neurons.parquet").exists() and any(self.path.glob("[eE][dD][gG][eE][sS].*")):
            raise InputError(
                f"{self.path}: holds a connectome whose neurons.parquet would be lost; choose another --out"
            )
        earlier = _summaries_first(_outputs_in(self.path) if self.path.is_dir() else [])
        if earlier and not self._overwrite:
            name = earlier[0].relative_to(self.path)
            raise InputError(f"{self.path}: already holds {name}; choose another --out, or add --overwrite")
        return earlier

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """Yields a hidden folder on the same disk, whose files move into place if the block succeeds."""
        with hidden_folder(self._nearest_folder()) as stage:
            yield stage
            self._commit(stage)

    @contextmanager
    def adding(self) -> Iterator[Path]:
        """As `staging`, but the run that is there stays."""
        with hidden_folder(self._nearest_folder()) as stage:
            yield stage
            for file in stage.iterdir():
                file.replace(self.path / file.name)

    def _commit(self, stage: Path) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        name = self.path.name
        for attempt in count(2):
            try:
                if not os.path.lexists(self.path):
                    stage.rename(self.path)
                    return
            except OSError:
                if not self.path.exists():  # otherwise another run took the name just now
                    raise
            if self._named:
                break
            self.path = self.path.with_name(f"{name}-{attempt}")
        for earlier in self._earlier_outputs():
            earlier.unlink()
            if earlier.parent != self.path:
                with suppress(OSError):  # until it is empty
                    earlier.parent.rmdir()
        for file in reversed(_summaries_first(_outputs_in(stage))):
            home = self.path / file.relative_to(stage)
            home.parent.mkdir(exist_ok=True)
            file.replace(home)


def _outputs_in(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if is_output(path.name):
            yield path
        elif FLY_FOLDER.fullmatch(path.name) and path.is_dir():
            yield from (file for file in path.iterdir() if file.name in OUTPUTS)


def _summaries_first(files: Iterable[Path]) -> list[Path]:
    return sorted(files, key=lambda file: (file.name not in SUMMARIES, file.name))
