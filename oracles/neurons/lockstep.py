"""`lockstep`: fused against float64 at every step, through every tie."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from fly_core.compiler.decoding import read_parameters
from fly_core.engines.engine import Recording, concatenate, play
from fly_core.inputs.stimulus import kicks_of
from oracles.case import Case
from oracles.check import Check
from oracles.compare.differences import Difference, spike_difference, spike_words
from oracles.compare.explanation import NO_SPIKE, failed, trace_steps
from oracles.compare.outcome import Outcome, spikes_sha256
from oracles.compare.rounding import MOST_HZ, MOST_MV, RoundingBound
from oracles.merged.hosted import in_host
from oracles.neurons import stock
from oracles.neurons.determinism import compare_runs
from references.neurons.float64 import THRESHOLD_MV, Array
from references.neurons.float64_gpu import GpuFloat64
from reports.render.text import counted
from reports.schema.lockstep import AnsweredFigures, Excess, LockstepFigures, Tie
from reports.schema.results import CheckResult, Status, Trace

NAME = "lockstep"
JOINED_STEPS = 1000
MOST_SPANS = 200
LISTED_TIES = 100
UNITS = {"mv": "mV", "hz": "Hz"}


@dataclass
class Lockstep:
    """The engine one step at a time, and a reference that follows its spikes. Both stay on the case's device.

    Unless it is `capped`, it allows whatever the rounding bound does, which can never be a pass.
    """

    case: Case
    capped: bool = True
    recordings: list[Recording] = field(default_factory=list)
    ties: list[Tie] = field(default_factory=list)
    largest: dict[str, float] = field(default_factory=lambda: dict.fromkeys(("mv", "hz", "share"), 0.0))

    def __post_init__(self) -> None:
        self.engine = self.case.fused(threads=1)
        self.reference = self.case.reference()
        self.bound = RoundingBound(self.reference)
        self._steps = play(self.engine, self.case.writes, self.case.steps, stride=1)
        self._labels = self.engine.layout.labels
        self._span_steps = -(-self.case.steps // MOST_SPANS)
        self._distances: dict[int, float] = {}  # the largest of a membrane's, by span
        self._most = {"mv": MOST_MV, "hz": MOST_HZ} if self.capped else {"mv": math.inf, "hz": math.inf}
        self.excess: Excess | None = None  # set with a difference that the cap alone makes one

    def run(self) -> Difference | None:
        """Step to the first difference, or to the end."""
        for step in range(self.case.steps):
            if step % 50 == 0:
                self.case.progress(NAME, step, self.case.steps)
            if difference := self.step():
                if isinstance(self.reference, GpuFloat64):
                    self.reference.confirm()  # before the engine takes the blame
                return difference
        return None

    def compare_with_default_run(self) -> CheckResult | None:
        """Return a failure if these single steps did not give the bits of the run in whole blocks."""
        traced = Outcome(concatenate(self.recordings), self.engine.snapshot())
        failure = compare_runs(NAME, self.case, "step by step", traced, lambda: self.case.fused(threads=1, block=1))
        return None if failure is None else replace(failure, figures=self.figures())

    def step(self) -> Difference | None:
        recording = next(self._steps)
        self.recordings.append(recording)
        if recording.end_step % JOINED_STEPS == 0:  # a list of single steps would outweigh their contents
            self.recordings[-JOINED_STEPS:] = [concatenate(self.recordings[-JOINED_STEPS:])]
        self.reference.leak()
        self.bound.follow_leak()
        self.membranes: Array = self.engine.membranes()
        self.reference_membranes = self.reference.arrays.asarray(self.reference.u, copy=True)
        difference = self._compare_values(recording) or self._compare_spikes(recording)
        if not difference:
            self.reference.finish(recording.spike_neurons)
            self.bound.reset(recording.spike_neurons)
        return difference or self._compare_registers()

    def _compare_values(self, recording: Recording) -> Difference | None:
        reference = self.reference
        bound = self.bound
        if (recording.first_step, recording.end_step) != (reference.step, reference.step + 1):
            return Difference(reference.step, "step", (recording.first_step, reference.step))
        pairs = [("membrane", self.membranes, reference.u, bound.membrane, "mv")]
        if self.case.adapt:
            pairs.append(("adaptation", self.engine.adaptations, reference.theta, bound.adaptation, "mv"))
        if self._labels.roles:
            pairs.append(("readout", recording.readouts[0], reference.readout.rates, bound.readout, "hz"))
        for quantity, found, expected, allowed, unit in pairs:
            distance = abs(found - expected)
            cap = self._most[unit]
            farthest = float(distance.max())
            share = float((distance / allowed).max())
            if quantity == "membrane" and np.isfinite(farthest):
                span = reference.step // self._span_steps
                self._distances[span] = max(self._distances.get(span, 0), farthest)
            if not (share <= 1 and farthest <= cap):  # written so that NaN fails
                index = int(np.argmin(reference.on_cpu((distance <= allowed) & (distance <= cap))))
                values = float(found[index]), float(expected[index])
                if float(distance[index]) <= float(allowed[index]):
                    self.excess = Excess(
                        distance=float(distance[index]), bound=float(allowed[index]), cap=cap, unit=UNITS[unit]
                    )
                difference = Difference(
                    reference.step, quantity, values, index, allowed=min(float(allowed[index]), cap)
                )
                if quantity == "readout":
                    return replace(difference, quantity=f"readout {self._labels.roles[index]}", neuron=None, role=index)
                return difference
            self.largest[unit] = max(self.largest[unit], farthest)
            self.largest["share"] = max(self.largest["share"], share)
        return None

    def _compare_spikes(self, recording: Recording) -> Difference | None:
        reference = self.reference
        step = self.reference.step
        fired = recording.spike_neurons
        # Rounding excuses the engine's membrane, but not a decision that its own membrane contradicts.
        excess = self.membranes - self.engine.adaptations if self.case.adapt else self.membranes
        due = reference.where(excess > THRESHOLD_MV)
        if not (np.array_equal(due, fired) and (recording.spike_steps == step).all()):
            return spike_difference((recording.spike_steps, fired), (np.full(len(due), step), due))
        for neuron in sorted({*fired.tolist()} ^ {*reference.crossings().tolist()}):
            distance = abs(float(reference.u[neuron] - reference.theta[neuron]) - THRESHOLD_MV)
            bound = self.bound.decision(neuron)
            cap = self._most["mv"]
            allowed = min(bound, cap)
            if not (distance <= allowed and reference.free[neuron]):
                if distance <= bound and reference.free[neuron]:
                    self.excess = Excess(distance=distance, bound=bound, cap=cap, unit=UNITS["mv"])
                return Difference(step, "spike", spike_words(neuron in fired), neuron, allowed=allowed)
            self.ties.append(Tie(step=step, id=str(self._labels.ids[neuron]), distance_mv=distance, bound_mv=allowed))
        return None

    def _compare_registers(self) -> Difference | None:
        for index, (name, level) in enumerate(zip(self._labels.registers, self.engine.levels.tolist(), strict=True)):
            if level != (expected := self.reference.levels.get(name, 0)):
                return Difference(self.reference.step - 1, f"register {name}", (level, expected), register=index)
        return None

    def watched(self, difference: Difference) -> tuple[float, float]:
        if difference.neuron is not None:
            return float(self.membranes[difference.neuron]), float(self.reference_membranes[difference.neuron])
        if difference.role is not None:
            return float(self.recordings[-1].readouts[-1, difference.role]), float(
                self.reference.readout.rates[difference.role]
            )
        if difference.register is not None:
            name = self._labels.registers[difference.register]
            return float(self.engine.levels[difference.register]), self.reference.levels.get(name, 0)
        return self.engine.step, self.reference.step

    def figures(self) -> LockstepFigures:
        return LockstepFigures(
            steps=self.reference.step,
            neurons=len(self._labels.ids),
            spikes=sum(len(recording.spike_steps) for recording in self.recordings),
            ties=len(self.ties),
            first_tie=self.ties[0] if self.ties else None,
            widest_tie=max(self.ties, key=lambda tie: tie.distance_mv, default=None),
            largest_distance_mv=self.largest["mv"],
            largest_readout_distance_hz=self.largest["hz"],
            largest_share_of_bound=self.largest["share"],
            first_ties=self.ties[:LISTED_TIES],
            span_steps=self._span_steps,
            distance_mv_by_span=list(self._distances.values()),
        )


def check(case: Case) -> CheckResult:
    """Make float64 follow the run and, given a host with neurons to command, one under the bridge's levels too."""
    result = follow(case)
    if result.status != Status.PASSED or not case.host or not case.weights.layout.command_registers:
        return result
    second = follow_in_its_host(case)
    figures = replace(result.figures_as(LockstepFigures), answered=second.figures_as(AnsweredFigures))
    if second.status != Status.PASSED:
        return replace(second, figures=figures)
    return replace(result, summary=f"{result.summary}; and {second.summary}", figures=figures)


