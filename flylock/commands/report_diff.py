"""Comparing two reports."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from flylock.options.declaring import Option, command
from flylock.runs.run import as_input_errors
from reports.render import diffs
from reports.schema.reading import read_results


@dataclass(frozen=True)
class Options:
    before: Annotated[str | Path, Option("The earlier run's folder or results.json.", "BEFORE", is_argument=True)]
    after: Annotated[str | Path, Option("The later run's.", "AFTER", is_argument=True)]


@command(Options)
def diff_reports(options: Options) -> list[diffs.Change]:
    """Show what changed between two runs: verdicts, inputs, versions and figures.

    No signature is checked.
    """
    with as_input_errors():
        return diffs.changes(read_results(options.before), read_results(options.after))
