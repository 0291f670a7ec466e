"""One episode of a task, and its row in trials.csv."""

from dataclasses import dataclass
from random import Random

from fly_core.world.loop.episodes import Episode, Recorder
from fly_core.world.loop.loop import WINDOW_MS, Loop, Pilot
from flylock.tasks.tasks import TASKS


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


def run_episode(
    loop: Loop, pilot: Pilot, name: str, condition: str, start: int, seed: int
) -> tuple[EpisodeRow, Episode]:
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
