"""`lockstep`'s reference, bound and comparisons in one compiled pass, several times as fast.

It only screens: whatever it doubts goes to `lockstep` itself, and on small networks both run and must agree.
"""

from typing import NamedTuple

import numba
import numpy as np

from fly_core.engines.engine import concatenate, play
from oracles.case import Case
from oracles.compare.differences import recording_difference, state_difference
from oracles.compare.rounding import EPSILON, FLOOR, INPUT_ROUNDINGS, MOST_HZ, MOST_MV, RATE_ERROR, filter_bound
from oracles.judge.following import Spikes
from oracles.neurons import lockstep
from references.neurons.experiment import Experiment
from references.neurons.float64 import ADAPTATION_MV, DELAY, KICK_MV, REFRACTORY, SYNAPSE_MV, THRESHOLD_MV, A, B, C, D
from reports.schema.entries import Figures

FIGURES = ("largest_distance_mv", "largest_share_of_bound", "ties")
NOBODY = np.empty(0, np.int64)
_filter_bound = numba.njit(filter_bound, inline="always")


class Neurons(NamedTuple):
    u: np.ndarray
    g: np.ndarray
    theta: np.ndarray
    synapses: np.ndarray  # the last step's input
    drive: np.ndarray  # with its kicks
    recent: np.ndarray
    free_from: np.ndarray
    slow_bound: np.ndarray
    fast_bound: np.ndarray
    theta_bound: np.ndarray
    notable: np.ndarray


class Reference:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        size = len(experiment.network.cells)
        self.neurons = Neurons._make([*np.zeros((len(Neurons._fields) - 1, size)), np.zeros(size, np.bool_)])
        self.neurons.free_from[:] = -1
        self._pauses = np.where(np.isin(np.arange(size), experiment.network.excited), 1.0, REFRACTORY)
        self.levels: dict[str, float] = dict.fromkeys(experiment.targets, 0)
        self.spikes = [NOBODY] * REFRACTORY
        self.figures = np.zeros(len(FIGURES))
        self._kicked = NOBODY

    def leak(self, step: int, membranes: np.ndarray, adaptations: np.ndarray) -> None:
        unit = SYNAPSE_MV * self._experiment.network.scale
        # A hair above the records, or rounding would make every resting neuron set one anew.
        most_mv = self.figures[0]
        most_share = min(self.figures[1] * (1 + 1e-12), max(self.figures[1], 1))
        _leak(self.neurons, step, unit, self._experiment.adapt, membranes, adaptations, most_mv, most_share)

    def finish(self, step: int, fired: np.ndarray) -> None:
        experiment = self._experiment
        synapses = self._experiment.network.synapses
        for name, level in experiment.changes.get(step, {}).items():
            members, mv_per_level = experiment.targets[name]
            self.neurons.drive[members] += (level - self.levels[name]) * mv_per_level
            self.levels[name] = level
        before = self._kicked
        self._kicked = np.array(experiment.kicks.get(step, ()), np.int64)
        spikes = fired, self.spikes[-DELAY], self.spikes[-REFRACTORY]
        _finish(
            self.neurons,
            step,
            self._pauses,
            *spikes,
            before,
            self._kicked,
            synapses.indptr,
            synapses.indices,
            synapses.data,
        )
        self.spikes.append(fired)


def run_free(experiment: Experiment, steps: int) -> Spikes:
    reference = Reference(experiment)
    unused = np.zeros(len(experiment.network.cells), np.float32)
    reference.figures[:] = np.inf
    for step in range(steps):
        reference.leak(step, unused, unused)
        reference.finish(step, np.flatnonzero(reference.neurons.notable))
    spikes = reference.spikes[REFRACTORY:]
    return np.repeat(np.arange(steps), [*map(len, spikes)]), np.concatenate(spikes)


class ScreenFigures(Figures):
    """Those of `lockstep`'s figures that a soak counts."""

    steps: int
    neurons: int
    spikes: int
    ties: int
    largest_distance_mv: float
    largest_share_of_bound: float


def screen(case: Case) -> ScreenFigures | None:
    """Follow the engine, and return its figures, or None unless all is well."""
    if lockstep.disagreement_on_names(case):
        return None
    engine = case.fused(threads=1)
    reference = Reference(case.experiment)
    pieces = []
    labels = case.weights.layout.labels
    for step, piece in enumerate(play(engine, case.writes, case.steps, 1)):
        membranes = np.asarray(engine.membranes())
        fired = piece.spike_neurons.astype(np.int64)
        adaptations = np.asarray(engine.adaptations) if case.adapt else membranes
        reference.leak(step, membranes, adaptations)
        notable = np.flatnonzero(reference.neurons.notable)
        figures = reference.figures
        if not _compare(reference.neurons, step, case.adapt, membranes, adaptations, notable, fired, figures):
            return None
        reference.finish(step, fired)
        if piece.end_step != step + 1 or engine.levels.tolist() != [
            reference.levels.get(name, 0) for name in labels.registers
        ]:
            return None
        pieces.append(piece)
    run = concatenate(pieces)
    default_run = case.default_run
    if recording_difference(default_run.recording, run, labels) or state_difference(
        default_run.final, engine.snapshot(), labels
    ):
        return None
    if not np.array_equal(
        run.spike_steps, np.repeat(np.arange(case.steps), [len(each.spike_steps) for each in pieces])
    ):
        return None
    for rates, members in zip(run.readouts.T, case.experiment.roles.values(), strict=True):
        spikes = np.bincount(run.spike_steps[np.isin(run.spike_neurons, members)] + 1, minlength=case.steps)
        if not _compare_readout(rates, np.convolve(spikes, np.ones(REFRACTORY)) / len(members), reference.figures):
            return None
    found = dict(zip(FIGURES, reference.figures.tolist(), strict=True))
    return ScreenFigures(
        steps=case.steps,
        neurons=len(labels.ids),
        spikes=len(run.spike_steps),
        ties=int(found["ties"]),
        largest_distance_mv=found["largest_distance_mv"],
        largest_share_of_bound=found["largest_share_of_bound"],
    )


