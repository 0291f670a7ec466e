"""Faults in the body, the calibration, the pilot's reading and the loop."""

from properties.mutants.networks import EMBODIED
from properties.mutants.planting import Mutant, Plant, constant, rewritten

BODY, LOOP, PILOT = (
    "fly_core.world.body.body",
    "fly_core.world.loop.loop:Loop",
    "fly_core.world.pilots.hosted:HostPilot",
)

IN_THE_BODY: dict[str, Plant] = {
    "walking 0.1% too fast": constant(f"{BODY}.FORWARD_MM", 0.014014),
    "a swerve that ends a degree late": constant(f"{BODY}.AWAY_DEGREES", 31.0),
    "a lid 0.1 mm too high": constant(f"{BODY}.LID", 28.1),
    "feeding on the bitter drop": rewritten(f"{BODY}:move", 'tastes() == "sugar"', "tastes()"),
    "a fly that comes head on turns right": constant(f"{BODY}.BIAS_DEGREES", 0),
    "a perch that catches nothing": rewritten(f"{BODY}:move", "was_above and", "not was_above and"),
    "a grooming fly walks on": rewritten(f"{BODY}:move", "speed, dust_ms = 0.0,", "speed, dust_ms = 0.001,"),
    "cross-talk is added": rewritten("fly_core.world.body.motor:Motor.efforts", "rate -= _on", "rate += _on"),
    "one jump neuron is enough": rewritten(
        "fly_core.world.body.motor:Motor.efforts", "HZ and jump_right", "HZ or jump_right"
    ),
    "feelers 0.5 mm too long": constant("fly_core.world.body.senses.FEELERS", 3.2),
    "the loop looks away for too long": constant("fly_core.world.body.senses.FASTEST_MM", 0.01),
    "a report with its sides swapped": rewritten("fly_core.world.pilots.situations:Sighting.__str__", "> 0", "< 0"),
    "the integer body's jump too weak": constant("references.world.body.JUMP", 15 * 10**10),
}
IN_THE_LOOP: dict[str, Plant] = {
    "the body reads a step early": rewritten(f"{LOOP}.window", "STEPS_PER_MS - 1 ::", "STEPS_PER_MS - 2 ::"),
    "senses are written once a window": rewritten(f"{LOOP}.window", "self._sense()", "[] if bodies else self._sense()"),
    "no sense comes on after the start": rewritten(
        f"{LOOP}._sense", "for write in writes:", "for write in (w for w in writes if not (w.level and w.step)):"
    ),
    "calibration finds no body": rewritten("fly_core.world.calibration.responses:respond", "(1000 / ", "(1 / "),
    "the host remembers a report too many": rewritten(f"{PILOT}.read", "[: self._memory]", "[: self._memory - 1]"),
    "the host does not hear its visitor": rewritten(f"{PILOT}.read", "message=self._message[1]", 'message=""'),
    "a pool takes the driven neurons too": rewritten(
        "fly_core.world.calibration.pools:_eligible", "= False", "|= False"
    ),
    "a pool takes the wings' steering neurons": constant("fly_core.world.calibration.pools.FIXED_ROLES", ()),
    "a pool's readout lacks a neuron": rewritten(
        "fly_core.compiler.embodying:_indices", "ids, wanted)", "ids, wanted[1:])"
    ),
    "the bridge keeps the published fit": rewritten(
        "fly_core.compiler.coupling:couple", "if calibration and calibration.host else", "if False else"
    ),
    "a recording loses a window": rewritten(
        "fly_core.world.loop.episodes:Recorder.add", "(before + 1,", "(before or 1,"
    ),
}
MUTANTS = [
    Mutant(area, name, plant, network=EMBODIED, aimed_at=area)
    for area, plants in (("body", IN_THE_BODY), ("loop", IN_THE_LOOP))
    for name, plant in plants.items()
]
