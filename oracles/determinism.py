"""`determinism`: repeats, threads, blocks, tiles, row order and a restart change no bit."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from fly_core.compiler.compiling import compile_fly
from fly_core.connectomes.loading import load
from fly_core.dynamics import LOOK_BACK
from fly_core.engines.engine import Engine, concatenate, play
from fly_core.engines.fused.engine import FusedEngine, tile_for
from fly_core.engines.state import State
from fly_core.inputs.stimulus import read_stimulus
from fly_core.inputs.tables import Batch, Table, read_table, rebatched
from oracles.case import Case, Outcome
from oracles.differences import recording_difference, state_difference
from oracles.explanation import NO_SPIKE, engine_trace, failed, trace_steps
from oracles.stretches import spikes_by_step
from reports.results import CheckResult, Status

NAME = "determinism"
MANY_TILES = 131
SHUFFLED_TOGETHER = 2**23  # rows; a whole release would not fit in memory


def check(case: Case) -> CheckResult:
    spikes = len(case.production.recording.spike_steps)
    figures: dict[str, Any] = {"steps": case.steps, "spikes": spikes, "variations": []}
    small_tile = tile_for(len(case.connectome), MANY_TILES)
    shapes = [{"threads": 1}, {"threads": 2, "block": 7}, {"threads": 3, "tile": small_tile}]
    makers: list[Callable[[], FusedEngine]] = [case.fused]
    makers += [partial(FusedEngine, case.weights, **shape) for shape in shapes]
    total = len(makers) + 2

    for done, make in enumerate(makers):
        case.progress(NAME, done, total)
        engine = make()
        name = f"{engine.threads} thread{'s' * (engine.threads > 1)}, tiles of {engine.tile}, blocks of {engine.block}"
        name = name if done else f"a repeat ({name})"
        if failure := compare_runs(NAME, case, name, case.finish(engine), make):
            return failure
        figures["variations"].append(name)

    case.progress(NAME, total - 2, total)
    stop = min(int(spikes_by_step(case).argmax()) + 1, case.steps - 1)  # with the most spikes under way
    if stop:
        name = f"a restart from a file at step {stop}"
        first = case.fused()
        before = list(play(first, case.writes, stop))
        resume = partial(_resumed, case, first.snapshot())
        after = case.finish(resume())
        if failure := compare_runs(
            NAME, case, name, Outcome(concatenate([*before, after.recording]), after.final), resume
        ):
            return failure
        figures["variations"].append(name)

    case.progress(NAME, total - 1, total)
    if changed := _changed_by_row_order(case):
        return CheckResult(NAME, Status.FAILED, f"the order of the input's rows changes {changed}", figures)
    figures["variations"].append("shuffled rows (the same weights and writes)")
    if not spikes:
        return CheckResult(NAME, Status.NOT_RUN, NO_SPIKE, figures)
    summary = "a repeat, other threads, tiles and blocks, a restart and shuffled rows change no bit"
    return CheckResult(NAME, Status.PASSED, summary, figures)


def compare_runs(
    check_name: str, case: Case, name: str, outcome: Outcome, make: Callable[[], Engine]
) -> CheckResult | None:
    """A failure if this outcome is not the production run's. `make` gives the engine again, to trace it."""
    usual, labels = case.production, case.weights.layout.labels
    difference = recording_difference(usual.recording, outcome.recording, labels)
    difference = difference or state_difference(usual.final, outcome.final, labels)
    if not difference:
        return None
    other = make()
    # A block apart, because single steps could hide a fault of whole blocks.
    steps = [step for step in trace_steps(difference)[::-LOOK_BACK][::-1] if step >= other.step]
    engines = {"production run": case.fused(), name: other}
    traces = {side: engine_trace(case, engine, difference, steps) for side, engine in engines.items()}
    return failed(
        check_name, case, difference, traces, (usual.recording.spike_steps, usual.recording.spike_neurons), {}
    )


def _resumed(case: Case, state: State) -> Engine:
    engine = case.fused()
    with tempfile.TemporaryDirectory(prefix="flylock-") as folder:
        state.save(Path(folder, "state.safetensors"))
        engine.restore(State.load(Path(folder, "state.safetensors")))
    return engine


def _changed_by_row_order(case: Case) -> str | None:
    connectome = load(case.source, _read_shuffled)
    writes = read_stimulus(case.stimulus, connectome, _read_shuffled)
    if writes != case.writes:
        return "the stimulus"
    weights = compile_fly(connectome, [write.target for write in writes], adapt=case.adapt)
    return None if weights.digest() == case.weights.digest() else "the weights"


def _read_shuffled(table: Table) -> Iterator[Batch]:
    random = np.random.default_rng(0)
    for batch in rebatched(read_table(table), SHUFFLED_TOGETHER):
        yield batch.take(random.permutation(len(batch)))
