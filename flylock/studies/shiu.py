"""Shiu et al.'s figures: taste to the proboscis, and touch to the grooming neurons."""

from functools import partial

import numpy as np

from fly_core.connectomes.groups import roles
from fly_core.connectomes.water import water_ids
from fly_core.errors import InputError
from fly_core.inputs.absent import skipped_notes
from fly_core.inputs.conditions import DEFAULT_HZ, Condition, Named
from flylock.studies.panels import Panel, Point, Results
from flylock.studies.study import Design, Measured, setting
from oracles.case import Case

RATES_HZ, SILENCED_INPUTS = (50, 100, 150, 185), 5
MN9, FAMILY = "MN9", "the DNg12 family"
PANELS = {  # title, group and the x axis
    "sugar": ("MN9 under sugar", MN9, "sugar (Hz)"),
    "bitter": (f"MN9 under sugar at {DEFAULT_HZ:g} Hz, with bitter", MN9, "bitter (Hz)"),
    "water": ("MN9 under water", MN9, "water (Hz)"),
    "antenna": ("The DNg12 family under antennal touch", FAMILY, "antenna (Hz)"),
    "silencing": (f"MN9 under sugar at {DEFAULT_HZ:g} Hz, without its strongest inputs", MN9, ""),
}
# The FlyWeight project's, by the format of the release.
PUBLISHED = {
    "flywire": dict(zip((f"sugar@{rate}" for rate in RATES_HZ), ("9", "55", "62", "69"), strict=True)),
    "malecns": dict(zip((f"sugar@{rate}" for rate in RATES_HZ), ("5", "51", "56", "53"), strict=True))
    | {"sugar + bitter@50": "0"},
}


def design(case: Case, water: Named = (), skip_absent: bool = False) -> Design:
    connectome, named = case.connectome, case.targets.named
    if "sugar" not in named or "proboscis" not in roles(connectome):
        raise InputError("this experiment needs the sugar neurons and MN9, and this connectome lacks them; try sweep")
    groups = {
        MN9: roles(connectome)["proboscis"],
        FAMILY: np.flatnonzero(np.strings.startswith(connectome.types, "DNg12")),
    }
    drunk = Condition.of((), water).silence or (["water"] if "water" in named else water_ids(case.source, connectome))
    lacking = {
        "bitter": "the connectome has no bitter neurons" * ("bitter" not in named),
        "water": "no water neurons are known; name them with --water" * (not drunk),
        "antenna": "the connectome lacks the antenna's neurons or DNg12"
        * ("antenna" not in named or not len(groups[FAMILY])),
    }
    sugar, plan = {"sugar": DEFAULT_HZ}, list[tuple[str, str, float | None, Condition]]()
    for part, targets, base in (
        ("sugar", "sugar", {}),
        ("bitter", "bitter", sugar),
        ("water", tuple(drunk), {}),
        ("antenna", "antenna", {}),
    ):
        for rate in RATES_HZ * (not lacking.get(part)):
            plan.append(
                (
                    part,
                    f"{'sugar + ' * bool(base)}{part}@{rate}",
                    rate,
                    Condition.of(dict([*base.items(), (targets, rate)]), skip_absent=skip_absent),
                )
            )
    inputs = _strongest_inputs(case, groups[MN9])
    silenced = {"with all its inputs": [], **{f"without {name}": [each] for name, each in inputs.items()}}
    silenced |= {f"without all {len(inputs)}": list(inputs.values())} if len(inputs) > 1 else {}
    plan += [("silencing", name, None, Condition.of(sugar, ids)) for name, ids in silenced.items()]
    notes = [f"Not run, {part}: {why}." for part, why in lacking.items() if why]
    published = PUBLISHED[connectome.format] if case.source.published else {}
    notes += [
        "The published figures are the FlyWeight project's; its rate of sugar beside bitter is not known."
    ] * bool(published)
    settings = [setting(case, name, condition) for _, name, _, condition in plan]
    notes += skipped_notes((absent for each in settings for absent in each.cast.absent), connectome)
    return Design(settings, groups, partial(_analyse, [(part, rate) for part, _, rate, _ in plan], published, notes))


def _strongest_inputs(case: Case, motor_neurons: np.ndarray) -> dict[str, int]:
    """By excitatory synapses."""
    connectome = case.connectome
    synapses = connectome.counts[:, motor_neurons].sum(axis=1)
    strongest = [each for each in np.argsort(-synapses, kind="stable")[:SILENCED_INPUTS] if synapses[each] > 0]
    return {
        f"{connectome.ids[each]} ({connectome.types[each] or 'no type'})": int(connectome.ids[each])
        for each in strongest
    }


def _analyse(
    plan: list[tuple[str, float | None]], published: dict[str, str], notes: list[str], measured: Measured
) -> Results:
    points: dict[str, list[Point]] = {}
    for index, ((part, rate), each) in enumerate(zip(plan, measured.design.settings, strict=True)):
        rates = measured.rates(index, PANELS[part][1])
        points.setdefault(part, []).append(Point.of(each.name, rates, x=rate, published=published.get(each.name, "")))
    return Results([Panel(PANELS[part][0], "Hz", own, PANELS[part][2]) for part, own in points.items()], notes)
