"""One stream through the full forward, the fast path, the merged engine and the fly alone, compared at every token."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from fly_core.compiler.coupling import clipped
from fly_core.engines.engine import Engine
from fly_core.engines.state import State
from fly_core.hosts.words import QUESTION_END
from fly_core.inputs.kicks import Kicks
from oracles.compare.differences import Difference, first_unequal_bits, state_difference
from oracles.guard import Mismatch
from oracles.merged.divergence import MOST_KL, divergences
from oracles.neurons.stock import step_difference

if TYPE_CHECKING:
    import torch

    from fly_core.engines.merged import MergedEngine
    from fly_core.model.merged import MergedCache, MergedForCausalLM

# The host's sums depend on how its text is cut up, and the bridge magnifies that up to 64 times.
MOST_LEVELS_APART = 0.2


def read_in_full(model: MergedForCausalLM, cache: MergedCache, tokens: Sequence[int]) -> torch.Tensor:
    """Read the tokens with the full forward, and return the logits.

    Raises Mismatch if a fly token reaches the host, or if text or a fly token lets the other kind be decoded.
    """
    import torch

    layout = model.layout
    before = cache.host.snapshot()
    outputs = []
    width = layout.host.width
    vocabulary = layout.host.vocabulary
    with model.fly.bridge.register_forward_pre_hook(
        lambda _, inputs: outputs.append(bool(inputs[0][..., :width].any()))
    ):
        logits = model(torch.tensor([tokens], device=model.device), cache=cache, full=True).logits[0].cpu()
    for token, output, row in zip(tokens, outputs, logits, strict=True):
        name = layout.token_name(token)
        says = token in layout.tokens["SAY"]
        if token >= vocabulary and output:
            raise Mismatch(f"the host's layers write into the stream on {name}")
        own, others = (row[:vocabulary], row[vocabulary:])[:: 1 if token < vocabulary or says else -1]
        if not others.max() < own.max() - 1000:
            raise Mismatch(f"after {name}, a token of the other side could be decoded")
    if before.tokens and min(tokens) >= vocabulary:
        for name, found in cache.host.snapshot().tensors.items():
            expected = before.tensors[name]
            if name.endswith("window"):
                expected = torch.nn.functional.pad(expected, (0, len(tokens)))[..., len(tokens) :]
            if not torch.equal(found, expected):
                raise Mismatch(f"fly tokens changed the host's {name}")
    return logits


@dataclass
class Compared:
    """How much a stream has compared so far, and the largest differences that it allowed."""

    text_tokens: int = 0
    fly_tokens: int = 0
    steps: int = 0
    spikes: int = 0
    answers: int = 0
    largest_kl: float = 0.0
    largest_levels_apart: float = 0.0


class Stream:
    """The engines take each action at once. The model reads the tokens at each `cut`, and at each question's end.

    There its levels, from the full forward, are given to the others, since the host's rounding must not part the flies.
    """

    def __init__(self, model: MergedForCausalLM, engine: MergedEngine, alone: Engine, start: State) -> None:
        self._model = model
        self._engine = engine
        self._alone = alone
        self._layout = model.layout
        self._full = model.new_cache()
        self._fast = model.new_cache()
        self._tokens: list[int] = []
        self._expected: dict[int, Callable[[torch.Tensor], None]] = {}  # by position: a test of the logits there
        self.compared = Compared()
        self.restore_fly(start)

    def restore_fly(self, state: State) -> None:
        self.cut()
        for cache in (self._full, self._fast):
            self._model.restore(cache, state)
        for engine in (self._engine, self._alone):
            engine.restore(state)

    def save_host(self) -> Callable[[], None]:
        """Save the host's state on every path, and return a function that restores it."""
        self.cut()
        full = self._full.host.snapshot()
        fast = self._fast.host.snapshot()
        own = self._engine.snapshot_host()

        def restore() -> None:
            self.cut()
            self._full.host.restore(full, self._model.device)
            self._fast.host.restore(fast, self._model.device)
            self._engine.restore_host(own)

        return restore

    def read(self, tokens: Sequence[int]) -> None:
        """Read text and SAY tokens."""
        import torch

        end = self._layout.host.words[QUESTION_END]
        vocabulary = self._layout.host.vocabulary
        while tokens:
            length = tokens.index(end) + 1 if end in tokens else len(tokens)
            run, tokens = tokens[:length], tokens[length:]
            answer = self._engine.read(run)
            for token in run:
                self._add(token, self._printing(token) if token >= vocabulary else None)
            if run[-1] < vocabulary:
                self._expected[len(self._tokens) - 1] = self._predicting(torch.from_numpy(self._engine.logits()))
            if run[-1] == end:
                self._read_tokens()
                self._share_levels(answer.unclipped if answer else None)

    def answer(self, residual: np.ndarray) -> None:
        """Write the levels that a question would if it had ended with this residual."""
        self.cut()
        for cache in (self._full, self._fast):
            self._model.answer(residual[None], cache)
        self._share_levels(self._engine.answer(residual).unclipped)

    def drive(self, target: str, level: int) -> None:
        for engine in (self._engine, self._alone):
            engine.drive(target, level)
        self._add(self._layout.drive_token(self._layout.labels.register_indices[target], level))

    def step(self, steps: int) -> None:
        """Take these steps, and kick one of the excited neurons in each."""
        for _ in range(steps):
            step = self._alone.step
            excited = self._layout.labels.excited_ids
            kicked = excited[[step % len(excited)]] if len(excited) else excited
            kicks = Kicks([step] * len(kicked), kicked)
            ours, theirs = (engine.advance(1, kicks) for engine in (self._engine, self._alone))
            self._require(step_difference(self._engine, self._alone, ours, theirs), "the merged engine")
            self._add(self._layout.tick_token(step), self._ticking(step, theirs.readouts[0]))
            for neuron in theirs.spike_neurons.tolist():
                self._add(self._layout.tokens.first("SPIKE") + neuron)
            for neuron_id in kicked.tolist():
                self._add(self._layout.kick_token(neuron_id))
            self.compared.steps += 1
            self.compared.spikes += len(theirs.spike_neurons)

    def cut(self) -> None:
        if self._tokens:
            self._read_tokens()
            self._compare_flies()

    def _add(self, token: int, expected: Callable[[torch.Tensor], None] | None = None) -> None:
        self._expected |= {len(self._tokens): expected} if expected else {}
        self._tokens.append(token)
        if token < self._layout.host.vocabulary:
            self.compared.text_tokens += 1
        else:
            self.compared.fly_tokens += 1

    def _read_tokens(self) -> None:
        import torch

        tokens = self._tokens
        expected = self._expected
        self._tokens = []
        self._expected = {}
        full = read_in_full(self._model, self._full, tokens)
        fast = self._model(torch.tensor([tokens], device=self._model.device), cache=self._fast).logits[0].cpu()
        for position, token in enumerate(tokens):
            if token < self._layout.host.vocabulary:
                self._predicting(fast[position])(full[position])
            else:
                self._same_logits(token, "the fast path", range(len(full[0])), fast[position].numpy(), full[position])
            if position in expected:
                expected[position](full[position])

    def _same_logits(self, after: int, side: str, tokens: Sequence[int], found: np.ndarray, full: torch.Tensor) -> None:
        there = full.numpy()[np.asarray(tokens)]
        if (index := first_unequal_bits(found, there)) is not None:
            name = self._layout.token_name(tokens[index])
            read = self._layout.token_name(after)
            raise Mismatch(
                f"after {read}, the logit of {name}: {side}: {found[index]}, the full forward: {there[index]}"
            )

    def _predicting(self, logits: torch.Tensor) -> Callable[[torch.Tensor], None]:
        def test(full: torch.Tensor) -> None:
            if not (found := float(divergences(logits, full))) <= MOST_KL:
                raise Mismatch(f"on text, the full forward is a KL of {found:.2g} from the fast path")
            self.compared.largest_kl = max(self.compared.largest_kl, found)

        return test

    def _ticking(self, step: int, rates: np.ndarray) -> Callable[[torch.Tensor], None]:
        layout = self._layout
        expected = np.concatenate([self._alone.spike_logits(), rates, np.zeros(1, np.float32)])
        tokens = [*layout.tokens["SPIKE"].tolist(), *layout.tokens["MOVE"].tolist(), layout.tick_token(step + 1)]
        return lambda full: self._same_logits(layout.tick_token(step), "the fly alone", tokens, expected, full)

    def _printing(self, say: int) -> Callable[[torch.Tensor], None]:
        sense = self._layout.token_name(say).removeprefix("SAY_")
        words = self._layout.host.words
        logits = self._engine.word_logits(sense)
        printed = self._engine.senses()[sense]

        def test(full: torch.Tensor) -> None:
            found = np.array([*logits.values()], np.float32)
            self._same_logits(say, "the merged engine", [words[word] for word in logits], found, full)
            if int(full.argmax()) != words[printed]:
                raise Mismatch(f"the merged engine prints {printed} for {sense}, and the full forward does not")

        return test

    def _share_levels(self, engines: np.ndarray | None) -> None:
        if engines is None:
            raise Mismatch("the merged engine did not answer at a question's end")
        own, fast = (self._model.levels(cache)[1][0] for cache in (self._full, self._fast))
        for side, unclipped in (("the fast path", fast), ("the merged engine", engines)):
            if not (apart := float(abs(unclipped - own).max())) <= MOST_LEVELS_APART:
                raise Mismatch(f"at a question's end, {side} is {apart:.3g} levels from the full forward")
            self.compared.largest_levels_apart = max(self.compared.largest_levels_apart, apart)
        before = self._alone.snapshot()
        commanded = self._layout.command_registers

        def answered(unclipped: np.ndarray) -> State:
            levels = before.levels.copy()
            levels[list(commanded.values())] = clipped(unclipped)[list(commanded)]
            return replace(before, levels=levels)

        self._compare_flies(answered(own), answered(fast), answered(engines))
        if not np.array_equal(own, fast):
            self._model.restore(self._fast, answered(own))
        for engine in (self._engine, self._alone):
            engine.restore(answered(own))
        self.compared.answers += 1

    def _compare_flies(self, *expected: State) -> None:
        found = {"the full forward": self._model.snapshot(self._full, self._alone.step)}
        found["the fast path"] = self._model.snapshot(self._fast, self._alone.step)
        found["the merged engine"] = self._engine.snapshot()
        for (side, state), wanted in zip(found.items(), expected or [self._alone.snapshot()] * 3, strict=True):
            self._require(state_difference(state, wanted, self._layout.labels), side)

    def _require(self, difference: Difference | None, side: str) -> None:
        require_same_fly(difference, side, self._layout.labels.ids)


def require_same_fly(difference: Difference | None, side: str, ids: np.ndarray) -> None:
    if difference:
        neuron = "" if difference.neuron is None else f" of neuron {ids[difference.neuron]}"
        found, alone = difference.values
        raise Mismatch(
            f"step {difference.step}, {difference.quantity}{neuron}: {side}: {found}, the fly alone: {alone}"
        )
