"""Each target's and role's members, by side, with their anatomy."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from oracles.audit.findings import write_rows
from references.readers.anatomy import Anatomy
from references.readers.groups import Groups
from reports.schema.audit import GroupSide, MotorPath, Side, TargetClass

MOST_DESCRIBED = 100  # a search for a path can take a second
SHOWN_MEMBERS = 12


def describe_groups(
    groups: Groups, anatomy: Anatomy, targets: dict[str, list[int]], roles: dict[str, list[int]], path: Path
) -> list[GroupSide]:
    """Write every group's members to a CSV, and describe the first groups. Single neurons and types come last."""
    everyone = targets | roles
    cells = groups.cells
    kinds = dict.fromkeys(targets, "target") | dict.fromkeys(roles, "role")
    kinds |= dict.fromkeys(targets.keys() & roles.keys(), "target and role")
    rows = (
        (name, kinds[name], cells[index].side, cells[index].id, cells[index].type, gain if name in targets else None)
        for name, members in everyone.items()
        for index, gain in zip(members, groups.gains(members), strict=True)
    )
    write_rows(path, ("group", "kind", "side", "id", "type", "gain"), rows)
    ordered = sorted(everyone, key=lambda name: (name.startswith("id:"), name.startswith("type:")))
    return [
        GroupSide(name=name, kind=kinds[name], **vars(side))
        for name in ordered[:MOST_DESCRIBED]
        for side in by_side(groups, anatomy, name if name in targets else None, everyone[name])
    ]


def by_side(groups: Groups, anatomy: Anatomy, target: str | None, members: list[int]) -> list[Side]:
    """Describe the members on each side that has any. A target's sides also get their path to a motor role."""
    described = []
    for name in ("L", "R", "other"):
        own = [index for index in members if anatomy.sides[index] == name]
        if not own:
            continue
        side = _side(groups, anatomy, name, own)
        if target:
            path = anatomy.path(target, own)
            side = replace(side, path=None if path is None else MotorPath.read(path))
        described.append(side)
    return described


def _side(groups: Groups, anatomy: Anatomy, name: str, members: list[int]) -> Side:
    cells = [groups.cells[index] for index in members]
    outputs = anatomy.outputs(members)
    return Side(
        side=name,
        neurons=len(cells),
        types=dict(Counter(cell.type or "unknown" for cell in cells).most_common(SHOWN_MEMBERS)),
        transmitters=dict(Counter(cell.transmitter or "unknown" for cell in cells)),
        first_ids=[str(cell.id) for cell in cells[:SHOWN_MEMBERS]],
        output_synapses=outputs["output_synapses"],
        own_side_share=outputs["own_side_share"],
        main_classes=[TargetClass.read(each) for each in outputs["main_classes"]],
    )
