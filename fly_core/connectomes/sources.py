"""Finding a connectome's files from a folder or a name, and saying what they are."""

import re
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from fly_core.connectomes import demo, generated
from fly_core.connectomes.releases import RELEASES
from fly_core.errors import InputError
from fly_core.inputs.tables import check_file
from fly_core.storage import cache_folder, file_sha256

_TABLE = r"\.(csv|tsv|csv\.gz|xlsx|parquet|feather)"
_FLYWIRE_TYPES = r"supplemental_file1_neuron_annotations\.tsv"

# For each form, its parts as (file name pattern, how to call it). The last part tells the form from the others.
FORMS = {
    "plain": {
        "neurons": ("neurons" + _TABLE, "neurons.csv (or .csv.gz, .parquet, .feather)"),
        "edges": ("edges" + _TABLE, "edges.csv (or .csv.gz, .parquet, .feather)"),
    },
    "malecns": {
        "annotations": (r"body-annotations-.*\.feather", "body-annotations-*.feather"),
        "transmitters": (r"body-neurotransmitters-.*\.feather", "body-neurotransmitters-*.feather"),
        "weights": (r"connectome-weights-.*\.feather", "connectome-weights-*.feather"),
    },
    "shiu": {
        "neurons": (r".*completeness.*\.csv", "*Completeness*.csv"),
        "edges": (r".*connectivity.*\.parquet", "*Connectivity*.parquet"),
    },
    "codex": {
        "neurons": (r"neurons\.csv(\.gz)?", "neurons.csv.gz"),
        "edges": (r"connections\.csv(\.gz)?", "connections.csv.gz"),
    },
}


@dataclass(frozen=True)
class Source:
    """A connectome's files by the part that each plays, and their SHA-256 under the same keys."""

    form: str
    folder: Path
    files: dict[str, Path]
    hashes: dict[str, str]
    alias: str | None = None  # demo or a release's name, if it was not given as a folder

    @property
    def portable_name(self) -> str:
        """One that finds it again from any working folder."""
        return self.alias or str(self.folder.absolute())

    @property
    def published(self) -> bool:
        return any(self.hashes == {file.part: file.sha256 for file in each.files} for each in RELEASES.values())

    @property
    def synthetic(self) -> str | None:
        """Which of our generated flies the files say that they are. Other files may be synthetic without saying so."""
        if self.form != "malecns":
            return None
        with pa.ipc.open_file(str(self.files["weights"])) as file:
            mark = (file.schema.metadata or {}).get(demo.SYNTHETIC_MARK)
        return None if mark is None else "generated fly" if mark == generated.MARK else "demo fly"

    @property
    def description(self) -> str:
        if self.form == "plain":
            return "plain tables"
        if name := self.synthetic:
            return f"the {name}: synthetic wiring"
        release = RELEASES["malecns" if self.form == "malecns" else "flywire"]
        if self.published:
            return f"the published {release.title} ({release.credit})"
        if self.form == "codex":
            return "a FlyWire Codex export, not checked against a published release"
        return f"files in the format of {release.title}, but not the published release"


def find_source(name: str | Path) -> Source:
    """`name` is a folder, `demo[:NEURONS[:SEED]]`, or a release that has been fetched. A Path is always a folder."""
    if isinstance(name, str) and name.partition(":")[0] == "demo":
        folder = demo.cached_folder(name)
    elif isinstance(name, str) and name in RELEASES:
        folder = cache_folder("releases", name)
        if not all((folder / file.name).is_file() for file in RELEASES[name].files):
            raise InputError(
                f"{name} has not been downloaded: run `flylock fetch {name}`, or give a folder as ./{name}"
            )
    else:
        folder = Path(name).expanduser()
    if not folder.is_dir():
        cause = "is a file; give the folder that holds the tables" if folder.exists() else "no such folder"
        raise InputError(f"{folder}: {cause}")
    try:
        form, files = _find_files(folder)
        for path in files.values():
            check_file(path)
        hashes = {part: file_sha256(path) for part, path in files.items()}
        return Source(form, folder, files, hashes, None if folder == Path(name).expanduser() else str(name))
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error


def _find_files(folder: Path) -> tuple[str, dict[str, Path]]:
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))

    def matching(pattern: str) -> list[Path]:
        return [path for path in paths if re.fullmatch(pattern, path.name.lower())]

    found = {form: {part: matching(pattern) for part, (pattern, _) in parts.items()} for form, parts in FORMS.items()}
    complete = [form for form in FORMS if all(found[form].values())]
    if len(complete) > 1:
        names = " and ".join([*found[form].values()][-1][0].name for form in complete)
        raise InputError(f"{folder}: holds more than one connectome ({names}); give each its own folder")
    # If none is complete, the error is about the likeliest: one that has its last part, or else any part.
    form = max(complete or FORMS, key=lambda each: (bool([*found[each].values()][-1]), any(found[each].values())))
    if not any(found[form].values()):
        raise InputError(f"{folder}: no connectome here; expected neurons.csv and edges.csv, or a release's files")
    for part, matches in found[form].items():
        if not matches:
            raise InputError(f"{folder}: {FORMS[form][part][1]} is missing")
        if len(matches) > 1:
            raise InputError(f"{folder}: both {matches[0].name} and {matches[1].name} could be meant; keep one")
    files = {part: matches[0] for part, matches in found[form].items()}
    if form in ("shiu", "codex") and (annotations := matching(_FLYWIRE_TYPES)):
        files["annotations"] = annotations[0]
    return form, files
