"""The benchmark's tables."""

from collections.abc import Iterator

from reports.render.table import Table, shown
from reports.schema.costs import MergingCost, Target, TrialsCost
from reports.schema.timings import Timing


def timing_tables(timings: list[Timing]) -> Iterator[Table]:
    for device, name in (("cuda", "CUDA"), ("cpu", "the CPU")):
        yield Table(f"Times on {name}", [_timing(each) for each in timings if each.passed and each.device == device])


def _timing(timing: Timing) -> dict[str, str]:
    return {
        "engine": f"{timing.engine} {timing.mode}" if timing.mode else timing.engine,
        "threads": shown(timing.threads),
        "flies": shown(timing.flies),
        "steps": shown(timing.steps),
        "load s": shown(timing.load_seconds, ".1f"),
        "compile s": "" if timing.mode else shown(timing.compile_seconds, ".1f"),
        "capture s": shown(timing.capture_seconds, ".2g"),
        "stepping s": _spread(timing.step_seconds),
        "s per simulated s": shown(timing.seconds_per_simulated_second, ",.4g"),
        "fly s per s": shown(timing.fly_seconds_per_second, ",.3g"),
        "launches per step": shown(timing.launches_per_step, ",.3g"),
        "x Brian2": shown(timing.speedup, ",.4g"),
        "peak GB": shown(timing.peak_bytes, ".2f", 1e9),
        "GPU GB": shown(timing.peak_gpu_bytes, ".2f", 1e9),
    }


def _spread(seconds: list[float]) -> str:
    return f"{min(seconds):.3g} to {max(seconds):.3g}" if seconds else ""


def merging_cost_table(cost: MergingCost) -> Table:
    rows = [
        {
            "work": each.work,
            "merged s": _spread(each.merged_seconds),
            "beside": each.beside,
            "its s": _spread(each.reference_seconds),
            "ratio": f"{each.ratio:.2f}",
            "aim": f"{each.aim:g}",
        }
        for each in cost.pairs
    ]
    note = "The ratio is the median over pairs of runs. The aims decide no verdict."
    return Table(f"What merging costs, with the host in {cost.dtype}", rows, note)


def trials_cost_table(cost: TrialsCost) -> Table:
    rows = [
        {
            "run": each.run,
            "seconds": ", ".join(f"{seconds:.3g}" for seconds in each.seconds),
            "x Brian2": shown(each.times_brian2, ".1f"),
        }
        for each in cost.runs
    ]
    return Table("Trials", rows, "A ratio is of medians. The aim is 15 with the cache, and decides no verdict.")


def target_table(targets: list[Target]) -> Table:
    rows = [
        {
            "figure": each.name,
            "aim": each.aim,
            "measured": shown(each.measured, ".3g") or "not measured",
            "met": "yes" if each.met else "no",
        }
        for each in targets
    ]
    return Table("Aims for an H100", rows, "They decide no verdict.")
