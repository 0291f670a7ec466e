"""Serving the viewer."""

import secrets
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fly_core.support.devices import choose_device
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from fly_core.world.loop.loop import WINDOW_MS
from fly_core.world.pilots.hosted import check_memory
from flylock.package.siblings import own_packages_first
from flylock.tasks.loop_setup import LoopInputs
from flylock.viewer import recording
from flylock.viewer.circuits.scene import find_scene
from flylock.viewer.divergence import Divergence
from flylock.viewer.files import SCENE, as_json, page_files
from flylock.viewer.opening import new_tape, open_show
from flylock.viewer.show import Show
from flylock.viewer.stage import Stage
from reports.schema.results import TrueIfPassed

if TYPE_CHECKING:
    from flylock.viewer.server import Server

PORT = 8450


@dataclass(frozen=True)
class Viewer(TrueIfPassed):
    _server: "Server"
    stage: Stage | None = None
    tape: recording.Tape | None = None

    @property
    def url(self) -> str:
        return self._server.url

    @property
    def failure(self) -> str | None:
        """Where the live loop parted from float64, if it did."""
        return self.stage.show.tally.failure if self.stage else None

    @property
    def passed(self) -> bool:
        """Whether the live loop has so far neither diverged from float64 nor stopped on an error."""
        return self.stage is None or (self.failure is None and self.stage.error is None)

    def wait(self) -> None:
        """Until an interrupt, or until the model fails."""
        self._server.wait()
        if self.stage and self.stage.error:
            raise self.stage.error


@contextmanager
def _live_stage(show: Show, tape: recording.Tape | None) -> Iterator[Stage]:
    """Run the show. Its recording is complete if somebody watched, and it ended without an error or by Ctrl-C."""
    if tape is None:
        with Stage(show) as stage:
            yield stage
        return
    stage, ended_well = Stage(show, tape.add), False
    try:
        with stage:
            yield stage
        ended_well = True
    except KeyboardInterrupt:
        ended_well = True
        raise
    finally:
        if tape.ms == WINDOW_MS:  # the first frame is made before anybody comes
            tape.discard()
        elif ended_well and stage.error is None:
            tape.finish()
        else:
            tape.save()


@contextmanager
def serve(
    run: str | Path | None = None,
    *,
    connectome: str | Path | None = None,
    stimulus: str | Path | None = None,
    env: Collection[str] = (),
    fly_only: bool = False,
    memory: int = 0,
    adapt: bool = False,
    model: str | Path | None = None,
    host: str | Path | None = None,
    host_dtype: str = "float32",
    calibration: str | Path | None = None,
    device: str | None = None,
    threads: int | None = None,
    seed: int = 0,
    record: str | Path | None = None,
    overwrite: bool = False,
    bind: str = "127.0.0.1",
    port: int = PORT,
    progress: Progress | None = None,
) -> Iterator[Viewer]:
    """Serves for as long as the block lasts: the live loop or, from `run`, a failed check, a recording or circuits."""
    from flylock.viewer.server import Server

    live = {"fly-only": fly_only, "memory": check_memory(memory), "adapt": adapt, "model": model, "host": host}
    live |= {"calibration": calibration, "record": record, "seed": seed}
    if run is not None and (given := [name for name, value in live.items() if value]):
        raise InputError(f"--{given[0]} is for the live loop, and has no meaning with a folder to open")
    if run is None and stimulus is not None:
        raise InputError("--stimulus is for a failed run; in the live loop the world writes the senses")
    if fly_only and (host is not None or memory):
        raise InputError("--fly-only has no host, and so takes neither --host nor --memory")
    with ExitStack() as stack:
        server = stack.enter_context(closing(Server(bind, port)))
        if run is not None and recording.is_a_recording(folder := Path(run).expanduser()):
            server.start(page_files(), answer=recording.recorded_files(folder))
            yield Viewer(server)
        elif run is not None and (shown := find_scene(run)):
            shown.require_consent([env] if isinstance(env, str) else env)
            with own_packages_first():
                from flylock.viewer.circuits.sessions import Sessions  # which needs PyTorch
            server.start(shown.files("served"), talk=Sessions(shown, choose_device(device)).serve)
            yield Viewer(server)
        elif run is not None:
            divergence = Divergence(run, connectome, stimulus, progress)
            server.start(page_files() | divergence.files, answer=divergence.answer)
            yield Viewer(server)
        else:
            inputs = LoopInputs.of(connectome, adapt, model, host, host_dtype, calibration, device, threads)
            tape = None if record is None else new_tape(record, overwrite, inputs)
            _, show, files, scene = stack.enter_context(open_show(inputs, fly_only, memory, seed, progress))
            if tape:
                tape.begin(files, scene)
            stage = stack.enter_context(_live_stage(show, tape))
            run_id = secrets.token_hex(8)  # by which a page knows that it would reconnect to another server
            server.start(files | {SCENE: partial(as_json, scene | {"run": run_id})}, stage)
            stack.callback(server.close)  # before the stage stops
            yield Viewer(server, stage, tape)
