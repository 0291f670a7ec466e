"""The figures of each task of `experiment text`."""

from reports.schema.entries import Entry, Figures, optional
from reports.schema.status import Status


class Score(Entry):
    """One metric of the base model, of the base with eager attention and of the merged model."""

    metric: str
    items: int
    base: float
    eager: float
    merged: float
    # Against the base, where an item is right or wrong. p is McNemar's.
    eager_lost: int | None = optional()
    eager_gained: int | None = optional()
    eager_p: float | None = optional()
    eager_changed: int | None = optional()
    eager_nats: float | None = optional()
    merged_lost: int | None = optional()
    merged_gained: int | None = optional()
    merged_p: float | None = optional()
    merged_changed: int | None = optional()
    merged_nats: float | None = optional()
    # Against the base in bits per byte, where an item has a log-likelihood.
    eager_apart: float | None = optional()
    merged_apart: float | None = optional()
    status: Status


class ScoreFigures(Figures):
    scores: list[Score]
