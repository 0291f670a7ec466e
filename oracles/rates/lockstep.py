"""`lockstep` for a rate circuit: float64 takes every step from the engine's own state, and must agree."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from fly_core.rates.model import CircuitModel, Watcher
from oracles.rates.findings import Finding
from references.rates.models import TOLERANCE, UNDERFLOW, exact, model_of
from references.rates.saved import Saved
from reports.results import Neuron

PROBE_SCALES, PROBES_OF_EACH, LISTED_INPUTS = (1.0, 1e-2, 1e-4), 8, 3


class Lockstep(Watcher):
    """Follows one player at a time. The reference has the circuit's file and the inputs, and nothing else."""

    def __init__(self, model: CircuitModel, path: Path, trained: CircuitModel) -> None:
        """`model` is what the file loads as, and `trained` what was saved to it."""
        self._model, self._saved, self._finding = model, Saved(path), Finding()
        self._reference = model_of(self._saved)
        for whose, each in (("training left", trained), ("was loaded", model)):
            for name, tensor in each.state_dict().items():
                if not np.isfinite(held := tensor.detach().cpu().numpy()).all():
                    self._fail(f"{name} is not finite; has training diverged?")
                if not np.array_equal(held, self._saved.arrays.get(f"model.{name}", ())):
                    self._fail(f"the file's {name} is not what {whose}")

    def began(self, batch: int) -> None:
        self._v = self._free = np.zeros((len(self._saved.ids), batch))
        self._step = self._due = 0
        self._reference.begin()

    def shown(self, shown: np.ndarray) -> None:
        self._require_its_steps()
        self._u, self._due = self._reference.drive(shown), self._step + self._reference.steps

    def stepped(self, v: Tensor) -> None:
        self._step += 1
        finding, before, self._v = self._finding, self._v, v.cpu().numpy().astype(np.float64)
        self._compare_states(f"step {self._step}", before, self._v, *self._reference.step(before, self._u))
        finding.steps += v.shape[1]
        finding.largest_state = max(finding.largest_state, float(abs(self._v).max()))
        if not self._reference.chaotic:
            self._free = self._reference.step(self._free, self._u)[0]
            finding.drift = max(finding.drift or 0.0, float(abs(self._free - self._v).max()))

    def chose(self, outputs: np.ndarray, actions: np.ndarray) -> None:
        self._require_its_steps()
        self._outputs, terms = self._reference.read(self._v)
        self._allowed = TOLERANCE * terms + UNDERFLOW
        if at := self._first_apart(outputs.T, self._outputs, self._allowed):
            self._fail(
                f"step {self._step}, run {at[1]}, output {at[0]}: {_both(outputs.T, self._outputs, self._allowed, at)}"
            )
        self._finding.decisions += len(actions)
        self.agree(actions, np.ones(len(actions), np.bool_), "the engine")
        self._reference.took(actions)

    def agree(self, actions: np.ndarray, counting: np.ndarray, whose: str) -> None:
        """At the latest decision these must be float64's actions too, unless its margin is within the rounding."""
        runs, best = np.arange(len(actions)), self._outputs.argmax(axis=0)
        margin = self._outputs[best, runs] - self._outputs[actions, runs]
        is_close = margin <= self._allowed[best, runs] + self._allowed[actions, runs]
        self._finding.ties += int((counting & is_close & (actions != best)).sum())
        for run in np.flatnonzero(counting & ~is_close)[:1]:
            choices = f"{whose} chose {actions[run]}, and float64 {best[run]} by a margin of {margin[run]:.2g}"
            self._fail(f"step {self._step}, run {run}: {choices}")

    @torch.no_grad()
    def finish(self) -> Finding:
        """Single steps from random states reach the connections that the task left silent or saturated."""
        scales = np.repeat(PROBE_SCALES, PROBES_OF_EACH)
        before = (np.random.default_rng(0).uniform(-1, 1, (len(self._saved.ids), len(scales))) * scales).astype(
            np.float32
        )
        v = torch.tensor(before, device=self._model.wires.weights.device)
        after, start = self._model.dynamics().step(v, 0 * v).cpu().numpy(), before.astype(np.float64)
        self._compare_states("a step from a random state", start, after, *self._reference.step(start, exact(0 * start)))
        return self._finding

    def _require_its_steps(self) -> None:
        if self._step != self._due:
            self._fail(f"the engine is at step {self._step}, where the model's steps for each input make {self._due}")

    def _first_apart(self, ours: np.ndarray, theirs: np.ndarray, allowed: np.ndarray) -> tuple[int, ...] | None:
        """A NaN is apart from everything. An infinity is not from its equal, which marks a square as taken."""
        with np.errstate(invalid="ignore"):
            shares = np.where((ours == -np.inf) & (theirs == -np.inf), 0, abs(ours - theirs) / allowed)
        if (largest := float(shares.max())) <= 1:
            self._finding.largest_share = max(self._finding.largest_share, largest)
            return None
        return tuple(np.argwhere(~(shares <= 1))[0].tolist())

    def _compare_states(
        self, when: str, before: np.ndarray, ours: np.ndarray, theirs: np.ndarray, allowed: np.ndarray
    ) -> None:
        self._finding.largest_distance = max(self._finding.largest_distance, float(abs(ours - theirs).max()))
        if (at := self._first_apart(ours, theirs, allowed)) and not self._finding.failure:
            saved, (neuron, run) = self._saved, at
            edges = np.flatnonzero(saved.post == neuron)
            strongest = edges[np.argsort(-abs(saved.weights[edges] * before[saved.pre[edges], run]))[:LISTED_INPUTS]]
            inputs = [
                f"{saved.weights[each]:.3g} x {before[saved.pre[each], run]:.3g} from {saved.ids[saved.pre[each]]}"
                for each in strongest
            ]
            who = Neuron(str(saved.ids[neuron]), saved.types[neuron], saved.sides[neuron])
            self._fail(
                f"{when}, run {run}, {who}: {_both(ours, theirs, allowed, at)}; "
                f"its strongest inputs: {', '.join(inputs) or 'none'}"
            )

    def _fail(self, words: str) -> None:
        self._finding.failure = self._finding.failure or words


def _both(ours: np.ndarray, theirs: np.ndarray, allowed: np.ndarray, at: tuple[int, ...]) -> str:
    return f"engine {ours[at]:.9g}, float64 {theirs[at]:.9g} (rounding allows {allowed[at]:.2g})"
