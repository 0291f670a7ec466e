"""A simulation's files, written as it goes, in memory that does not grow with its duration."""

import csv
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fly_core.connectomes.connectome import Connectome
from fly_core.dynamics import STEPS_PER_MS
from fly_core.engines.engine import Recording
from reports.plots import RASTER_BANDS, RASTER_SPANS, plot_raster
from reports.text import in_a_spreadsheet

SPIKE_SCHEMA = pa.schema([("step", pa.int64()), ("id", pa.int64())])
ROW_GROUP_SPIKES = 2**17
RATE_SPANS = 200


class RunFiles:
    def __init__(
        self, folder: Path, connectome: Connectome, roles: tuple[str, ...], steps: int, files: ExitStack
    ) -> None:
        self._folder, self._connectome, self._steps = folder, connectome, steps
        folder.mkdir(exist_ok=True)
        self._spike_file = files.enter_context(pq.ParquetWriter(folder / "spikes.parquet", SPIKE_SCHEMA))
        self._motor = csv.writer(files.enter_context((folder / "motor.csv").open("w", newline="", encoding="utf-8")))
        self._motor.writerow(["time_ms", *roles])
        self._waiting: list[Recording] = []
        self._waiting_spikes = 0
        self.spike_counts = np.zeros(len(connectome), np.int64)
        self._raster = np.zeros((min(RASTER_BANDS, len(connectome)), min(RASTER_SPANS, steps)), np.int64)
        self._activity = np.zeros(min(RATE_SPANS, steps), np.int64)

    def add(self, recording: Recording) -> None:
        offset = -recording.first_step % STEPS_PER_MS
        for ms, rates in enumerate(
            recording.readouts[offset::STEPS_PER_MS].tolist(), (recording.first_step + offset) // STEPS_PER_MS
        ):
            self._motor.writerow([ms, *(f"{rate:.4f}" for rate in rates)])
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
        bands, spans = self._raster.shape
        np.add.at(self.spike_counts, neurons, 1)
        np.add.at(self._raster, (neurons * bands // len(self._connectome), steps * spans // self._steps), 1)
        np.add.at(self._activity, steps * len(self._activity) // self._steps, 1)

    def finish(self, title: str) -> None:
        self._write_spikes()
        connectome, milliseconds = self._connectome, self._steps / STEPS_PER_MS
        with (self._folder / "rates.csv").open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["id", "type", "side", "spikes", "rate_hz"])
            columns = (connectome.ids, connectome.types, connectome.sides, self.spike_counts)
            for neuron_id, kind, side, spikes in zip(*(column.tolist() for column in columns), strict=True):
                table.writerow(
                    [
                        neuron_id,
                        in_a_spreadsheet(kind),
                        in_a_spreadsheet(side),
                        spikes,
                        round(1000 * spikes / milliseconds, 6),
                    ]
                )
        spans = len(self._activity)
        steps_in_span = np.diff(-(-np.arange(spans + 1) * self._steps // spans))
        per_second = self._activity / steps_in_span * 1000 * STEPS_PER_MS
        plot_raster(self._folder / "raster.png", self._raster, len(connectome), milliseconds, per_second, title)
