"""A verdict's folder: results.json, the evidence, the pages and the signature."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fly_core.errors import InputError
from flylock.outputs import OutputFolder, is_output
from flylock.provenance import at_the_end, describe_run
from flylock.versions import versions
from reports import diffs, gate, keys, signing
from reports.pages import write_pages
from reports.reading import RESULTS, Record, ReportError, read_results, results_path, run_folder
from reports.results import Verification, write_json

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


@contextmanager
def as_input_errors() -> Iterator[None]:
    try:
        yield
    except ReportError as error:
        raise InputError(str(error)) from None


class Report:
    """Made before the run, so that a bad folder or key is refused at once."""

    def __init__(
        self,
        command: str,
        out: str | Path | None,
        overwrite: bool,
        key: str | Path | None,
        *arguments: object,
        **options: Any,
    ) -> None:
        self._output = OutputFolder(out, command, overwrite)
        with as_input_errors():
            self._key = keys.signing_key(key)
        self._run = describe_run(command, arguments, options)

    def spare(self, *inputs: object) -> None:
        """Refuses to go on if one of these is a file that the report would replace."""
        for path in inputs:
            if isinstance(path, Path) and is_output(path.name) and path.resolve().parent == self._output.path.resolve():
                raise InputError(f"{path}: the report would replace this file; choose another --out")

    def publish(self, result: Verification, evidence: Path, seeds: dict[str, int] | None = None) -> Verification:
        """The files in `evidence` move into the run's folder."""
        result = replace(result, run=at_the_end(self._run) | {"seeds": seeds or {}}, versions=versions())
        with self._output.staging() as stage:
            for path in evidence.iterdir():
                shutil.move(path, stage)
            write_json(stage / RESULTS, result.record())
            _write_report(read_results(stage), stage, stage, self._key)
        signer = keys.fingerprint(self._key.public_key()) if self._key else None
        return replace(result, folder=self._output.path, signer=signer)


def _outputs(folder: Path) -> dict[str, Path]:
    return {path.name: path for path in folder.iterdir() if is_output(path.name) and path.name != signing.ENVELOPE}


def _write_report(record: Record, run: Path, stage: Path, key: "Ed25519PrivateKey | None") -> None:
    write_pages(record, stage, run)
    if key:
        (stage / signing.PUBLIC_KEY).write_bytes(keys.public_pem(key.public_key()))
        statement = signing.statement(record, (_outputs(run) | _outputs(stage)).values())
        (stage / signing.ENVELOPE).write_text(signing.seal(statement, key), encoding="utf-8")


def sign_report(run: str | Path, *, key: str | Path | None = None, overwrite: bool = False) -> Path:
    """Sign a run that was made elsewhere, as its results.json stands. Its pages are written anew from that file."""
    with as_input_errors():
        folder, private = run_folder(run), keys.signing_key(key)
        if results_path(run) != folder / RESULTS:
            raise InputError(f"{run}: a run is signed in its own folder, under the name {RESULTS}")
        record = read_results(folder)
    if not private:
        raise InputError("signing needs `pip install securesystemslib[crypto]`")
    if (folder / signing.ENVELOPE).exists() and not overwrite:
        raise InputError(f"{folder}: is signed already; add --overwrite to sign it again")
    with OutputFolder(folder, "", overwrite=True).adding() as stage, as_malformed(folder / RESULTS):
        _write_report(record, folder, stage, private)
    return folder / signing.ENVELOPE


def verify_report(
    run: str | Path, key: str | Path, *, require: Iterable[str] = (), commit: str | None = None
) -> gate.Acceptance:
    """Whether this public key signed the run's files as they are, and the run passed. True only if so."""
    with as_input_errors():
        folder, named = run_folder(run), Path(run).expanduser()
        envelope = folder / signing.ENVELOPE if named.is_dir() or is_output(named.name) else named
        required = [require] if isinstance(require, str) else list(require)
        return gate.accept(envelope, _outputs(folder), keys.trusted_key(key), required, commit)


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
