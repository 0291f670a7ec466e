"""`judge`: every spike and every silence of a table is right within the tolerance."""

from dataclasses import replace
from typing import Any

import numpy as np

from oracles.case import Case, spikes_sha256
from oracles.differences import Difference, spike_words
from oracles.explanation import explain, trace_steps
from oracles.judge.diagnosis import Diagnosis
from oracles.judge.following import Spikes, Wrong, decisions, wrong_decision
from references.float64 import THRESHOLD_MV, Float64
from reports.results import CheckResult, Failure, Status, Trace
from reports.text import counted

NAME = "judge"


def check(case: Case, spikes: Spikes, tolerance: float) -> CheckResult:
    reference, total = Float64(case.experiment), len(spikes[0])
    figures: dict[str, Any] = {"steps": 0, "spikes": total, "tolerance_mv": tolerance}
    figures |= dict.fromkeys(("close_spikes", "close_silences", "against_float64"), 0)
    wrong = None
    for fired, excess in decisions(reference, spikes, case.steps):
        if reference.step % 50 == 0:
            case.progress(NAME, reference.step, case.steps)
        if wrong := wrong_decision(reference, fired, excess, tolerance):
            break
        figures["steps"] += 1
        for neuron in np.flatnonzero(reference.free & (abs(excess) <= tolerance)).tolist():
            figures["close_spikes" if neuron in fired else "close_silences"] += 1
            figures["against_float64"] += (neuron in fired) != bool(excess[neuron] > 0)
    if not wrong and (late := spikes[1][spikes[0] >= case.steps]).size:
        wrong = Wrong(case.steps, int(late[0]), "late", 0)
    if wrong:
        return _rejected(case, spikes, wrong, figures)
    if not total:
        return CheckResult(
            NAME, Status.NOT_RUN, "neither the table nor the model has a spike, so there was nothing to judge", figures
        )
    figures["spikes_sha256"] = spikes_sha256(spikes[0], case.experiment.ids[spikes[1]])
    summary = (
        f"all {total:,} spikes and every silence in {case.steps:,} steps are right within {tolerance:g} mV; "
        f"{counted(figures['close_spikes'], 'spike')} and {counted(figures['close_silences'], 'silence')} were too "
        f"close to call, and {figures['against_float64']:,} of those went against float64"
    )
    return CheckResult(NAME, Status.PASSED, summary, figures)


def _rejected(case: Case, spikes: Spikes, wrong: Wrong, figures: dict[str, Any]) -> CheckResult:
    failure = _failure(case, spikes, wrong, figures["tolerance_mv"])
    diagnosis = Diagnosis(case, spikes, figures["tolerance_mv"])
    explanations = [] if wrong.kind == "late" else diagnosis.explanations(wrong.step)
    figures["explanations"] = [
        [{"kind": kind, "mistake": words} for kind, words in each.mistakes] for each in explanations
    ]
    last = spikes[0][(spikes[1] == wrong.neuron) & (spikes[0] < wrong.step)].max(initial=0)
    what = {
        "repeated": "is in the table twice",
        "refractory": f"spikes, but is refractory from its spike at step {last}",
        "spike": f"spikes, but its membrane is {-wrong.excess_mv:.3g} mV below the threshold",
        "silence": f"is silent, but its membrane is {wrong.excess_mv:.3g} mV above the threshold",
        "late": "spikes after the last step",
    }[wrong.kind]
    causes = "; or by ".join(", together with ".join(words for _, words in each.mistakes) for each in explanations)
    why = f"The whole table is explained by {causes}" if causes else "None of the usual mistakes explains the table"
    if wrong.kind == "late":
        why = "Everything before is right; if the run was a step longer, say so with --ms"
    elif not causes and (hint := _about_kicks(case, spikes, wrong)):
        why += hint
    elif not causes and not (spikes[0] >= wrong.step).any():
        why += ". It has no spike from there on; if the run was shorter, give its duration with --ms"
    summary = f"at step {wrong.step} ({wrong.step / 10:.1f} ms), {failure.neuron} {what}. {why}"
    return CheckResult(NAME, Status.FAILED, summary, figures, failure)


def _about_kicks(case: Case, spikes: Spikes, wrong: Wrong) -> str:
    if case.trial.kicks is None and wrong.neuron in case.experiment.network.excited:
        drawn = f"seed {case.trial.seed} and trial {case.trial.number}"
        return f". Its kicks were drawn from {drawn}; if the run had others, give them with --kicks"
    if wrong.kind == "spike" and wrong.excess_mv <= -THRESHOLD_MV and not (spikes[0] < wrong.step).any():
        return ". Nothing had reached it; if the run had Poisson input, give that with --kicks"
    return ""


def _failure(case: Case, spikes: Spikes, wrong: Wrong, tolerance: float) -> Failure:
    difference = Difference(wrong.step, "spike", spike_words(wrong.kind != "silence"), wrong.neuron)
    reference, steps = Float64(case.experiment), trace_steps(difference)
    traces = {"float64, following the table": Trace(list(steps), []), "threshold": Trace(list(steps), [])}
    for _ in decisions(reference, spikes, steps.stop):
        if reference.step in steps:
            values = reference.u[wrong.neuron], THRESHOLD_MV + reference.theta[wrong.neuron]
            for trace, value in zip(traces.values(), values, strict=True):
                trace.values.append(float(value))
    return replace(explain(case, difference, ("table", "float64"), spikes, None), traces=traces, allowed=tolerance)
