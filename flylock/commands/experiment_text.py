"""Does merging change what the language model scores?"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from flylock.runs.evidence import with_weights
from flylock.runs.inputs import DEFAULT_MS, Inputs, host_of
from flylock.runs.provenance import device_record
from flylock.runs.report import Report
from flylock.text_eval import harness, needle
from flylock.text_eval.pairing import BASE, EAGER, MERGED, Item, compare
from oracles.audit.findings import write_rows
from oracles.case import Case
from oracles.guard import guarded
from oracles.merged.hosted import in_host
from reports.schema.results import CheckResult, Status, Verification

TASKS = (*harness.TASKS, needle.NAME)
NEEDLE_TOKENS = 8000
COLUMNS = ("metric", "name", "score", "response", "bytes")


def experiment_text(
    host: str | Path | None = None,
    connectome: str | Path | None = None,
    *,
    model: str | Path | None = None,
    tasks: Iterable[str] = TASKS,
    task_folder: str | Path | None = None,
    limit: int | None = None,
    needle_tokens: int = NEEDLE_TOKENS,
    batch: int = 1,
    host_dtype: str = "float32",
    device: str | None = None,
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Score the base model, the base with eager attention and the merged model, and pair them item by item."""
    from fly_core.hosts.reader import check_dtype

    chosen = [tasks] if isinstance(tasks, str) else list(dict.fromkeys(tasks)) or list(TASKS)
    folder, inputs = (
        task_folder and Path(task_folder).expanduser(),
        Inputs.of(connectome, None, DEFAULT_MS, False, None, None, device, model),
    )
    check_dtype(host_dtype)
    if host is None and not (inputs.model and host_of(inputs.model)):
        raise InputError("name the language model with --host, or a merged checkpoint with --model")
    for name, value, least in (
        ("limit", limit, 1),
        ("batch", batch, 1),
        ("needle-tokens", needle_tokens, needle.FEWEST_TOKENS),
    ):
        if value is not None and value < least:
            raise InputError(f"--{name} must be at least {least}, not {value}")
    if folder and not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    inputs = inputs.with_host(host)
    options: dict[str, Any] = {
        "host": inputs.host,
        "connectome": inputs.connectome,
        "model": model,
        "task": chosen,
        "task_folder": folder,
    }
    options |= {
        "limit": limit,
        "needle_tokens": needle_tokens,
        "batch": batch,
        "host_dtype": host_dtype,
        "device": device,
    }
    report = Report("experiment", out, overwrite, key, "text", **options)
    others = [task for task in chosen if task != needle.NAME]
    runner = harness.Harness(others, folder or None) if others and find_spec("lm_eval") else None

    with inputs.open(progress, cached=False) as case:
        models = _Models(case, host_dtype)
        files, checks = in_host(case).files, []
        for task in chosen:
            if task == needle.NAME and needle_tokens + needle.NEW_TOKENS > (
                most := files.config().max_position_embeddings
            ):
                checks.append(
                    CheckResult(task, Status.NOT_RUN, f"the host reads {most:,} tokens; lower --needle-tokens")
                )
            elif task == needle.NAME:
                checks.append(
                    models.score(task, partial(needle.needle_items, host=files, tokens=needle_tokens, limit=limit))
                )
            elif runner:
                checks.append(
                    models.score(
                        task, partial(runner.items, tokenizer=files.tokenizer, task=task, limit=limit, batch=batch)
                    )
                )
            else:
                checks.append(CheckResult(task, Status.NOT_RUN, harness.MISSING))
        record = replace(inputs.fly_record(case), adapt=None)
        narrowed = limit is not None or not set(TASKS) <= set(chosen) or needle_tokens < NEEDLE_TOKENS
        result = Verification(
            checks, tuple(chosen), with_weights(record, case), device_record(case.device), narrowed=narrowed
        )
        return report.publish(result, case.evidence)


class _Models:
    def __init__(self, case: Case, dtype: str) -> None:
        from fly_core.model.merged import MergedForCausalLM

        self._case, hosted = case, in_host(case)
        self._merged = MergedForCausalLM(hosted.weights, dtype=dtype).to(hosted.device)
        self._base = hosted.base.load(dtype).to(hosted.device)

    def score(self, task: str, run: Callable[[Any], list[Item]]) -> CheckResult:
        return guarded(task, partial(self._score, task, run))

    def _score(self, task: str, run: Callable[[Any], list[Item]]) -> CheckResult:
        items = {}
        for variant, model in ((BASE, self._base), (EAGER, self._base), (MERGED, self._merged)):
            self._case.progress(f"{task}: {variant}", 0, None)
            self._base.set_attn_implementation("eager" if variant == EAGER else "sdpa")
            with self._merged.host.arithmetic():
                items[variant] = run(model)
        rows = (
            (task, variant, *(getattr(item, name) for name in COLUMNS)) for variant in items for item in items[variant]
        )
        write_rows(self._case.evidence / "items.csv", ("task", "model", *COLUMNS), rows)
        return compare(task, items)
