"""The two forms of a table of spikes: flylock's own, and Shiu's."""

import numpy as np
import pyarrow as pa

from fly_core.inputs.kicks import STEPS_PER_SECOND

SPIKE_SCHEMA = pa.schema([("step", pa.int64()), ("id", pa.int64())])
TRIAL_SPIKE_SCHEMA = SPIKE_SCHEMA.append(pa.field("trial", pa.int64()))
SHIU = "shiu.parquet"
SHIU_SCHEMA = pa.schema(
    [("t", pa.float64()), ("trial", pa.int64()), ("flywire_id", pa.int64()), ("exp_name", pa.string())]
)


def spike_table(steps: np.ndarray, ids: np.ndarray, trials: np.ndarray | int | None = None) -> pa.Table:
    """Return spikes or kicks by step and ID, and by trial if one is given for each or for all."""
    if trials is None:
        return pa.table([steps, ids], SPIKE_SCHEMA)
    return pa.table([steps, ids, np.full(len(ids), trials)], TRIAL_SPIKE_SCHEMA)


def shiu_table(steps: np.ndarray, ids: np.ndarray, trial: int, name: str) -> pa.Table:
    """Return one trial in Shiu's columns. Times are Brian2's own product of the step and its length."""
    columns = steps * (1 / STEPS_PER_SECOND), np.full(len(ids), trial), ids, pa.repeat(name, len(ids))
    return pa.table(list(columns), SHIU_SCHEMA)
