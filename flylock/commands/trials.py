"""Each task under each condition, from the same fresh starts."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import KW_ONLY, astuple, dataclass, fields, replace
from functools import partial
from itertools import product
from typing import Annotated

from fly_core.support import limits
from fly_core.support.errors import InputError
from fly_core.world.loop.episodes import EPISODES, Episode, Episodes, read_episodes, write_episodes
from fly_core.world.loop.loop import Held, Pilot
from fly_core.world.pilots.hosted import HostPilot, check_memory
from fly_core.world.pilots.scripted import ConstantPilot, ScriptedPilot
from flylock.options.declaring import Option, command, listed
from flylock.options.shared import ModelsConnectome, Piloted, Signed
from flylock.runs.provenance import device_record
from flylock.runs.run import Run
from flylock.tasks.attempts import EpisodeRow, run_episode
from flylock.tasks.episodes import REPLAY, check_replays
from flylock.tasks.loop_setup import LoopRequest, LoopSetup
from flylock.tasks.tasks import TASKS
from oracles.audit.findings import write_rows
from oracles.guard import guarded
from reports.render import overview
from reports.render.plots import plot_trials
from reports.schema.details import Details
from reports.schema.results import Verification
from reports.schema.world import SuccessRate
from reports.statistics import wilson

CONDITIONS: dict[str, Callable[[LoopSetup, int], Pilot]] = {
    "answer": lambda setup, memory: HostPilot(setup.engine, memory),
    "control": lambda setup, memory: HostPilot(setup.engine, memory, setup.fit.control_bridge),
    "constant": lambda setup, _: ConstantPilot(setup.engine, setup.fit.mean_residual),
    "scripted": lambda setup, _: ScriptedPilot(setup.engine),
    "none": lambda setup, _: Held(setup.engine),
}


@dataclass(frozen=True)
class Options(Piloted, Signed):
    connectome: ModelsConnectome = None
    _: KW_ONLY
    tasks: Annotated[
        Iterable[str],
        Option(
            "Run just this task: orient, walk, back, groom, perch or request.",
            "NAME",
            default="all",
            flag="--task",
            repeats=True,
        ),
    ] = ()
    conditions: Annotated[
        Iterable[str],
        Option(
            "Run just this condition: answer, control, constant, scripted or none.",
            "NAME",
            default="all",
            flag="--condition",
            repeats=True,
        ),
    ] = ()
    starts: Annotated[int, Option("Episodes of each task under each condition.", "N")] = 20


@command(Options)
def trials(options: Options) -> Verification:
    """Let the host steer the fly through tasks, beside controls, and count the successes.

    The verdict is on the episodes' replays, not on their success.
    """
    tasks = _chosen("task", listed(options.tasks), TASKS)
    conditions = _chosen("condition", listed(options.conditions), CONDITIONS)
    starts, seed = options.starts, options.seed
    if starts not in range(1, limits.STARTS + 1):
        raise InputError(f"--starts must be from 1 to the limit of {limits.STARTS:,}, not {starts}")
    loop = LoopRequest.of(options, options.calibration)
    memory = check_memory(options.memory)
    run = Run("trials", loop.request.settled(options))
    with loop.open(options.progress) as setup:
        case = setup.case
        pilots = {condition: CONDITIONS[condition](setup, memory) for condition in conditions}
        rows: list[EpisodeRow] = []
        episodes: list[Episode] = []
        for task, condition, start in product(tasks, conditions, range(starts)):
            case.progress("episodes", len(rows), len(tasks) * len(conditions) * starts)
            row, episode = run_episode(setup.loop, pilots[condition], task, condition, start, seed)
            rows.append(row)
            episodes.append(episode)
        write_rows(case.evidence / "trials.csv", (each.name for each in fields(EpisodeRow)), map(astuple, rows))
        names = case.source.portable_name, str(case.model.absolute()) if case.model else None
        write_episodes(Episodes(*names, setup.calibration, episodes), case.evidence / EPISODES)
        firsts = read_episodes(case.evidence / EPISODES).episodes[::starts]
        replays = guarded(REPLAY, partial(check_replays, setup.loop, firsts, len(episodes), case.progress))

        rates = [_success_rate(rows[first : first + starts]) for first in range(0, len(rows), starts)]
        record = replace(setup.record, memory=memory)
        title = "\n".join(": ".join(each) for each in overview.described(record))
        plot_trials(case.evidence / "trials.png", rates, title)
        result = Verification([replays], (REPLAY,), record, device_record(case.device), details=Details(trials=rates))
        return run.publish(result, case.evidence, loop.request.seeds() | {"the starts": seed})


def _success_rate(rows: list[EpisodeRow]) -> SuccessRate:
    """Sum up the episodes of one task under one condition."""
    successes = sum(row.success for row in rows)
    interval = wilson(successes, len(rows))
    return SuccessRate(
        task=rows[0].task, condition=rows[0].condition, successes=successes, starts=len(rows), interval=interval
    )


def _chosen(kind: str, names: list[str], known: Collection[str]) -> list[str]:
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"unknown {kind} {unknown[0]!r}; choose from {', '.join(known)}")
    return [name for name in known if name in names or not names]
