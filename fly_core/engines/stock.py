"""The Hugging Face layers themselves: the definition of what the model computes."""

from collections.abc import Sequence

import numpy as np
import torch

from fly_core.compiler.scales import RING_KEY_DIMS, RING_MARK, TINY
from fly_core.compiler.weights import Weights
from fly_core.dynamics import PHASES
from fly_core.engines.engine import Engine, Recording
from fly_core.engines.state import State, check_state
from fly_core.model.causal_lm import FlyForCausalLM

# Where each of a state's arrays lives: (layer, heads).
HOMES = {
    "phases": (0, "phase"),
    "levels": (0, "register"),
    "slow": (2, "slow"),
    "fast": (2, "fast"),
    "adaptation": (2, "adaptation"),
    "readouts": (2, "readout"),
}
MALFORMED_RING = np.uint32(1 << 31)


class StockEngine(Engine):
    """Two forwards a step: the TICK, then all its SPIKE tokens at once, which touch separate heads."""

    stride = 1

    def __init__(self, weights: Weights, *, dense: bool = False, threads: int | None = None) -> None:
        """`threads` sets PyTorch's number of threads, which holds for the whole process."""
        super().__init__(weights.layout)
        if threads:
            torch.set_num_threads(threads)
        self.threads = torch.get_num_threads()
        self.model = FlyForCausalLM(weights, dense=dense)
        self._cache = self.model.new_cache()
        self.step = 0
        self._tick_logits = self._read([self.layout.tokens.first("INIT")])

    def _read(self, tokens: Sequence[int] | np.ndarray) -> np.ndarray:
        embedding = self.model.embed_tokens.union(torch.as_tensor(tokens, device=self.model.device))
        return self.model.read(embedding[None], self._cache)[0].cpu().numpy()

    def _write(self, register: int, level: int) -> None:
        self._read([self.layout.drive_token(register, level)])

    def _advance(self, steps: int) -> Recording:
        tokens = self.layout.tokens
        self._tick_logits = self._read([self.layout.tick_token(self.step)])
        fired = np.flatnonzero(self.spike_logits() > 0)
        if fired.size:
            self._read(tokens.first("SPIKE") + fired)
        self.step += 1
        readouts = self._tick_logits[None, tokens.span("MOVE")].copy()
        return Recording(self.step - 1, np.full(len(fired), self.step - 1), fired.astype(np.int32), readouts)

    def spike_logits(self) -> np.ndarray:
        return self._tick_logits[self.layout.tokens.span("SPIKE")]

    def generate(self, new_tokens: int) -> list[int]:
        """What `generate()` emits after the next TICK. The engine is left as it was."""
        before = self.snapshot()
        cache, self._cache = self._cache, self.model.new_cache()
        try:
            self.restore(before)
            prompt = torch.tensor([[self.layout.tick_token(self.step)]], device=self.model.device)
            stream = self.model.generate(prompt, cache=self._cache, max_new_tokens=new_tokens, do_sample=False)
        finally:
            self._cache = cache
        return list(stream[0, 1:].tolist())

    def _heads(self, layer: int, name: str) -> torch.Tensor:
        return self._cache.heads(layer)[0, self.layout.layers[layer].heads.span(name)]

    def snapshot(self) -> State:
        arrays = {name: self._heads(*home)[:, 0].cpu().numpy() / np.float32(TINY) for name, home in HOMES.items()}
        return State(self.layout.labels.digest, self.step, ring=self._packed_ring(), **arrays)

    def _packed_ring(self) -> np.ndarray:
        """A neuron whose two copies differ, or hold anything but marks, gets a bit that no true ring has."""
        delayed, recent = (self._heads(1, copy).cpu().numpy() for copy in ("delayed", "recent"))
        neurons, slots = np.nonzero(delayed.view(np.uint32) | recent.view(np.uint32))
        marked = (delayed[neurons, slots] == RING_MARK * TINY) & (recent[neurons, slots] == RING_MARK * TINY)
        ring = np.zeros(len(delayed), np.uint32)
        np.bitwise_or.at(
            ring, neurons, np.where(marked & (slots < PHASES), 1 << slots, MALFORMED_RING).astype(np.uint32)
        )
        return ring

    def restore(self, state: State) -> None:
        check_state(state, self.layout)
        for name, home in HOMES.items():
            self._heads(*home)[:, 0] = torch.from_numpy(getattr(state, name) * np.float32(TINY))
        marks = (state.ring[:, None] >> np.arange(RING_KEY_DIMS, dtype=np.uint32)) & 1
        for copy in ("delayed", "recent"):
            self._heads(1, copy).copy_(torch.from_numpy(marks.astype(np.float32) * np.float32(RING_MARK * TINY)))
        self.step = state.step
