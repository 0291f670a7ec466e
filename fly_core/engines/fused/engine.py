"""The fused engine: sets up the kernel's buffers from the weights, and moves state in and out of them."""

import os
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from fly_core import limits
from fly_core.compiler import leaks
from fly_core.compiler.decoding import read_circuit
from fly_core.compiler.scales import FLOOR
from fly_core.compiler.weights import Weights
from fly_core.dynamics import LOOK_BACK, PHASES, REFRACTORY_STEPS
from fly_core.engines.engine import Engine, Recording
from fly_core.engines.fused import buffers
from fly_core.engines.fused.barrier import ABANDONED, new_barrier
from fly_core.engines.fused.kernel import run_lane
from fly_core.engines.fused.readout import Readout
from fly_core.engines.state import State, check_state, phases_before, resting_state
from fly_core.errors import InputError

TILES = (64, 128, 256, 512, 1024, 2048, 4096)
DEFAULT_TILE = 256
NEURONS_WORTH_A_THREAD = 16_384
SPARE_SPIKES = 2**18


def default_threads(neurons: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, neurons // NEURONS_WORTH_A_THREAD))


class FusedEngine(Engine):
    """Threads, tile and block change the speed and never a bit."""

    stride = 100 * LOOK_BACK

    def __init__(
        self, weights: Weights, *, threads: int | None = None, tile: int = DEFAULT_TILE, block: int = LOOK_BACK
    ) -> None:
        super().__init__(weights.layout)
        self._neurons = len(self.layout.labels.ids)
        threads = default_threads(self._neurons) if threads is None else threads
        if not (1 <= threads <= limits.THREADS and tile in TILES and 1 <= block <= LOOK_BACK):
            raise InputError(f"threads must be 1 to {limits.THREADS}, block 1 to {LOOK_BACK}, and tile one of {TILES}")
        tiles = -(-self._neurons // tile)
        self.threads, self.tile, self.block = min(threads, tiles), tile, block

        self._circuit = circuit = read_circuit(weights)
        modes = (circuit.slow, circuit.fast, circuit.adaptation or circuit.slow)
        numbers = [number for mode in modes for number in (mode.lift, leaks.rate(mode.logit))]
        self._numbers = buffers.Numbers(*np.array([*numbers, FLOOR, circuit.threshold], np.float32))
        self._cells = buffers.new_cells(tiles * tile)
        self._wiring = buffers.new_wiring(circuit.counts, tiles, tile, self.threads)
        self._mail = buffers.new_mail(circuit.counts, tiles, tile, self.threads)
        self._log = buffers.new_log(tiles * tile, self.threads)
        self._spikes = np.empty((2, tiles * tile + SPARE_SPIKES), np.int64)
        self._helpers = ThreadPoolExecutor(self.threads, "flylock")

        # One step, taken back, compiles the kernel and starts the threads, so that stepping is only stepping.
        self.restore(resting_state(self.layout))
        self._advance(1)
        self.restore(resting_state(self.layout))

    @property
    def levels(self) -> np.ndarray:
        return self._levels

    def _write(self, register: int, level: int) -> None:
        gains = self._circuit.gains
        entries = slice(gains.indptr[register], gains.indptr[register + 1])
        members = gains.indices[entries]
        self._drive[members] += gains.data[entries] * (np.float32(level) - self._levels[register])
        self._levels[register] = level
        self._set_tonic(members)

    def _set_tonic(self, neurons: np.ndarray | slice) -> None:
        self._cells.tonic[neurons] = self._drive[neurons] * np.float32(self._circuit.drive_synapses) + np.float32(FLOOR)

    def _advance(self, steps: int) -> Recording:
        barrier = new_barrier()
        plan = (self.step, int(steps), self.block, self.tile.bit_length() - 1, self.layout.adapt)
        arguments = (*plan, self._numbers, self._cells, self._wiring, self._mail, self._log, barrier, self._spikes)
        helpers = []
        try:
            for lane in range(1, self.threads):
                helpers.append(self._helpers.submit(run_lane, lane, *arguments))
            done, written = run_lane(0, *arguments)
        except BaseException:
            barrier[ABANDONED] = 1  # or after an interrupt the helpers would wait for lane 0 for ever
            wait(helpers)
            raise
        for helper in helpers:
            helper.result()
        spikes = self._spikes[:, :written]
        first_step, self.step = self.step, self.step + done
        readouts = self._readout.follow(first_step, done, spikes)
        return Recording(first_step, spikes[0].copy(), spikes[1].astype(np.int32), readouts)

    def membranes(self) -> np.ndarray:
        """What the threshold was applied to in the step that has just run, in mV above rest."""
        cells, real = self._cells, slice(self._neurons)
        return np.where(cells.wait[real] == REFRACTORY_STEPS, cells.peak[real], cells.slow[real] - cells.fast[real])

    @property
    def adaptations(self) -> np.ndarray:
        return self._cells.adaptation[: self._neurons * self.layout.adapt]

    def spike_logits(self) -> np.ndarray:
        excess = self.membranes() - self.adaptations if self.layout.adapt else self.membranes()
        return excess - self._numbers.threshold

    def snapshot(self) -> State:
        cells, real = self._cells, slice(self._neurons)
        waits = cells.wait[real].astype(np.int64)
        return State(
            labels=self.layout.labels.digest,
            step=self.step,
            phases=phases_before(self.step),
            levels=self._levels.copy(),
            ring=np.where(waits >= 0, 1 << (self.step + waits) % PHASES, 0).astype(np.uint32),
            slow=cells.slow[real].copy(),
            fast=cells.fast[real].copy(),
            adaptation=self.adaptations.copy(),
            readouts=self._readout.rates.copy(),
        )

    def restore(self, state: State) -> None:
        check_state(state, self.layout)
        cells, real = self._cells, slice(self._neurons)
        self.step, self._levels = int(state.step), state.levels.copy()
        self._drive = (self._levels @ self._circuit.gains).astype(np.float32)
        self._readout = Readout(self._circuit, state)
        for array in (*cells, self._mail.inboxes, self._log.sizes):
            array.fill(0)
        cells.slow[real], cells.fast[real], self.adaptations[:] = state.slow, state.fast, state.adaptation
        cells.tonic.fill(FLOOR)
        self._set_tonic(real)
        cells.wait.fill(-1)
        lane_starts = self._wiring.lane_tiles * self.tile
        for step in range(self.step - PHASES, self.step):
            fired = np.flatnonzero(state.ring == 1 << step % PHASES)
            cells.wait[fired] = step + PHASES - self.step
            for lane, own in enumerate(np.split(fired, np.searchsorted(fired, lane_starts[1:-1]))):
                self._log.neurons[step % buffers.LOG_STEPS, lane_starts[lane] :][: len(own)] = own
                self._log.sizes[lane, step % buffers.LOG_STEPS] = len(own)
