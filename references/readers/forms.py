"""Which files of a folder hold a connectome, and under which columns. Restated from docs/inputs.md."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from references.readers.tables import header, key

TABLE = r"\.(csv|tsv|csv\.gz|tsv\.gz|xlsx|parquet|feather)"
TRANSMITTER = "transmitter|neurotransmitter|nt|nt_type|consensus_nt|top_nt|predicted_nt"


@dataclass(frozen=True)
class File:
    """How to recognise one file of a connectome. Alternative columns are set apart by |, the preferred one first."""

    names: tuple[str, ...]  # patterns, tried in turn
    needs: tuple[str, ...]  # columns
    holds: dict[str, str] = field(default_factory=dict)  # columns, by the attribute of a cell that they give


@dataclass(frozen=True)
class Form:
    name: str
    connections: File
    cells: File
    more: tuple[File, ...] = ()


CODEX_ROWS = File((r"connections(_\w+)?\.csv(\.gz)?",), ("pre_root_id", "post_root_id", "syn_count"), {"nt": "nt_type"})
CODEX_CELLS = (r"neurons\.csv(\.gz)?",)
FLYWIRE = (
    File(
        (r"Supplemental_file1_neuron_annotations\.tsv",),
        ("root_id",),
        {
            "type": "cell_type",
            "side": "side",
            "superclass": "super_class",
            "family": "cell_class",
            "subclass": "cell_sub_class",
        },
    ),
    File((r"consolidated_cell_types\.csv(\.gz)?",), ("root_id",), {"type": "primary_type"}),
    File(
        (r"classification\.csv(\.gz)?",),
        ("root_id",),
        {"type": "cell_type", "side": "side", "superclass": "super_class", "family": "class", "subclass": "sub_class"},
    ),
)
JANELIA = {
    "type": "type",
    "side": "somaSide|rootSide",
    "superclass": "superclass",
    "family": "class",
    "subclass": "subclass",
}
FORMS = (
    Form(
        "plain",
        File(("edges" + TABLE,), ("pre", "post", "count"), {"nt": TRANSMITTER}),
        File(("neurons" + TABLE,), ("id",), {"type": "type|cell_type", "side": "side|soma_side", "nt": TRANSMITTER}),
    ),
    Form(
        "malecns",
        File((r"connectome-weights-.*\.feather",), ("body_pre", "body_post", "weight")),
        File((r"body-annotations-.*\.feather",), ("bodyId",), JANELIA),
        (File((r"body-neurotransmitters-.*\.feather",), ("body",), {"nt": "consensus_nt|predicted_nt"}),),
    ),
    Form(
        "shiu",
        File((r".*Connectivity.*\.parquet",), ("Presynaptic_ID", "Postsynaptic_ID", "Excitatory x Connectivity")),
        File((r".*Completeness.*\.csv",), ()),
        FLYWIRE,
    ),
    Form("codex", CODEX_ROWS, File(CODEX_CELLS, ("root_id", "nt_type"), {"nt": "nt_type"}), FLYWIRE),
    Form(
        "codex-cns",
        CODEX_ROWS,
        File(
            CODEX_CELLS,
            ("Root ID", "Predicted NT type"),
            {"type": "Primary Cell Type", "side": "Soma side", "nt": "Verified NT type|Predicted NT type"}
            | {"superclass": "Super Class", "family": "Class", "subclass": "Sub Class"},
        ),
    ),
    Form(
        "neuprint",
        File(("(traced-)?total-connections" + TABLE, ".*" + TABLE), ("bodyId_pre", "bodyId_post", "weight")),
        File(
            ("(traced-)?neurons" + TABLE, ".*" + TABLE),
            ("bodyId", "type"),
            JANELIA | {"instance": "instance", "nt": "consensusNt|predictedNt"},
        ),
    ),
)


def find_form(path: Path) -> tuple[Form, Path, list[tuple[File, Path]]]:
    """Recognise the connectome in a folder, or that of a connections file.

    Returns its form, its connections file, and its tables of cells in order.
    """
    folder = path if path.is_dir() else path.parent
    visible = sorted(each for each in folder.iterdir() if each.name[0] != "." and each.name[:2] != "~$")
    for form in FORMS:
        if path.is_dir():
            connections = _find(form.connections, visible)
        else:
            connections = [path] if _has_its_columns(form.connections, path) else []
        cells = _find(form.cells, visible)
        if path.is_file() and (version := re.fullmatch("(edges|connections)(.+?)" + TABLE, path.name, re.IGNORECASE)):
            same_version = "neurons" + re.escape(version[2]) + TABLE
            if form.name != "shiu" and any(re.fullmatch(same_version, each.name, re.IGNORECASE) for each in visible):
                cells = _find(File((same_version,), form.cells.needs), visible)
        if len(connections) == 1 and cells:
            tables = [(form.cells, cells), *((file, _find(file, visible)) for file in form.more)]
            return form, connections[0], [(file, _beside(connections[0], found)) for file, found in tables if found]
    raise ValueError(f"{path} holds no connectome, or several")


def columns_of(file: File, path: Path, attribute: str) -> list[str]:
    """Return those of an attribute's columns that this table has."""
    present = header(path, *file.needs)
    return [name for name in file.holds.get(attribute, "").split("|") if name and key(name) in present]


def _find(file: File, paths: list[Path]) -> list[Path]:
    for pattern in file.names:
        named = (path for path in paths if re.fullmatch(pattern, path.name, re.IGNORECASE))
        if found := [path for path in named if _has_its_columns(file, path)]:
            return [path for path in found if path.suffix.lower() != ".xlsx"] or found
    return []


def _has_its_columns(file: File, path: Path) -> bool:
    with suppress(ValueError, OSError):
        return not file.needs or set(map(key, file.needs)) <= set(header(path, *file.needs))
    return False


def _beside(connections: Path, tables: list[Path]) -> Path:
    """Choose a connections file's table: the only one, or the one with the same numbers in its name."""
    if len(tables) > 1:
        tables = [each for each in tables if re.findall(r"\d+", each.name) == re.findall(r"\d+", connections.name)]
    (table,) = tables
    return table
