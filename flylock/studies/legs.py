"""Which legs each command reaches."""

from functools import partial

import numpy as np

from fly_core.connectomes.groups import LEG_SUBCLASSES, SIDE_NAMES, roles
from fly_core.hosts.words import COMMANDS
from fly_core.inputs.perturbations import Perturbation
from fly_core.support.errors import InputError
from flylock.studies.panels import Results, point_of
from flylock.studies.study import Design, Measured, setting
from oracles.case import Case
from reports.schema.study import Panel

LEGS = [f"{leg} {side}" for leg in LEG_SUBCLASSES for side in SIDE_NAMES]
PUBLISHED = {"groom": "84"}


def leg_pools(case: Case) -> dict[str, np.ndarray]:
    named = roles(case.connectome)
    pools = {leg: named[role] for leg in LEGS if (role := f"leg_{leg.replace(' ', '_')}") in named}
    if len(pools) < len(LEGS):
        raise InputError(
            "this experiment needs the motor neurons of all six legs, which only the MaleCNS's format marks"
        )
    return pools


def design(case: Case) -> Design:
    pools = leg_pools(case)
    commands = [name for name in COMMANDS if name in case.targets.named]
    if not commands:
        raise InputError("this experiment needs command neurons, and this connectome has none")
    settings = [setting(case, name, Perturbation.of(name)) for name in commands]
    return Design(settings, pools, partial(_analyse, case.source.published))


def _analyse(published: bool, measured: Measured) -> Results:
    panels = []
    shares = []
    notes = []
    for index, command in enumerate(each.name for each in measured.design.settings):
        panels.append(Panel(f"Legs under {command}", "Hz", [point_of(leg, measured.rates(index, leg)) for leg in LEGS]))
        spikes = np.array([measured.spikes(index, leg).sum(axis=2) for leg in LEGS])
        share = 100 * spikes[:2].sum(axis=0) / np.where(spikes.any(axis=0), spikes.sum(axis=0), np.nan)
        point = point_of(command, share, (0, 100), published=PUBLISHED.get(command, "") if published else "")
        shares.append(point)
        if command == "groom" and point.real.value is not None and point.shuffles:
            reached = sum(each is not None and each >= point.real.value for each in point.shuffles)
            silent = f"; on {point.shuffles.count(None)} no leg neuron spikes" if None in point.shuffles else ""
            notes.append(
                f"Grooming's front share is reached on {reached} of the {len(point.shuffles)} shuffles{silent}."
            )
    if published:
        notes.append("The FlyWeight project found 84% for grooming, and that on no shuffle. Its drive may differ.")
    note = "A trial in which no leg neuron spikes has no share."
    return Results([Panel("The front legs' share of the leg spikes", "%", shares, note=note), *panels], notes)
