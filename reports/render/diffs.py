"""What changed between two runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from reports.schema.reading import Record

# These differ on every run, or are too long to read. What they sum up to is compared.
LEFT_OUT = {"distance_mv_by_span", "first_ties", "first_findings", "traceback", "step_seconds", "evidence"}
ROW_NAMES = ("name", "side", "rule", "path", "row", "figure", "engine", "device", "mode", "flies", "threads")


@dataclass(frozen=True)
class Change:
    """A value is None in the run that lacks it."""

    section: str  # verdicts, inputs, versions or figures
    name: str
    before: Any
    after: Any


def changes(before: Record, after: Record) -> list[Change]:
    old, new = _sections(before), _sections(after)
    found = []
    for section in old:
        first, second = dict(_flat("", old[section])), dict(_flat("", new[section]))
        pairs = ((name, first.get(name), second.get(name)) for name in first | second)
        found += [Change(section, *pair) for pair in pairs if pair[1] != pair[2]]
    return found


def _sections(record: Record) -> dict[str, Any]:
    run, checks = record["run"], record["checks"]
    statuses = {check["name"]: check["status"] for check in checks}
    code = {name: run.get(name) for name in ("commit", "dirty", "code_sha256")}
    details = {name: record.get(name) for name in ("spikes", "timings", "targets", "mutants")}
    return {
        "verdicts": {"verdict": record["verdict"], "partial": record["partial"], **statuses},
        "inputs": {"command": run["command"], "seeds": run.get("seeds"), **record["inputs"]},
        "versions": {**code, **record.get("versions", {}), "device": record["device"]},
        "figures": details | {check["name"]: check.get("figures") for check in checks},
    }


def _flat(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        rows = {_row_name(each): each for each in value}
        value = rows if len(rows) == len(value) else dict(enumerate(value))
    if not isinstance(value, dict):
        yield name, None if value == [] else value
        return
    for key, each in value.items():
        if key not in LEFT_OUT:
            yield from _flat(f"{name} / {key}" if name else key, each)


def _row_name(row: dict[str, Any]) -> str:
    return " ".join(str(row[key]) for key in ROW_NAMES if isinstance(row.get(key), str | int))
