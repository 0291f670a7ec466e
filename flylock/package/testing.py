"""The properties, for an engine or a simulator of the user's own."""

import tempfile
from pathlib import Path

from fly_core.support.errors import InputError
from properties.catalogue import PROPERTIES
from properties.search import Counterexample, search
from properties.subjects import EngineMaker, Simulator, Subject

SIMULATOR_PROPERTIES = tuple(name for name, each in PROPERTIES.items() if each.needs is None)
ENGINE_PROPERTIES = tuple(name for name, each in PROPERTIES.items() if each.needs in (None, "engine"))


def assert_property(
    name: str,
    *,
    engine: EngineMaker | None = None,
    simulator: Simulator | None = None,
    examples: int = 25,
    seed: int = 0,
) -> None:
    """Test one property on generated networks.

    Args:
        name: one of `ENGINE_PROPERTIES` for an engine, or of `SIMULATOR_PROPERTIES` for a simulator.
        engine: a function that makes an `Engine` from weights.
        simulator: a function that runs a simulator on a connectome's folder and a stimulus, and returns its spikes.
        examples: how many networks to generate.
        seed: the seed of those networks.

    Raises:
        AssertionError: with the smallest example found, whose tables it leaves in a temporary folder.
    """
    __tracebackhide__ = True  # for pytest
    if (engine is None) == (simulator is None):
        raise InputError("give either an engine or a simulator")
    names = ENGINE_PROPERTIES if engine else SIMULATOR_PROPERTIES
    if name not in names:
        raise InputError(f"unknown property {name!r}; choose from {', '.join(names)}")
    if examples < 1:
        raise InputError(f"a property needs at least one example, not {examples}")
    outcome = search(
        name, Subject("the engine" if engine else "the simulator", engine, simulator=simulator), examples, seed
    )
    if isinstance(outcome, Counterexample):
        message = f"{outcome}\nThe example: {outcome.example}"
        if network := outcome.example.get("network"):
            folder, stimulus = network.write(Path(tempfile.mkdtemp(prefix="flylock-example-")))
            message += f"\nIts inputs: --connectome {folder} --stimulus {stimulus} --ms {network.steps / 10:g}"
            if network.adapt:
                message += " --adapt"
        raise AssertionError(message)
    if not outcome:
        raise AssertionError(f"{name} was not tested: no neuron spiked on any example")
