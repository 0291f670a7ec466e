"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

_SOURCES = (
    "A folder, or a connections file in one; demo or demo:NEURONS:SEED (synthetic); "
    "or malecns, flywire or flywire630, once fetched."
)

Connectome = Annotated[str, Option(metavar="SOURCE", help=_SOURCES)]
ModelsConnectome = Annotated[
    str | None, Option(metavar="SOURCE", help=_SOURCES, show_default="demo, or the one that --model was built from")
]
Stimulus = Annotated[
    Path | None,
    Option(
        metavar="FILE", help="A table of time_ms, target, level.", show_default="a tour, unless neurons are excited"
    ),
]
Ms = Annotated[float, Option(metavar="N", help="Simulated milliseconds.")]
Adapt = Annotated[bool, Option("--adapt", help="Raise each neuron's threshold as it spikes.")]
_TARGETS = "a name such as sugar, type:NAME, an ID, or a file of IDs"
Excite = Annotated[
    list[str] | None,
    Option(metavar="TARGET[@HZ]", help=f"Give these neurons Poisson kicks, by default at 150 Hz: {_TARGETS}."),
]
Silence = Annotated[list[str] | None, Option(metavar="TARGET", help="Remove these neurons' outgoing synapses.")]
SkipAbsent = Annotated[
    bool, Option("--skip-absent", help="Go on without the named IDs that this connectome lacks, and record them.")
]
UnknownSign = Annotated[
    str | None,
    Option(
        metavar="RULE",
        help="What a neuron does if nothing gives its sign: excite, inhibit, zero, or refuse the connectome.",
        show_default="excite, or as the checkpoint was built",
    ),
]
MinSynapses = Annotated[
    int | None,
    Option(
        metavar="N",
        help="Drop the connections that have fewer synapses.",
        show_default="1, or as the checkpoint was built",
    ),
]
Seed = Annotated[int, Option(metavar="N", help="For the kicks.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="A Dask scheduler to run on.", show_default="this machine")
]
Workers = Annotated[
    int | None, Option(metavar="N", help="How many to run at once on this machine.", show_default="one per core")
]
Model = Annotated[
    Path | None, Option(metavar="CKPT", help="Step this checkpoint's weights.", show_default="compile them afresh")
]
HOSTS = (
    "A Qwen3.5 or Llama model: a folder, a Hub name such as Qwen/Qwen3.5-4B, pilot (small, and trained for this world) "
    "or tiny (random weights)."
)
ModelsHost = Annotated[
    str | None, Option(metavar="NAME", help=HOSTS, show_default="pilot, or the one that --model was merged with")
]
CalibrationFile = Annotated[
    Path | None, Option(metavar="FILE", help="A calibration.json to use.", show_default="measured once, and cached")
]
Memory = Annotated[int, Option(metavar="N", help="Earlier reports and answers that the host keeps.")]
HostDtype = Annotated[str, Option(metavar="NAME", help="What the host computes in: float32 or bfloat16.")]
Device = Annotated[str | None, Option(metavar="NAME", help="cpu or cuda.", show_default="cuda where there is one")]
Threads = Annotated[
    int | None, Option(metavar="N", help="CPU threads to step on.", show_default="by the network's size")
]
Key = Annotated[
    str | None,
    Option(
        metavar="FILE",
        help="The Ed25519 private key that signs the report.",
        show_default="FLYLOCK_SIGNING_KEY, or one made in your config folder",
    ),
]
Out = Annotated[Path | None, Option(metavar="DIR", help="The output folder.", show_default="a new one under runs/")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an earlier run's files in the output folder.")]
