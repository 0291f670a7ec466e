"""Finds each command's pool of neurons by driving the fly, and measures its full rate and its cross-talk."""

from collections.abc import Callable, Mapping

import numpy as np

from fly_core.calibration.record import POOLED, Calibration, Curve, Pool, Wings
from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.groups import SIDE_NAMES, TARGET_TYPES, named_targets, roles
from fly_core.dynamics import STEPS_PER_MS, TOP_LEVEL
from fly_core.engines.engine import Engine
from fly_core.engines.state import resting_state
from fly_core.errors import NoBodyError
from fly_core.hosts.words import COMMANDS

SETTLING_MS, COUNTED_MS = 100, 400
POOL_SIZE, LEAST_HZ, MOST_STRAY_HZ = 40, 10, 2
CURVE_LEVELS = (4, 7, 11, TOP_LEVEL)
BEATING_SHARE = 5 / 7  # the published 100 Hz of 140
WEAKEST_IN_FLIGHT = 0.25  # of a turn pool's full rate, so that one which flight silences does not magnify noise
MOTOR_TYPES = {
    "jump_left": "TTMn on the left",
    "jump_right": "TTMn on the right",
    "wing_power": "DLMn* or DVMn*",
    "proboscis": "MN9",
}


def require_types(connectome: Connectome) -> None:
    present = named_targets(connectome) | roles(connectome)
    needs = {
        name: " or ".join(types) + f" on the {name}" * (name in SIDE_NAMES) for name, types in TARGET_TYPES.items()
    }
    if lacking := [f"{types} ({name})" for name, types in (needs | MOTOR_TYPES).items() if name not in present]:
        raise NoBodyError(f"a body needs neurons of these types, and this connectome has none: {', '.join(lacking)}")


def _driven_rates(engine: Engine, levels: Mapping[str, int]) -> np.ndarray:
    """Each neuron's, in Hz, once a fly at rest has had time to answer these levels."""
    engine.restore(resting_state(engine.layout))
    for target, level in levels.items():
        engine.drive(target, level)
    engine.advance(SETTLING_MS * STEPS_PER_MS)
    spikes = engine.advance(COUNTED_MS * STEPS_PER_MS).spike_neurons
    return np.bincount(spikes, minlength=len(engine.layout.labels.ids)) * (1000 / COUNTED_MS)


def calibrate_body(engine: Engine, connectome: Connectome, advanced: Callable[[int, int], None]) -> Calibration:
    """`advanced` is told how many runs are done, and of how many."""
    require_types(connectome)
    sources, rates = (*POOLED, "fly"), dict[tuple[str, ...], np.ndarray]()
    total = len(COMMANDS) + len(sources) * (len(CURVE_LEVELS) - 1) + len(SIDE_NAMES)

    def under(*commands: str, level: int = TOP_LEVEL) -> np.ndarray:
        if (key := (*commands, str(level))) not in rates:
            advanced(len(rates), total)
            rates[key] = _driven_rates(engine, dict.fromkeys(commands, level))
        return rates[key]

    alone = {command: under(command) for command in COMMANDS}
    members = {command: _members(command, alone, connectome) for command in POOLED}
    members["fly"] = roles(connectome)["wing_power"]

    def rate(owner: str, *commands: str, level: int = TOP_LEVEL) -> float:
        return round(float(under(*commands, level=level)[members[owner]].mean()), 2)

    if (wings := rate("fly", "fly")) < LEAST_HZ:
        raise NoBodyError(f"fly (DNg02*) drives the wings' motor neurons at {wings:g} Hz; a body needs {LEAST_HZ} Hz")
    pools = {}
    for command in POOLED:
        full = in_flight = rate(command, command)
        if command in SIDE_NAMES:
            in_flight = rate(command, command, "fly") - rate(command, "fly")
        curves = {
            other: _rising([(rate(other, other, level=k), rate(command, other, level=k)) for k in CURVE_LEVELS])
            for other in sources
            if other != command
        }
        pools[command] = Pool(
            full,
            round(max(in_flight, WEAKEST_IN_FLIGHT * full), 2),
            {other: curve for other, curve in curves.items() if any(added for _, added in curve)},
            [str(each) for each in connectome.ids[members[command]]],
        )
    return Calibration(connectome.digest(), engine.layout.adapt, Wings(wings, round(BEATING_SHARE * wings, 0)), pools)


def _members(command: str, alone: dict[str, np.ndarray], connectome: Connectome) -> np.ndarray:
    """Plain tables have no classes, so there any neuron may serve."""
    classes = connectome.superclasses
    eligible = (
        np.strings.startswith(classes, "vnc_") | (np.strings.find(classes, "scending") >= 0) | (classes == "").all()
    )
    eligible[np.concatenate(list(named_targets(connectome).values()))] = False
    stray = np.max([rates for other, rates in alone.items() if other != command], axis=0)
    found = np.flatnonzero(eligible & (alone[command] >= LEAST_HZ) & (stray <= MOST_STRAY_HZ))
    if not len(found):
        raise NoBodyError(
            f"{command} ({TARGET_TYPES[command][0]}) has no pool: no nerve-cord, ascending or descending neuron fires "
            f"at {LEAST_HZ} Hz under it and at no more than {MOST_STRAY_HZ} Hz under each other command"
        )
    return np.sort(found[np.argsort(-alone[command][found], kind="stable")[:POOL_SIZE]])


def _rising(points: Curve) -> Curve:
    """The body knows no levels, only rates, so a level at which the rate does not rise is left out."""
    return [point for index, point in enumerate(points) if point[0] > max([0, *(x for x, _ in points[:index])])]
