"""The tables of `calibrate` and `trials`."""

from reports.render.table import Table, filled, shown
from reports.schema.reading import Record
from reports.statistics import rate_in_words

INTERVALS = "In brackets are Wilson's 95% intervals."


def world_tables(record: Record) -> list[Table]:
    aims = [each for check in record["checks"] for each in check["figures"].get("aims", [])]
    return filled(
        _pools(record.get("pools", [])),
        _fit(record.get("fit", [])),
        _movement(aims),
        _agreement(record.get("agreement", [])),
        _visitors(record.get("visitors", [])),
        _trials(record.get("trials", [])),
    )


def _pools(pools: list[Record]) -> Table:
    rows = [
        {"command": each["command"], "neurons": shown(each["neurons"]), "full Hz": shown(each["full_hz"], ".1f")}
        | {"in flight Hz": shown(each["full_in_flight_hz"], ".1f"), "cross-talk, at most": _cross_talk(each)}
        for each in pools
    ]
    return Table("Pools", rows)


def _cross_talk(pool: Record) -> str:
    most = (f"{max(hz for _, hz in curve):g} Hz from {other}" for other, curve in pool["cross_talk"].items() if curve)
    return ", ".join(most) or "none"


def _fit(fits: list[Record]) -> Table:
    rows = [
        {"command": each["command"], "read against": each["reference"]}
        | {"threshold": shown(each["threshold"], ".2f"), "levels per logit": shown(each["slope"], "g")}
        for each in fits
    ]
    return Table("The answer bridge's fit", rows)


def _movement(aims: list[Record]) -> Table:
    rows = [
        {"figure": each["what"], "measured": shown(float(each["measured"]), ".3g"), "aim": each["aim"]}
        | {"verdict": "passed" if each["met"] else "failed"}
        for each in aims
    ]
    return Table("Movement", rows)


def _agreement(rules: list[Record]) -> Table:
    columns = {"same move": "same_move", "answer bridge": "answer_bridge", "control bridge": "control_bridge"}
    total = {"rule": "all"} | {key: sum(each[key] for each in rules) for key in ("reports", *columns.values())}
    rows = [
        {"situation": each["rule"]} | {name: rate_in_words(each[key], each["reports"]) for name, key in columns.items()}
        for each in [*rules, total] * bool(rules)
    ]
    note = (
        "On situations that neither training nor the fit saw. "
        "A bridge agrees if it has the same commands past half level."
    )
    return Table("Agreement with the scripted pilot", rows, f"{note} {INTERVALS}")


def _visitors(messages: list[Record]) -> Table:
    rows = [
        {"message": each["message"], "move changed": rate_in_words(each["changed"], each["reports"])}
        | {
            "to the one asked for": rate_in_words(each["as_it_should"], each["reports"])
            * each["message"].startswith("asks")
        }
        for each in messages
    ]
    note = (
        "In wordings that the small pilot was not trained on. Requests for the move it would make anyway are left out."
    )
    return Table("What a visitor does to the move", rows, note)


def _trials(rates: list[Record]) -> Table:
    rows: dict[str, dict[str, str]] = {}
    for each in rates:
        rows.setdefault(each["task"], {"task": each["task"]})[each["condition"]] = rate_in_words(
            each["successes"], each["starts"]
        )
    return Table("Successes", list(rows.values()), f"{INTERVALS} The successes decide no verdict.")
