"""A verdict's folder: results.json, the evidence, the pages and the signature."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fly_core.checkpoint.files import HASHES
from fly_core.support.destination import files_under, is_unchanged, unused_path
from fly_core.support.errors import InputError
from fly_core.support.storage import file_sha256, hidden_folder
from fly_core.world.calibration.file import CALIBRATION
from flylock.outputs.folder import OutputFolder, listed_outputs, require_writable
from flylock.outputs.listing import Kind, Listing, read_listing
from flylock.outputs.names import LIST, is_output, report_files
from flylock.outputs.reads import files_named, files_recorded
from flylock.package.versions import versions
from flylock.runs.provenance import at_the_end, command_words, describe_run
from reports.render import diffs
from reports.render.pages import PAGES, write_pages
from reports.schema.reading import RESULTS, Record, ReportError, read_results, results_path, run_folder
from reports.schema.results import Verification, write_json
from reports.signing import envelope as signing
from reports.signing import gate, keys

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

SIGNING_WRITES = (*PAGES, LIST, signing.PUBLIC_KEY, *signing.SIGNATURES)


@contextmanager
def as_input_errors() -> Iterator[None]:
    try:
        yield
    except ReportError as error:
        raise InputError(str(error)) from None


class Report:
    """Made before the run, so that a bad folder or key is refused at once.

    `arguments` and `options` become the recorded command line. No file that it names is replaced.
    """

    def __init__(
        self,
        command: str,
        out: str | Path | None,
        overwrite: bool,
        key: str | Path | None,
        *arguments: object,
        **options: Any,
    ) -> None:
        words = command_words(command, arguments, options)
        if out is not None and all(Path(out, name).expanduser().exists() for name in (CALIBRATION, HASHES)):
            raise InputError(f"{out}: holds a calibrated checkpoint; choose another --out")
        self._output = OutputFolder(out, command, overwrite, writes=report_files(words), reads=files_named(words))
        with as_input_errors():
            self._key = keys.signing_key(key)
        self._run = describe_run(words)

    def spare(self, *inputs: object) -> None:
        """Refuse to go on if the report would replace one of these: files that the run learns of from other files."""
        self._output.destination.spare(Path(each).expanduser() for each in inputs if isinstance(each, str | Path))

    def publish(self, result: Verification, evidence: Path, seeds: dict[str, int] | None = None) -> Verification:
        """Move the files in `evidence` into the run's folder, and add the results, the pages and the signature."""
        result = replace(result, run=at_the_end(self._run) | {"seeds": seeds or {}}, versions=versions())
        destination = self._output.destination
        destination.inputs += files_recorded(result.inputs)
        with self._output.staging() as stage:
            for path in evidence.iterdir():
                shutil.move(path, stage)
            write_json(stage / RESULTS, result.record())
            others = _named_like_outputs(destination.folder) - set(destination.earlier_outputs())
            _write_report(read_results(stage), stage, stage, self._key, kept={}, others=others)
        signer = keys.fingerprint(self._key.public_key()) if self._key else None
        return replace(result, folder=self._output.path, signer=signer)


def _named_like_outputs(folder: Path) -> set[str]:
    return {path.name for path in folder.glob("*") if is_output(path.name)}


def _write_report(
    record: Record,
    plots: Path,
    stage: Path,
    key: "Ed25519PrivateKey | None",
    *,
    kept: dict[str, str],
    others: Collection[str],
) -> None:
    """Add the pages and the list to `stage`, and sign all that it holds, with the outputs in `kept`."""
    write_pages(record, stage, plots)
    if key:
        (stage / signing.PUBLIC_KEY).write_bytes(keys.public_pem(key.public_key()))
    outputs = kept | dict(Listing.of(Kind.RUN, stage).files)
    Listing(Kind.RUN, outputs, tuple(sorted({*others} - {*outputs, LIST, *signing.SIGNATURES}))).write(stage)
    if key:
        statement = signing.statement(record, outputs | {LIST: file_sha256(stage / LIST)})
        sealed = signing.seal(statement, key)
        (stage / signing.ENVELOPE).write_bytes(sealed)
        (stage / signing.BUNDLE).write_bytes(signing.bundle_of(sealed))


def sign_report(run: str | Path, *, key: str | Path | None = None, overwrite: bool = False) -> Path:
    """Sign a run that was made elsewhere, as its results.json stands.

    Its pages are written anew from that file. One that had been edited is kept, with `.edited` after its name.
    """
    with as_input_errors():
        folder, private = run_folder(run), keys.signing_key(key)
        if results_path(run) != folder / RESULTS:
            raise InputError(f"{run}: a run is signed in its own folder, under the name {RESULTS}")
        record = read_results(folder)
    if not private:
        raise InputError("signing needs `pip install securesystemslib[crypto]`")
    if (folder / signing.ENVELOPE).exists() and not overwrite:
        raise InputError(f"{folder}: is signed already; add --overwrite to sign it again")
    require_writable(folder)
    listed = listed_outputs(folder, Kind.RUN)
    changed = [name for name in sorted({*listed, *SIGNING_WRITES} - {RESULTS}) if _is_foreign(folder, name, listed)]
    if refused := [name for name in changed if name not in PAGES]:
        raise InputError(f"{folder / refused[0]}: is not as this run wrote it; move it away to sign the rest")
    kept = {name: digest for name, digest in listed.items() if name not in SIGNING_WRITES and (folder / name).exists()}
    kept[RESULTS] = file_sha256(folder / RESULTS)
    with hidden_folder(folder) as stage, as_malformed(folder / RESULTS):
        _write_report(record, folder, stage, private, kept=kept, others=_named_like_outputs(folder))
        for page in changed:
            (folder / page).rename(unused_path(folder, f"{page}.edited"))
        for name in files_under(stage):
            (stage / name).replace(folder / name)
    return folder / signing.ENVELOPE


def _is_foreign(folder: Path, name: str, listed: dict[str, str]) -> bool:
    """Whether something has this name that the run did not write so."""
    return os.path.lexists(folder / name) and not is_unchanged(folder, name, listed.get(name, ""))


def verify_report(
    run: str | Path, key: str | Path, *, require: Iterable[str] = (), commit: str | None = None
) -> gate.Acceptance:
    """Whether this public key signed the run's files as they are, and the run passed. True only if so."""
    with as_input_errors():
        folder, named = run_folder(run), Path(run).expanduser()
        envelope = folder / signing.ENVELOPE if named.is_dir() or is_output(named.name) else named
        required = [require] if isinstance(require, str) else list(require)
        listing = read_listing(folder)  # which must be signed itself, and so cannot excuse a file that came later
        excused = set() if listing is None else {*listing.others} - {LIST}
        return gate.accept(envelope, _named_like_outputs(folder) - excused, keys.trusted_key(key), required, commit)


def diff_reports(before: str | Path, after: str | Path) -> list[diffs.Change]:
    """What changed in the verdicts, inputs, versions and figures. No signature is checked."""
    with as_input_errors(), as_malformed(f"{before} or {after}"):
        return diffs.changes(read_results(before), read_results(after))


@contextmanager
def as_malformed(name: object) -> Iterator[None]:
    from jinja2 import UndefinedError

    try:
        yield
    except (KeyError, TypeError, AttributeError, UndefinedError) as error:
        raise InputError(f"{name}: not a run's results as flylock writes them ({error!r})") from error
