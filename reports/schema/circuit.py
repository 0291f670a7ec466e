"""What a circuit experiment records of each condition and seed, and over the seeds."""

from dataclasses import dataclass
from typing import Any

from reports.schema.entries import Entry, optional


@dataclass
class Finding:
    """What `lockstep` found in one circuit."""

    steps: int = 0  # each member of a batch counts
    decisions: int = 0
    ties: int = 0
    largest_state: float = 0.0
    largest_distance: float = 0.0
    largest_share: float = 0.0  # of what was allowed
    drift: float | None = None  # of float64 running free, unless the model is chaotic
    failure: str | None = None  # the first


class FailingTraces(Entry):
    steps: list[int]
    engine: list[float]
    float64: list[float]


class Clues(Entry):
    """What explains a circuit's first failure. It goes into the plot and the counterexample, not results.json."""

    part: str  # of the check
    run: int  # of the batch
    traces: FailingTraces | None
    inputs: dict[str, Any] | None  # as a counterexample stores them


class CheckedCircuit(Entry):
    file: str
    sha256: str
    lockstep: Finding
    clues: Clues | None = optional()


class Forgetting(Entry):
    """When a level first passed validation, and how many finishes it lost after that."""

    passed_in_round: int | None
    forgotten: int


class UnitDetails(Entry):
    """What only one experiment records."""

    gains: dict[str, float] | None = optional()
    validation_finishes: list[list[int]] | None = optional()  # by round and level
    forgetting: list[Forgetting] | None = optional()  # by level
    wins_draws_losses: dict[str, dict[str, list[int]]] | None = optional()  # by opponent and turn


class UnitResult(Entry):
    """One condition under one seed. A measure that does not apply is left out."""

    condition: str
    seed: int
    measures: dict[str, float]
    parameters: int  # trained ones
    curve: list[tuple[float, float]]
    details: UnitDetails
    models: list[CheckedCircuit]
    seconds: float


class OverSeeds(Entry):
    """The mean's 95% t interval, and p of a permutation test against the connectome."""

    values: list[float]
    mean: float
    low: float | None
    high: float | None
    p: float | None


class MeasureSummary(Entry):
    column: str
    title: str
    form: str  # how it is printed
    tabled: bool
    most: int | None = None  # of a count, whose axis then runs from 0 to this
    conditions: dict[str, OverSeeds]


class CircuitDetails(Entry):
    experiment: str
    seeds: list[int]
    parameters: dict[str, int]  # by condition
    measures: list[MeasureSummary]  # the score first
    curve_axes: tuple[str, str]
    notes: list[str]
    units: list[UnitResult]
