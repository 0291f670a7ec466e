"""What calibration.json means for a model, and the rule for a pool, restated from docs/calibration.md."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from references.readers.groups import TARGETS, Groups

POOLS = ("forward", "left", "right", "back", "groom")
COMMANDS = (*POOLS, "jump", "fly")
Calibration: TypeAlias = Mapping[str, Any]


def in_checkpoint(folder: Path | None) -> Calibration | None:
    """Return a checkpoint's calibration, if its config says that it has one. Before version 4, version 2 says so."""
    if folder is None:
        return None
    config = json.loads((folder / "config.json").read_bytes())
    calibrated = config["calibrated"] if config["version"] >= 4 else config["version"] == 2
    return dict(json.loads((folder / "calibration.json").read_bytes())) if calibrated else None


def all_roles(groups: Groups, calibration: Calibration | None) -> dict[str, list[int]]:
    """A pool with a neuron that the source lacks is left out, and so is found to be a stray."""
    pools = {name: sorted(map(int, calibration["pools"][name]["neurons"])) for name in POOLS} if calibration else {}
    return groups.roles() | {
        f"pool_{name}": [groups.by_id[id] for id in ids] for name, ids in pools.items() if groups.by_id.keys() >= {*ids}
    }


def lacking(groups: Groups) -> list[str]:
    """The targets and roles that a body needs, and that have no neurons."""
    roles = [name for name in ("jump_left", "jump_right", "wing_power", "proboscis") if name not in groups.roles()]
    return [name for name in TARGETS if not groups.target(name)[1]] + roles


def pools(groups: Groups, rates: Mapping[str, Sequence[float]]) -> dict[str, list[int]]:
    """Return each command's pool, from each neuron's rate under each command and under "rest"."""
    taken = {index for name in TARGETS for index in groups.target(name)[1]}
    for role, members in groups.roles().items():
        if role in ("jump_left", "jump_right", "wing_power", "wing_steering", "proboscis"):
            taken.update(members)
    classes = [cell.superclass for cell in groups.cells]
    classless = not any(classes)
    found = {}
    for command in POOLS:
        others = set(COMMANDS) - {command, "forward"}
        discount = [0.0] * len(classes) if command == "forward" else rates["forward"]
        candidates = [
            (discount[index] - rate, index)
            for index, rate in enumerate(rates[command])
            if rate >= 10
            and index not in taken
            and (classless or classes[index][:4] == "vnc_" or "scending" in classes[index])
            and rates["rest"][index] <= 1
            and all(rates[other][index] <= 2 for other in others)
        ]
        found[command] = sorted(index for _, index in sorted(candidates)[:40])
        taken.update(found[command])
    return found
