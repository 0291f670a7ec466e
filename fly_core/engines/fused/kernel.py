"""The hot path. A TICK sees spikes from 19 steps back, so each neuron can run a block of 19 steps alone."""

import numpy as np
from numba import uint32, uint64
from numba.cpython.unsafe.numbers import trailing_zeros

from fly_core.dynamics import LOOK_BACK, PHASES
from fly_core.engines.fused.barrier import meet
from fly_core.engines.fused.buffers import LOG_STEPS, Cells, Log, Mail, Numbers, Wiring
from fly_core.engines.fused.jit import cached, inlined
from fly_core.engines.fused.vectors import WIDTH, bits, load, prefetch, splat, store, where


@cached
def run_lane(
    lane: int,
    first_step: int,
    steps: int,
    block: int,
    tile_bits: int,
    adapt: bool,
    numbers: Numbers,
    cells: Cells,
    wiring: Wiring,
    mail: Mail,
    log: Log,
    barrier: np.ndarray,
    spikes: np.ndarray,
) -> tuple[int, int]:
    """Every thread runs this for its lane. Returns the steps run and the spikes written to `spikes[0 or 1, :]`.

    It stops early, between blocks, when `spikes` lacks room for every neuron to fire once more.
    """
    lanes, tile = len(wiring.lane_tiles) - 1, 1 << tile_bits
    inbox = mail.inboxes[lane]
    done = written = blocks = 0
    while done < steps and written + len(cells.slow) <= spikes.shape[1]:
        now, span = first_step + done, min(block, steps - done)
        _post_events(lane, now, span, tile_bits, wiring, mail, log)
        for offset in range(span):
            log.sizes[lane, (now + offset) % LOG_STEPS] = 0
        lane_start = wiring.lane_tiles[lane] << tile_bits
        for index in range(wiring.lane_tiles[lane], wiring.lane_tiles[lane + 1]):
            for event in range(uint64(mail.bag_starts[index]), uint64(mail.bag_ends[lane, index])):
                inbox[mail.slots[event]] += mail.amounts[event]
            for start in range(0, tile, WIDTH):
                first = (index << tile_bits) + start
                if adapt:
                    _step_vector(True, first, now, span, inbox, start, tile, numbers, cells, log, lane, lane_start)
                else:
                    _step_vector(False, first, now, span, inbox, start, tile, numbers, cells, log, lane, lane_start)
        blocks += 1
        if not meet(barrier, blocks * lanes):
            break
        written = _copy_spikes(lane, now, span, lane_start, log, spikes, written)
        done += span
    return done, written


@inlined
def _post_events(lane: int, now: int, span: int, tile_bits: int, wiring: Wiring, mail: Mail, log: Log) -> None:
    """Sort the connections of the spikes that arrive in this block into the bags of this lane's tiles."""
    ends, shift, inside = mail.bag_ends[lane], uint32(tile_bits), uint32((1 << tile_bits) - 1)
    for index in range(wiring.lane_tiles[lane], wiring.lane_tiles[lane + 1]):
        ends[index] = mail.bag_starts[index]
    for offset in range(span):
        sent, row = (now + offset - LOOK_BACK) % LOG_STEPS, uint32(offset << tile_bits)
        for source in range(len(wiring.lane_tiles) - 1):
            first = wiring.lane_tiles[source] << tile_bits
            for position in range(first, first + log.sizes[source, sent]):
                sender = log.neurons[sent, position]
                for edge in range(uint64(wiring.starts[sender, lane]), uint64(wiring.starts[sender, lane + 1])):
                    receiver = wiring.receivers[edge]
                    bag = receiver >> shift
                    end = ends[bag]
                    mail.slots[end], mail.amounts[end] = row + (receiver & inside), wiring.counts[edge]
                    ends[bag] = end + uint32(1)


@inlined
def _step_vector(
    adapt: bool,
    first: int,
    now: int,
    span: int,
    inbox: np.ndarray,
    start: int,
    tile: int,
    numbers: Numbers,
    cells: Cells,
    log: Log,
    lane: int,
    lane_start: int,
) -> None:
    """One vector of neurons through one block: the layers' operations, in the layers' order."""
    slow, fast, wait = load(cells.slow, first), load(cells.fast, first), load(cells.wait, first)
    tonic, zero, floor = load(cells.tonic, first), splat(0), splat(numbers.floor)
    adaptation = load(cells.adaptation, first) if adapt else zero
    for offset in range(span):
        arrived = load(inbox, start + offset * tile)
        store(inbox, start + offset * tile, zero)
        recent = wait > splat(offset)
        slow_input, fast_input = where(recent, floor, arrived + tonic), where(recent, floor, arrived + floor)
        slow = slow + (slow_input * splat(numbers.slow_lift) - slow) * splat(numbers.slow_rate)
        fast = fast + (fast_input * splat(numbers.fast_lift) - fast) * splat(numbers.fast_rate)
        membrane = excess = slow - fast
        if adapt:
            lift = splat(numbers.adaptation_lift)
            adaptation = adaptation + (where(recent, lift, floor * lift) - adaptation) * splat(numbers.adaptation_rate)
            excess = membrane - adaptation
        over = excess > splat(numbers.threshold)
        fired = bits(over)
        if fired:
            slow, fast, wait = (
                where(over, zero, slow),
                where(over, zero, fast),
                where(over, splat(offset + PHASES), wait),
            )
            store(cells.peak, first, where(over, membrane, load(cells.peak, first)))
            slot = (now + offset) % LOG_STEPS
            while fired:
                log.neurons[slot, lane_start + log.sizes[lane, slot]] = first + np.int64(trailing_zeros(fired))
                log.sizes[lane, slot] += 1
                fired &= fired - uint64(1)
    store(cells.slow, first, slow)
    store(cells.fast, first, fast)
    wait = wait - splat(span)
    store(cells.wait, first, where(wait > splat(-1), wait, splat(-1)))
    if adapt:
        store(cells.adaptation, first, adaptation)


@inlined
def _copy_spikes(lane: int, now: int, span: int, lane_start: int, log: Log, spikes: np.ndarray, written: int) -> int:
    """Lanes lie in neuron order, so each one's place in the sorted output follows from the sizes alone."""
    for step in range(now, now + span):
        slot = step % LOG_STEPS
        for source in range(len(log.sizes)):
            if source == lane:
                for position in range(log.sizes[lane, slot]):
                    spikes[0, written + position] = step
                    spikes[1, written + position] = log.neurons[slot, lane_start + position]
            written += log.sizes[source, slot]
    return written
