"""Signing the report of a run that was made elsewhere."""

import os
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from fly_core.support.destination import files_under, is_unchanged, unused_path
from fly_core.support.errors import InputError
from fly_core.support.storage import file_sha256, hidden_folder
from flylock.options.declaring import Option, command
from flylock.options.shared import EarlierRun, Key
from flylock.outputs.folder import listed_outputs, require_writable
from flylock.outputs.listing import Kind
from flylock.outputs.names import LIST
from flylock.runs.run import as_input_errors, named_like_outputs, write_report
from reports.render.pages import PAGES
from reports.schema.reading import RESULTS, read_results, results_path, run_folder
from reports.signing import keys
from reports.signing.envelope import ENVELOPE, PUBLIC_KEY, SIGNATURES

SIGNING_WRITES = (*PAGES, LIST, PUBLIC_KEY, *SIGNATURES)


@dataclass(frozen=True)
class Options:
    run: EarlierRun
    _: KW_ONLY
    key: Key = None
    overwrite: Annotated[bool, Option("Replace the run's signature.")] = False


@command(Options)
def sign_report(options: Options) -> Path:
    """Sign a run that was made elsewhere, as its results.json stands.

    Its pages are written anew from that file. One that had been edited is kept, with `.edited` after its name.
    """
    run = options.run
    with as_input_errors():
        folder, private = run_folder(run), keys.signing_key(options.key)
        if results_path(run) != folder / RESULTS:
            raise InputError(f"{run}: a run is signed in its own folder, under the name {RESULTS}")
        result = read_results(folder)
    if not private:
        raise InputError("signing needs `pip install securesystemslib[crypto]`")
    if (folder / ENVELOPE).exists() and not options.overwrite:
        raise InputError(f"{folder}: is signed already; add --overwrite to sign it again")
    require_writable(folder)
    listed = listed_outputs(folder, Kind.RUN)
    changed = [name for name in sorted({*listed, *SIGNING_WRITES} - {RESULTS}) if _is_foreign(folder, name, listed)]
    if refused := [name for name in changed if name not in PAGES]:
        raise InputError(f"{folder / refused[0]}: is not as this run wrote it; move it away to sign the rest")
    kept = {name: digest for name, digest in listed.items() if name not in SIGNING_WRITES and (folder / name).exists()}
    kept[RESULTS] = file_sha256(folder / RESULTS)
    with hidden_folder(folder) as stage:
        try:
            write_report(result, folder, stage, private, kept=kept, others=named_like_outputs(folder))
        except (ArithmeticError, LookupError, ValueError) as error:  # values of the right types that no run gives
            raise InputError(f"{folder / RESULTS}: not a run's results as flylock writes them ({error!r})") from error
        for page in changed:
            (folder / page).rename(unused_path(folder, f"{page}.edited"))
        for name in files_under(stage):
            (stage / name).replace(folder / name)
    return folder / ENVELOPE


def _is_foreign(folder: Path, name: str, listed: dict[str, str]) -> bool:
    """Whether something has this name that the run did not write so."""
    return os.path.lexists(folder / name) and not is_unchanged(folder, name, listed.get(name, ""))
