"""Signing, accepting and comparing the reports of earlier runs."""

import os
from collections.abc import Iterable
from pathlib import Path

from fly_core.support.destination import files_under, is_unchanged, unused_path
from fly_core.support.errors import InputError
from fly_core.support.storage import file_sha256, hidden_folder
from flylock.outputs.folder import listed_outputs, require_writable
from flylock.outputs.listing import Kind, read_listing
from flylock.outputs.names import LIST, is_output
from flylock.runs.report import as_input_errors, named_like_outputs, write_report
from reports.render import diffs
from reports.render.pages import PAGES
from reports.schema.reading import RESULTS, read_results, results_path, run_folder
from reports.signing import gate, keys
from reports.signing.envelope import ENVELOPE, PUBLIC_KEY, SIGNATURES

SIGNING_WRITES = (*PAGES, LIST, PUBLIC_KEY, *SIGNATURES)


def sign_report(run: str | Path, *, key: str | Path | None = None, overwrite: bool = False) -> Path:
    """Sign a run that was made elsewhere, as its results.json stands.

    Its pages are written anew from that file. One that had been edited is kept, with `.edited` after its name.
    """
    with as_input_errors():
        folder, private = run_folder(run), keys.signing_key(key)
        if results_path(run) != folder / RESULTS:
            raise InputError(f"{run}: a run is signed in its own folder, under the name {RESULTS}")
        result = read_results(folder)
    if not private:
        raise InputError("signing needs `pip install securesystemslib[crypto]`")
    if (folder / ENVELOPE).exists() and not overwrite:
        raise InputError(f"{folder}: is signed already; add --overwrite to sign it again")
    require_writable(folder)
    listed = listed_outputs(folder, Kind.RUN)
    changed = [name for name in sorted({*listed, *SIGNING_WRITES} - {RESULTS}) if _is_foreign(folder, name, listed)]
    if refused := [name for name in changed if name not in PAGES]:
        raise InputError(f"{folder / refused[0]}: is not as this run wrote it; move it away to sign the rest")
    kept = {name: digest for name, digest in listed.items() if name not in SIGNING_WRITES and (folder / name).exists()}
    kept[RESULTS] = file_sha256(folder / RESULTS)
    with hidden_folder(folder) as stage:
        write_report(result, folder, stage, private, kept=kept, others=named_like_outputs(folder))
        for page in changed:
            (folder / page).rename(unused_path(folder, f"{page}.edited"))
        for name in files_under(stage):
            (stage / name).replace(folder / name)
    return folder / ENVELOPE


def _is_foreign(folder: Path, name: str, listed: dict[str, str]) -> bool:
    """Whether something has this name that the run did not write so."""
    return os.path.lexists(folder / name) and not is_unchanged(folder, name, listed.get(name, ""))


def verify_report(
    run: str | Path, key: str | Path, *, require: Iterable[str] = (), commit: str | None = None
) -> gate.Acceptance:
    """Whether this public key signed the run's files as they are, and the run passed. True only if so."""
    with as_input_errors():
        folder, named = run_folder(run), Path(run).expanduser()
        envelope = folder / ENVELOPE if named.is_dir() or is_output(named.name) else named
        required = [require] if isinstance(require, str) else list(require)
        listing = read_listing(folder)  # which must be signed itself, and so cannot excuse a file that came later
        excused = set() if listing is None else {*listing.others} - {LIST}
        return gate.accept(envelope, named_like_outputs(folder) - excused, keys.trusted_key(key), required, commit)


def diff_reports(before: str | Path, after: str | Path) -> list[diffs.Change]:
    """What changed in the verdicts, inputs, versions and figures. No signature is checked."""
    with as_input_errors():
        return diffs.changes(read_results(before), read_results(after))