@numba.njit(inline="always")
def _mode_bound(bound: float, mode: float, decay: float, per_input: float) -> float:
    return (
        bound * (decay + 4 * EPSILON) + abs(mode) * (EPSILON * (1 + (RATE_ERROR + 2) * (1 - decay) / decay)) + per_input
    )


@numba.njit(error_model="numpy")
def _leak(
    cells: Neurons,
    step: int,
    unit: float,
    adapt: bool,
    membranes: np.ndarray,
    adaptations: np.ndarray,
    most_mv: float,
    most_share: float,
) -> None:
    """Take in the last step's input, leak, and mark the notable neurons.

    A neuron is notable if it crosses its threshold on either side, sets a record, or is NaN.
    """
    u, g, theta, synapses, drive, recent, free_from, slow_bound, fast_bound, theta_bound, notable = cells
    for j in range(len(u)):
        hears = np.float64(free_from[j] < step)
        to_g, to_u, synapses[j] = unit * synapses[j] * hears, drive[j] * hears, 0
        u[j], g[j] = A * (u[j] + to_u) + (A - B) / 3 * (g[j] + to_g), (g[j] + to_g) * B
        per_input = abs(to_g) * (INPUT_ROUNDINGS * EPSILON / 3) + FLOOR * SYNAPSE_MV / 3
        slow_bound[j] = (
            _mode_bound(slow_bound[j], u[j] + g[j] * (1 / 3), A, per_input) + INPUT_ROUNDINGS * EPSILON * to_u
        )
        fast_bound[j] = _mode_bound(fast_bound[j], g[j] * (1 / 3), B, per_input)
    for j in range(len(u)):
        allowed = min(most_mv, most_share * (abs(u[j]) * EPSILON + slow_bound[j] + fast_bound[j]))
        notable[j] = not abs(membranes[j] - u[j]) <= allowed
    for j in range(len(u) * adapt):
        before, theta[j] = theta[j], D * theta[j] + (1 - D) * ADAPTATION_MV * recent[j]
        theta_bound[j] = _filter_bound(theta_bound[j], D, before, theta[j], ADAPTATION_MV)
        notable[j] |= not abs(adaptations[j] - theta[j]) <= min(most_mv, most_share * theta_bound[j])
    for j in range(len(u)):
        notable[j] |= (u[j] > THRESHOLD_MV + theta[j]) | (
            membranes[j] - adaptations[j] * np.float32(adapt) > THRESHOLD_MV
        )


@numba.njit(error_model="numpy")
def _compare(
    cells: Neurons,
    step: int,
    adapt: bool,
    membranes: np.ndarray,
    adaptations: np.ndarray,
    notable: np.ndarray,
    fired: np.ndarray,
    figures: np.ndarray,
) -> bool:
    due = 0
    for j in notable:
        u, theta = cells.u[j], cells.theta[j]
        bound = abs(u) * EPSILON + cells.slow_bound[j] + cells.fast_bound[j]
        for distance, allowed in ((abs(membranes[j] - u), bound), (abs(adaptations[j] - theta), cells.theta_bound[j])):
            if not (distance <= allowed and distance <= MOST_MV):
                return False
            figures[0], figures[1] = max(figures[0], distance), max(figures[1], distance / allowed)
            if not adapt:
                break
        spikes = membranes[j] - adaptations[j] * np.float32(adapt) > THRESHOLD_MV
        if spikes and not (due < len(fired) and fired[due] == j):
            return False
        due += spikes
        if spikes != (u > THRESHOLD_MV + theta):
            allowed = min(bound + cells.theta_bound[j] + EPSILON * abs(u - theta), MOST_MV)
            if not (abs(u - theta - THRESHOLD_MV) <= allowed and cells.free_from[j] <= step):
                return False
            figures[2] += 1
    return due == len(fired)


@numba.njit
def _finish(
    cells: Neurons,
    step: int,
    pauses: np.ndarray,
    fired: np.ndarray,
    arriving: np.ndarray,
    leaving: np.ndarray,
    kicked_before: np.ndarray,
    kicked: np.ndarray,
    starts: np.ndarray,
    receivers: np.ndarray,
    counts: np.ndarray,
) -> None:
    for j in fired:
        cells.u[j] = cells.g[j] = cells.slow_bound[j] = cells.fast_bound[j] = 0
        cells.free_from[j], cells.recent[j] = step + pauses[j], cells.recent[j] + 1
    for j in leaving:
        cells.recent[j] -= 1
    for neurons, mv in ((kicked_before, -KICK_MV), (kicked, KICK_MV)):
        for j in neurons:
            cells.drive[j] += mv  # exact, as the drive's own sums are
    for sender in arriving:
        for entry in range(starts[sender], starts[sender + 1]):
            cells.synapses[receivers[entry]] += counts[entry]


@numba.njit
def _compare_readout(found: np.ndarray, shares: np.ndarray, figures: np.ndarray) -> bool:
    rate = bound = 0.0
    for step in range(len(found)):
        before, rate = rate, C * rate + (1 - C) * shares[step] / 0.0022
        bound = _filter_bound(bound, C, before, rate, 1 / 0.0022)
        if not abs(found[step] - rate) <= min(bound, MOST_HZ):
            return False
        figures[1] = max(figures[1], abs(found[step] - rate) / bound)
    return True
