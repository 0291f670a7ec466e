"""Opening the loop and its recording, for `serve` and `record` alike."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from fly_core.compiler.merging import fly_alone
from fly_core.engines.choice import new_engine
from fly_core.support.progress import Progress, no_progress
from fly_core.world.pilots.hosted import HostPilot
from flylock.options.command_line import command_words
from flylock.options.shared import Piloted
from flylock.outputs.reads import files_named
from flylock.tasks.loop_setup import LoopRequest
from flylock.viewer import recording
from flylock.viewer.files import Files, neuron_files, page_files, scene_of
from flylock.viewer.show import Show
from oracles.case import Case
from reports.render import overview


@contextmanager
def open_show(
    loop: LoopRequest, fly_only: bool, memory: int, seed: int, progress: Progress | None
) -> Iterator[tuple[Case, Show, Files, dict[str, Any]]]:
    shown = progress or no_progress

    def while_opening(task: str, done: int, total: int | None) -> None:
        shown(task, done, total)

    with ExitStack() as stack:
        if fly_only:
            hostless = replace(loop, request=replace(loop.request, host=None))
            case, calibrator, record = stack.enter_context(hostless.open_fly(while_opening))
            weights = calibrator.embodied(
                fly_alone(case.weights) if case.weights.host else case.weights, case.connectome, None
            )
            show = Show(case, weights, new_engine(weights, device=case.device, threads=case.threads), None, seed)
        else:
            setup = stack.enter_context(loop.open(while_opening))
            case = setup.case
            record = replace(setup.record, memory=memory)
            show = Show(case, setup.weights, setup.engine, HostPilot(setup.engine, memory), seed)
        labels = list(overview.described(record))
        if fly_only:
            labels.append(("Host", "none: the commands are yours"))
        files, neurons = neuron_files(case.connectome, case.source)
        shown = no_progress  # the reference may load long after the bars have gone
        yield case, show, page_files() | files, scene_of("live", labels, neurons) | {"world": show.world()}


def new_tape(out: str | Path | None, overwrite: bool, options: Piloted) -> recording.Tape:
    return recording.Tape(out, overwrite, files_named(command_words("record", options)))
