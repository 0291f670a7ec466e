"""The faults that only a GPU can have, each of which a check must catch there."""

from properties.mutants import mutation_run
from reports.schema.entries import Figures
from reports.schema.results import CheckResult, Status, worst
from reports.schema.testers import MutantRow

from gpu.stages.messages import SoFar

NAME = "mutants"
# Brian2 is absent, and the other two have their own jobs. No fault on a GPU is left to them.
LEFT_OUT = ("brian2", "checkpoint", "properties")


class GpuMutantFigures(Figures):
    mutants: list[MutantRow]


def try_gpu_mutants(send, progress):
    mutants = [each for each in mutation_run.MUTANTS if mutation_run.group_of(each) == mutation_run.GPU_FAULTS]
    tried = []

    def keep(outcome):
        tried.append(outcome)
        send(SoFar(_result([], tried, len(mutants))))

    controls, outcomes = mutation_run.MutationRun("cuda", False, progress, without=LEFT_OUT).run(mutants, keep)
    return _result(controls, outcomes, len(mutants))


def _result(controls, outcomes, total):
    statuses = [each.status for each in (*controls, *outcomes)]
    if len(outcomes) < total:
        statuses.append(Status.NOT_RUN)
    caught = sum(each.status == Status.PASSED for each in outcomes)
    problems = [f"{each.name}: {each.problem}" for each in (*controls, *outcomes) if each.problem]
    summary = "; ".join([f"{caught} of {total} faults on the GPU are caught", *problems])
    return CheckResult(NAME, worst(statuses), summary, GpuMutantFigures(mutants=list(outcomes)))
