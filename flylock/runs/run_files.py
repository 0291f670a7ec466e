"""A simulation's files, written as it goes, in memory that does not grow with its duration."""

import csv
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fly_core.connectomes.connectome import Connectome
from fly_core.dynamics import STEPS_PER_MS
from fly_core.engines.engine import Recording
from flylock.runs.rates import Rates, write_csv
from reports.render.plots import RASTER_BANDS, RASTER_SPANS, plot_raster

SPIKE_SCHEMA = pa.schema([("step", pa.int64()), ("id", pa.int64())])
ROW_GROUP_SPIKES = 2**17
RATE_SPANS = 200


class Raster:
    def __init__(self, neurons: int, steps: int) -> None:
        self._neurons, self._steps = neurons, steps
        self._dots = np.zeros((min(RASTER_BANDS, neurons), min(RASTER_SPANS, steps)), np.int64)
        self._activity = np.zeros(min(RATE_SPANS, steps), np.int64)

    def add(self, steps: np.ndarray, neurons: np.ndarray) -> None:
        bands, spans = self._dots.shape
        np.add.at(self._dots, (neurons.astype(np.int64) * bands // self._neurons, steps * spans // self._steps), 1)
        np.add.at(self._activity, steps * len(self._activity) // self._steps, 1)

    def plot(self, path: Path, title: str) -> None:
        spans = len(self._activity)
        steps_in_span = np.diff(-(-np.arange(spans + 1) * self._steps // spans))
        per_second = self._activity / steps_in_span * 1000 * STEPS_PER_MS
        plot_raster(path, self._dots, self._neurons, self._steps / STEPS_PER_MS, per_second, title)


def motor_rows(first_ms: int, readouts: np.ndarray) -> Iterator[list[object]]:
    return ([ms, *(f"{rate:.4f}" for rate in rates)] for ms, rates in enumerate(readouts.tolist(), first_ms))


class RunFiles:
    def __init__(
        self, folder: Path, connectome: Connectome, roles: tuple[str, ...], steps: int, files: ExitStack
    ) -> None:
        self._folder, self._connectome = folder, connectome
        folder.mkdir(exist_ok=True)
        self._spike_file = files.enter_context(pq.ParquetWriter(folder / "spikes.parquet", SPIKE_SCHEMA))
        self._motor = csv.writer(files.enter_context((folder / "motor.csv").open("w", newline="", encoding="utf-8")))
        self._motor.writerow(["time_ms", *roles])
        self._waiting: list[Recording] = []
        self._waiting_spikes = 0
        self._spike_counts = np.zeros(len(connectome), np.int64)
        self._raster, self.rates = Raster(len(connectome), steps), Rates(connectome, steps)

    def add(self, recording: Recording) -> None:
        offset = -recording.first_step % STEPS_PER_MS
        first_ms = (recording.first_step + offset) // STEPS_PER_MS
        self._motor.writerows(motor_rows(first_ms, recording.readouts[offset::STEPS_PER_MS]))
        if len(recording.spike_steps):
            self._waiting.append(recording)
            self._waiting_spikes += len(recording.spike_steps)
        if self._waiting_spikes >= ROW_GROUP_SPIKES or len(self._waiting) > 100:
            self._write_spikes()

    def _write_spikes(self) -> None:
        if not self._waiting:
            return
        steps = np.concatenate([recording.spike_steps for recording in self._waiting])
        neurons = np.concatenate([recording.spike_neurons for recording in self._waiting], dtype=np.int64)
        self._waiting, self._waiting_spikes = [], 0
        self._spike_file.write_table(pa.table([steps, self._connectome.ids[neurons]], SPIKE_SCHEMA))
        np.add.at(self._spike_counts, neurons, 1)
        self._raster.add(steps, neurons)

    def finish(self, title: str) -> None:
        self._write_spikes()
        self.rates.add(np.arange(len(self._spike_counts)), self._spike_counts)
        write_csv(self._folder / "rates.csv", self.rates.neurons().drop_columns("std_hz"))
        self._raster.plot(self._folder / "raster.png", title)
