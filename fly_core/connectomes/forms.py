"""The forms in which connectomes are published: their files, and what each column holds. docs/inputs.md lists them."""

from dataclasses import dataclass, field

from fly_core.inputs.tables import FIRST_COLUMN

TABLE = r"\.(csv|tsv|csv\.gz|tsv\.gz|xlsx|parquet|feather)"


@dataclass(frozen=True)
class File:
    part: str  # its key among a source's files
    shown: str  # its name in messages
    pattern: str  # matches its name in lower case
    columns: tuple[str, ...]  # those that it must have: the ID first, or pre, post and count
    # What the neurons' columns hold. Of several columns for one label, the first that is filled counts.
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    transmitters: tuple[str, ...] = ()  # the most trusted first
    landmark: str | None = None
    optional: bool = False
    any_name: bool = False  # users choose its name, so it is also found by its columns


@dataclass(frozen=True)
class Form:
    name: str
    title: str
    family: str  # whose names for types and classes it uses
    neurons: File
    connections: File
    others: tuple[File, ...] = ()  # more about the neurons; for each label, an earlier file wins
    signed: bool = False  # its counts carry their signs, even if none is negative

    @property
    def files(self) -> tuple[File, ...]:
        return (self.neurons, self.connections, *self.others)


_TRANSMITTER = ("transmitter", "neurotransmitter", "nt", "nt_type", "consensus_nt", "top_nt", "predicted_nt")
_CODEX_NEURONS = r"neurons\.csv(\.gz)?"
_CODEX_CONNECTIONS = File(
    "edges",
    "connections*.csv.gz",
    r"connections(_\w+)?\.csv(\.gz)?",
    ("pre_root_id", "post_root_id", "syn_count"),
    transmitters=("nt_type",),
)
_FLYWIRE_LABELS = (
    File(
        "annotations",
        "Supplemental_file1_neuron_annotations.tsv",
        r"supplemental_file1_neuron_annotations\.tsv",
        ("root_id", "cell_type", "cell_sub_class", "side"),
        {
            "type": ("cell_type",),
            "side": ("side",),
            "superclass": ("super_class",),
            "class": ("cell_class",),
            "subclass": ("cell_sub_class",),
        },
        optional=True,
    ),
    File(
        "types",
        "consolidated_cell_types.csv.gz",
        r"consolidated_cell_types\.csv(\.gz)?",
        ("root_id", "primary_type"),
        {"type": ("primary_type",)},
        optional=True,
    ),
    File(
        "classification",
        "classification.csv.gz",
        r"classification\.csv(\.gz)?",
        ("root_id",),
        {
            "type": ("cell_type",),
            "side": ("side",),
            "superclass": ("super_class",),
            "class": ("class",),
            "subclass": ("sub_class",),
        },
        optional=True,
    ),
)

PLAIN = Form(
    "plain",
    "plain tables",
    "plain",
    File(
        "neurons",
        "neurons.csv (or .xlsx, .csv.gz, .parquet, .feather)",
        "neurons" + TABLE,
        ("id",),
        {"type": ("type", "cell_type"), "side": ("side", "soma_side")},
        _TRANSMITTER,
    ),
    File(
        "edges",
        "edges.csv (or .xlsx, .csv.gz, .parquet, .feather)",
        "edges" + TABLE,
        ("pre", "post", "count"),
        transmitters=_TRANSMITTER,
    ),
)
MALECNS = Form(
    "malecns",
    "files in the format of MaleCNS v1.0, but not the published release",
    "malecns",
    File(
        "annotations",
        "body-annotations-*.feather",
        r"body-annotations-.*\.feather",
        ("bodyId", "type", "superclass", "class", "subclass", "somaSide", "rootSide"),
        {name: (name,) for name in ("type", "superclass", "class", "subclass")} | {"side": ("somaSide", "rootSide")},
    ),
    File(
        "weights",
        "connectome-weights-*.feather",
        r"connectome-weights-.*\.feather",
        ("body_pre", "body_post", "weight"),
    ),
    (
        File(
            "transmitters",
            "body-neurotransmitters-*.feather",
            r"body-neurotransmitters-.*\.feather",
            ("body", "consensus_nt", "predicted_nt"),
            transmitters=("consensus_nt", "predicted_nt"),
        ),
    ),
)
SHIU = Form(
    "shiu",
    "files in the format of Shiu et al.'s FlyWire tables, but not the published release",
    "flywire",
    File("neurons", "*Completeness*.csv", r".*completeness.*\.csv", (FIRST_COLUMN,), landmark="completed"),
    File(
        "edges",
        "*Connectivity*.parquet",
        r".*connectivity.*\.parquet",
        ("Presynaptic_ID", "Postsynaptic_ID", "Excitatory x Connectivity"),
    ),
    _FLYWIRE_LABELS,
    signed=True,
)
CODEX = Form(
    "codex",
    "a FlyWire Codex export, not checked against a published release",
    "flywire",
    File("neurons", "neurons.csv.gz", _CODEX_NEURONS, ("root_id", "nt_type"), transmitters=("nt_type",)),
    _CODEX_CONNECTIONS,
    _FLYWIRE_LABELS,
)
CODEX_CNS = Form(
    "codex-cns",
    "a Codex export of BANC or the MaleCNS, not checked against a published release",
    "codex-cns",
    File(
        "neurons",
        "neurons.csv.gz",
        _CODEX_NEURONS,
        ("Root ID", "Predicted NT type"),
        {
            "type": ("Primary Cell Type",),
            "side": ("Soma side",),
            "superclass": ("Super Class",),
            "class": ("Class",),
            "subclass": ("Sub Class",),
        },
        ("Verified NT type", "Predicted NT type"),
    ),
    _CODEX_CONNECTIONS,
)
NEUPRINT = Form(
    "neuprint",
    "a neuPrint export",
    "neuprint",
    File(
        "neurons",
        "traced-neurons.csv",
        "(traced-)?neurons" + TABLE,
        ("bodyId", "type"),
        {name: (name,) for name in ("type", "instance", "superclass", "class", "subclass")}
        | {"side": ("somaSide", "rootSide")},
        ("consensusNt", "predictedNt"),
        any_name=True,
    ),
    # The table by region has the same columns, so it is found only where the totals are not.
    File(
        "edges",
        "traced-total-connections.csv",
        "(traced-)?total-connections" + TABLE,
        ("bodyId_pre", "bodyId_post", "weight"),
        any_name=True,
    ),
)
FORMS = (PLAIN, MALECNS, SHIU, CODEX, CODEX_CNS, NEUPRINT)
