"""The files that a run reads, found from what it records, so that no command keeps a second list of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from fly_core.inputs.perturbations import FILE
from reports.schema.inputs import RunInputs


def files_named(words: Sequence[str]) -> Iterator[Path]:
    """Yield every file that a command line names, as a path or as `file:PATH@HZ`, and those of its baseline."""
    for before, word in pairwise(words):
        target = word.removeprefix(FILE)
        for spelling in dict.fromkeys([word, target, target.rpartition("@")[0]]):
            with suppress(OSError, RuntimeError):  # most words are not paths, and some could not be
                if (path := Path(spelling).expanduser()).is_file():
                    yield path
        if before == "--baseline":
            yield from Path(word).expanduser().glob("*")


def files_recorded(inputs: RunInputs) -> Iterator[Path]:
    """Yield the files of the connectome, the checkpoint and the host in a run's record of its inputs."""
    for each in (inputs.connectome, inputs.model, inputs.host):
        if each is not None:
            named = Path(each.name).expanduser()
            folder = named.parent if named.is_file() else named
            yield from (folder / name for name in each.files)
