"""The tables of a circuit experiment."""

from reports.render.table import Table, shown
from reports.render.text import counted
from reports.schema.circuit import CircuitDetails, Forgetting, OverSeeds, UnitResult

METHOD = "In brackets are 95% t intervals over seeds. p is of a two-sided permutation test against the connectome."


def circuit_tables(found: CircuitDetails) -> list[Table]:
    notes = [{"notes": each} for each in (*found.notes, METHOD, "The scores decide no verdict.")]
    return [_scores(found), _forgetting(found.units), _games(found.units), Table("", notes)]


def _scores(found: CircuitDetails) -> Table:
    """Return the measures by condition, with the more numerous of the two down the side."""
    measures = {each.title: each for each in found.measures if each.tabled}
    conditions = list(found.parameters)
    cells = {
        (title, condition): _estimate(measure.conditions.get(condition), measure.form)
        for title, measure in measures.items()
        for condition in conditions
    }
    cells |= {("trained parameters", condition): shown(count) for condition, count in found.parameters.items()}
    titles = [*measures, "trained parameters"]
    if len(titles) > len(conditions):
        rows = [{"measure": title} | {each: cells[title, each] for each in conditions} for title in titles]
    else:
        rows = [{"condition": each} | {title: cells[title, each] for title in titles} for each in conditions]
    return Table(f"{found.experiment}, over {counted(len(found.seeds), 'seed')}", rows)


def _estimate(estimate: OverSeeds | None, form: str) -> str:
    if estimate is None:
        return ""
    words = format(estimate.mean, form)
    ends = [format(end, "z" + form).rstrip("%") for end in (estimate.low, estimate.high) if end is not None]
    if len(set(ends)) > 1:
        words += f" ({' to '.join(ends)})"
    if estimate.p is not None:
        words += f", p={estimate.p:.2g}"
    return words


def _forgetting(units: list[UnitResult]) -> Table:
    rows = [
        {"condition": unit.condition, "seed": str(unit.seed)}
        | {f"level {number}": _level(level) for number, level in enumerate(unit.details.forgetting, 1)}
        for unit in units
        if unit.details.forgetting is not None
    ]
    return Table("What was forgotten, in validation's finishes", rows)


def _level(level: Forgetting) -> str:
    if level.passed_in_round is None:
        return "never passed"
    if level.forgotten:
        return f"passed in round {level.passed_in_round}, later lost {level.forgotten}"
    return f"passed in round {level.passed_in_round}"


def _games(units: list[UnitResult]) -> Table:
    totals: dict[str, dict[str, list[list[int]]]] = {}
    for unit in units:
        for opponent, turns in (unit.details.wins_draws_losses or {}).items():
            for turn, results in turns.items():
                totals.setdefault(unit.condition, {}).setdefault(f"{turn}, against {opponent}", []).append(results)
    rows = [
        {"condition": condition}
        | {name: "/".join(str(sum(kind)) for kind in zip(*each, strict=True)) for name, each in games.items()}
        for condition, games in totals.items()
    ]
    return Table("Wins/draws/losses, over all seeds", rows)
