"""A run's longer tables."""

from collections.abc import Iterable, Iterator
from typing import Any

from reports.render.circuit_tables import circuit_tables
from reports.render.study_tables import soak_tables, study_tables, trial_cost_tables
from reports.render.table import Table, filled, shown
from reports.render.text import counted
from reports.render.world_tables import world_tables
from reports.schema.reading import Record
from reports.schema.results import Status

MARKS = {Status.FAILED: "caught", Status.PASSED: "·", Status.NOT_RUN: "no verdict", None: ""}


def finding_tables(figures: Record) -> list[Table]:
    rows = [{"finding": each["text"]} for each in figures["first_findings"]]
    kinds = ", ".join(f"{number:,} {kind}" for kind, number in figures["findings_by_kind"].items())
    return filled(Table(f"Findings: {kinds}", rows, "findings.csv has them all."))


def wiring_tables(figures: Record) -> list[Table]:
    counts = ("neurons", "connections", "synapses")
    rules = [{"rule": rule["rule"], **{name: shown(rule[name]) for name in counts}} for rule in figures["rules"]]
    groups = [
        {"group": each["name"], "kind": each["kind"].replace("target and role", "both"), **_anatomy(each)}
        for each in figures["groups"]
    ]
    edits = [{"edit": edit} for edit in figures["edits"] or ["none"]]
    note = "Shares are of output synapses. A path shows each connection's signed count. members.csv lists every member."
    return filled(
        Table("What is left after each rule", rules),
        Table("The model's edits to the source", edits),
        *_sign_tables(figures.get("signs")),
        Table("Beside the published figures", figures["published"]),
        Table("Targets and roles", groups, note),
    )


def _sign_tables(signs: Record | None) -> list[Table]:
    if signs is None:
        return []
    sources = [
        {"source": each["source"], "neurons": shown(each["neurons"]), "synapses": shown(each["synapses"])}
        for each in signs["sources"]
    ]
    doubtful = [
        {"ID": each["id"], "type": each["type"], "sign": shown(each["sign"], "+d"), "from": each["source"]}
        | {"synapses": shown(each["synapses"]), "transmitters": each["transmitters"]}
        | {"rows say": shown(each["rows_say"], "+d"), "scores say": shown(each["scores_say"], "+d")}
        for each in signs["doubtful"]
    ]
    return [
        Table("Where the signs come from", sources),
        Table("The largest guesses and disagreements", doubtful, "signs.csv lists every neuron, these first."),
    ]


def asked_tables(record: Record) -> list[Table]:
    asked = (each for check in record["checks"] for each in check["figures"].get("asked", []))
    return filled(*(table for each in asked for table in _asked_tables(each)))


def _anatomy(side: Record) -> dict[str, str]:
    types = [f"{number} {name}" for name, number in side["types"].items()]
    return {
        "side": side["side"],
        "members": side["first_ids"][0] + f" ({types[0][2:]})"
        if side["neurons"] == 1
        else _some(types, side["neurons"]),
        "own side": shown(side["own_side_share"], ".0%"),
        "main target classes": ", ".join(f"{each['name']} {each['share']:.0%}" for each in side["main_classes"]),
        "shortest path to its motor role": _path(side["path"]) if "path" in side else "",
    }


def _some(types: list[str], neurons: int) -> str:
    return ", ".join(types) if len(types) <= 2 else f"{neurons}: {', '.join(types[:2])}, ..."


def _path(path: Record | None) -> str:
    if not path:
        return "none"
    first, *rest = (neuron["type"] or neuron["id"] for neuron in path["neurons"])
    hops = "".join(f" ({count:+d}) {name}" for count, name in zip(path["synapses"], rest, strict=True))
    return f"{first}{hops}: {path['sign']}, to {path['role']}"


