import os
import subprocess
import sys

import pyarrow.parquet as pq


def spike_rows(table):
    return list(zip(table["step"].to_pylist(), table["id"].to_pylist(), strict=True))


def expected_spikes(shared, name):
    return pq.read_table(shared / "expected" / f"{name}.parquet").replace_schema_metadata()


def run_python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)


def run_flylock(*arguments, **environment):
    return run_python("-m", "flylock", *arguments, **environment)
