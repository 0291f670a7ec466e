"""The references' view of which pools a connectome has, and so of whether it has a body."""

import numpy as np

from fly_core.engines.choice import new_fused
from fly_core.support.errors import NoBodyError
from oracles.case import Case
from oracles.guard import Mismatch
from references.readers.groups import Groups
from references.world import calibration as restated


def pools_by_the_rule(case: Case) -> dict[str, list[int]]:
    """Return each command's pool, and the wings' neurons if fly moves them. The weights are the source's own."""
    case.progress("the rule for a pool", 0, None)
    groups = Groups(case.experiment.network)
    engine = new_fused(case.compiled, case.device, case.threads)
    rest = engine.snapshot()
    rates = {}
    for name in ("rest", *restated.COMMANDS):
        engine.restore(rest)
        if name != "rest":
            engine.drive(name, 15)
        run = engine.advance(5000)
        counts = np.bincount(run.spike_neurons[run.spike_steps >= 1000], minlength=len(rest.ring))
        rates[name] = (2.5 * counts).tolist()
    wings = groups.roles()["wing_power"]
    beating = np.mean(np.take(rates["fly"], wings)) >= 9.995
    return restated.pools(groups, rates) | {"fly": wings if beating else []}


def lacks_needed_types(case: Case) -> bool:
    """Say whether this connectome was never meant to have a body. Nothing else excuses it from having one."""
    return bool(restated.lacking(Groups(case.experiment.network)))


def why_no_body(case: Case, error: NoBodyError) -> str:
    """Explain why a connectome with every needed type has no body. Raises Mismatch if the references find one."""
    if all(pools_by_the_rule(case).values()):
        raise Mismatch(f"the references find all that a body needs, but calibration says: {error}") from None
    return f"this connectome has every type that a body needs, but no body: {error}"
