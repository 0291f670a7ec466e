"""What each command prints."""

from itertools import groupby
from pathlib import Path
from typing import Any

import flylock
from fly_core.checkpoint.files import TENSORS, read_config, recorded_hashes
from fly_core.hosts.shards import host_files_in
from fly_core.world.calibration.file import CALIBRATION
from flylock import Status
from flylock.cli.terminal import STYLES, say, show
from reports.render import overview, tables
from reports.render.text import counted
from reports.schema.reading import RESULTS, Record, read_results

SHOWN_ARRIVALS, SHOWN_CHANGES = 8, 40


def _show_connectome(connectome: dict[str, Any]) -> None:
    say(f"Connectome: {connectome['name']} ({connectome['description']})", "bold")
    for rule in connectome["rules"]:
        counts = (f"{rule[name]:,} {name}" for name in ("neurons", "connections", "synapses") if rule[name] is not None)
        say(f"  {rule['rule']}: {', '.join(counts)}", "dim")
    for edit in connectome["edits"]:
        say(f"  edit: {edit}", "dim")


def _show_wiring(connectome: dict[str, Any]) -> None:
    _show_connectome(connectome)
    for label, text in overview.wiring_words(connectome):
        say(f"{label}: {text}", "bold")


def _show_setting(record: Record, *, with_rules: bool) -> None:
    for label, text in overview.setting(record):
        if label == "Connectome" and with_rules:
            _show_connectome(record["inputs"]["connectome"])
        elif label not in ("Commit", "Started") or not with_rules:
            say(f"{label}: {text}", "bold")


def _show_checks(checks: list[Record]) -> None:
    rows = [
        {"check": each["name"], "verdict": each["status"], "evidence": each["summary"]}
        | {"seconds": tables.shown(each["seconds"] or None, ".1f")}
        for each in checks
    ]
    show(tables.Table("", rows))


def _show_failure(check: Record, folder: Path) -> None:
    say(f"{check['name']} failed: {check['summary']}", "red")
    for line in tables.failure_lines(check["failure"], SHOWN_ARRIVALS) if check["failure"] else ():
        say(f"  {line}")
    for table in tables.failure_tables(check):
        show(table)
    if (plot := folder / f"failure-{check['name']}.png").exists():
        say(f"  both traces: {plot}")
    if (counterexample := folder / f"counterexample-{check['name']}.json").exists():
        say(f"  to run it again: flylock replay {counterexample}")
    say("")


def _show_resumed(record: Record) -> None:
    if (campaign := record.get("campaign")) and campaign["resumed"]:
        say(f"Resumed: {campaign['resumed']:,} of its {counted(campaign['units'], 'unit')} were finished already")


def show_verification(result: flylock.Verification, main_file: str = RESULTS) -> None:
    record = read_results(result.folder)
    command = record["run"]["command"]
    _show_setting(record, with_rules=command != "audit")
    if command not in ("verify", "replay"):  # whose tables would bury the verdict; report.html has them
        say("")
        for table in tables.asked_tables(record) or tables.all_tables(record):
            show(table)
    _show_checks(record["checks"])
    _show_resumed(record)
    for check in record["checks"]:
        if check["status"] == Status.FAILED:
            _show_failure(check, result.folder)
    signed = f"signed by the key {result.signer}" if result.signer else "unsigned, for want of securesystemslib"
    say(f"Report: {result.folder / 'report.html'} ({signed})")
    words = overview.VERDICTS[result.verdict] + ": a required check did not run" * (result.verdict == Status.NOT_RUN)
    partial = " (partial)" if result.narrowed else f" (partial: only {', '.join(result.selected)})" * result.partial
    excused = f"; {' and '.join(result.excused)} did not run, which is excused here" * (
        result.passed and bool(result.excused)
    )
    say(f"{words}{partial}{excused}. Results: {result.folder / main_file}", STYLES[result.verdict])


def show_simulations(results: list[flylock.Simulation]) -> None:
    record = results[0].record
    _show_wiring(record["inputs"]["connectome"])
    if model := record["inputs"].get("model"):
        say(f"Checkpoint: {model['name']}", "bold")
    for result in results:
        say(f"Stimulus: {overview.stimulus_words(result.record['inputs'])}", "bold")
        for label, text in overview.condition_words(result.record["inputs"]):
            say(f"{label}: {text}", "bold")
        place = f", in {result.folder.name}" * (len(results) > 1)
        place += f", in {counted(record['trials'], 'trial')}" if "trials" in record else ""
        active = result.record["active_neurons"]
        say(f"{result.spikes:,} spikes from {active:,} neurons on the {record['engine']} engine{place}")
    _show_resumed(record)
    say(f"Device: {overview.device_words(record['device'])}", "bold")
    setting_up = f"Loading {record['load_seconds']:.1f} s, compiling {record['compile_seconds']:.1f} s"
    say(f"{setting_up}, stepping {record['step_seconds']:.3f} s")
    say(f"Outputs: {results[0].folder.parent if len(results) > 1 else results[0].folder}", "bold")


def show_checkpoint(folder: Path) -> None:
    config = read_config(folder)
    _show_wiring(config["origin"])
    for label, text in overview.condition_words(config["origin"]):
        say(f"{label}: {text}", "bold")
    say(f"{len(config['registers']):,} registers, {len(config['roles'])} roles{', with adaptation' * config['adapt']}")
    say(f"{TENSORS}: {(folder / TENSORS).stat().st_size / 1e6:,.1f} MB, SHA-256 {recorded_hashes(folder)[TENSORS]}")
    if host := config["host"]:
        size = sum((folder / name).stat().st_size for name in host_files_in(folder))
        say(f"Host: {overview.host_words(host['origin'])}, {size / 1e6:,.1f} MB", "bold")
    if config["calibrated"]:
        say(f"Calibration: {folder / CALIBRATION}")
    say(f"Checkpoint: {folder}", "bold")


def show_acceptance(acceptance: flylock.Acceptance) -> None:
    if record := acceptance.record:
        say(f"The signature holds for: {record['run'].get('line', 'flylock verify')}")
        _show_setting(record, with_rules=False)
        _show_checks(record["checks"])
    if acceptance.objections:
        say(f"REJECTED: {'; '.join(acceptance.objections)}", STYLES[Status.FAILED])
    elif record:
        say(
            f"ACCEPTED: a signed pass of flylock {record['run']['command']}{' (partial)' * record['partial']}",
            STYLES[Status.PASSED],
        )


def show_changes(changes: list[flylock.Change]) -> None:
    def text(value: Any) -> str:
        return "(none)" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)

    sections = {name: list(group) for name, group in groupby(changes, lambda change: change.section)}
    for name in ("verdicts", "inputs", "versions", "figures"):
        rows = [
            {"what": each.name, "before": text(each.before), "after": text(each.after)}
            for each in sections.get(name, [])
        ]
        more = f"... and {len(rows) - SHOWN_CHANGES:,} more, which flylock.diff_reports returns." * (
            len(rows) > SHOWN_CHANGES
        )
        if rows:
            show(tables.Table(name.capitalize(), rows[:SHOWN_CHANGES], more))
        else:
            say(f"{name.capitalize()}: no change", "bold")
