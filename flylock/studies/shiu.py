"""Shiu et al.'s figures: taste to the proboscis, and touch to the grooming neurons."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.groups import roles
from fly_core.connectomes.releases import RELEASES
from fly_core.connectomes.sources import Source
from fly_core.connectomes.water import water_ids
from fly_core.inputs.absent import skipped_notes
from fly_core.inputs.naming import DEFAULT_HZ, Named, Target
from fly_core.inputs.perturbations import Perturbation
from fly_core.support.errors import InputError
from flylock.studies import shiu_neurons
from flylock.studies.panels import Results, point_of
from flylock.studies.study import Design, Measured, setting
from oracles.case import Case
from reports.schema.study import Panel, Point

RATES_HZ = (50, 100, 150, 185)  # the FlyWeight project's
SHIUS_RATES_HZ = (20, 40, 60, 80, 100, 200)
SUGAR_BESIDE_BITTER_HZ = 100
SILENCED_INPUTS = 5
MN9 = "MN9"
FAMILY = "the DNg12 family"
PANELS = {  # title, group and the x axis
    "sugar": ("MN9 under sugar", MN9, "sugar (Hz)"),
    "bitter": (f"MN9 under sugar at {SUGAR_BESIDE_BITTER_HZ} Hz, with bitter", MN9, "bitter (Hz)"),
    "water": ("MN9 under water", MN9, "water (Hz)"),
    "antenna": ("The DNg12 family under antennal touch", FAMILY, "antenna (Hz)"),
    "silencing": (f"MN9 under sugar at {DEFAULT_HZ:g} Hz, without its strongest inputs", MN9, ""),
}
LACKING = {
    "bitter": "the connectome has no bitter neurons",
    "water": "no water neurons are known; name them with --water, or for the MaleCNS run `flylock fetch flywire`",
    "antenna": "the connectome lacks the antenna's neurons or DNg12",
}
# By release: whose they are, and MN9's rate in Hz by condition.
PUBLISHED = {
    "flywire630": (
        "from Shiu et al.'s own spike tables, over 30 trials",
        {"sugar@20": "0", "sugar@40": "5.4", "sugar@60": "38.0"}
        | {"sugar@80": "58.4", "sugar@100": "67.0", "sugar@200": "93.3"},
    ),
    "flywire": ("the FlyWeight project's", {"sugar@50": "9", "sugar@100": "55", "sugar@150": "62", "sugar@185": "69"}),
    "malecns": (
        "the FlyWeight project's",
        {"sugar@50": "5", "sugar@100": "51", "sugar@150": "56", "sugar@185": "53", "sugar + bitter@50": "0"},
    ),
}


@dataclass(frozen=True)
class Neurons:
    """Who is excited and at which rates, and who is measured."""

    tastes: dict[str, tuple[Target, ...]]  # empty where the connectome lacks them
    rates_hz: tuple[int, ...]
    mn9: np.ndarray
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    """One point of one panel."""

    part: str
    name: str
    rate_hz: int | None
    perturbation: Perturbation


def design(case: Case, water: Named = (), skip_absent: bool = False) -> Design:
    """Design the study, with Shiu's own neurons if the connectome has them all, and else with its annotated ones."""
    connectome = case.connectome
    neurons = _shius_own(connectome) or _annotated(case)
    groups = {MN9: neurons.mn9, FAMILY: np.flatnonzero(np.strings.startswith(connectome.types, "DNg12"))}
    senses = neurons.tastes | {"antenna": ()}
    senses["water"] = Perturbation.of((), water).silence or senses["water"] or tuple(water_ids(case.source, connectome))
    if "antenna" in case.targets.named and len(groups[FAMILY]):
        senses["antenna"] = ("antenna",)

    steps = _dose_steps(senses, neurons.rates_hz, skip_absent) + _silencing_steps(case, senses["sugar"], neurons.mn9)
    settings = [setting(case, step.name, step.perturbation) for step in steps]

    notes = [*neurons.notes, *(f"Not run, {part}: {LACKING[part]}." for part in senses if not senses[part])]
    notes += skipped_notes((absent for each in settings for absent in each.perturbed.absent), connectome)
    whose, published = _published(case.source)
    if published:
        notes.append(f"The published figures are {whose}.")
    return Design(settings, groups, partial(_analyse, steps, published, notes))


