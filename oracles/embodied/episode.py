"""Runs the loop as users do, and then works out from its start alone what should have happened."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from fly_core.body.body import Body
from fly_core.engines.engine import Recording, concatenate
from fly_core.inputs.stimulus import Write
from fly_core.loop.episodes import EPISODES, Episodes, Recorder, read_episodes, replays_exactly, write_episodes
from fly_core.loop.loop import Held, Loop, Pilot, Window
from fly_core.pilots.hosted import HostPilot
from fly_core.pilots.instructions import instructions
from oracles import lockstep
from oracles.case import Case
from oracles.embodied.body import same_words
from oracles.embodied.twins import Twins
from oracles.merged.bridge import Comparison
from oracles.merged.calls import levels_apart
from oracles.merged.hosted import Mismatch
from oracles.outcome import Outcome
from references import bridge, reading
from references.calibration import COMMANDS
from reports.results import CheckResult, Status
from reports.text import counted

if TYPE_CHECKING:
    from fly_core.engines.merged import MergedEngine

NAME = "loop"
# Dusty, nearly fed and about facing the perch: a good pilot grooms, feeds, turns, flies and lands within a second.
START = Body(4.13, 1.71, 236.7, dust_ms=110, fed_ms=380)
MOST_ANSWERED, WINDOW_STEPS = 50, 200
# After the host's windows, so that every muscle moves even if the host moves none.
FORCED = [{"forward": 15, "left": 13}] * 3 + [{"back": 15, "right": 14, "groom": 5}] * 3 + [{"jump": 8, "fly": 15}] * 4
MEMORY, REMEMBERING_WINDOWS, MESSAGE = 2, 6, "please turn left"
READING_BUDGET = 5 * 10**8  # weights times tokens


class _Expectations:
    """Of one episode."""

    def __init__(self, case: Case, first_step: Recording) -> None:
        assert case.calibration
        self._hosted, self._roles = case.hosted, case.weights.layout.labels.roles
        self.twins, self._rates = Twins(case.calibration, START, brief=True), first_step.readouts[-1].tolist()
        self.writes: list[tuple[int, str, float]] = []
        self._senses: dict[str, int] = {}

    def report(self, window: Window, message: str) -> list[str | int]:
        """What the host should have read before this window."""
        situation, hosted = reading.situation(self.twins.integer, message), self._hosted
        same_words(str(window.situation), situation, "in the episode", self.twins.ms)
        rates = dict(zip(self._roles, self._rates, strict=True))
        words = bridge.printed_words(rates, hosted.base.shape["words"], hosted.numbers)
        same_words(str(window.decision.words), str(words), "in the episode", self.twins.ms)
        return reading.report(situation, words)

    def follow(self, window: Window, levels: dict[str, float]) -> None:
        twins = self.twins
        if (len(window.bodies), len(window.recording.readouts)) != (WINDOW_STEPS // 10, WINDOW_STEPS):
            raise Mismatch(f"the window at {twins.ms} ms does not last 20 ms")
        self.writes += [(10 * twins.ms, command, levels.get(command, 0)) for command in COMMANDS]
        for body, self._rates in zip(window.bodies, window.recording.readouts[9::10].tolist(), strict=True):
            before, self._senses = self._senses, twins.integer.senses()
            self.writes += [(10 * twins.ms, *each) for each in self._senses.items() if each not in before.items()]
            twins.follow(body, self._rates, self._roles)


def follow_an_episode(case: Case, users: Case) -> CheckResult:
    """`case` is the user's with a calibrated checkpoint."""
    comparison, calibration = Comparison(case), case.weights.calibration
    assert calibration
    engine, answered = comparison.engine, min(MOST_ANSWERED, math.ceil(case.steps / WINDOW_STEPS))
    pilot, recorder, windows = HostPilot(engine), Recorder("verify", START), list[Window]()
    loop = Loop(engine, calibration, START)
    for each in list[Pilot]([*[pilot] * answered, *(Held(engine, levels) for levels in FORCED)]):
        case.progress(f"{NAME}: an episode", len(windows), answered + len(FORCED))
        windows.append(recorder.add(loop.window(each)))
    outcome = Outcome(concatenate([loop.first_step, *(each.recording for each in windows)]), engine.snapshot())

    expected, reports = _Expectations(case, loop.first_step), []
    for number, window in enumerate(windows[:answered]):
        reports.append(expected.report(window, ""))
        comparison.levels(answer := engine.answer(_residual(window)), f"in window {number}")
        expected.follow(window, answer.levels)
    for window, levels in zip(windows[answered:], FORCED, strict=True):
        expected.follow(window, dict(levels))
    expected.twins.finish()
    read_again, apart = _compare_readings(case, loop, engine, windows, reports)

    names = users.source.portable_name, str(users.model.absolute()) if users.model else None
    write_episodes(Episodes(*names, calibration, [recorder.episode()]), users.evidence / EPISODES)
    saved = read_episodes(users.evidence / EPISODES)
    if not replays_exactly(Loop(case.fused(), saved.calibration), saved.episodes[0]):
        raise Mismatch("the recorded episode does not replay bit for bit")

    steps, twins = 1 + WINDOW_STEPS * len(windows), expected.twins
    episode = replace(case, writes=[Write(*each) for each in expected.writes], steps=steps, host=None)
    episode.weights, episode.production = case.weights, outcome
    episode.experiment = replace(case.experiment, targets={}, changes={}).with_levels(expected.writes)
    result = lockstep.follow(episode)
    figures = {name: result.figures.get(name) for name in ("steps", "spikes", "ties", "largest_distance_mv")}
    if result.status != Status.PASSED:
        return replace(result, name=NAME, summary=f"in the episode, {result.summary}", figures=figures)
    bodies = [START, *(body for window in windows for body in window.bodies)]
    figures |= {
        "answered_windows": answered,
        "moves": [window.decision.move for window in windows[:answered]],
        "path_mm": sum(math.dist((a.x, a.y, a.z), (b.x, b.y, b.z)) for a, b in pairwise(bodies)),
        "events": dict(twins.events),
        "largest_distance_mm": twins.largest["mm"],
        "reports_read_by_the_base": read_again,
        "largest_levels_apart": apart,
    }
    summary = (
        f"an episode of {twins.ms:,} ms with {counted(answered, 'report')} follows float64 at every step "
        f"({counted(figures['ties'] or 0, 'tie')}) and the integer body within {twins.largest['mm']:.1e} mm over "
        f"{figures['path_mm']:.0f} mm, and replays bit for bit"
    )
    return CheckResult(NAME, Status.PASSED, summary, figures)