def _asked_tables(asked: Record) -> Iterator[Table]:
    sides = [_anatomy(side) | {"transmitter": ", ".join(side["transmitters"])} for side in asked["sides"]]
    yield Table(asked["name"], sides, f"In these targets and roles: {', '.join(asked['groups']) or 'none'}.")
    for direction in ("inputs", "outputs"):
        each = asked[direction]
        size = f"{counted(each['connections'], 'connection')}, {counted(each['synapses'], 'synapse')}"
        rows = [
            {
                word: f"{row[f'{end}_id']} ({row[f'{end}_type'] or 'unknown'})"
                for word, end in (("from", "pre"), ("to", "post"))
            }
            | {"in the files": str(row.get("in_files", row["expected"]))}
            | {"edit": f"{row['edit']:+d} ({row['edit_reason']})" if row.get("edit") else ""}
            | {"in the weights": str(row["found"])}
            for row in each["strongest"]
        ]
        note = "Those that differ come first, then the strongest. listed-connections.csv has them all."
        yield Table(f"{asked['name']}, {direction}: {size}, {each['differing']:,} differing", rows, note)


def tie_tables(figures: Record) -> list[Table]:
    rows = [
        {"step": shown(tie["step"]), "ID": tie["id"]}
        | {"from the threshold, mV": shown(tie["distance_mv"], ".1e"), "bound, mV": shown(tie["bound_mv"], ".1e")}
        for tie in figures.get("first_ties", [])
    ]
    note = "fp32 and float64 fell on different sides of the threshold, within the rounding bound."
    return filled(Table(f"Ties: {len(rows)} of {figures.get('ties', 0):,}", rows, note))


def property_tables(figures: Record) -> list[Table]:
    rows = [
        {"property": name} | {key: shown(each or None) for key, each in row.items()}
        for name, row in figures.get("examples", {}).items()
    ]
    return filled(Table("Examples on which each property held", rows))


def mutant_tables(mutants: list[Record]) -> list[Table]:
    def rows(harmless: bool, marks: dict[Any, str]) -> list[dict[str, str]]:
        return [
            {"in": each["area"], "change" if harmless else "fault": each["name"]}
            | {check: marks[status] for check, status in each["checks"].items()}
            | {"problem": each["problem"] or ""}
            for each in mutants
            if each["harmless"] == harmless
        ]

    note = "A dot is a check that passed in spite of the fault. An empty cell is one that was not tried."
    plainly = {status: "" if status is None else str(status) for status in MARKS}
    return filled(Table("Faults", rows(False, MARKS), note), Table("Harmless changes", rows(True, plainly)))


def timing_tables(timings: Iterable[Record]) -> list[Table]:
    timed = [each for each in timings if each["status"] == Status.PASSED]
    return filled(
        *(
            Table(f"Times on {name}", [_timing(each) for each in timed if each["device"] == device])
            for device, name in (("cuda", "CUDA"), ("cpu", "the CPU"))
        )
    )


def _timing(timing: Record) -> dict[str, str]:
    mode, seconds = timing["mode"], timing["step_seconds"]
    return {
        "engine": f"{timing['engine']} {mode}" if mode else timing["engine"],
        **{name: shown(timing[name]) for name in ("threads", "flies", "steps")},
        "load s": shown(timing["load_seconds"], ".1f"),
        "compile s": "" if mode else shown(timing["compile_seconds"], ".1f"),
        "capture s": shown(timing["capture_seconds"], ".2g"),
        "stepping s": f"{min(seconds):.3g} to {max(seconds):.3g}",
        "s per simulated s": shown(timing["seconds_per_simulated_second"], ",.4g"),
        "fly s per s": shown(timing["fly_seconds_per_second"], ",.3g"),
        "launches per step": shown(timing["launches_per_step"], ",.3g"),
        "x Brian2": shown(timing["speedup"], ",.4g"),
        "peak GB": shown(timing["peak_bytes"], ".2f", 1e9),
        "GPU GB": shown(timing["peak_gpu_bytes"], ".2f", 1e9),
    }


def cost_tables(figures: Record) -> list[Table]:
    def spread(seconds: list[float]) -> str:
        return f"{min(seconds):.3g} to {max(seconds):.3g}"

    rows = [
        {"work": each["work"], "merged s": spread(each["merged_seconds"]), "beside": each["beside"]}
        | {"its s": spread(each["reference_seconds"]), "ratio": f"{each['ratio']:.2f}", "aim": f"{each['aim']:g}"}
        for each in figures.get("pairs", [])
    ]
    note = "The ratio is the median over pairs of runs. The aims decide no verdict."
    return filled(Table(f"What merging costs, with the host in {figures.get('dtype')}", rows, note))


