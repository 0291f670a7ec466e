"""The tables of a circuit experiment."""

from reports.render.table import Table, filled, shown
from reports.render.text import counted
from reports.schema.reading import Record

METHOD = "In brackets are 95% t intervals over seeds. p is of a two-sided permutation test against the connectome."


def circuit_tables(record: Record) -> list[Table]:
    if not (found := record.get("circuit")):
        return []
    measures = {each["title"]: each for each in found["measures"] if each["tabled"]}
    conditions = list(found["parameters"])
    cells = {
        (title, condition): _estimate(measure["conditions"].get(condition), measure["form"])
        for title, measure in measures.items()
        for condition in conditions
    }
    cells |= {("trained parameters", condition): shown(count) for condition, count in found["parameters"].items()}
    titles = [*measures, "trained parameters"]
    if len(titles) > len(conditions):
        rows = [{"measure": title} | {each: cells[title, each] for each in conditions} for title in titles]
    else:
        rows = [{"condition": each} | {title: cells[title, each] for title in titles} for each in conditions]
    notes = [*found["notes"], METHOD, "The scores decide no verdict."]
    scores = Table(f"{found['experiment']}, over {counted(len(found['seeds']), 'seed')}", rows)
    return filled(
        scores, _forgetting(found["units"]), _games(found["units"]), Table("", [{"notes": each} for each in notes])
    )


def _estimate(estimate: Record | None, form: str) -> str:
    if estimate is None:
        return ""
    ends = [format(estimate[end], "z" + form).rstrip("%") for end in ("low", "high") if estimate[end] is not None]
    interval = f" ({' to '.join(ends)})" * (len(set(ends)) > 1)
    return f"{estimate['mean']:{form}}{interval}" + ("" if estimate["p"] is None else f", p={estimate['p']:.2g}")


def _forgetting(units: list[Record]) -> Table:
    def words(level: Record) -> str:
        if level["passed_in_round"] is None:
            return "never passed"
        lost = f", later lost {level['forgotten']}" * bool(level["forgotten"])
        return f"passed in round {level['passed_in_round']}{lost}"

    rows = [
        {"condition": unit["condition"], "seed": str(unit["seed"])}
        | {f"level {number}": words(level) for number, level in enumerate(unit["details"]["forgetting"], 1)}
        for unit in units
        if "forgetting" in unit["details"]
    ]
    return Table("What was forgotten, in validation's finishes", rows)


def _games(units: list[Record]) -> Table:
    totals: dict[str, dict[str, list[list[int]]]] = {}
    for unit in units:
        for opponent, turns in unit["details"].get("wins_draws_losses", {}).items():
            for turn, results in turns.items():
                totals.setdefault(unit["condition"], {}).setdefault(f"{turn}, against {opponent}", []).append(results)
    rows = [
        {"condition": condition}
        | {name: "/".join(str(sum(kind)) for kind in zip(*each, strict=True)) for name, each in games.items()}
        for condition, games in totals.items()
    ]
    return Table("Wins/draws/losses, over all seeds", rows)
