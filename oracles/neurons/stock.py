"""`stock`: the Hugging Face layers and fused agree in every bit of state, every logit, spike and readout."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest

import numpy as np

from fly_core.dynamics import PHASES
from fly_core.engines.engine import Engine, Recording, play
from fly_core.engines.state import resting_state
from oracles.case import Case
from oracles.check import Check
from oracles.compare.differences import Difference, logit_difference, recording_difference, state_difference
from oracles.compare.explanation import NO_SPIKE, engine_trace, failed, in_words, trace_steps
from oracles.compare.probes import distinct_writes, probe_kicks, probe_states
from oracles.compare.stretches import changing_steps, choose_stretches, default_budget, kick_steps, spikes_by_step
from reports.render.text import counted
from reports.schema.entries import Figures, optional
from reports.schema.results import CheckResult, Status

NAME = "stock"
MOST_GENERATED_TOKENS = 24


class StockFigures(Figures):
    """What was compared before the first difference, or in all."""

    steps: int = 0
    of_steps: int
    spikes: int = 0
    generated_tokens: int = 0
    probes: int = 0
    stretches: list[tuple[int, int]]  # each one's first step, and the step after its last
    widened_functions: list[str]
    # What the compared steps cover, if there was no difference.
    phases: int | None = optional()
    register_writes: int | None = optional()
    kicks: int | None = optional()


def check(case: Case) -> CheckResult:
    case.progress(f"{NAME}: loading PyTorch and transformers", 0, None)
    from fly_core.engines.stock.engine import StockEngine

    new_stock = partial(StockEngine, case.weights, device=case.device)
    usual_budget = case.steps if case.device == "cuda" else default_budget(len(case.connectome))
    stretches = choose_stretches(case, case.stock_steps or usual_budget)
    steps = np.concatenate([np.arange(stretch.start, stretch.stop) for stretch in stretches])
    spikes = spikes_by_step(case)
    decoded_step = int(steps[spikes[steps].argmax()])
    stock = new_stock()
    fused = case.fused()
    figures = StockFigures(
        of_steps=case.steps,
        stretches=[(stretch.start, stretch.stop) for stretch in stretches],
        widened_functions=sorted(stock.model.widened_on(stock.model.device)),
    )

    for stretch in stretches:
        if stretch.start:  # the first starts from the layers' own initial state
            case.run_to(fused, stretch.start)
            stock.restore(fused.snapshot())
        for step in stretch:
            case.progress(NAME, figures.steps, len(steps))
            decoding = step == decoded_step
            generated = stock.generate(min(int(spikes[step]) + 1, MOST_GENERATED_TOKENS)) if decoding else []
            recordings = [next(play(engine, case.writes, step + 1)) for engine in (stock, fused)]
            difference = step_difference(stock, fused, *recordings)
            if difference := difference or (_decoding_difference(generated, fused) if decoding else None):
                return _explain(case, difference, stretch, new_stock, figures)
            figures = replace(
                figures,
                steps=figures.steps + 1,
                spikes=figures.spikes + len(recordings[0].spike_steps),
                generated_tokens=figures.generated_tokens + len(generated),
            )

    for name, difference in _probe(case, stock, fused):
        if difference:
            words = in_words(case, difference, ("stock", "fused"))
            return CheckResult(NAME, Status.FAILED, f"with {name}, {words}", figures)
        figures = replace(figures, probes=figures.probes + 1)

    phases = len(np.unique(steps % PHASES))
    writes = int(np.isin(changing_steps(case), steps).sum())
    kicks = int(np.isin(kick_steps(case), steps).sum())
    figures = replace(figures, phases=phases, register_writes=writes, kicks=kicks)
    if not figures.spikes:
        return CheckResult(NAME, Status.NOT_RUN, NO_SPIKE, figures)
    if phases < PHASES or not (writes or kicks):
        wanted = f"all {PHASES} phases and a register write"
        if case.trial.perturbation.excite:
            wanted += " or a kick"
        return CheckResult(NAME, Status.NOT_RUN, f"the run must cover {wanted}", figures)
    extent = f"all {case.steps:,}" if len(steps) == case.steps else f"{len(steps):,} sampled of {case.steps:,}"
    summary = f"the Qwen3.5 layers equal fused in every bit on {extent} steps, with {figures.spikes:,} spikes"
    if kicks:
        summary += f" and {counted(kicks, 'kick')}"
    return CheckResult(NAME, Status.PASSED, summary, figures)


def _probe(case: Case, stock: Engine, fused: Engine) -> Iterator[tuple[str, Difference | None]]:
    """Yield any difference after each DRIVE token of the stimulus, and after a step from each made-up state."""
    writes = distinct_writes(case.writes)
    for engine in (stock, fused):
        engine.restore(resting_state(engine.layout))
    for done, (target, level) in enumerate(writes):
        case.progress(f"{NAME}: every write", done, len(writes))
        for engine in (stock, fused):
            engine.drive(target, level)
        yield f"{target} set to {level}", state_difference(stock.snapshot(), fused.snapshot(), fused.layout.labels)
    yield from probe_every_neuron(stock, fused)


def probe_every_neuron(stock: Engine, fused: Engine) -> Iterator[tuple[str, Difference | None]]:
    for name, state in probe_states(fused.layout):
        for engine in (stock, fused):
            engine.restore(state)
        kicks = probe_kicks(fused.layout)
        yield name, step_difference(stock, fused, stock.advance(1, kicks), fused.advance(1, kicks))


def step_difference(stock: Engine, fused: Engine, first: Recording, second: Recording) -> Difference | None:
    labels = fused.layout.labels
    return (
        logit_difference(first.first_step, stock.spike_logits(), fused.spike_logits())
        or recording_difference(first, second, labels)
        or state_difference(stock.snapshot(), fused.snapshot(), labels)
    )


def _decoding_difference(generated: list[int], fused: Engine) -> Difference | None:
    """Return the first generated token that is not the expected one.

    Greedy decoding gives a step's spikes from the highest logit down, and then the next TICK.
    """
    logits = fused.spike_logits()
    layout = fused.layout
    fired = np.flatnonzero(logits > 0)
    in_order = fired[np.argsort(-logits[fired], kind="stable")] + layout.tokens.first("SPIKE")
    expected = [*in_order.tolist(), layout.tick_token(fused.step)][:MOST_GENERATED_TOKENS]
    for position, names in enumerate(zip_longest(map(layout.token_name, generated), map(layout.token_name, expected))):
        if names[0] != names[1]:
            return Difference(fused.step - 1, f"token {position} of generate()", names)
    return None


def _explain(
    case: Case, difference: Difference, stretch: range, new_stock: Callable[[], Engine], figures: StockFigures
) -> CheckResult:
    case.progress(f"{NAME}: tracing the failure", 0, None)
    engines = {"stock": new_stock(), "fused": case.fused()}
    steps = range(max(stretch.start, trace_steps(difference).start), difference.step + 1)
    if steps.start:
        case.run_to(engines["fused"], steps.start)
        engines["stock"].restore(engines["fused"].snapshot())
    traces = {side: engine_trace(case, engine, difference, steps) for side, engine in engines.items()}
    recording = case.default_run.recording
    return failed(NAME, case, difference, traces, (recording.spike_steps, recording.spike_neurons), figures)


CHECK = Check(NAME, run=check)
