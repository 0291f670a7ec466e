"""Faults in the body, the calibration, the pilot's reading and the loop."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import Any
from unittest import mock

import numpy as np

from fly_core.world.body.arena import AIR, PERCHED
from fly_core.world.body.body import Body
from fly_core.world.body.motor import Efforts
from properties.mutants.networks import EMBODIED
from properties.mutants.planting import Mutant, Plant, argument_of, constant, result_of, wrapped

BODY, MOTOR, SENSES = (f"fly_core.world.body.{name}" for name in ("body", "motor", "senses"))
LOOP, PILOT, CALIBRATION = "fly_core.world.loop", "fly_core.world.pilots.hosted", "fly_core.world.calibration"


def _falling_through_the_perch(move: Callable[..., Body], body: Body, efforts: Efforts) -> Body:
    moved = move(body, efforts)
    if (body.place, moved.place) != (AIR, PERCHED):
        return moved
    with mock.patch(f"{BODY}.PERCH_TOP", 0):
        return move(body, efforts)


def _both_jump_neurons_as_the_faster(rates: Sequence[float]) -> list[float]:
    *others, left, right, proboscis = rates
    return [*others, max(left, right), max(left, right), proboscis]


IN_THE_BODY: dict[str, Plant] = {
    "walking 0.1% too fast": constant(f"{BODY}.FORWARD_MM", 0.014014),
    "a swerve that ends a degree late": constant(f"{BODY}.AWAY_DEGREES", 31.0),
    "a lid 0.1 mm too high": constant(f"{BODY}.LID", 28.1),
    "feeding on the bitter drop": result_of(
        f"{BODY}:Body.tastes", lambda taste: "sugar" if taste else None, within=f"{BODY}:move"
    ),
    "a fly that comes head on turns right": constant(f"{BODY}.BIAS_DEGREES", 0),
    "a perch that catches nothing": wrapped(f"{BODY}:move", _falling_through_the_perch),
    "a grooming fly walks on": constant(f"{BODY}.GROOMING_MM", 0.001),
    "cross-talk is added": result_of(f"{MOTOR}:_on_the_curve", lambda rate: -rate),
    "one jump neuron is enough": argument_of(f"{MOTOR}:Motor.efforts", "rates", _both_jump_neurons_as_the_faster),
    "feelers 0.5 mm too long": constant(f"{SENSES}.FEELERS", 3.2),
    "the loop looks away for too long": constant(f"{SENSES}.FASTEST_MM", 0.01),
    "a situation with its sides swapped": argument_of(
        "fly_core.world.pilots.situations:Sighting.__str__", "self", lambda seen: seen._replace(bearing=-seen.bearing)
    ),
    "the integer body's jump too weak": constant("references.world.body.JUMP", 15 * 10**10),
}


def _sensing_once(window: Callable[..., Any], loop: Any, *args: Any, **kwargs: Any) -> Any:
    senses = chain([loop._sense], repeat(list))
    with mock.patch.object(loop, "_sense", lambda: next(senses)()):
        return window(loop, *args, **kwargs)


def _only_off_after_the_start(drive: Callable[..., None], engine: Any, target: str, level: float) -> None:
    if not level or engine.step == 1:
        drive(engine, target, level)


def _one_situation_spared(forget: Callable[..., None], pilot: Any) -> None:
    remembered = list(pilot._remembered)
    forget(pilot)
    pilot._remembered = remembered[-len(pilot._remembered) - 1 :]


def _repeats_not_counted(add: Callable[..., Any], recorder: Any, window: Any) -> Any:
    added = add(recorder, window)
    recorder._levels[-1] = (1, recorder._levels[-1][1])
    return added


IN_THE_LOOP: dict[str, Plant] = {
    "the body reads a step early": argument_of(
        f"{LOOP}.loop:_at_each_ms_end", "readouts", lambda readouts: np.roll(readouts, 1, axis=0)
    ),
    "senses are written once a window": wrapped(f"{LOOP}.loop:Loop.window", _sensing_once),
    "no sense comes on after the start": wrapped(
        "fly_core.engines.engine:Engine.drive", _only_off_after_the_start, within=f"{LOOP}.loop:Loop._sense"
    ),
    "calibration finds no body": result_of(
        f"{CALIBRATION}.responses:respond", lambda response: replace(response, rates=response.rates / 1000)
    ),
    "the host remembers a situation too many": wrapped(
        f"{PILOT}:HostPilot._forget_the_older_half", _one_situation_spared
    ),
    "the host does not hear its visitor": result_of(f"{PILOT}:as_text", lambda _: ""),
    "a pool takes the driven neurons too": result_of(
        f"{CALIBRATION}.pools:_with_another_job", lambda neurons: neurons[:0]
    ),
    "a pool takes the wings' steering neurons": constant(f"{CALIBRATION}.pools.FIXED_ROLES", ()),
    "a pool's readout lacks a neuron": result_of("fly_core.compiler.embodying:_indices", lambda pool: pool[1:]),
    "the bridge keeps the published fit": argument_of(
        "fly_core.compiler.coupling:couple", "calibration", lambda found: found and replace(found, host=None)
    ),
    "a recording loses a window": wrapped(f"{LOOP}.episodes:Recorder.add", _repeats_not_counted),
}
MUTANTS = [
    Mutant(area, name, plant, network=EMBODIED, aimed_at=area)
    for area, plants in (("body", IN_THE_BODY), ("loop", IN_THE_LOOP))
    for name, plant in plants.items()
]
