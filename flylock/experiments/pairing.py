"""The base model, the base with eager attention and the merged model, compared item by item."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, log
from typing import Any

from reports.results import CheckResult, Status, worst
from reports.text import counted

VARIANTS = BASE, EAGER, MERGED = "base", "eager", "merged"
SIGNIFICANCE, MOST_BITS_APART = 0.05, 1e-3


@dataclass(frozen=True)
class Item:
    """`score` is 0 or 1, unless the item has a length in bytes. Then it is a log-likelihood."""

    metric: str
    name: str
    score: float
    response: str
    bytes: int | None = None


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p, from the items that only one of two models gets right."""
    total = only_first + only_second
    return min(1.0, 2 * sum(comb(total, k) for k in range(min(only_first, only_second) + 1)) / 2**total)


def compare(task: str, items: dict[str, list[Item]]) -> CheckResult:
    keys = [[(item.metric, item.name) for item in items[variant]] for variant in VARIANTS]
    if not keys[0] or keys[0] != keys[1] or keys[0] != keys[2]:
        reason = "the three runs do not have the same items" if any(keys) else "it has no metric that can be paired"
        return CheckResult(task, Status.NOT_RUN, reason)
    rows = []
    for metric in dict.fromkeys(item.metric for item in items[BASE]):
        columns = [[item for item in items[variant] if item.metric == metric] for variant in VARIANTS]
        paired = _right_or_wrong if columns[0][0].bytes is None else _likelihoods
        rows.append({"metric": metric, "items": len(columns[0]), **paired(*columns)})
    summary = "; ".join(f"{row['metric']} on {counted(row['items'], 'item')}: {row.pop('words')}" for row in rows)
    return CheckResult(task, worst(row["status"] for row in rows), summary, {"scores": rows})


def _discordant(first: Sequence[Any], second: Sequence[Any]) -> tuple[int, int]:
    pairs = list(zip(first, second, strict=True))
    return sum(a > b for a, b in pairs), sum(a < b for a, b in pairs)


def _right_or_wrong(*columns: list[Item]) -> dict[str, Any]:
    base, eager, merged = ([item.score for item in column] for column in columns)
    row: dict[str, Any] = {
        name: sum(each) / len(base) for name, each in zip(VARIANTS, (base, eager, merged), strict=True)
    }
    changed = []
    for name, scores in ((EAGER, eager), (MERGED, merged)):
        lost, gained = _discordant(base, scores)
        row |= {f"{name}_lost": lost, f"{name}_gained": gained, f"{name}_p": mcnemar(lost, gained)}
        changed.append([a != b for a, b in zip(base, scores, strict=True)])
    # Losses and gains can cancel, so the same test also asks whether merging changes more items than the noise does.
    by_noise, by_merging = _discordant(*changed)
    scrambled = by_merging > by_noise and mcnemar(by_noise, by_merging) < SIGNIFICANCE
    row["same_responses"] = sum(a.response == b.response for a, b in zip(columns[0], columns[2], strict=True))
    status = Status.FAILED if row["merged_p"] < SIGNIFICANCE or scrambled else Status.PASSED
    words = f"base {row[BASE]:.3f}, merged {row[MERGED]:.3f}, p = {row['merged_p']:.2g}"
    words += ", and more items changed than by the noise" * scrambled
    if (
        status == Status.PASSED and sum(base) < 6 and row["same_responses"] < len(base)
    ):  # 2 / 2^6 is the first p below 0.05
        status, words = Status.NOT_RUN, f"{words}, but the responses differ and too few are right for a test"
    return row | {"status": status, "words": words}


def _likelihoods(*columns: list[Item]) -> dict[str, Any]:
    to_bits = 1 / log(2) / sum(item.bytes or 0 for item in columns[0])
    row: dict[str, Any] = {
        name: -to_bits * sum(item.score for item in column) for name, column in zip(VARIANTS, columns, strict=True)
    }
    for name, column in ((EAGER, columns[1]), (MERGED, columns[2])):
        row[f"{name}_apart"] = to_bits * sum(abs(a.score - b.score) for a, b in zip(columns[0], column, strict=True))
    status = Status.PASSED if row["merged_apart"] <= max(MOST_BITS_APART, row["eager_apart"]) else Status.FAILED
    words = f"base {row[BASE]:.4f}, merged {row[MERGED]:.4f}, {row['merged_apart']:.2g} apart by item"
    return row | {"status": status, "words": words}
