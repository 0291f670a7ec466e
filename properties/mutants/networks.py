"""The networks that mutants are tried on, and the harmless changes to them. All are synthetic."""

import csv
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow.csv
import pyarrow.parquet as pq

from fly_core.connectomes.demo import FEWEST_NEURONS, write_demo
from fly_core.inputs.perturbations import Perturbation
from oracles.case import Trial
from properties.mutants.planting import Mutant
from properties.networks import with_commands, write_network, write_random_network, write_table
from properties.strategies import one_of_everything

STEPS, PLAIN_NEURONS = 110, 130
HOSTED, EMBODIED, EXCITED = "hosted", "embodied", "excited"
TRIAL = Trial(Perturbation.of({"type:C": 2000, "type:B": 300}, "type:A"), seed=3, number=2)
DESCRIPTION = (
    f"synthetic wiring: {PLAIN_NEURONS} random neurons as plain tables, also excited and silenced, "
    f"a demo fly of {FEWEST_NEURONS}, alone and with a body and the small pilot, "
    f"and a few neurons in the tiny host, each for {STEPS} steps with adaptation; "
    "and each experiment's circuit, cut from the generated fly"
)

Rows = list[list[str]]


def _plain(folder: Path, change: Callable[[Rows, Rows, Rows], tuple[Rows, Rows, Rows]] = lambda *same: same) -> None:
    write_random_network(folder, PLAIN_NEURONS, seed=0, steps=0)
    neurons, edges = (
        [*csv.reader((folder / name).read_text().splitlines())][1:] for name in ("neurons.csv", "edges.csv")
    )
    stimulus = [["0", "type:A", "15"], ["1.2", "type:B", "14"], ["4.5", "type:A", "9"], ["7", "type:B", "0"]]
    write_network(folder, *change(neurons, edges, stimulus))


def _demo(folder: Path) -> None:
    write_demo(folder, FEWEST_NEURONS)
    rows = [(0, target, 15) for target in ("sugar", "jump", "left", "antenna")]
    write_table(folder / "stimulus.csv", ("time_ms", "target", "level"), rows)


def _hosted(folder: Path) -> None:
    with_commands(one_of_everything(adapt=True)).write(folder)


def _shuffled(neurons: Rows, edges: Rows, stimulus: Rows) -> tuple[Rows, Rows, Rows]:
    random = np.random.default_rng(0)
    return random.permutation(neurons).tolist(), random.permutation(edges).tolist(), stimulus[::-1]


def _relabelled(neurons: Rows, edges: Rows, stimulus: Rows) -> tuple[Rows, Rows, Rows]:
    new = {id: str(5 + 11 * rank) for rank, id in enumerate(sorted((row[0] for row in neurons), key=int))}
    return [[new[id], *rest] for id, *rest in neurons], [[new[pre], new[post], n] for pre, post, n in edges], stimulus


def _split(neurons: Rows, edges: Rows, stimulus: Rows) -> tuple[Rows, Rows, Rows]:
    return neurons, [[pre, post, str(part)] for pre, post, count in edges for part in (int(count) - 1, 1)], stimulus


def _as_parquet(folder: Path) -> None:
    _plain(folder)
    for name in ("neurons", "edges"):
        pq.write_table(pyarrow.csv.read_csv(folder / f"{name}.csv"), folder / f"{name}.parquet")
        (folder / f"{name}.csv").unlink()


# Each writes a connectome and its stimulus.csv into a folder.
NETWORKS: dict[str, Callable[[Path], None]] = {
    "plain": _plain,
    "demo": _demo,
    EXCITED: _plain,
    HOSTED: _hosted,
    EMBODIED: _demo,
    "shuffled": lambda folder: _plain(folder, _shuffled),
    "relabelled": lambda folder: _plain(folder, _relabelled),
    "split": lambda folder: _plain(folder, _split),
    "parquet": _as_parquet,
}
HARMLESS = [
    Mutant("inputs", "rows in another order", network="shuffled", harmless=True),
    Mutant("inputs", "IDs relabelled in the same order", network="relabelled", harmless=True),
    Mutant("inputs", "each connection split over two rows", network="split", harmless=True),
    Mutant("inputs", "Parquet in place of CSV", network="parquet", harmless=True),
    Mutant("engines", "three threads", harmless=True, options={"threads": 3}),
]
