"""Building a checkpoint."""

from pathlib import Path

from fly_core.checkpoint.files import checkpoint_destination, write_checkpoint
from fly_core.compiler.compiling import compile_fly
from fly_core.compiler.merging import merge
from fly_core.hosts.shards import HOST_FILES
from fly_core.inputs.perturbations import Named, Rated
from fly_core.inputs.tour import toured_targets
from fly_core.support.progress import Progress
from fly_core.world.calibration.file import CALIBRATION
from flylock.outputs import require_writable
from flylock.outputs.reads import files_named
from flylock.runs.inputs import (
    DEFAULT_MS,
    Inputs,
    require_whole_for_a_body,
    with_origin,
)
from flylock.runs.provenance import command_words
from flylock.tasks.bodies import Calibrator


def build(
    connectome: str | Path = "demo",
    stimulus: str | Path | None = None,
    *,
    out: str | Path,
    ms: float = DEFAULT_MS,
    adapt: bool = False,
    excite: Rated = (),
    silence: Named = (),
    skip_absent: bool = False,
    unknown_sign: str | None = None,
    min_synapses: int | None = None,
    host: str | Path | None = None,
    body: bool = False,
    calibration: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Path:
    """Compile and save a checkpoint. It has a register for each target of the stimulus and of the built-in tour."""
    folder = Path(out).expanduser()
    require_writable(folder)
    inputs = Inputs(connectome, stimulus, ms, adapt, device="cpu", host=host)
    inputs = inputs.under(excite, silence, skip_absent=skip_absent).with_protocol(unknown_sign, min_synapses)
    require_whole_for_a_body(inputs.trial.perturbation, body or calibration is not None)
    others = [CALIBRATION] if body or calibration is not None else []
    if host is not None:
        others += HOST_FILES
    destination = checkpoint_destination(folder, overwrite=overwrite, others=others)
    destination.spare(files_named(command_words("build", (), inputs.options() | {"calibration": calibration})))
    with inputs.open(progress, cached=False) as case:
        case.progress("compiling", 0, None)
        targets = [*toured_targets(case.connectome), *(write.target for write in case.writes)]
        weights = compile_fly(case.connectome, targets, adapt=case.adapt, perturbed=case.perturbed)
        files = case.host() if case.host else None
        if files:
            destination.spare([files.config_path, *files.shards, *files.tokenizer_files])
        if body or calibration is not None:
            weights = Calibrator(case.device, progress=case.progress, file=calibration).embodied(
                weights, case.connectome, files
            )
        elif files:
            weights = merge(weights, files)
        case.progress("writing", 0, None)
        write_checkpoint(with_origin(weights, case.source, case.absent), destination)
    return folder
