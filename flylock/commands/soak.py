"""Generated networks through the chain, for a given time or count."""

import json
import math
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from fly_core.inputs.kicks import check_counter
from fly_core.support import limits
from fly_core.support.devices import find_gpu
from fly_core.support.errors import InputError
from fly_core.support.processes import ProcessError, call_in_new_process
from fly_core.support.progress import Progress, no_progress
from flylock.campaigns.campaign import RESUMING, Campaign, open_campaign
from flylock.campaigns.cluster import ClusterSpec
from flylock.campaigns.jobs import CampaignError, Result
from flylock.runs.counterexamples import self_contained
from flylock.runs.provenance import device_record
from flylock.runs.report import Report
from oracles.case import Case
from oracles.neurons import cuda
from properties.soak.chain import LINKS, Chain, total
from properties.soak.networks import GROUP, Group
from reports.render.text import counted
from reports.schema.details import Details
from reports.schema.entries import plain
from reports.schema.inputs import RunInputs
from reports.schema.results import CheckResult, Status, Verification, write_json
from reports.schema.testers import SoakFigures, SoakProblem

NAME = "soak"
DEFAULT_NETWORKS, DEFAULT_LARGEST, MOST_LARGEST = 100, 50_000, 200_000
ENOUGH_FAILURES, MOST_MINUTES = 100, 100_000


@dataclass(frozen=True)
class Soak:
    """A unit is a group of networks. It runs in a process of its own, since most of its time holds the GIL."""

    seed: int
    networks: int
    largest: int
    began: float  # on the wall clock, set back by the time that earlier calls took
    seconds: float

    def run(self, unit: int) -> Result:
        size, deadline = min(GROUP, self.networks - unit * GROUP), self.began + self.seconds
        try:
            found = call_in_new_process(soak_group, self.seed, unit, self.largest, size, deadline)
        except ProcessError as error:
            raise CampaignError(f"the networks from {unit * GROUP:,} on stopped with: {error}{RESUMING}") from None
        figures = replace(SoakFigures.read(found["figures"]), seconds=time.time() - self.began)
        examples = np.frombuffer(json.dumps(found["examples"]).encode(), np.uint8)
        return {"found": np.array(json.dumps(plain(figures))), "examples": examples}


def soak_group(seed: int, number: int, largest: int, networks: int, deadline: float) -> dict[str, Any]:
    """Run one group, and return its figures and each problem's counterexample as JSON's values."""
    problems, examples = [], []

    def keep(network: int, case: Case, check: CheckResult) -> None:
        file = f"counterexample-{check.name}-{network}.json"
        problems.append(
            SoakProblem(network=network, check=check.name, status=check.status, found=check.summary, file=file)
        )
        examples.append(self_contained(case, check))

    with tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
        (chain := Chain(Group(seed, number, largest), Path(scratch), keep)).run(networks, deadline)
    return {"figures": plain(replace(chain.figures, problems=problems)), "examples": examples}


def soak(
    networks: int | None = None,
    *,
    minutes: float | None = None,
    largest: int = DEFAULT_LARGEST,
    seed: int = 0,
    scheduler: str | None = None,
    workers: int | None = None,
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Until `networks` have run or `minutes` have passed. Each difference leaves a counterexample for `replay`."""
    if networks is None and minutes is None:
        networks = DEFAULT_NETWORKS
    for name, value, most in (("networks", networks, limits.SOAKED_NETWORKS), ("largest", largest, MOST_LARGEST)):
        if value is not None and value not in range(1, most + 1):
            raise InputError(f"--{name} must be from 1 to the limit of {most:,}, not {value}")
    if minutes is not None and not 0 < minutes <= MOST_MINUTES:
        raise InputError(f"--minutes must be above 0 and at most {MOST_MINUTES:,}, not {minutes:g}")
    options = {"networks": networks, "minutes": minutes, "largest": largest, "seed": check_counter("seed", seed)}
    cluster_spec, shown = ClusterSpec(scheduler, workers), progress or no_progress
    report = Report(NAME, out, overwrite, key, **options, scheduler=scheduler, workers=workers)
    count, seconds = int(networks or limits.SOAKED_NETWORKS), 60 * minutes if minutes else math.inf

    def by_the_clock(task: str, done: int, most: int | None) -> None:
        if task == NAME and not networks:
            done, most = int(time.time() - job.began), math.ceil(seconds)
        shown(task, done, most)

    with open_campaign([NAME, options], cluster_spec, by_the_clock) as campaign:
        groups = _Groups(campaign)
        job = Soak(seed, count, int(largest), time.time() - groups.figures().seconds, seconds)

        def enough() -> bool:
            late = time.time() > job.began + seconds and campaign.resumed + campaign.started > 0
            return late or len(groups.figures().problems) >= ENOUGH_FAILURES

        campaign.run(job, -(-count // GROUP), NAME, enough)
        figures = groups.figures()
        with tempfile.TemporaryDirectory(prefix="flylock-") as evidence:
            examples = (
                each for unit in sorted(campaign.finished) for each in json.loads(campaign[unit]["examples"].tobytes())
            )
            for problem, example in zip(figures.problems, examples, strict=True):
                write_json(Path(evidence, problem.file), example)
            inputs = RunInputs(networks=f"synthetic wiring: generated from seed {seed}, with up to {largest:,} neurons")
            device = device_record("cpu", gpu_used=figures.links[cuda.NAME] > 0 and not find_gpu().problem)
            result = Verification(
                [_verdict(figures)], (NAME,), inputs, device, details=Details(campaign=campaign.record())
            )
            return report.publish(result, Path(evidence), {"the networks": seed})


class _Groups:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._found: dict[int, SoakFigures] = {}

    def figures(self) -> SoakFigures:
        for unit in self._campaign.finished - self._found.keys():
            self._found[unit] = SoakFigures.read(json.loads(str(self._campaign.part(unit, "found"))))
        return total([self._found[unit] for unit in sorted(self._found)])


def _verdict(figures: SoakFigures) -> CheckResult:
    problems, links = figures.problems, figures.links
    if problems:
        first = min(problems, key=lambda each: each.status != Status.FAILED)
        where = f"in network {first.network}, {first.check}"
        words = f"{counted(len(problems), 'counterexample')}; {where}: {first.found}"
        return CheckResult(NAME, first.status, words, figures)
    if idle := [name for name in LINKS if not links[name] and name != cuda.NAME]:
        return CheckResult(NAME, Status.NOT_RUN, f"no network went through {idle[0]}; soak for longer", figures)
    summary = (
        f"no unexplained difference in {figures.neuron_steps:.3g} neuron-steps over "
        f"{counted(figures.networks, 'network')}: {figures.spikes:,} spikes, {counted(figures.ties, 'tie')}, "
        f"at most {figures.largest_distance_mv:.1e} mV apart"
    )
    return CheckResult(NAME, Status.PASSED, summary, figures, seconds=figures.seconds)