def _residual(window: Window) -> np.ndarray:
    if window.decision.residual is None:
        raise Mismatch("the pilot's levels did not come through the answer bridge")
    return window.decision.residual


def _compare_readings(
    case: Case, loop: Loop, engine: "MergedEngine", windows: list[Window], reports: list[list[str | int]]
) -> tuple[int, float]:
    """How many reports the base model read too, and by how many levels they differ. Some are read with memory."""
    hosted, base = case.hosted, case.hosted.base
    model, first = base.load().to(hosted.device), instructions(hosted.files)
    cost = sum(each.numel() for each in base.tensors.values()) * (len(base.encode(first)) + 50)
    chosen = np.unique(np.linspace(0, len(reports) - 1, max(2, READING_BUDGET // cost)).round().astype(int))
    cases = {f"window {number}": (windows[number], [first, *reports[number]]) for number in chosen.tolist()}

    pilot = HostPilot(engine, MEMORY)
    loop.start(START)
    expected, turns, context = _Expectations(case, loop.first_step), list[list[str | int]](), list[str | int]()
    for number in range(REMEMBERING_WINDOWS):
        report = expected.report(window := loop.window(pilot, MESSAGE), MESSAGE)
        expected.follow(window, {})
        if len(turns) == 2 * MEMORY:
            turns = turns[MEMORY:]
            context = [piece for turn in turns for piece in turn]
        held = sum(len(base.encode(each)) for each in (first, *context, *report) if isinstance(each, str))
        if (found := engine.snapshot_host().tokens) != held:
            raise Mismatch(f"in window {number} with memory, the host holds {found:,} tokens, not {held:,}")
        if number in (2 * MEMORY - 1, REMEMBERING_WINDOWS - 1):
            cases[f"window {number} with memory"] = window, [first, *context, *report]
        logits = bridge.move_logits(base, _residual(window))
        turns.append([*report, answer := f" {max(logits, key=logits.__getitem__)}"])
        context += [*report, WINDOW_STEPS, answer]

    distances: list[float] = []
    for what, (window, pieces) in cases.items():
        case.progress(f"{NAME}: the base model reads the reports", len(distances), len(cases))
        with hosted.reader.arithmetic():
            residual, _ = reading.read(base, model, pieces)
        distances.append(levels_apart(base, _residual(window), residual, what))
    return len(cases), max(distances)
