"""Each task under each condition, from the same fresh starts."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import astuple, dataclass, fields, replace
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

from fly_core.support import limits
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from fly_core.world.loop.episodes import EPISODES, Episode, Episodes, Recorder, read_episodes, write_episodes
from fly_core.world.loop.loop import WINDOW_MS, Held, Loop, Pilot
from fly_core.world.pilots.hosted import HostPilot, check_memory
from fly_core.world.pilots.scripted import ConstantPilot, ScriptedPilot
from flylock.runs.provenance import device_record
from flylock.runs.report import Report
from flylock.tasks.episodes import REPLAY, check_replays
from flylock.tasks.loop_setup import LoopInputs, LoopSetup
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
STARTS = 20


@dataclass(frozen=True)
class EpisodeRow:
    """A row of trials.csv."""

    task: str
    condition: str
    start: int
    success: int
    ms: int  # until the success, or else the task's limit
    x: float
    y: float
    heading: float
    message: str


def trials(
    connectome: str | Path | None = None,
    *,
    tasks: Iterable[str] = (),
    conditions: Iterable[str] = (),
    starts: int = STARTS,
    seed: int = 0,
    memory: int = 0,
    adapt: bool = False,
    model: str | Path | None = None,
    host: str | Path | None = None,
    host_dtype: str = "float32",
    calibration: str | Path | None = None,
    device: str | None = None,
    threads: int | None = None,
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Write trials.csv, a chart and every episode. The verdict is on the episodes' replays, not on their success."""
    tasks, conditions = _chosen("task", tasks, TASKS), _chosen("condition", conditions, CONDITIONS)
    if starts not in range(1, limits.STARTS + 1):
        raise InputError(f"--starts must be from 1 to the limit of {limits.STARTS:,}, not {starts}")
    inputs = LoopInputs.of(connectome, adapt, model, host, host_dtype, calibration, device, threads)
    options = {"task": tasks, "condition": conditions, "starts": starts, "seed": seed, "memory": check_memory(memory)}
    report = Report("trials", out, overwrite, key, **inputs.options() | options)
    with inputs.open(progress) as setup:
        case, done = setup.case, list[tuple[EpisodeRow, Episode]]()
        pilots = {condition: CONDITIONS[condition](setup, memory) for condition in conditions}
        for task, condition, start in product(tasks, conditions, range(starts)):
            case.progress("episodes", len(done), len(tasks) * len(conditions) * starts)
            done.append(run_trial(setup.loop, pilots[condition], task, condition, start, seed))
        rows, episodes = [row for row, _ in done], [episode for _, episode in done]
        write_rows(case.evidence / "trials.csv", (each.name for each in fields(EpisodeRow)), map(astuple, rows))
        names = case.source.portable_name, str(case.model.absolute()) if case.model else None
        write_episodes(Episodes(*names, setup.calibration, episodes), case.evidence / EPISODES)
        firsts = read_episodes(case.evidence / EPISODES).episodes[::starts]
        replays = guarded(REPLAY, partial(check_replays, setup.loop, firsts, len(episodes), case.progress))

        rates = []
        for first in range(0, len(rows), starts):
            successes = sum(row.success for row in rows[first : first + starts])
            rates.append(
                SuccessRate(
                    task=rows[first].task,
                    condition=rows[first].condition,
                    successes=successes,
                    starts=starts,
                    interval=wilson(successes, starts),
                )
            )
        record = replace(setup.record, memory=memory)
        plot_trials(
            case.evidence / "trials.png", rates, "\n".join(": ".join(each) for each in overview.described(record))
        )
        result = Verification([replays], (REPLAY,), record, device_record(case.device), details=Details(trials=rates))
        return report.publish(result, case.evidence, inputs.inputs.seeds() | {"the starts": seed})


def _chosen(kind: str, names: Iterable[str], known: Collection[str]) -> list[str]:
    names = [names] if isinstance(names, str) else list(names)
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"unknown {kind} {unknown[0]!r}; choose from {', '.join(known)}")
    return [name for name in known if name in names or not names]


def run_trial(loop: Loop, pilot: Pilot, name: str, condition: str, start: int, seed: int) -> tuple[EpisodeRow, Episode]:
    task, random = TASKS[name], Random(f"{seed} {name} {start}")
    bodies, message, success = [first := task.start(random)], task.message(random), False
    recorder = Recorder(f"{name} {condition} {start}", first)
    loop.start(first)
    pilot.start()
    for _ in range(task.ms // WINDOW_MS):
        window = recorder.add(loop.window(pilot, message))
        for body, efforts in zip(window.bodies, window.efforts, strict=True):
            if not success:
                bodies.append(body)
                success = task.succeeded(bodies, efforts)
        if success:
            break
    pose = round(first.x, 3), round(first.y, 3), round(first.heading, 3)
    return EpisodeRow(name, condition, start, int(success), len(bodies) - 1, *pose, message), recorder.episode()
