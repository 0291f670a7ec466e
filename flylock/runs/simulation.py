"""A finished simulation, and its record."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from flylock.package.versions import versions
from flylock.runs.rates import Rates
from flylock.runs.trial_files import SHIU, shiu_table

if TYPE_CHECKING:
    import pandas as pd

FORMAT, VERSION = "flylock.run", 1


@dataclass(frozen=True)
class Simulation:
    """`record` is what run.json holds."""

    folder: Path
    record: dict[str, Any]
    _rates: Rates = field(repr=False, compare=False)

    @property
    def spikes(self) -> int:
        return int(self.record["spikes"])

    @property
    def step_seconds(self) -> float:
        return float(self.record["step_seconds"])

    def spike_table(self) -> pa.Table:
        """The columns `step` and `id`, and `trial` if there are several; all are 64-bit integers."""
        return pq.read_table(self.folder / "spikes.parquet")

    def spike_frame(self) -> "pd.DataFrame":
        return self.spike_table().to_pandas()

    def shiu_frame(self) -> "pd.DataFrame":
        """`t` in seconds, `trial`, `flywire_id` and `exp_name`."""
        if "trials" in self.record:
            return pq.read_table(self.folder / SHIU).to_pandas()
        steps, ids = (column.to_numpy() for column in self.spike_table().columns)
        return shiu_table(steps, ids, 0, self.record["inputs"]["stimulus"]["name"]).to_pandas()

    def rate_frame(self) -> "pd.DataFrame":
        """A row for each neuron: `id`, `type`, `side`, `spikes`, and `rate_hz` and `std_hz` over the trials."""
        return self._rates.neurons().to_pandas()

    def type_frame(self) -> "pd.DataFrame":
        """A row for each type: `type`, `neurons`, `spikes`, `rate_hz` and `std_hz`."""
        return self._rates.types().to_pandas()


def run_record(rates: Rates, inputs: dict[str, Any], **facts: Any) -> dict[str, Any]:
    spikes = rates.by_neuron.spikes
    counts = {"spikes": int(spikes.sum()), "active_neurons": int(np.count_nonzero(spikes))}
    return {"format": FORMAT, "version": VERSION, **counts, **facts, "inputs": inputs, "versions": versions()}
