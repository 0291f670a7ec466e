"""Recording the loop, for any static web server to replay."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fly_core.connectomes.groups import Targets
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress, no_progress
from fly_core.world.loop.loop import WINDOW_MS
from fly_core.world.pilots.hosted import check_memory
from fly_core.world.pilots.messages import check_message
from flylock.runs.inputs import canonical_targets
from flylock.tasks.loop_setup import LoopInputs
from flylock.viewer import recording
from flylock.viewer.controls import Controls
from flylock.viewer.opening import new_tape, open_show

if TYPE_CHECKING:
    pass


def record(
    connectome: str | Path | None = None,
    *,
    ms: int = 10_000,
    message: str = "",
    check: bool = False,
    watch: int | str | None = None,
    memory: int = 0,
    adapt: bool = False,
    model: str | Path | None = None,
    host: str | Path | None = None,
    host_dtype: str = "float32",
    calibration: str | Path | None = None,
    device: str | None = None,
    threads: int | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> recording.Recorded:
    """Write a folder that replays the loop from any static web server.

    An interrupt ends it early, and whole. It then replaces no earlier recording, and `folder` says where it is.
    """
    if ms not in range(WINDOW_MS, recording.MOST_MS + 1, WINDOW_MS):
        raise InputError(f"--ms must be a multiple of {WINDOW_MS}, up to the limit of {recording.MOST_MS:,}, not {ms}")
    controls = Controls(check_message(message), checking=check)
    inputs = LoopInputs.of(connectome, adapt, model, host, host_dtype, calibration, device, threads)
    tape, windows, interrupted = new_tape(out, overwrite, inputs), int(ms) // WINDOW_MS, False
    with open_show(inputs, False, check_memory(memory), seed, progress) as (case, show, files, scene):
        if watch is not None:
            (name,) = canonical_targets(case.connectome, [f"id:{watch}"])
            controls = replace(controls, watched=int(Targets(case.connectome).members(name)[0]))
        tape.begin(files, scene)
        try:
            for done in range(windows):
                (progress or no_progress)("recording", done, windows)
                tape.add(show.advance(controls))
        except KeyboardInterrupt:
            if not tape.ms:
                raise
            interrupted = True
        finally:
            tape.save()
        if not interrupted:
            tape.finish()
        return recording.Recorded(tape.folder, tape.ms, interrupted, show.tally.failure)
