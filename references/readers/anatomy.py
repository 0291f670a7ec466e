"""What a group of neurons is wired to, so that a reviewer can tell whether it is the group that its name promises."""

from collections import Counter
from typing import Any

import numpy as np

from references.readers.network import Network

# How each target's motor roles start. Any other target is followed to the nearest role that is not a sense.
MOTOR_ROLES = {
    **dict.fromkeys(("forward", "left", "right", "back"), "leg_"),
    **dict.fromkeys(("groom", "antenna"), "leg_front_"),
    **dict.fromkeys(("sugar", "bitter", "water"), "proboscis"),
    "jump": "jump_",
    "fly": "wing_power",
}
SENSES = ("sugar", "bitter", "antenna")
MAIN_CLASSES = 3


class Anatomy:
    def __init__(self, network: Network, roles: dict[str, list[int]]) -> None:
        self._cells = network.cells
        self._synapses = network.synapses
        self._roles = roles
        self.sides = np.array([cell.side if cell.side in ("L", "R") else "other" for cell in self._cells])
        self._class_names, self._classes = np.unique(
            [cell.superclass or cell.type or "unknown" for cell in self._cells], return_inverse=True
        )

    def outputs(self, members: list[int]) -> dict[str, Any]:
        """Describe where a group's output synapses go, as shares by side and by class.

        A neuron's class is its superclass or, without one, its type.
        """
        sent = self._synapses[members]
        sizes = abs(sent.data)
        total = int(abs(sent.data).sum())
        own = np.repeat(self.sides[members], np.diff(sent.indptr))
        on_own_side = int(sizes[(self.sides[sent.indices] == own) & (own != "other")].sum())
        by_class = np.bincount(self._classes[sent.indices], sizes)
        shares = Counter({str(self._class_names[index]): by_class[index] / total for index in np.flatnonzero(by_class)})
        return {
            "output_synapses": total,
            "own_side_share": on_own_side / total if total and (own != "other").any() else None,
            "main_classes": [{"name": name, "share": float(share)} for name, share in shares.most_common(MAIN_CLASSES)],
        }

    def path(self, target: str, members: list[int]) -> dict[str, Any] | None:
        """Find a path from the members to the target's motor role, or None if there is none.

        Of the paths with the fewest connections, it takes the one whose weakest connection is strongest.
        """
        motor = {
            name: cells for name, cells in self._roles.items() if name not in (*SENSES, target) and name[:5] != "pool_"
        }
        named = {name: cells for name, cells in motor.items() if name.startswith(MOTOR_ROLES.get(target, ""))}
        role_of = {cell: name for name, cells in (named or motor).items() for cell in cells}
        goals = np.setdiff1d(list(role_of), members).astype(int)
        weakest = np.zeros(len(self._cells), np.int32)
        layers = [np.array(members)]
        weakest[members] = np.iinfo(np.int32).max
        while len(goals) and len(layers[-1]) and not weakest[goals].any():
            sent = self._synapses[layers[-1]]
            reached = np.zeros_like(weakest)
            strengths = np.minimum(np.repeat(weakest[layers[-1]], np.diff(sent.indptr)), abs(sent.data))
            np.maximum.at(reached, sent.indices, strengths)
            layers.append(np.flatnonzero((reached > 0) & (weakest == 0)))
            weakest[layers[-1]] = reached[layers[-1]]
        if not weakest[goals].any():
            return None

        neurons = [int(goals[weakest[goals].argmax()])]
        counts: list[int] = []
        for senders in reversed(layers[:-1]):
            onto = self._synapses[senders, np.full(len(senders), neurons[0])]
            best = np.minimum(weakest[senders], abs(onto)).argmax()
            neurons = [int(senders[best]), *neurons]
            counts = [int(onto[best]), *counts]
        return {
            "role": role_of[neurons[-1]],
            "sign": "excitatory" if np.prod(np.sign(counts)) > 0 else "inhibitory",
            "neurons": [{"id": str(self._cells[index].id), "type": self._cells[index].type} for index in neurons],
            "synapses": counts,
        }
