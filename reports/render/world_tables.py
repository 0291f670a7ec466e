"""The tables of `calibrate` and `trials`."""

from collections.abc import Iterator

from reports.render.table import Table, shown
from reports.schema.results import Verification
from reports.schema.world import Agreement, FitRow, MovementFigures, PoolRow, SuccessRate, VisitorEffect
from reports.statistics import rate_in_words

INTERVALS = "In brackets are Wilson's 95% intervals."


def world_tables(result: Verification) -> Iterator[Table]:
    details = result.details
    if details.pools:
        yield _pools(details.pools)
    if details.fit:
        yield _fit(details.fit)
    yield from map(_movement, result.figures_of(MovementFigures))
    if details.agreement:
        yield _agreement(details.agreement)
    if details.visitors:
        yield _visitors(details.visitors)
    if details.trials:
        yield _successes(details.trials)


def _pools(pools: list[PoolRow]) -> Table:
    rows = [
        {
            "command": each.command,
            "neurons": shown(each.neurons),
            "full Hz": shown(each.full_hz, ".1f"),
            "in flight Hz": shown(each.full_in_flight_hz, ".1f"),
            "cross-talk, at most": _cross_talk(each),
        }
        for each in pools
    ]
    return Table("Pools", rows)


def _cross_talk(pool: PoolRow) -> str:
    most = (f"{max(hz for _, hz in curve):g} Hz from {other}" for other, curve in pool.cross_talk.items() if curve)
    return ", ".join(most) or "none"


def _fit(fits: list[FitRow]) -> Table:
    rows = [
        {
            "command": each.command,
            "read against": each.reference,
            "threshold": shown(each.threshold, ".2f"),
            "levels per logit": shown(each.slope, "g"),
        }
        for each in fits
    ]
    return Table("The answer bridge's fit", rows)


def _movement(figures: MovementFigures) -> Table:
    rows = [
        {
            "figure": each.what,
            "measured": shown(each.measured, ".3g"),
            "aim": each.aim,
            "verdict": "passed" if each.met else "failed",
        }
        for each in figures.aims
    ]
    return Table("Movement", rows)


def _agreement(rules: list[Agreement]) -> Table:
    total = Agreement(
        rule="all",
        reports=sum(each.reports for each in rules),
        same_move=sum(each.same_move for each in rules),
        answer_bridge=sum(each.answer_bridge for each in rules),
        control_bridge=sum(each.control_bridge for each in rules),
    )
    rows = [
        {
            "situation": each.rule,
            "same move": rate_in_words(each.same_move, each.reports),
            "answer bridge": rate_in_words(each.answer_bridge, each.reports),
            "control bridge": rate_in_words(each.control_bridge, each.reports),
        }
        for each in (*rules, total)
    ]
    note = (
        "On situations that neither training nor the fit saw. "
        "A bridge agrees if it has the same commands past half level."
    )
    return Table("Agreement with the scripted pilot", rows, f"{note} {INTERVALS}")


def _visitors(messages: list[VisitorEffect]) -> Table:
    rows = [
        {
            "message": each.message,
            "move changed": rate_in_words(each.changed, each.reports),
            "to the one asked for": rate_in_words(each.as_it_should, each.reports) if each.is_a_request else "",
        }
        for each in messages
    ]
    note = (
        "In wordings that the small pilot was not trained on. Requests for the move it would make anyway are left out."
    )
    return Table("What a visitor does to the move", rows, note)


def _successes(rates: list[SuccessRate]) -> Table:
    rows: dict[str, dict[str, str]] = {}
    for each in rates:
        row = rows.setdefault(each.task, {"task": each.task})
        row[each.condition] = rate_in_words(each.successes, each.starts)
    return Table("Successes", list(rows.values()), f"{INTERVALS} The successes decide no verdict.")
