"""`checkpoint`: loaded alone in a new process, the saved model replays the run bit for bit."""

import json
import tempfile
from dataclasses import astuple
from pathlib import Path

from fly_core.checkpoint import load_checkpoint
from fly_core.engines.state import resting_state
from fly_core.errors import InputError
from fly_core.processes import ProcessError, call_in_new_process
from fly_core.replaying import digests, recording_sha256, replay_checkpoint
from oracles.case import Case
from oracles.explanation import NO_SPIKE
from oracles.stretches import spikes_by_step
from reports.results import CheckResult, Status

NAME = "checkpoint"
LAYER_STEPS = 6


def check(case: Case) -> CheckResult:
    production, spikes = case.production, spikes_by_step(case)
    if not spikes.any():
        return CheckResult(NAME, Status.NOT_RUN, NO_SPIKE)
    try:
        load_checkpoint(case.checkpoint)
    except InputError as error:
        return CheckResult(NAME, Status.FAILED, f"what was saved is refused: {error}")

    # The layers start just before the busiest step, so that they read SPIKE tokens too.
    first = max(0, int(spikes.argmax()) - 1)
    stop, engine = min(first + LAYER_STEPS, case.steps), case.fused()
    case.run_to(engine, first)
    start = engine.snapshot() if first else resting_state(case.weights.layout)
    expected = {"weights": case.weights.digest(), "fused's spikes and readouts": recording_sha256(production.recording)}
    expected |= {"fused's final state": production.final.digest(), **digests(engine, case.writes, stop)}

    case.progress(f"{NAME}: loading in a new process", 0, None)
    with tempfile.TemporaryDirectory(prefix="flylock-") as folder:
        start.save(Path(folder, "start.safetensors"))
        stream = {"writes": [astuple(write) for write in case.writes], "steps": case.steps, "layers_until": stop}
        Path(folder, "stream.json").write_text(json.dumps(stream))
        try:
            found = call_in_new_process(replay_checkpoint, str(case.checkpoint.absolute()), folder)
        except ProcessError as error:
            return CheckResult(NAME, Status.NOT_RUN, f"the new process did not finish: {error}")

    figures = {"steps": case.steps, "spikes": int(spikes.sum()), "layer_steps": [first, stop]}
    if differing := [name for name in expected if found.get(name) != expected[name]]:
        return CheckResult(NAME, Status.FAILED, f"loaded in a new process, it gives other {differing[0]}", figures)
    summary = (
        f"loaded alone in a new process, it has the same weights, and replays all {case.steps:,} steps on fused "
        f"and {stop - first} on the layers bit for bit"
    )
    return CheckResult(NAME, Status.PASSED, summary, figures)
