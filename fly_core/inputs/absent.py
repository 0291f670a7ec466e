"""IDs that a user names and a connectome lacks."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.neurons import rounding_hint
from fly_core.support.errors import InputError

MOST_NAMED = 200  # from one file
SKIP_THEM = "Name others, or go on without them by --skip-absent"


@dataclass(frozen=True)
class Absent:
    """An ID, with the file and row that name it if there are any."""

    id: int
    file: str = ""
    row: int | None = None

    @property
    def rounded(self) -> bool:
        """Whether it looks like the ID of a neuron that may well be there, with its last digits lost."""
        return bool(rounding_hint(self.id))


def refuse_absent(absent: Iterable[Absent], connectome: Connectome, *, skip: bool) -> None:
    """Raise one error that names them all, unless they may be skipped. A rounded ID never may."""
    absent = list(absent)
    if any(each.rounded for each in absent):
        refused = [each for each in absent if each.rounded or not skip]
        raise absent_error(refused, connectome, "A rounded ID cannot be skipped; export the IDs again as text")
    if absent and not skip:
        raise absent_error(absent, connectome, SKIP_THEM)


def absent_error(absent: Iterable[Absent], connectome: Connectome, advice: str) -> InputError:
    """Return the error that lists these IDs by file, names the data set and ends with `advice`."""
    by_file = defaultdict[str, dict[int, Absent]](dict)
    for each in absent:
        by_file[each.file].setdefault(each.id, each)
    clauses = "; ".join(_clause(list(found.values())) for found in by_file.values())
    return InputError(f"{clauses} (looked for in {connectome.name}). {advice}")


def skipped_notes(ids: Iterable[int], connectome: Connectome) -> list[str]:
    """Return the sentence in which a report lists the IDs that were skipped, if any were."""
    if skipped := sorted(set(ids)):
        return [f"Skipped, as absent from {connectome.name}: {', '.join(map(str, skipped))}."]
    return []


def _listed(ids: list[int]) -> str:
    """Return the IDs with commas between them. A very long list ends in a count."""
    named = ", ".join(map(str, ids[:MOST_NAMED]))
    if len(ids) > MOST_NAMED:
        return f"{named} and {len(ids) - MOST_NAMED:,} more"
    return named


def _clause(absent: list[Absent]) -> str:
    first = absent[0]
    hint = max(rounding_hint(each.id) for each in absent)
    if len(absent) == 1:
        where = f"{first.file}, row {first.row}"
        clause = f"no neuron has the ID {first.id}{hint}"
    else:
        where = first.file
        clause = f"no neuron has the IDs {_listed([each.id for each in absent])}{hint}"
    return f"{where}: {clause}" if first.file else clause
