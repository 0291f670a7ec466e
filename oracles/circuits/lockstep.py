"""`lockstep` for a rate circuit: float64 takes every step from the engine's own state, and must agree."""

from collections import deque
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from fly_core.circuits.files import load_circuit
from fly_core.circuits.model import CircuitModel, Player, Watcher
from fly_core.circuits.models.platformer import Gamer, Platformer
from oracles.circuits.findings import LOADING, PLAYING, PROBING, TRAINING
from oracles.circuits.tape import Tape
from references.circuits.models import TOLERANCE, UNDERFLOW, exact, model_of
from references.circuits.saved import Saved
from reports.schema.circuit import Clues, FailingTraces, Finding
from reports.schema.results import Neuron

PROBE_SCALES = (1.0, 1e-2, 1e-4)
PROBES_OF_EACH = 8
LISTED_INPUTS = 3
TRACE_STEPS = 200
TRACE_VALUES = 2**22


class Lockstep(Watcher):
    """A watcher that holds one player at a time to float64, which has only the circuit's file and the inputs."""

    def __init__(self, model: CircuitModel, path: Path, trained: CircuitModel | None) -> None:
        """Compare the file with `model`, which it loads as, and with `trained`, which was saved to it."""
        self._model = model
        self._saved = Saved(path)
        self._finding = Finding()
        self._reference = model_of(self._saved)
        self._tape = Tape()
        self._part = TRAINING
        self._failing_part = ""
        self._failing_run = 0
        self._traces: FailingTraces | None = None  # of the neuron that failed, up to there
        for name, array in self._saved.arrays.items():
            if not np.isfinite(array).all():
                self._fail(f"{name.removeprefix('model.')} is not finite; has training diverged?")
        for part, whose, each in ((TRAINING, "training left", trained), (LOADING, "was loaded", model)):
            self._part = part
            for name, tensor in each.state_dict().items() if each else ():
                if not np.array_equal(tensor.detach().cpu().numpy(), self._saved.arrays.get(f"model.{name}", ())):
                    self._fail(f"the file's {name} is not what {whose}")
        self._part = PLAYING

    def began(self, batch: int) -> None:
        self._v = self._free = np.zeros((len(self._saved.ids), batch))
        self._step = self._due = 0
        self._reference.begin()
        self._lately = deque([(self._v, self._v)], max(2, min(TRACE_STEPS, TRACE_VALUES // self._v.size)))
        if not (self._finding.failure and self._tape.packed):
            self._tape = Tape()

    def shown(self, shown: np.ndarray) -> None:
        self._require_its_steps()
        self._u = self._reference.drive(shown)
        self._due = self._step + self._reference.steps
        if not (self._finding.failure and self._tape.packed):
            self._tape.add(shown)

    def stepped(self, v: Tensor) -> None:
        self._step += 1
        finding = self._finding
        before = self._v
        self._v = v.cpu().numpy().astype(np.float64)
        theirs, allowed = self._reference.step(before, self._u)
        self._lately.append((self._v, theirs))
        if at := self._compare_states(f"step {self._step}", before, self._v, theirs, allowed):
            engine, float64 = np.transpose([(ours[at], expected[at]) for ours, expected in self._lately]).tolist()
            steps = range(self._step + 1 - len(engine), self._step + 1)
            self._traces = FailingTraces(steps=list(steps), engine=engine, float64=float64)
            self._failing_run = at[1]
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
            both = _both(outputs.T, self._outputs, self._allowed, at)
            self._fail(f"step {self._step}, run {at[1]}, output {at[0]}: {both}", at[1])
        self._finding.decisions += len(actions)
        self.agree(actions, np.ones(len(actions), np.bool_), "the engine")
        self._reference.took(actions)

    def agree(self, actions: np.ndarray, counting: np.ndarray, whose: str) -> None:
        """Fail unless these are float64's actions too at the latest decision, or its margin is within the rounding."""
        runs = np.arange(len(actions))
        best = self._outputs.argmax(axis=0)
        margin = self._outputs[best, runs] - self._outputs[actions, runs]
        is_close = margin <= self._allowed[best, runs] + self._allowed[actions, runs]
        self._finding.ties += int((counting & is_close & (actions != best)).sum())
        for run in np.flatnonzero(counting & ~is_close)[:1]:
            choices = f"{whose} chose {actions[run]}, and float64 {best[run]} by a margin of {margin[run]:.2g}"
            self._fail(f"step {self._step}, run {run}: {choices}", int(run))

    @torch.no_grad()
    def finish(self) -> Finding:
        """Probe single steps from random states, and return the finding.

        The probes reach the connections that the task left silent or saturated.
        """
        self._part = PROBING
        scales = np.repeat(PROBE_SCALES, PROBES_OF_EACH)
        before = (np.random.default_rng(0).uniform(-1, 1, (len(self._saved.ids), len(scales))) * scales).astype(
            np.float32
        )
        v = torch.tensor(before, device=self._model.wires.weights.device)
        after = self._model.dynamics().step(v, 0 * v).cpu().numpy()
        start = before.astype(np.float64)
        self._compare_states("a step from a random state", start, after, *self._reference.step(start, exact(0 * start)))
        return self._finding

    def clues(self) -> Clues:
        """Describe the first failure. The inputs are its player's up to there or, if it had none, the nearest's."""
        inputs = self._tape.record() if self._tape.packed else None
        return Clues(part=self._failing_part, run=self._failing_run, traces=self._traces, inputs=inputs)

    def _require_its_steps(self) -> None:
        if self._step != self._due:
            self._fail(f"the engine is at step {self._step}, where the model's steps for each input make {self._due}")

    def _first_apart(self, ours: np.ndarray, theirs: np.ndarray, allowed: np.ndarray) -> tuple[int, ...] | None:
        """Return the first place where the two sides are further apart than allowed, if any.

        A NaN is apart from everything. An infinity is not from its equal, which marks a square as taken.
        """
        with np.errstate(invalid="ignore"):
            shares = np.where((ours == -np.inf) & (theirs == -np.inf), 0, abs(ours - theirs) / allowed)
        if (largest := float(shares.max())) <= 1:
            self._finding.largest_share = max(self._finding.largest_share, largest)
            return None
        return tuple(np.argwhere(~(shares <= 1))[0].tolist())

    def _compare_states(
        self, when: str, before: np.ndarray, ours: np.ndarray, theirs: np.ndarray, allowed: np.ndarray
    ) -> tuple[int, ...] | None:
        """Compare the two sides' states, and return the neuron and the run if this is the first failure."""
        self._finding.largest_distance = max(self._finding.largest_distance, float(abs(ours - theirs).max()))
        if (at := self._first_apart(ours, theirs, allowed)) and not self._finding.failure:
            saved = self._saved
            (neuron, run) = at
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
            return at
        return None

    def _fail(self, words: str, run: int = 0) -> None:
        if not self._finding.failure:
            self._finding.failure = words
            self._failing_part = self._part
            self._failing_run = run


def followed(path: Path, tape: Tape, device: str, trained: CircuitModel | None = None) -> Lockstep:
    """Play a saved circuit from rest, with a decision after each input, and return the check that watched it."""
    model = load_circuit(path, device)
    lockstep = Lockstep(model, path, trained)
    batch = tape.shape[0]
    player = Gamer(model, batch, lockstep) if isinstance(model, Platformer) else Player(model, batch, lockstep)
    for shown in tape:
        player.act(shown)
    return lockstep


def _both(ours: np.ndarray, theirs: np.ndarray, allowed: np.ndarray, at: tuple[int, ...]) -> str:
    return f"engine {ours[at]:.9g}, float64 {theirs[at]:.9g} (rounding allows {allowed[at]:.2g})"
