"""The options of tests/gpu/run.py and tests/gpu/rehearse.py, and the run that they ask for."""

import argparse
import math
import shlex
import signal
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from fly_core.support.errors import InputError
from flylock.cli import terminal
from flylock.runs.request import Request
from reports.render import bench_tables, overview
from reports.render.table import filled
from reports.schema.reading import RESULTS

from gpu.stages.plan import STAGES, TURNS, checks_of, turns_of
from gpu.stages.record import Record
from gpu.stages.supervisor import run_turns


def run_command(description, settings, minutes, began, turns=TURNS):
    """Run the stages that the command line chooses, and return their `Verification`.

    `settings` and `minutes` are the defaults. The time counts from `began`, a reading of `time.monotonic`.
    """
    parser = _parser(description, settings, minutes)
    options = parser.parse_args()
    if not 0 < options.minutes < math.inf:
        parser.error(f"--minutes must be above 0, not {options.minutes:g}")
    try:
        Request(settings.connectome, None, options.ms, False)
    except InputError as error:
        parser.error(str(error))
    folder = options.out.expanduser().absolute()
    for name in (RESULTS, *(f"{stage}.log" for stage in STAGES)):
        if (folder / name).exists():
            parser.error(f"{folder / name} exists; choose another --out")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"{folder}: cannot be made ({error.strerror})")

    chosen = turns_of(options.only or STAGES, turns)
    line = shlex.join(["python", *sys.argv])
    record = Record(folder, replace(settings, ms=options.ms), checks_of(turns), checks_of(chosen), line)
    interrupted = threading.Event()  # an exception could lose the message that is being recorded
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: interrupted.set())
    run_turns(chosen, record, began + 60 * options.minutes, interrupted)
    with suppress(OSError):  # the terminal may have gone
        _show(record)
    return record.result


def _parser(description, settings, minutes):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--only",
        action="append",
        choices=STAGES,
        metavar="STAGE",
        help=f"run only this stage, one of {', '.join(STAGES)}; repeat it for several",
    )
    parser.add_argument(
        "--minutes", type=float, default=minutes, help="the time for the whole command (default: %(default)g)"
    )
    parser.add_argument(
        "--ms", type=float, default=settings.ms, help="the simulated time to check and to time (default: %(default)g)"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("runs", time.strftime("gpu-%Y%m%d-%H%M%S")),
        metavar="FOLDER",
        help="the folder for results.json and the logs (default: a new one under runs/)",
    )
    return parser


def _show(record):
    result = record.result
    timings = result.details.timings
    if not record.settings.imitated and timings:
        for table in filled(*bench_tables.timing_tables(timings), bench_tables.target_table(result.details.targets)):
            terminal.show(table)
    for name in result.selected:
        if name not in record.printed:
            terminal.say(f"{name}: {result[name].status}: {result[name].summary}")
    extent = " (a partial run)" if result.partial else ""
    terminal.say(f"{overview.VERDICTS[result.verdict]}{extent}. Results and logs: {record.folder}")
