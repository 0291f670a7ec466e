"""Recording the loop, for any static web server to replay."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated

from fly_core.connectomes.groups import Targets
from fly_core.support.errors import InputError
from fly_core.support.progress import no_progress
from fly_core.world.loop.loop import WINDOW_MS
from fly_core.world.pilots.hosted import check_memory
from fly_core.world.pilots.messages import check_message
from flylock.options.declaring import Option, command
from flylock.options.shared import ModelsConnectome, Piloted, Written
from flylock.runs.request import canonical_targets
from flylock.tasks.loop_setup import LoopRequest
from flylock.viewer import recording
from flylock.viewer.controls import Controls
from flylock.viewer.opening import new_tape, open_show


@dataclass(frozen=True)
class Options(Piloted, Written):
    connectome: ModelsConnectome = None
    _: KW_ONLY
    ms: Annotated[int, Option("Simulated milliseconds, a multiple of 20.", "N")] = 10_000
    message: Annotated[str, Option("A visitor's message, which the host reads in every situation.", "TEXT")] = ""
    check: Annotated[bool, Option("Let float64 follow every step.")] = False
    watch: Annotated[int | str | None, Option("As --check, and keep this neuron's membrane.", "ID")] = None


@command(Options)
def record(options: Options) -> recording.Recorded:
    """Record the closed loop into a folder that replays from any static web server.

    An interrupt ends it early, and whole. It then replaces no earlier recording, and `folder` says where it is.
    """
    ms = options.ms
    if ms not in range(WINDOW_MS, recording.MOST_MS + 1, WINDOW_MS):
        raise InputError(f"--ms must be a multiple of {WINDOW_MS}, up to the limit of {recording.MOST_MS:,}, not {ms}")
    controls = Controls(check_message(options.message), checking=options.check)
    loop = LoopRequest.of(options, options.calibration)
    tape = new_tape(options.out, options.overwrite, options)
    progress = options.progress or no_progress
    windows = int(ms) // WINDOW_MS
    interrupted = False
    with open_show(loop, False, check_memory(options.memory), options.seed, progress) as (case, show, files, scene):
        if options.watch is not None:
            (name,) = canonical_targets(case.connectome, [f"id:{options.watch}"])
            controls = replace(controls, watched=int(Targets(case.connectome).members(name)[0]))
        tape.begin(files, scene)
        try:
            for done in range(windows):
                progress("recording", done, windows)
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
