"""Runs one unit of an experiment, and stores its result."""

import json
import time
from pathlib import Path
from typing import Any

from fly_core.circuits.arithmetic import repeatable
from fly_core.circuits.cuts.circuit import Circuit
from fly_core.support.cache import write_cached
from flylock.circuits.design import find_experiment
from flylock.circuits.unit import Unit
from reports.schema.circuit import UnitResult
from reports.schema.entries import plain


def run_unit(
    experiment: str, result: Path, circuit: Circuit, condition: str, seed: int, settings: dict[str, Any], device: str
) -> None:
    declared = find_experiment(experiment)
    began = time.monotonic()
    unit = Unit(circuit, condition, seed, type(declared.full)(**settings), device, result.parent)
    with repeatable(seed, device):
        outcome = declared.run(unit)
        models = unit.models()
    record = UnitResult(
        condition=condition,
        seed=seed,
        measures=outcome.measures,
        parameters=outcome.parameters,
        curve=outcome.curve,
        details=outcome.details,
        models=models,
        seconds=time.monotonic() - began,
    )
    write_cached(result, json.dumps(plain(record)).encode())
