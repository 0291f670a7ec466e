"""float64.py's step on a GPU. The NumPy run goes along beside it, and must give the same bits."""

import numpy as np

from references.neurons.experiment import Experiment
from references.neurons.float64 import ADAPTATION_MV, KICK_MV, REFRACTORY, SYNAPSE_MV, A, Array, B, D, Float64

COMPARED_EVERY_STEPS = 100


class GpuReferenceError(RuntimeError):
    pass


class GpuFloat64(Float64):
    """`Float64` on a GPU, checked against a NumPy run that steps beside it.

    The readout and the levels follow from the spikes and the stimulus alone, so they are the NumPy run's.
    """

    def __init__(self, experiment: Experiment, steps: int) -> None:
        import torch

        super().__init__(experiment)
        self.arrays = torch
        self._steps = steps
        self._numpy = Float64(experiment)
        self.readout = self._numpy.readout
        self.levels = self._numpy.levels
        for name in ("u", "g", "theta", "drive", "last", "free", "excited", "added_to_g", "added_to_u"):
            setattr(self, name, self._upload(getattr(self, name)))
        synapses = experiment.network.synapses
        self._receivers = self._upload(synapses.indices)
        self._counts = self._upload(synapses.data)

    def _upload(self, array: np.ndarray) -> Array:
        return self.arrays.tensor(array, device="cuda")

    def on_cpu(self, array: Array) -> np.ndarray:
        return array if isinstance(array, np.ndarray) else np.asarray(array.cpu().numpy())

    def where(self, mask: Array) -> np.ndarray:
        return self.on_cpu(mask.nonzero()[:, 0])

    def leak(self) -> None:
        self._numpy.leak()
        if self.experiment.adapt:
            self.theta = D * self.theta + (1 - D) * ADAPTATION_MV * self._upload(self.readout.recent).double()
        self.free = (self.last <= self.step - REFRACTORY).index_fill_(0, self.excited, True)
        self.u = A * self.u + (A - B) / 3 * self.g
        self.g *= B
        self.clear_vanishing()

    def crossings(self) -> np.ndarray:
        found = super().crossings()
        if not np.array_equal(found, self._numpy.crossings()):
            raise GpuReferenceError(f"float64 on the GPU and in NumPy give different spikes at step {self.step}")
        return found

    def finish(self, fired: np.ndarray) -> None:
        self._numpy.finish(fired)
        if self.step in self.experiment.changes:
            self.drive = self._upload(self._numpy.drive)
        network = self.experiment.network
        spiking = self._upload(fired.astype(np.int64))
        entries = self._upload(network.connections_from(self.in_flight.pop(0)))
        arrived = self.last.new_zeros(len(self.last)).index_add_(
            0, self._receivers[entries], self._counts[entries].int()
        )
        deaf = (~self.free).index_fill_(0, spiking, True)
        self.added_to_g = (SYNAPSE_MV * network.scale * arrived.double()).masked_fill_(deaf, 0)
        kicked = self._upload(np.array(self.experiment.kicks.get(self.step, []), np.int64))
        kicks = self.arrays.zeros_like(self.u).index_fill_(0, kicked, KICK_MV)
        self.added_to_u = (self.drive + kicks).masked_fill_(deaf, 0)
        self.g += self.added_to_g
        self.u += self.added_to_u

        for quantity, value in ((self.u, 0), (self.g, 0), (self.last, self.step)):
            quantity.index_fill_(0, spiking, value)
        self.in_flight.append(fired)
        self.step += 1
        if self.step % COMPARED_EVERY_STEPS == 0 or self.step == self._steps:
            self.confirm()

    def confirm(self) -> None:
        for name in ("u", "g", "theta", "last", "added_to_g", "added_to_u"):
            if self.on_cpu(getattr(self, name)).tobytes() != getattr(self._numpy, name).tobytes():
                raise GpuReferenceError(f"float64 on the GPU and in NumPy give different {name} by step {self.step}")