def score_tables(checks: list[Record]) -> list[Table]:
    def change(row: Record, model: str) -> str:
        if f"{model}_apart" in row:
            return f"{row[f'{model}_apart']:.2g} apart"
        return f"{row[f'{model}_lost']} lost, {row[f'{model}_gained']} gained, p = {row[f'{model}_p']:.2g}"

    rows = [
        {"task": check["name"], "metric": row["metric"], "items": shown(row["items"])}
        | {model: shown(row[model], ".4f") for model in ("base", "eager", "merged")}
        | {f"{model} against base": change(row, model) for model in ("eager", "merged")}
        for check in checks
        for row in check["figures"].get("scores", [])
    ]
    note = (
        "Eager is the base with eager attention: the noise floor. p is McNemar's exact test. items.csv has every item."
    )
    return filled(Table("Scores", rows, note))


def target_tables(targets: list[Record]) -> list[Table]:
    rows = [
        {"figure": each["name"], "aim": each["aim"], "measured": shown(each["measured"], ".3g") or "not measured"}
        | {"met": "yes" if each["met"] else "no"}
        for each in targets
    ]
    return filled(Table("Aims for an H100", rows, "They decide no verdict."))


def failure_lines(failure: Record, most: int) -> Iterator[str]:
    """What reached the failing neuron."""
    for target, level in failure["drives"].items():
        yield f"driven by {target} at level {level}"
    for arrival in failure["arrivals"][:most]:
        sender, source, weights = arrival["sender"], arrival["synapses_in_source"], arrival["synapses_in_weights"]
        counts, edit = f"{source:+d} synapses", arrival.get("edit", 0)
        agrees = weights in (source + edit, None)
        if edit or not agrees:
            counts += " in the files"
        if edit:
            counts += f", edited by {edit:+d} ({arrival['edit_reason']})"
        if weights is not None and (edit or not agrees):
            counts += f", {'and' if agrees else 'but'} {float(weights):+g} in the weights"
        who = f"neuron {sender['id']} (type {sender['type'] or 'unknown'}, side {sender['side'] or 'unknown'})"
        yield f"input at step {arrival['step']} from {who}: {counts}"
    if failure["neuron"] and not failure["arrivals"]:
        yield "no synaptic input in the steps before"


def all_tables(record: Record) -> list[Table]:
    figures = {check["name"]: check["figures"] for check in record["checks"]}
    audited = "groups" in figures.get("wiring", {})
    return [
        *asked_tables(record),
        *mutant_tables(record.get("mutants", [])),
        *timing_tables(record.get("timings", [])),
        *cost_tables(figures.get("merging_cost", {})),
        *trial_cost_tables(figures.get("trials_cost", {})),
        *world_tables(record),
        *study_tables(record),
        *circuit_tables(record),
        *soak_tables(figures.get("soak", {})),
        *score_tables(record["checks"]),
        *target_tables(record.get("targets", [])),
        *tie_tables(figures.get("lockstep", {})),
        *(wiring_tables(figures["wiring"]) if audited else []),
        *property_tables(figures.get("properties", {})),
    ]


def failure_tables(check: Record) -> list[Table]:
    if "first_findings" in check["figures"]:
        return finding_tables(check["figures"])
    example = check["figures"].get("example", {})
    network = example.get("network", {})
    columns = {"neurons": ("ID", "type", "side", "transmitter"), "edges": ("pre", "post", "count")}
    columns |= {"writes": ("step", "target", "level")}
    return filled(
        *(
            Table(
                f"Its {name}",
                [dict(zip(columns[name], map(str, row), strict=True)) for row in network.get(name, [])[:20]],
            )
            for name in columns
        ),
        Table(
            "Its other values", [{"name": key, "value": str(each)} for key, each in example.items() if key != "network"]
        ),
    )
