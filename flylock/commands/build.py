"""Building a checkpoint, and auditing one."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from fly_core.checkpoint import files as checkpoint
from fly_core.compiler.compiling import compile_fly
from fly_core.compiler.merging import merge
from fly_core.connectomes.loading import load_cached
from fly_core.connectomes.sources import find_source
from fly_core.hosts.finding import find_host
from fly_core.hosts.shards import HOST_FILES
from fly_core.inputs.conditions import Named, Rated
from fly_core.inputs.tour import toured_targets
from fly_core.support.devices import describe_device
from fly_core.support.errors import InputError
from fly_core.world.calibration.file import CALIBRATION
from flylock.outputs import require_writable
from flylock.outputs.reads import files_named
from flylock.runs.inputs import (
    DEFAULT_MS,
    Inputs,
    canonical_targets,
    connectome_record,
    host_of,
    model_record,
    protocol_of,
    require_whole_for_a_body,
    source_of,
    with_origin,
)
from flylock.runs.provenance import command_words
from flylock.runs.report import Report
from flylock.tasks.bodies import Outfitter
from oracles.audit import verdict
from oracles.case import Progress, no_progress
from oracles.guard import guarded
from references.readers.host import BaseModel
from references.readers.network import read_network
from reports.schema.results import CheckResult, Verification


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
    require_whole_for_a_body(inputs.trial.condition, body or calibration is not None)
    others = [CALIBRATION] if body or calibration is not None else []
    if host is not None:
        others += HOST_FILES
    destination = checkpoint.checkpoint_destination(folder, overwrite=overwrite, others=others)
    destination.spare(files_named(command_words("build", (), inputs.options() | {"calibration": calibration})))
    with inputs.open(progress, cached=False) as case:
        case.progress("compiling", 0, None)
        targets = [*toured_targets(case.connectome), *(write.target for write in case.writes)]
        weights = compile_fly(case.connectome, targets, adapt=case.adapt, cast=case.cast)
        files = case.host() if case.host else None
        if files:
            destination.spare([files.config_path, *files.shards, *files.tokenizer_files])
        if body or calibration is not None:
            weights = Outfitter(case.device, progress=case.progress, file=calibration).embodied(
                weights, case.connectome, files
            )
        elif files:
            weights = merge(weights, files)
        case.progress("writing", 0, None)
        checkpoint.write_checkpoint(with_origin(weights, case.source, case.absent), destination)
    return folder


def audit(
    model: str | Path,
    connectome: str | Path | None = None,
    *,
    host: str | Path | None = None,
    unknown_sign: str | None = None,
    min_synapses: int | None = None,
    neurons: Iterable[int | str] = (),
    types: Iterable[str] = (),
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Compare every saved weight with the connectome's files, and the host's, by default those that it names.

    The files are read under the checkpoint's protocol, unless `unknown_sign` or `min_synapses` holds it to another.
    The connections of `neurons` and `types` are listed too. The verdict is always on the whole.
    """
    progress, folder = progress or no_progress, Path(model).expanduser()
    neurons, types = ([each] if isinstance(each, str | int) else list(each) for each in (neurons, types))  # type: ignore[assignment]
    name = source_of(folder) if connectome is None else connectome
    if host is not None and not checkpoint.read_config(folder)["host"]:
        raise InputError(f"{folder}: holds a fly alone, so there is nothing to compare with a host")
    host = host_of(folder) if host is None else host
    protocol = protocol_of(folder).but(unknown_sign, min_synapses)
    options = {"unknown_sign": unknown_sign, "min_synapses": min_synapses, "neuron": neurons, "type": types}
    report = Report("audit", out, overwrite, key, model, connectome=name, host=host, **options)

    # The loaders only refuse damaged files here, in words that name the cause. The audit reads everything again.
    progress("checking the files", 0, None)
    checkpoint.load_checkpoint(folder)
    source = find_source(name, protocol)
    loaded = load_cached(source)
    asked = canonical_targets(loaded, [*(f"id:{each}" for each in neurons), *(f"type:{each}" for each in types)])
    inputs = {"connectome": connectome_record(name, source, loaded), "model": model_record(folder)}
    del loaded
    files = None if host is None else find_host(host)
    inputs |= {"host": files.origin} if files else {}

    with tempfile.TemporaryDirectory(prefix="flylock-") as evidence:

        def compare() -> CheckResult:
            progress("the references read the files", 0, None)
            network = verdict.as_declared(read_network(source.path, **protocol.options), folder)
            progress("comparing every weight", 0, None)
            base, listed = BaseModel(files.folder) if files else None, list(dict.fromkeys(asked))
            return verdict.audit([folder], network, Path(evidence), base=base, published=source.published, asked=listed)

        result = Verification([guarded(verdict.NAME, compare)], (verdict.NAME,), inputs, describe_device("cpu"))
        return report.publish(result, Path(evidence))
