"""Auditing a checkpoint against the files that it was built from."""

import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from fly_core.checkpoint.files import load_checkpoint, read_config
from fly_core.connectomes.loading import load_cached
from fly_core.connectomes.sources import find_source
from fly_core.hosts.finding import find_host
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress, no_progress
from flylock.runs.inputs import (
    canonical_targets,
    connectome_record,
    host_of,
    model_record,
    protocol_of,
    source_of,
)
from flylock.runs.provenance import device_record
from flylock.runs.report import Report
from oracles.audit import verdict
from oracles.guard import guarded
from references.readers.host import BaseModel
from references.readers.network import read_network
from reports.schema.inputs import HostInput, RunInputs
from reports.schema.results import CheckResult, Verification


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
    if host is not None and not read_config(folder)["host"]:
        raise InputError(f"{folder}: holds a fly alone, so there is nothing to compare with a host")
    host = host_of(folder) if host is None else host
    protocol = protocol_of(folder).but(unknown_sign, min_synapses)
    options = {"unknown_sign": unknown_sign, "min_synapses": min_synapses, "neuron": neurons, "type": types}
    report = Report("audit", out, overwrite, key, model, connectome=name, host=host, **options)

    # The loaders only refuse damaged files here, in words that name the cause. The audit reads everything again.
    progress("checking the files", 0, None)
    load_checkpoint(folder)
    source = find_source(name, protocol)
    loaded = load_cached(source)
    asked = canonical_targets(loaded, [*(f"id:{each}" for each in neurons), *(f"type:{each}" for each in types)])
    inputs = RunInputs(connectome=connectome_record(name, source, loaded), model=model_record(folder))
    del loaded
    files = None if host is None else find_host(host)
    if files:
        inputs = replace(inputs, host=HostInput.read(files.origin))

    with tempfile.TemporaryDirectory(prefix="flylock-") as evidence:

        def compare() -> CheckResult:
            progress("the references read the files", 0, None)
            network = verdict.as_declared(read_network(source.path, **protocol.options), folder)
            progress("comparing every weight", 0, None)
            base, listed = BaseModel(files.folder) if files else None, list(dict.fromkeys(asked))
            return verdict.audit([folder], network, Path(evidence), base=base, published=source.published, asked=listed)

        result = Verification([guarded(verdict.NAME, compare)], (verdict.NAME,), inputs, device_record("cpu"))
        return report.publish(result, Path(evidence))
