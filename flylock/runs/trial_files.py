"""The files of a simulation in trials, written a trial at a time."""

import csv
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fly_core.connectomes.connectome import Connectome
from fly_core.dynamics import STEPS_PER_MS
from fly_core.inputs.kicks import STEPS_PER_SECOND
from flylock.campaigns.jobs import Result
from flylock.runs.rates import Rates, write_csv
from flylock.runs.run_files import SPIKE_SCHEMA, Raster, motor_rows

SHIU = "shiu.parquet"
SHIU_SCHEMA = pa.schema(
    [("t", pa.float64()), ("trial", pa.int64()), ("flywire_id", pa.int64()), ("exp_name", pa.string())]
)


def shiu_table(steps: np.ndarray, ids: np.ndarray, trial: int, name: str) -> pa.Table:
    """Times are Brian2's own product of the step and its length."""
    columns = steps * (1 / STEPS_PER_SECOND), np.full(len(ids), trial), ids, pa.repeat(name, len(ids))
    return pa.table(list(columns), SHIU_SCHEMA)


class TrialFiles:
    def __init__(
        self, folder: Path, connectome: Connectome, steps: int, trials: int, name: str, files: ExitStack
    ) -> None:
        self._folder, self._ids, self._trials, self._name = folder, connectome.ids, trials, name
        self._schema = SPIKE_SCHEMA.append(pa.field("trial", pa.int64())) if trials > 1 else SPIKE_SCHEMA
        self._spikes, self._kicks, self._shiu = (
            files.enter_context(pq.ParquetWriter(folder / file, schema))
            for file, schema in (("spikes.parquet", self._schema), ("kicks.parquet", self._schema), (SHIU, SHIU_SCHEMA))
        )
        self._raster, self.rates = Raster(len(connectome), steps), Rates(connectome, steps)
        self._readouts = np.zeros((-(-steps // STEPS_PER_MS), 1))

    def add(self, trial: int, result: Result) -> None:
        steps, neurons = result["spike_steps"], result["spike_neurons"]
        self._spikes.write_table(self._table(steps, self._ids[neurons], trial))
        self._kicks.write_table(self._table(result["kick_steps"], result["kick_ids"], trial))
        self._shiu.write_table(shiu_table(steps, self._ids[neurons], trial, self._name))
        self.rates.add(*np.unique(neurons, return_counts=True))
        self._readouts = self._readouts + result["readouts"]
        if not trial:
            self._raster.add(steps, neurons)

    def _table(self, steps: np.ndarray, ids: np.ndarray, trial: int) -> pa.Table:
        return pa.table([steps, ids, np.full(len(ids), trial)][: len(self._schema)], self._schema)

    def finish(self, roles: tuple[str, ...], title: str) -> None:
        write_csv(self._folder / "rates.csv", self.rates.neurons())
        write_csv(self._folder / "types.csv", self.rates.types())
        with (self._folder / "motor.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([["time_ms", *roles], *motor_rows(0, self._readouts / self._trials)])
        self._raster.plot(
            self._folder / "raster.png", f"{title}\ntrial 0 of {self._trials:,}" if self._trials > 1 else title
        )
