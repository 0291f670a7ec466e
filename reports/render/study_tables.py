"""The tables of sweeps, experiments and soaks."""

from reports.render.table import Table, filled, shown
from reports.schema.reading import Record

SHOWN_ROWS = 40
INTERVALS = "In brackets are 95% intervals: over trials for this wiring, and over shuffles for the control."


def study_tables(record: Record) -> list[Table]:
    if not (study := record.get("study")):
        return []
    tables = [_panel(panel) for panel in study["panels"] if panel["shown"] and panel["tabled"]]
    notes = [*study["notes"], INTERVALS, "What a study finds decides no verdict."]
    return filled(*tables, Table("", [{"notes": note} for note in notes]))


def _panel(panel: Record) -> Table:
    points = panel["points"]
    rows = [
        {"condition": each["condition"], "this wiring": _estimate(each["real"])}
        | {"shuffled": _estimate(each["shuffled"]) * bool(each["shuffles"]), "published": each["published"]}
        for each in points[:SHOWN_ROWS]
    ]
    more = f" study.csv has all {len(points):,} conditions." * (len(points) > SHOWN_ROWS)
    return Table(f"{panel['title']} ({panel['unit']})", rows, (panel["note"] + more).strip())


def _estimate(estimate: Record) -> str:
    if estimate["value"] is None:
        return "none"
    digits = ".1f" if abs(estimate["value"]) >= 10 else ".2f"
    interval = "" if estimate["low"] is None else f" ({estimate['low']:{digits}} to {estimate['high']:{digits}})"
    return f"{estimate['value']:{digits}}{interval}"


def soak_tables(figures: Record) -> list[Table]:
    links = [
        {"check": name, "networks that passed it": shown(count)} for name, count in figures.get("links", {}).items()
    ]
    problems = [
        {"network": shown(each["network"]), "check": each["check"], "verdict": each["status"]}
        | {"found": each["found"], "to replay": each["file"]}
        for each in figures.get("problems", [])[:SHOWN_ROWS]
    ]
    note = (
        "Of determinism, only the run on the active neurons alone. stock and cuda take a tenth of the small networks."
    )
    return filled(Table("The chain", links, note), Table("Counterexamples", problems))


def trial_cost_tables(figures: Record) -> list[Table]:
    rows = [
        {"run": each["run"], "seconds": ", ".join(f"{seconds:.3g}" for seconds in each["seconds"])}
        | {"x Brian2": shown(each.get("times_brian2"), ".1f")}
        for each in figures.get("runs", [])
    ]
    return filled(Table("Trials", rows, "A ratio is of medians. The aim is 15 with the cache, and decides no verdict."))
