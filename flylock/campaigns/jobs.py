"""The jobs that a worker holds, and how it runs one of their units."""

from functools import cache
from typing import Protocol, TypeAlias

import numpy as np

from fly_core.support.processes import ROOT
from flylock.runs.provenance import code_sha256

Result: TypeAlias = dict[str, np.ndarray]


class CampaignError(RuntimeError):
    """The cluster could not finish the work. What it did finish is kept."""


class Job(Protocol):
    def run(self, unit: int) -> Result:
        """Run one unit. Several threads call this at once, and a result must depend on the unit alone."""


jobs: dict[str, Job] = {}  # those that have reached this process, by their campaign's name


@cache
def own_code() -> str:
    return code_sha256(ROOT)


def run_unit(name: str, unit: int, code: str) -> Result:
    if code != own_code():
        raise CampaignError("a worker has other flylock code than this machine; install the same version on both")
    return jobs[name].run(unit)
