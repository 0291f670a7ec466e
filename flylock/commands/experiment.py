"""The four fixed experiments, by name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Unpack

from fly_core.inputs.perturbations import Named, Perturbation
from fly_core.support.errors import InputError
from flylock.runs.inputs import DEFAULT_MS, Inputs
from flylock.studies import latch, legs, rhythm, shiu
from flylock.studies.study import Design, Options, Study, run_study
from oracles.case import Case

DESIGNS: dict[str, Callable[[Case], Design]] = {
    "shiu": shiu.design,
    "legs": legs.design,
    "rhythm": rhythm.design,
    "latch": latch.design,
}
EXPERIMENTS = tuple(DESIGNS)
DEFAULT_TRIALS, DEFAULT_SHUFFLES = 10, 5


def experiment(
    name: str,
    connectome: str | Path = "demo",
    *,
    adapt: bool = False,
    water: Named = (),
    skip_absent: bool = False,
    unknown_sign: str | None = None,
    min_synapses: int | None = None,
    **options: Unpack[Options],
) -> Study:
    """Run `shiu`, `legs`, `rhythm` or `latch`, beside shuffled wiring.

    `water` names the water neurons for `shiu`. With `skip_absent`, those that the connectome lacks are left out.
    """
    if name not in DESIGNS:
        raise InputError(f"unknown experiment {name!r}; choose from {', '.join(DESIGNS)}")
    if (drunk := Perturbation.of((), water).silence) and name != "shiu":
        raise InputError("only shiu has a use for the water neurons")
    if adapt and name == "latch":
        raise InputError("latch sets the adaptation itself")
    design = partial(shiu.design, water=drunk, skip_absent=skip_absent) if drunk else DESIGNS[name]
    inputs = Inputs(connectome, None, DEFAULT_MS, adapt, device="cpu").with_protocol(unknown_sign, min_synapses)
    defaults = Options(trials=DEFAULT_TRIALS, shuffles=DEFAULT_SHUFFLES)
    own = {"adapt": bool(adapt), "water": list(drunk), "skip_absent": bool(skip_absent)}
    return run_study(["experiment", name], inputs, design, defaults | options, **own)
