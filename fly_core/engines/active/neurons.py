"""Runs from rest that step only some neurons, and start again with more whenever another might have spiked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fly_core.compiler.layout import Layout
from fly_core.compiler.parameters import NeuronParameters
from fly_core.connectomes.connectome import without_rows
from fly_core.engines.active.ceilings import Ceilings
from fly_core.engines.engine import Recording, concatenate, play
from fly_core.engines.fused.engine import CircuitEngine
from fly_core.engines.fused.readout import Readout
from fly_core.engines.state import resting_state
from fly_core.inputs.stimulus import Write

# Shares of the threshold. A ceiling above the first makes all above the second join.
TOO_NEAR, NEAR = 0.9, 0.5
MOST_SHARE = 0.4
FIRST_STRIDE = 200
# What an arriving connection costs the ceilings, in steps of one neuron.
STEPS_PER_ARRIVAL = 20
NOBODY = np.empty(0, np.int64)


class ActiveNeurons:
    """Runs a fly from rest, stepping only the neurons that come near their threshold.

    While the others stay silent, the stepped neurons get the very inputs that they get in the whole network. So a run
    has the fused engine's spikes and readouts in every bit, whichever neurons were stepped for it.
    """

    def __init__(
        self, layout: Layout, parameters: NeuronParameters, *, threads: int = 1, most_share: float = MOST_SHARE
    ) -> None:
        """Start with no neuron stepped.

        All are stepped once more than `most_share` of them are, or once that would have cost less.
        """
        self._layout = layout
        self._parameters = parameters
        self._threads = threads
        self._most_share = most_share
        self._ceilings = Ceilings(parameters)
        self._silenced = NOBODY
        self._engine: CircuitEngine | None = None
        self.neurons = NOBODY
        self._has_run = False

    def perturb(self, excited: np.ndarray, silenced: np.ndarray) -> None:
        """Set who is excited and silenced in the coming runs.

        The stepped neurons stay while the same ones are excited, since they are likely to be enough again.
        """
        labels = self._layout.labels
        assert self._parameters.kick_synapses or not len(excited)
        if not np.array_equal(excited, labels.excited):
            self._layout = Layout(replace(labels, excited=excited), self._layout.adapt)
            self.neurons = NOBODY
            self._has_run = False
        elif np.array_equal(silenced, self._silenced):
            return
        self._silenced = silenced
        self._engine = None

    def run(self, writes: Sequence[Write], steps: int) -> Recording:
        labels = self._layout.labels
        gains = self._parameters.gains
        driven = gains[np.unique([labels.register_indices[write.target] for write in writes]).astype(int)].indices
        self._join(np.concatenate([labels.excited, driven, [0]]))  # an engine needs a neuron
        spike_steps, neurons = self._spikes(writes, steps)
        readout = Readout(self._parameters, resting_state(self._layout))
        return Recording(0, spike_steps, neurons, readout.follow(0, steps, spike_steps, neurons))

    def _spikes(self, writes: Sequence[Write], steps: int) -> tuple[np.ndarray, np.ndarray]:
        """Return a run's spikes, starting again with more neurons whenever an unstepped one might have spiked.

        In a first run the strides start short, since many neurons have yet to join.
        """
        everyone = len(self._layout.labels.ids)
        threshold = self._parameters.threshold
        counts = self._parameters.counts
        budget = everyone * steps if self._most_share < 1 else np.inf
        engine = self._at_rest()
        pieces = list[Recording]()
        followed = np.empty((2, 0), np.int64)
        until = steps if self._has_run else 0
        self._has_run = True
        self._ceilings.clear()
        while len(self.neurons) < everyone:
            until = min(steps, max(until, 3 * engine.step + FIRST_STRIDE))
            first = engine.step
            run = concatenate(pieces := [*pieces, *play(engine, writes, until)])
            spikes = np.stack([run.spike_steps, self.neurons[run.spike_neurons]])
            if not np.array_equal(spikes[:, : followed.shape[1]], followed):  # one that has joined does spike
                self._ceilings.clear()
                followed = followed[:, :0]
            new = spikes[:, followed.shape[1] :]
            followed = spikes
            sent_steps, senders = new[:, ~np.isin(new[1], self._silenced)]
            arrivals = int((counts.indptr[senders + 1] - counts.indptr[senders]).sum())
            if (budget := budget - len(self.neurons) * (until - first) - STEPS_PER_ARRIVAL * arrivals) < 0:
                self._join(np.arange(everyone))
                break
            highest = self._ceilings.follow(sent_steps, senders, NEAR * threshold)
            highest[self.neurons] = 0
            if highest.max() > TOO_NEAR * threshold:
                self._join(np.flatnonzero(highest))
                engine = self._at_rest()
                pieces = []
            elif until == steps:
                return run.spike_steps, spikes[1].astype(np.int32)
        run = concatenate(list(play(self._at_rest(), writes, steps)))
        return run.spike_steps, run.spike_neurons

    def _join(self, neurons: np.ndarray) -> None:
        everyone = len(self._layout.labels.ids)
        if len(joined := np.union1d(self.neurons, neurons)) > len(self.neurons):
            self.neurons = joined if len(joined) <= self._most_share * everyone else np.arange(everyone)
            self._engine = None

    def _at_rest(self) -> CircuitEngine:
        if self._engine:
            self._engine.restore(resting_state(self._engine.layout))
            return self._engine
        labels = self._layout.labels
        parameters = self._parameters
        neurons = self.neurons
        whole = len(neurons) == len(labels.ids)
        counts = parameters.counts if whole else parameters.counts[neurons][:, neurons]
        counts = without_rows(counts, np.flatnonzero(np.isin(neurons, self._silenced)))
        own = replace(labels, ids=labels.ids[neurons], roles=(), excited=np.searchsorted(neurons, labels.excited))
        roleless = {"members": parameters.members[:0, : len(neurons)], "readout_lifts": parameters.readout_lifts[:0]}
        part = replace(parameters, counts=counts, gains=parameters.gains[:, neurons], **roleless)
        self._engine = CircuitEngine(Layout(own, self._layout.adapt), part, threads=self._threads if whole else 1)
        return self._engine
