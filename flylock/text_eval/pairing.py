"""The base model, the base with eager attention and the merged model, compared item by item."""

from dataclasses import dataclass
from math import comb, log

from reports.render.text import counted
from reports.schema.results import CheckResult, Status, worst
from reports.schema.scores import Score, ScoreFigures

VARIANTS = BASE, EAGER, MERGED = "base", "eager", "merged"
SIGNIFICANCE = 0.05
# Beyond what eager attention changes: in bits per byte, in nats per choice, and as a share of the items.
MOST_BITS_APART = 1e-3
MOST_NATS_APART = 1e-3
MOST_CHANGED = 0.01


@dataclass(frozen=True)
class Item:
    """One scored answer. `score` is 0 or 1, unless the item has a length in bytes. Then it is a log-likelihood."""

    metric: str
    name: str
    score: float
    response: str
    bytes: int | None = None
    likelihoods: tuple[float, ...] = ()  # of its choices, if it has any


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p, from the items that only one of two models gets right."""
    total = only_first + only_second
    return min(1.0, 2 * sum(comb(total, k) for k in range(min(only_first, only_second) + 1)) / 2**total)


def compare(task: str, items: dict[str, list[Item]]) -> CheckResult:
    keys = [[(item.metric, item.name) for item in items[variant]] for variant in VARIANTS]
    if not keys[0] or keys[0] != keys[1] or keys[0] != keys[2]:
        reason = "the three runs do not have the same items" if any(keys) else "it has no metric that can be paired"
        return CheckResult(task, Status.NOT_RUN, reason)
    scores, sentences = [], []
    for metric in dict.fromkeys(item.metric for item in items[BASE]):
        columns = [[item for item in items[variant] if item.metric == metric] for variant in VARIANTS]
        paired = _right_or_wrong if columns[0][0].bytes is None else _likelihoods
        score, words = paired(*columns)
        scores.append(score)
        sentences.append(f"{metric} on {counted(score.items, 'item')}: {words}")
    return CheckResult(task, worst(each.status for each in scores), "; ".join(sentences), ScoreFigures(scores=scores))


@dataclass(frozen=True)
class _Changes:
    """How one variant's answers differ from the base model's."""

    lost: int
    gained: int
    p: float
    changed: int
    nats: float


def _changes(base: list[Item], other: list[Item]) -> _Changes:
    pairs = list(zip(base, other, strict=True))
    lost = sum(a.score > b.score for a, b in pairs)
    gained = sum(a.score < b.score for a, b in pairs)
    changed = sum(a.score != b.score or (not a.likelihoods and a.response != b.response) for a, b in pairs)
    nats = [abs(x - y) for a, b in pairs for x, y in zip(a.likelihoods, b.likelihoods, strict=True)]
    return _Changes(lost, gained, mcnemar(lost, gained), changed, sum(nats) / max(1, len(nats)))


def _total(items: list[Item]) -> float:
    return sum(item.score for item in items)


def _right_or_wrong(base: list[Item], eager: list[Item], merged: list[Item]) -> tuple[Score, str]:
    """Compare the variants on a metric that is right or wrong, and say the outcome in words.

    Changed answers and likelihoods count too, since McNemar's test alone would pass any change to five items, and
    losses and gains that cancel.
    """
    noise = _changes(base, eager)
    found = _changes(base, merged)
    faults = []
    if found.p < SIGNIFICANCE:
        faults.append("the difference is significant")
    if found.changed > noise.changed + MOST_CHANGED * len(base):
        faults.append(f"{found.changed} answers changed, and {noise.changed} by noise")
    if not found.nats <= max(MOST_NATS_APART, noise.nats):
        faults.append(f"its log-likelihoods are {found.nats:.2g} off")
    score = Score(
        metric=base[0].metric,
        items=len(base),
        base=_total(base) / len(base),
        eager=_total(eager) / len(base),
        merged=_total(merged) / len(base),
        eager_lost=noise.lost,
        eager_gained=noise.gained,
        eager_p=noise.p,
        eager_changed=noise.changed,
        eager_nats=noise.nats,
        merged_lost=found.lost,
        merged_gained=found.gained,
        merged_p=found.p,
        merged_changed=found.changed,
        merged_nats=found.nats,
        status=Status.FAILED if faults else Status.PASSED,
    )
    return score, ", ".join([f"base {score.base:.3f}, merged {score.merged:.3f}, p = {found.p:.2g}", *faults])


def _likelihoods(base: list[Item], eager: list[Item], merged: list[Item]) -> tuple[Score, str]:
    """Compare the variants in bits per byte, and say the outcome in words."""
    to_bits = 1 / log(2) / sum(item.bytes or 0 for item in base)
    noise, apart = (
        to_bits * sum(abs(a.score - b.score) for a, b in zip(base, other, strict=True)) for other in (eager, merged)
    )
    score = Score(
        metric=base[0].metric,
        items=len(base),
        base=-to_bits * _total(base),
        eager=-to_bits * _total(eager),
        merged=-to_bits * _total(merged),
        eager_apart=noise,
        merged_apart=apart,
        status=Status.PASSED if apart <= max(MOST_BITS_APART, noise) else Status.FAILED,
    )
    return score, f"base {score.base:.4f}, merged {score.merged:.4f}, {apart:.2g} apart by item"