def _shius_own(connectome: Connectome) -> Neurons | None:
    tastes = {"sugar": shiu_neurons.SUGAR, "bitter": shiu_neurons.BITTER, "water": shiu_neurons.WATER}
    found, present = connectome.find(np.concatenate([[shiu_neurons.MN9], *tastes.values()]))
    if not present.all():
        return None
    counts = ", ".join(f"{len(ids)} {taste}" for taste, ids in tastes.items())
    note = f"The neurons are Shiu et al.'s own: {counts}, and the MN9 {shiu_neurons.MN9}."
    return Neurons(dict(tastes), SHIUS_RATES_HZ, found[:1], (note,))


def _annotated(case: Case) -> Neurons:
    named = case.targets.named
    measured = roles(case.connectome)
    if "sugar" not in named or "proboscis" not in measured:
        raise InputError(
            "this experiment needs the sugar neurons and MN9, or all of Shiu's own neurons as in flywire630, "
            "and this connectome lacks them; try sweep"
        )
    tastes = {taste: (taste,) if taste in named else () for taste in ("sugar", "bitter", "water")}
    return Neurons(dict(tastes), RATES_HZ, measured["proboscis"])


def _dose_steps(senses: dict[str, tuple[Target, ...]], rates_hz: tuple[int, ...], skip_absent: bool) -> list[Step]:
    steps = []
    for part in filter(senses.get, senses):
        for rate in rates_hz:
            name = f"{part}@{rate}"
            excite = {senses[part]: rate}
            if part == "bitter":
                name = f"sugar + {name}"
                excite = {senses["sugar"]: SUGAR_BESIDE_BITTER_HZ} | excite
            steps.append(Step(part, name, rate, Perturbation.of(excite, skip_absent=skip_absent)))
    return steps


def _silencing_steps(case: Case, sugar: tuple[Target, ...], mn9: np.ndarray) -> list[Step]:
    inputs = _strongest_inputs(case, mn9)
    silenced = {"with all its inputs": [], **{f"without {name}": [each] for name, each in inputs.items()}}
    if len(inputs) > 1:
        silenced[f"without all {len(inputs)}"] = list(inputs.values())
    return [Step("silencing", name, None, Perturbation.of({sugar: DEFAULT_HZ}, ids)) for name, ids in silenced.items()]


def _strongest_inputs(case: Case, motor_neurons: np.ndarray) -> dict[str, int]:
    """Return the IDs of the neurons with the most excitatory synapses onto these, by a name for each."""
    connectome = case.connectome
    synapses = connectome.counts[:, motor_neurons].sum(axis=1)
    strongest = [each for each in np.argsort(-synapses, kind="stable")[:SILENCED_INPUTS] if synapses[each] > 0]
    return {
        f"{connectome.ids[each]} ({connectome.types[each] or 'no type'})": int(connectome.ids[each])
        for each in strongest
    }


def _published(source: Source) -> tuple[str, dict[str, str]]:
    """Return the figures for these very files, if there are any, and whose they are."""
    for name, figures in PUBLISHED.items():
        if source.published and source.release == RELEASES[name]:
            return figures
    return "", {}


def _analyse(steps: list[Step], published: dict[str, str], notes: list[str], measured: Measured) -> Results:
    points: dict[str, list[Point]] = {}
    for index, step in enumerate(steps):
        rates = measured.rates(index, PANELS[step.part][1])
        point = point_of(step.name, rates, x=step.rate_hz, published=published.get(step.name, ""))
        points.setdefault(step.part, []).append(point)
    return Results([Panel(PANELS[part][0], "Hz", own, PANELS[part][2]) for part, own in points.items()], notes)
