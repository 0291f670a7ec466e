"""The layers as a batch of flies. A step is two forwards: the TICK, then all its SPIKE and KICK tokens."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
import torch

from fly_core.engines.batch import Batch, Stimuli
from fly_core.engines.cuda.graphs import Launch, capture, current_gpu
from fly_core.engines.engine import Recording, end_at_a_write, writes_within
from fly_core.engines.fused.engine import check_threads
from fly_core.engines.state import State
from fly_core.engines.stock.decoder import Decoder, Layers
from fly_core.engines.stock.heads import Heads
from fly_core.inputs.stimulus import kicks_of
from fly_core.support.devices import choose_device

STEPS_BETWEEN_READS = 50  # on a GPU


class StockBatch(Batch):
    engine = "stock"

    def __init__(
        self, model: Layers, rows: int, *, device: str = "cpu", graphs: bool = True, threads: int | None = None
    ) -> None:
        """Move the model to the device. `threads` holds for all of PyTorch in this process. `graphs` is for CUDA."""
        super().__init__(model.layout, rows)
        if threads is not None:
            torch.set_num_threads(check_threads(threads))
        self.threads = torch.get_num_threads()
        on_gpu = choose_device(device) == "cuda"
        if on_gpu:
            model.prove_on_gpu(graphs=graphs)
            model.to(current_gpu())
        self.stride = STEPS_BETWEEN_READS if on_gpu else 1
        self._decoder = decoder = Decoder(model, rows, self.stride)
        self._step: Launch | None = decoder.step if on_gpu else None
        self._read_inserted: Launch = decoder.read_inserted
        if on_gpu and graphs:
            (self._step, self._read_inserted), self.capture_seconds = capture([decoder.step, decoder.read_inserted])
        self._fill(decoder.inserted, [self.layout.tokens.first("INIT")] * rows)
        self._read_inserted()
        self._set_ticks()

    def _fill(self, buffer: torch.Tensor, tokens: Sequence[int]) -> None:
        buffer.copy_(torch.tensor([*tokens, *[self._decoder.pad] * (self.rows - len(tokens))], device="cpu"))

    def _set_ticks(self) -> None:
        self._fill(self._decoder.ticks, [self.layout.tick_token(self.step)] * self.flies)

    def _insert(self, writes: Sequence[tuple[int, float] | None]) -> None:
        """For each of the first flies, a register and its level, or nothing."""
        tokens = [self._decoder.pad] * self.rows
        fractions = [0.0] * self.rows
        for fly, write in enumerate(writes):
            if write:
                tokens[fly] = self.layout.drive_token(write[0], int(write[1]))
                fractions[fly] = write[1] % 1
        self._fill(self._decoder.inserted, tokens)
        self._decoder.fractions.copy_(torch.tensor(fractions, dtype=torch.float32, device="cpu"))
        self._read_inserted()

    def _write(self, fly: int, register: int, level: float) -> None:
        self._insert([*[None] * fly, (register, level)])

    def follow(self, stimuli: Stimuli, end: int) -> list[Recording]:
        start = self.step
        registers = self.layout.labels.register_indices
        end = min(end_at_a_write(writes, start, min(end, start + self.stride)) for writes in stimuli)
        if len(self.layout.labels.excited):
            self._plan_kicks(stimuli, end)
        recordings = self._run(end - start)
        self.step = end
        due = [
            [(registers[write.target], write.level) for write in writes_within(each, start, end)] for each in stimuli
        ]
        for one_per_fly in zip_longest(*due):
            self._insert(one_per_fly)
        return recordings

    def _plan_kicks(self, stimuli: Stimuli, end: int) -> None:
        kicked = np.zeros(self._decoder.kicks.shape, np.bool_)
        for fly, writes in enumerate(stimuli):
            steps, ids = kicks_of(writes).within(self.step, end)
            kicked[steps - self.step, fly, self.layout.labels.places_of(ids)] = True
        self._decoder.kicks.copy_(torch.from_numpy(kicked))

    def _run(self, steps: int) -> list[Recording]:
        decoder = self._decoder
        decoder.recorded.zero_()
        for _ in range(steps):
            (self._step or self._step_on_the_cpu)()
        offsets, rows, neurons = decoder.fired[:steps].nonzero().cpu().numpy().T
        readouts = decoder.readouts[:steps].cpu().numpy()
        return [
            Recording(
                self.step,
                self.step + offsets[rows == fly],
                neurons[rows == fly].astype(np.int32),
                readouts[:, fly].copy(),
            )
            for fly in range(self.flies)
        ]

    def _step_on_the_cpu(self) -> None:
        """Where looking costs nothing, a step without spikes or kicks is spared its second forward."""
        self._decoder.read_tick()
        if self._decoder.fired.any() or self._decoder.kicks.any():
            self._decoder.read_spikes()

    def _spike_logits(self, fly: int) -> np.ndarray:
        return self._decoder.logits[fly, self.layout.tokens.span("SPIKE")].cpu().numpy().copy()

    def _snapshot(self, fly: int) -> State:
        return Heads(self.layout, self._decoder.cache, fly).read(self.step)

    def _restore(self, states: Sequence[State]) -> None:
        for fly, state in enumerate(states):
            Heads(self.layout, self._decoder.cache, fly).write(state)
        self._set_ticks()
