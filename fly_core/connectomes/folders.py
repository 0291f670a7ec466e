"""Recognising which form a folder holds, from its files' names and their columns."""

import re
from dataclasses import dataclass
from pathlib import Path

from fly_core.connectomes.forms import FORMS, NEUPRINT, SHIU, TABLE, File, Form
from fly_core.inputs.tables import Table, has_columns
from fly_core.inputs.workbooks import WORKBOOK
from fly_core.support import limits
from fly_core.support.errors import InputError

LISTED_FILES = 12


@dataclass(frozen=True)
class Match:
    """The files of a folder that could play each part of a form."""

    form: Form
    paths: dict[str, list[Path]]
    fitting: int  # how many of the neurons' table and the connections' have the form's columns

    @property
    def missing(self) -> list[File]:
        return [file for file in self.form.files if not (file.optional or self.paths[file.part])]

    @property
    def connections(self) -> list[Path]:
        return self.paths[self.form.connections.part]

    @property
    def rank(self) -> tuple[int, bool, bool, bool]:
        return self.fitting, not self.missing, bool(self.connections), any(self.paths.values())


def find_files(folder: Path, connections: Path | None = None) -> tuple[Form, dict[str, Path]]:
    """Return the folder's form and its files by part. `connections` chooses among several connectomes.

    Where no form has all its columns, the nearest is returned, so that reading it names the column that is missing.
    """
    paths = _candidates(folder)
    matches = [_match(form, paths, connections) for form in FORMS]
    best = max(matches, key=lambda match: match.rank)
    if connections and not any(_fits(form.connections, connections) for form in FORMS):
        expected = dict.fromkeys(", ".join(form.connections.columns) for form in FORMS)
        raise InputError(
            f"{connections}: is not a whole table of connections (columns {'; or '.join(expected)}); "
            "name one that is, or give the folder"
        )
    if not any(best.paths.values()):
        raise InputError(
            f"{folder}: no connectome here: {_holdings(paths)}. Expected neurons.csv and edges.csv, "
            "or the files of the MaleCNS, Shiu et al., Codex or neuPrint under the names that they come with"
        )
    if best.missing:
        raise InputError(f"{folder}: {best.missing[0].shown} is missing; {_holdings(paths)}")

    # Plain tables beside a neuPrint export have most likely been made from it.
    rivals = [match for match in matches if match.rank == best.rank and (match is best or match.form != NEUPRINT)]
    if len(choices := sorted({path.name for match in rivals for path in match.connections})) > 1:
        raise InputError(
            f"{folder}: {'both ' if len(choices) == 2 else ''}{' and '.join(choices)} could be meant; "
            f"name the one to use, as in --connectome {folder / choices[0]}"
        )
    files = {part: _only(found, best.connections[0]) for part, found in best.paths.items() if found}
    return best.form, files


def would_be_confused_by(folder: Path, name: str) -> bool:
    """Whether the folder holds a connectome whose neuron table a file of this name would be taken for."""
    forms = (form for form in FORMS if re.fullmatch(form.neurons.pattern, name))
    return folder.is_dir() and any(_match(form, _candidates(folder), None).fitting == 2 for form in forms)


def _candidates(folder: Path) -> list[Path]:
    """Return the folder's files, without hidden ones, and without a workbook that has been saved as another table."""
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    tables = (path.name.lower() for path in paths if path.suffix.lower() != WORKBOOK)
    saved = {re.sub(TABLE + "$", WORKBOOK, name) for name in tables}
    return [path for path in paths if path.name.lower() not in saved or path.suffix.lower() != WORKBOOK]


def _match(form: Form, paths: list[Path], connections: Path | None) -> Match:
    found = {
        file.part: [path for path in paths if re.fullmatch(file.pattern, path.name.lower())] for file in form.files
    }
    if connections:
        found[form.connections.part] = [connections] if _fits(form.connections, connections) else []
        if form != SHIU and (neuron_tables := _named_after(connections, paths)):
            found[form.neurons.part] = neuron_tables
    fitting = 0
    for file in (form.connections, form.neurons):
        fit = [path for path in found[file.part] if _fits(file, path)]
        if file.any_name and not found[file.part] and not (connections and file is form.connections):
            # Other files are opened only if the folder's tables have not been recognised by their names.
            if fitting or not _has_a_usual_form(paths):
                fit = [path for path in paths if re.search(TABLE + "$", path.name.lower()) and _fits(file, path)]
            found[file.part] = fit
        fitting += bool(fit)
    return Match(form, found, fitting)


def _named_after(connections: Path, paths: list[Path]) -> list[Path]:
    """Return the neuron tables that are named after this file, as neurons_v2.csv is after edges_v2.csv."""
    if not (named := re.fullmatch("(?:edges|connections)(.+?)" + TABLE, connections.name.lower())):
        return []
    return [path for path in paths if re.fullmatch(f"neurons{re.escape(named[1])}{TABLE}", path.name.lower())]


def _has_a_usual_form(paths: list[Path]) -> bool:
    usual = (form.connections for form in FORMS if not form.connections.any_name)
    return any(re.fullmatch(file.pattern, path.name.lower()) and _fits(file, path) for file in usual for path in paths)


def _fits(file: File, path: Path) -> bool:
    return has_columns(Table(path, file.columns, limits.CONNECTION_ROWS, file.landmark))


def _only(paths: list[Path], connections: Path) -> Path:
    """Choose among several files for one part: the one whose name has the connections file's version."""

    def version(path: Path) -> list[str]:
        return re.findall("[0-9]+", path.name)

    alike = [path for path in paths if version(path) == version(connections)]
    if len(paths) > 1 and len(alike) != 1:
        raise InputError(f"{connections.parent}: both {paths[0].name} and {paths[1].name} could be meant; keep one")
    return (alike or paths)[0]


def _holdings(paths: list[Path]) -> str:
    if not paths:
        return "it is empty"
    names = [f"{path.name}/" if path.is_dir() else path.name for path in paths]
    more = f" and {len(names) - LISTED_FILES:,} more" if len(names) > LISTED_FILES else ""
    packed = any(name.lower().endswith((".zip", ".tar", ".tar.gz", ".tgz")) for name in names)
    return f"it holds {', '.join(names[:LISTED_FILES])}{more}{' (unpack the archive first)' if packed else ''}"
