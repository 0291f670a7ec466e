"""The base model, the base with eager attention and the merged model, compared item by item."""

from dataclasses import dataclass
from math import comb, log
from typing import Any

from reports.render.text import counted
from reports.schema.results import CheckResult, Status, worst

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
    rows = []
    for metric in dict.fromkeys(item.metric for item in items[BASE]):
        columns = [[item for item in items[variant] if item.metric == metric] for variant in VARIANTS]
        paired = _right_or_wrong if columns[0][0].bytes is None else _likelihoods
        rows.append({"metric": metric, "items": len(columns[0]), **paired(*columns)})
    summary = "; ".join(f"{row['metric']} on {counted(row['items'], 'item')}: {row.pop('words')}" for row in rows)
    return CheckResult(task, worst(row["status"] for row in rows), summary, {"scores": rows})


def _right_or_wrong(*columns: list[Item]) -> dict[str, Any]:
    """Compare the variants on a metric that is right or wrong.

    Changed answers and likelihoods count too, since McNemar's test alone would pass any change to five items, and
    losses and gains that cancel.
    """
    base = columns[0]
    row: dict[str, Any] = {}
    for name, column in zip(VARIANTS, columns, strict=True):
        row[name] = sum(item.score for item in column) / len(base)
    for name, column in ((EAGER, columns[1]), (MERGED, columns[2])):
        pairs = list(zip(base, column, strict=True))
        lost = sum(a.score > b.score for a, b in pairs)
        gained = sum(a.score < b.score for a, b in pairs)
        changed = sum(a.score != b.score or (not a.likelihoods and a.response != b.response) for a, b in pairs)
        nats = [abs(x - y) for a, b in pairs for x, y in zip(a.likelihoods, b.likelihoods, strict=True)]
        row |= {f"{name}_lost": lost, f"{name}_gained": gained, f"{name}_p": mcnemar(lost, gained)}
        row |= {f"{name}_changed": changed, f"{name}_nats": sum(nats) / max(1, len(nats))}
    faults = {
        "the difference is significant": row["merged_p"] < SIGNIFICANCE,
        f"{row['merged_changed']} answers changed, and {row['eager_changed']} by noise": (
            row["merged_changed"] > row["eager_changed"] + MOST_CHANGED * len(base)
        ),
        f"its log-likelihoods are {row['merged_nats']:.2g} off": (
            not row["merged_nats"] <= max(MOST_NATS_APART, row["eager_nats"])
        ),
    }
    found = [fault for fault in faults if faults[fault]]
    words = ", ".join([f"base {row[BASE]:.3f}, merged {row[MERGED]:.3f}, p = {row['merged_p']:.2g}", *found])
    return row | {"status": Status.FAILED if found else Status.PASSED, "words": words}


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
