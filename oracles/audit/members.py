"""Each target's and role's members, by side, with their anatomy."""

from collections import Counter
from pathlib import Path
from typing import Any

from oracles.audit.findings import write_rows
from references.readers.anatomy import Anatomy
from references.readers.groups import Groups

MOST_DESCRIBED = 100  # a search for a path can take a second
SHOWN_MEMBERS = 12


def describe_groups(
    groups: Groups, anatomy: Anatomy, targets: dict[str, list[int]], roles: dict[str, list[int]], path: Path
) -> list[dict[str, Any]]:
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
        {"name": name, "kind": kinds[name]} | side
        for name in ordered[:MOST_DESCRIBED]
        for side in by_side(groups, anatomy, name if name in targets else None, everyone[name])
    ]


def by_side(groups: Groups, anatomy: Anatomy, target: str | None, members: list[int]) -> list[dict[str, Any]]:
    sides = {side: [index for index in members if anatomy.sides[index] == side] for side in ("L", "R", "other")}
    return [
        {
            "side": side,
            "neurons": len(own),
            "types": dict(Counter(groups.cells[index].type or "unknown" for index in own).most_common(SHOWN_MEMBERS)),
            "transmitters": dict(Counter(groups.cells[index].transmitter or "unknown" for index in own)),
            "first_ids": [str(groups.cells[index].id) for index in own[:SHOWN_MEMBERS]],
            **anatomy.outputs(own),
            **({"path": anatomy.path(target, own)} if target else {}),
        }
        for side, own in sides.items()
        if own
    ]
