"""What a circuit run trains: its conditions, its seeds and its cut."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from fly_core.circuits.cuts.circuit import Circuit
from fly_core.circuits.cuts.roles import find_roles
from fly_core.circuits.cuts.rules import cut_circuit
from fly_core.connectomes import generated
from fly_core.connectomes.sources import find_source
from fly_core.connectomes.unedited import read_unedited
from fly_core.support import limits
from fly_core.support.errors import InputError
from flylock.circuits.design import Experiment
from flylock.runs.records import source_record
from reports.schema.inputs import ConnectomeInput, Signs

GENERATED = "generated"
SURELY_SHUFFLED = 50_000  # connections
QUICK_SEEDS, LAST_SEED = 2, 2**31 - 1


def chosen_conditions(experiment: Experiment, asked: list[str]) -> list[str]:
    known = {name.lower(): name for name in experiment.conditions}
    wanted = {name: name.lower().replace("-", " ").replace("_", " ") for name in asked}
    if unknown := [name for name, lowered in wanted.items() if lowered not in known]:
        raise InputError(f"unknown condition {unknown[0]!r}; choose from {', '.join(experiment.conditions)}")
    return [name for lowered, name in known.items() if lowered in wanted.values() or not asked]


def chosen_seeds(experiment: Experiment, count: int | None, first: int | None, quick: bool) -> range:
    count = (QUICK_SEEDS if quick else len(experiment.seeds)) if count is None else count
    first = experiment.seeds[0] if first is None else first
    if count not in range(1, limits.CIRCUIT_SEEDS + 1):
        raise InputError(f"seeds must be from 1 to the limit of {limits.CIRCUIT_SEEDS:,}, not {count}")
    if not 0 <= first <= LAST_SEED or first % 1:
        raise InputError(f"the first seed must be a whole number from 0 to {LAST_SEED:,}, not {first}")
    return range(int(first), int(first + count))


def cut_from(
    name: str, connectome: str | Path | None, roles: Mapping[str, Sequence[str]], small: bool
) -> tuple[Path, Circuit, ConnectomeInput, dict[str, list[str]]]:
    """Return the source's path, the cut, the source's record, and the patterns that chose each role's members."""
    source = find_source(generated.cached_folder() if connectome is None else connectome)
    wiring = read_unedited(source)
    cut = cut_circuit(name, wiring, found := find_roles(name, wiring, roles), small)
    whole = ConnectomeInput(
        **vars(source_record(connectome or GENERATED, source)),
        neurons=len(wiring),
        connections=wiring.counts.nnz,
        rules=[],
        edits=[],
        signs=Signs.read(wiring.sign_summary),
    )
    return source.path, cut, whole, {role: list(each) for role, each in found.patterns.items()}


def require_a_shuffle(cut: Circuit, seeds: range) -> None:
    for shuffled in map(cut.shuffled, seeds if len(cut.pre) < SURELY_SHUFFLED else ()):
        if np.array_equal(shuffled.pre, cut.pre):
            raise InputError(
                f"the cut's {len(cut.pre):,} connections are too few or too dense for a shuffle to change them; "
                "name the other conditions with --condition"
            )
