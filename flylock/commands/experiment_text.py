"""Does merging change what the language model scores?"""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

from fly_core.hosts.files import HostFiles
from fly_core.support.errors import InputError
from flylock.options.declaring import Option, command, listed
from flylock.options.shared import HOSTS, Device, HostDtype, Model, ModelsConnectome, Signed
from flylock.runs.checkpoints import host_of
from flylock.runs.evidence import with_weights
from flylock.runs.provenance import device_record
from flylock.runs.request import Request
from flylock.runs.run import Run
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


@dataclass(frozen=True)
class Options(Signed):
    host: Annotated[str | Path | None, Option(f"The language model: {HOSTS}.", "NAME", default="that of --model")] = (
        None
    )
    connectome: ModelsConnectome = None
    _: KW_ONLY
    model: Model = None
    tasks: Annotated[
        Iterable[str],
        Option(
            "needle, or any task of lm-evaluation-harness.",
            "NAME",
            default="mmlu, arc_challenge, hellaswag, gsm8k, ifeval, wikitext and needle",
            flag="--task",
            repeats=True,
        ),
    ] = ()
    task_folder: Annotated[str | Path | None, Option("A folder with your own tasks' YAML files.", "DIR")] = None
    limit: Annotated[int | None, Option("How many items of each task to score.", "N", default="all")] = None
    needle_tokens: Annotated[int, Option("The length of the text that hides the needle.", "N")] = NEEDLE_TOKENS
    batch: Annotated[int, Option("How many items the harness scores at once.", "N")] = 1
    host_dtype: HostDtype = "float32"
    device: Device = None


@command(Options)
def experiment_text(options: Options) -> Verification:
    """Score the base model, the base with eager attention and the merged model, paired item by item."""
    from fly_core.hosts.reader import check_dtype

    tasks = tuple(dict.fromkeys(listed(options.tasks))) or TASKS
    folder = None if options.task_folder is None else Path(options.task_folder).expanduser()
    request = Request.of(options)
    check_dtype(options.host_dtype)
    if options.host is None and not (request.model and host_of(request.model)):
        raise InputError("name the language model with --host, or a merged checkpoint with --model")
    for name, value, least in (
        ("limit", options.limit, 1),
        ("batch", options.batch, 1),
        ("needle-tokens", options.needle_tokens, needle.FEWEST_TOKENS),
    ):
        if value is not None and value < least:
            raise InputError(f"--{name} must be at least {least}, not {value}")
    if folder and not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    request = request.with_host(options.host)
    run = Run("experiment text", request.settled(replace(options, tasks=tasks)))
    others = [task for task in tasks if task != needle.NAME]
    runner = harness.Harness(others, folder) if others and find_spec("lm_eval") else None

    with request.open(options.progress, cached=False) as case:
        models = _Models(case, options.host_dtype)
        checks = [_verdict(task, models, in_host(case).files, runner, options) for task in tasks]
        record = with_weights(replace(request.fly_record(case), adapt=None), case)
        narrowed = options.limit is not None or not set(TASKS) <= set(tasks) or options.needle_tokens < NEEDLE_TOKENS
        result = Verification(checks, tasks, record, device_record(case.device), narrowed=narrowed)
        return run.publish(result, case.evidence)


def _verdict(
    task: str, models: "_Models", host: HostFiles, runner: harness.Harness | None, options: Options
) -> CheckResult:
    if task == needle.NAME:
        most = host.config().max_position_embeddings
        if options.needle_tokens + needle.NEW_TOKENS > most:
            return CheckResult(task, Status.NOT_RUN, f"the host reads {most:,} tokens; lower --needle-tokens")
        items = partial(needle.needle_items, host=host, tokens=options.needle_tokens, limit=options.limit)
    elif runner:
        items = partial(runner.items, tokenizer=host.tokenizer, task=task, limit=options.limit, batch=options.batch)
    else:
        return CheckResult(task, Status.NOT_RUN, harness.MISSING)
    return models.score(task, items)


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
