"""How a check of `verify` declares itself."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from oracles.case import Case
from oracles.guard import guarded
from reports.schema.results import CheckResult, Status


@dataclass(frozen=True)
class Check:
    """A comparison, with what it needs. Call it with a case to get its result.

    Attributes:
        name: its name in `--only` and in the report.
        run: makes the comparison. It may raise, and then has not passed.
        needs_host: it has no verdict without a language model.
        needs_whole_fly: it runs with no neuron excited or silenced, whatever the case says.
        needs_gpu: it uses the machine's GPU, whichever device the case has.
        excuse: says of a result that is "not run" whether the machine or the connectome lacks what the check needs.
    """

    name: str
    run: Callable[[Case], CheckResult]
    needs_host: bool = False
    needs_whole_fly: bool = False
    needs_gpu: bool = False
    excuse: Callable[[CheckResult], bool] | None = None

    def __call__(self, case: Case) -> CheckResult:
        if not (self.needs_whole_fly and case.trial.perturbation):
            return guarded(self.name, lambda: self.run(case))
        result = guarded(self.name, lambda: self.run(case.unperturbed))
        return replace(result, summary=f"with no neuron excited or silenced: {result.summary}")

    def is_excused(self, result: CheckResult) -> bool:
        """Whether the check did not run for a reason that leaves the verdict to the others."""
        return result.status == Status.NOT_RUN and self.excuse is not None and self.excuse(result)
