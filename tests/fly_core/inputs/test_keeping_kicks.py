"""Whatever is done to a `Stimulus` as a list, its kicks reach the fly."""

import copy
import pickle
from dataclasses import astuple, replace

import pytest
from input_helpers import FOLDER, write_five

import flylock
from flylock import InputError, Kicks, Stimulus, Write

WRITES = [Write(9, "id:50", 0), Write(2, "id:50", 1)]
KICKS = Kicks([3, 40], [1, 1])
WAYS = {
    "slice": lambda s: s[1:],
    "empty slice": lambda s: s[:0],
    "copy": lambda s: s.copy(),
    "copy.copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda s: pickle.loads(pickle.dumps(s)),
    "constructor": Stimulus,
    "sum": lambda s: s + WRITES,
    "sum from the left": lambda s: WRITES + s,
    "sum with itself": lambda s: s + copy.deepcopy(s),
    "product": lambda s: 2 * s * 2,
    "sorted": sorted,
    "list": list,
    "tuple": tuple,
    "reversed": reversed,
    "unpacked": lambda s: [*WRITES, *s],
    "filtered": lambda s: (write for write in s if write.level),
    "shifted": lambda s: [replace(write, step=write.step + 1) for write in s],
}


@pytest.fixture
def batch():
    write_five()
    return flylock.new_batch(flylock.compile_fly(FOLDER, ["id:50"], excite=1), 2, device="cpu")


def spikes_of_the_excited(recording):
    return recording.spike_steps[recording.spike_neurons == 0].tolist()


@pytest.mark.parametrize("way", WAYS)
def test_the_kicks_are_kept(batch, way):
    kicked, plain = batch.advance(60, [WAYS[way](Stimulus(WRITES, KICKS)), WRITES])
    assert spikes_of_the_excited(kicked) == [4, 41]
    assert spikes_of_the_excited(plain) == []


def test_a_sum_has_the_kicks_of_both():
    both = Stimulus(WRITES, KICKS)
    both += Stimulus([], Kicks([40, 7], [1, 1]))
    assert both.kicks.steps.tolist() == [3, 7, 40]


def test_a_write_that_is_added_later_carries_them_too():
    stimulus = Stimulus([], KICKS)
    stimulus.append(WRITES[0])
    assert Stimulus(sorted(stimulus)).kicks is KICKS


def test_kicks_that_are_given_take_the_place_of_the_old():
    assert not len(Stimulus(list(Stimulus(Stimulus(WRITES, KICKS), Kicks([], [])))).kicks)


def test_carried_kicks_are_no_part_of_a_writes_value():
    assert Stimulus(WRITES, KICKS) == WRITES
    assert astuple(Stimulus(WRITES, KICKS)[0]) == (9, "id:50", 0)


def test_kicks_alone_that_have_become_empty_lists_are_refused(batch):
    with pytest.raises(InputError, match="every stimulus is an empty list"):
        batch.advance(60, [sorted(Stimulus([], KICKS))] * 2)