def follow_in_its_host(case: Case) -> CheckResult:
    """Follow the start of the stimulus together with the levels that the bridge writes."""
    answered = in_host(case).answered
    result = follow(answered)
    fractions = sum(write.level % 1 > 0 for write in answered.writes)
    figures = AnsweredFigures(fractions=fractions)
    if isinstance(found := result.figures, LockstepFigures):
        figures = replace(
            figures,
            steps=found.steps,
            spikes=found.spikes,
            ties=found.ties,
            largest_distance_mv=found.largest_distance_mv,
            largest_share_of_bound=found.largest_share_of_bound,
        )
    if result.status != Status.PASSED:
        return replace(result, summary=f"with the bridge's levels, {result.summary}", figures=figures)
    if not fractions:
        return CheckResult(NAME, Status.NOT_RUN, "the bridge wrote no level between two whole ones", figures)
    summary = f"for {answered.steps:,} steps in its host, under {counted(fractions, 'real-valued level')}"
    return CheckResult(NAME, Status.PASSED, summary, figures)


def follow(case: Case) -> CheckResult:
    if disagreement := disagreement_on_names(case):
        return CheckResult(NAME, Status.FAILED, f"the loaders and the references read different {disagreement}")
    default_run = case.default_run
    lockstep = Lockstep(case)
    if difference := lockstep.run():
        return _blame(case, difference, lockstep)
    if (failure := lockstep.compare_with_default_run()) is not None:
        return failure

    figures = lockstep.figures()
    if not figures.spikes:
        return CheckResult(NAME, Status.NOT_RUN, NO_SPIKE, figures)
    ids = case.weights.layout.labels.ids[default_run.recording.spike_neurons]
    figures = replace(figures, spikes_sha256=spikes_sha256(default_run.recording.spike_steps, ids))
    summary = (
        f"fused follows float64 at all {figures.steps:,} steps: {figures.spikes:,} spikes, "
        f"{counted(figures.ties, 'tie')}, at most {figures.largest_distance_mv:.1e} mV apart"
    )
    if case.trial.perturbation:
        kicks = len(kicks_of(case.writes).within(0, case.steps)[0])
        silenced_spikes = int(np.isin(default_run.recording.spike_neurons, case.perturbed.silenced).sum())
        figures = replace(figures, kicks=kicks, silenced_spikes=silenced_spikes)
        if case.trial.perturbation.excite:
            summary += f", with {counted(kicks, 'kick')}"
        if len(case.perturbed.silenced):
            summary += f"; silenced neurons gave {silenced_spikes:,} of the spikes"
    return CheckResult(NAME, Status.PASSED, summary, figures)


