"""`wiring`: the audit, on the weights that the other checks step."""

from oracles.audit.verdict import NAME, audit
from oracles.case import Case
from reports.results import CheckResult

__all__ = ["NAME", "check"]


def check(case: Case) -> CheckResult:
    checkpoint, network = case.checkpoint, case.experiment.network
    case.progress(f"{NAME}: comparing every weight", 0, None)
    return audit(checkpoint, network, case.evidence, published=case.source.published)
