"""What calibration.json means for a model, and the rule for a pool, restated from docs/calibration.md."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from references.groups import TARGETS, Groups

POOLS = ("forward", "left", "right", "back", "groom")
COMMANDS = (*POOLS, "jump", "fly")
Calibration: TypeAlias = Mapping[str, Any]


def in_checkpoint(folder: Path | None) -> Calibration | None:
    if folder is None or json.loads((folder / "config.json").read_bytes())["version"] != 2:
        return None
    return dict(json.loads((folder / "calibration.json").read_bytes()))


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
    """From each neuron's rate under each command."""
    driven = {index for name in TARGETS for index in groups.target(name)[1]}
    classes = [cell.superclass for cell in groups.cells]
    classless, found = not any(classes), {}
    for command in POOLS:
        candidates = [
            (-rate, index)
            for index, rate in enumerate(rates[command])
            if rate >= 10
            and index not in driven
            and (classless or classes[index][:4] == "vnc_" or "scending" in classes[index])
            and all(rates[other][index] <= 2 for other in COMMANDS if other != command)
        ]
        found[command] = sorted(index for _, index in sorted(candidates)[:40])
    return found