def disagreement_on_names(case: Case) -> str | None:
    labels = case.weights.layout.labels
    experiment = case.experiment
    cells = case.experiment.network.cells
    if not np.array_equal(labels.ids, experiment.ids):
        lonely = np.setxor1d(labels.ids, experiment.ids)[:5].tolist()
        return f"neurons: {len(labels.ids):,} and {len(experiment.ids):,}; only one side has {lonely}"
    if labels.roles != tuple(experiment.roles):
        return f"roles: {list(labels.roles)} and {list(experiment.roles)}"
    if labels.excited.tolist() != experiment.network.excited:
        return f"excited neurons: {len(labels.excited):,} and {len(experiment.network.excited):,}"
    kicks = kicks_of(case.writes)
    theirs = sorted((step, cells[each].id) for step, neurons in experiment.kicks.items() for each in neurons)
    if list(zip(kicks.steps.tolist(), kicks.ids.tolist(), strict=True)) != theirs:
        return f"kicks: {len(kicks):,} and {len(theirs):,}"
    if absent := sorted(experiment.targets.keys() - set(labels.registers)):
        return f"targets: the model has no register for {absent}"
    return None


def _blame(case: Case, difference: Difference, lockstep: Lockstep) -> CheckResult:
    """Explain a failure. fp32's range gets the blame only if the whole run shows no other cause."""
    excess = lockstep.excess
    if not excess:
        return _explain(case, difference, lockstep)
    uncapped = Lockstep(case, capped=False)
    if fault := uncapped.run():
        return _explain(case, fault, uncapped)
    if (failure := uncapped.compare_with_default_run()) is not None:
        return failure
    if not _delivers_exact_counts(case):
        return _explain(case, difference, lockstep)
    result = _explain(case, difference, lockstep)
    assert result.failure
    summary = (
        f"the run left fp32's stated range, in which it stays within {excess.cap:g} {excess.unit} of float64: "
        f"{replace(result.failure, allowed=excess.bound)}. "
        f"That distance of {excess.distance:.2g} {excess.unit} is within what fp32 rounding allows "
        f"at this size, as is every other in all {case.steps:,} steps, but it is too large to pass"
    )
    return replace(result, summary=summary, figures=replace(lockstep.figures(), outside_fp32_range=excess))


def _delivers_exact_counts(case: Case) -> bool:
    """Compare the weights with the files and the engine with the layers, as the bound can hide a synapse."""
    if (read_parameters(case.weights).counts != case.experiment.network.synapses).nnz:
        return False
    return stock.check(case).status != Status.FAILED


def _explain(case: Case, difference: Difference, lockstep: Lockstep) -> CheckResult:
    """Return the failure with both sides' traces, by running again now that it is known what to watch."""
    again = Lockstep(case, lockstep.capped)
    steps = trace_steps(difference)
    traces = {"fused": Trace([], []), "float64": Trace([], [])}
    for step in range(difference.step + 1):
        if step % 50 == 0:
            case.progress(f"{NAME}: tracing the failure", step, difference.step + 1)
        parted = again.step()
        if step in steps:
            for trace, value in zip(traces.values(), again.watched(difference), strict=True):
                trace.steps.append(step)
                trace.values.append(value)
        if parted:
            break
    so_far = concatenate(lockstep.recordings)
    return failed(NAME, case, difference, traces, (so_far.spike_steps, so_far.spike_neurons), lockstep.figures())


CHECK = Check(NAME, run=check)
