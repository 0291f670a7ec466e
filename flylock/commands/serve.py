"""Serving the viewer, and recording for it."""

import secrets
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fly_core.compiler.merging import fly_alone
from fly_core.connectomes.groups import Targets
from fly_core.engines.choice import new_engine
from fly_core.support.devices import choose_device
from fly_core.support.errors import InputError
from fly_core.world.loop.loop import WINDOW_MS
from fly_core.world.pilots.hosted import HostPilot, check_memory
from fly_core.world.pilots.messages import check_message
from flylock.outputs.reads import files_named
from flylock.package.siblings import own_packages_first
from flylock.runs.inputs import canonical_targets
from flylock.runs.provenance import command_words
from flylock.tasks.rigs import RigInputs
from flylock.viewer import recording
from flylock.viewer.circuits.scene import find_scene
from flylock.viewer.controls import Controls
from flylock.viewer.divergence import Divergence
from flylock.viewer.files import SCENE, Files, as_json, neuron_files, page_files, scene_of
from flylock.viewer.show import Show
from flylock.viewer.stage import Stage
from oracles.case import Case, Progress, no_progress
from reports.render import overview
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
def _open_show(
    inputs: RigInputs, fly_only: bool, memory: int, seed: int, progress: Progress | None
) -> Iterator[tuple[Case, Show, Files, dict[str, Any]]]:
    with ExitStack() as stack:
        if fly_only:
            hostless = replace(inputs, inputs=replace(inputs.inputs, host=None))
            case, outfitter, record = stack.enter_context(hostless.open_fly(progress))
            weights = outfitter.embodied(
                fly_alone(case.weights) if case.weights.host else case.weights, case.connectome, None
            )
            show = Show(case, weights, new_engine(weights, device=case.device, threads=case.threads), None, seed)
        else:
            rig = stack.enter_context(inputs.open(progress))
            case, record = rig.case, rig.record | {"memory": memory}
            show = Show(case, rig.weights, rig.engine, HostPilot(rig.engine, memory), seed)
        labels = [*overview.described(record), *[("Host", "none: the commands are yours")] * fly_only]
        files, neurons = neuron_files(case.connectome, case.source)
        case.progress = no_progress  # the reference may load long after the bars have gone
        yield case, show, page_files() | files, scene_of("live", labels, neurons) | {"world": show.world()}


def _tape(out: str | Path | None, overwrite: bool, inputs: RigInputs) -> recording.Tape:
    return recording.Tape(out, overwrite, files_named(command_words("record", (), inputs.options())))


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
            inputs = RigInputs.of(connectome, adapt, model, host, host_dtype, calibration, device, threads)
            tape = None if record is None else _tape(record, overwrite, inputs)
            _, show, files, scene = stack.enter_context(_open_show(inputs, fly_only, memory, seed, progress))
            if tape:
                tape.begin(files, scene)
            stage = stack.enter_context(_live_stage(show, tape))
            run_id = secrets.token_hex(8)  # by which a page knows that it would reconnect to another server
            server.start(files | {SCENE: partial(as_json, scene | {"run": run_id})}, stage)
            stack.callback(server.close)  # before the stage stops
            yield Viewer(server, stage, tape)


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
    inputs = RigInputs.of(connectome, adapt, model, host, host_dtype, calibration, device, threads)
    tape, windows, interrupted = _tape(out, overwrite, inputs), int(ms) // WINDOW_MS, False
    with _open_show(inputs, False, check_memory(memory), seed, progress) as (case, show, files, scene):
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
