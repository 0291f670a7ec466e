"""The figures of the benchmark's checks `merging_cost` and `trials_cost`, and the aims for a GPU."""

from reports.schema.entries import Entry, Figures, optional


class TimedPair(Entry):
    work: str
    beside: str
    ratio: float  # the median over pairs of runs
    aim: float
    reference_seconds: list[float]
    merged_seconds: list[float]


class MergingCost(Figures):
    dtype: str
    pairs: list[TimedPair]


class TimedRun(Entry):
    run: str
    seconds: list[float]
    times_brian2: float | None = optional()


class TrialsCost(Figures):
    runs: list[TimedRun]
    same_trials: int  # that have Brian2's very spikes


class Target(Entry):
    """An aim for a GPU's speed or memory. It decides no verdict."""

    name: str
    aim: str
    measured: float | None
    met: bool
