"""Runs one unit of an experiment, and stores its result."""

import json
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fly_core.circuits.arithmetic import repeatable
from fly_core.circuits.cuts.circuit import Circuit
from fly_core.support.cache import write_cached
from flylock.circuits.design import find_experiment
from flylock.circuits.unit import Unit


def run_unit(
    experiment: str, result: Path, circuit: Circuit, condition: str, seed: int, settings: dict[str, Any], device: str
) -> None:
    declared = find_experiment(experiment)
    began = time.monotonic()
    unit = Unit(circuit, condition, seed, type(declared.full)(**settings), device, result.parent)
    with repeatable(seed, device):
        outcome = declared.run(unit)
        record = {"condition": condition, "seed": seed, **asdict(outcome), "models": unit.models()}
    write_cached(result, json.dumps(record | {"seconds": time.monotonic() - began}).encode())
