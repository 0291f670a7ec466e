"""Tasks through lm-evaluation-harness, which is an optional extra."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fly_core.support.errors import InputError
from flylock.text_eval.pairing import Item

TASKS = ("mmlu", "arc_challenge", "hellaswag", "gsm8k", "ifeval", "wikitext")
MISSING = "needs lm-evaluation-harness: run pip install '.[text]' in flylock's folder"


class Harness:
    def __init__(self, tasks: list[str], folder: Path | None) -> None:
        from lm_eval.tasks import TaskManager

        self._manager = TaskManager(include_path=folder and str(folder))
        if unknown := [task for task in tasks if task not in self._manager.all_tasks]:
            where = f", and no YAML file in {folder} defines it" if folder else ""
            raise InputError(f"lm-evaluation-harness has no task {unknown[0]!r}{where}")

    def items(self, model: Any, tokenizer: Any, task: str, limit: int | None, batch: int) -> list[Item]:
        from lm_eval import simple_evaluate
        from lm_eval.models.huggingface import HFLM

        wrapped = HFLM(pretrained=model, tokenizer=tokenizer, backend="causal", batch_size=batch)
        options = {"limit": limit, "task_manager": self._manager, "log_samples": True, "bootstrap_iters": 0}
        samples = simple_evaluate(wrapped, tasks=[task], **options)["samples"]
        return [item for part in sorted(samples) for sample in samples[part] for item in _items_of(part, sample)]


def _items_of(part: str, sample: dict[str, Any]) -> Iterator[Item]:
    """Yield a sample's items: one for each metric that is right or wrong, and one for bits per byte."""
    name = f"{part}/{sample['doc_id']}"
    response = str(sample["resps"])
    likelihoods = tuple(float(each[0]) for each in sample["filtered_resps"] if _is_scored(each))
    for metric in sample["metrics"]:
        value = sample[metric]
        label = metric if sample["filter"] == "none" else f"{metric} ({sample['filter']})"
        if metric == "bits_per_byte":
            yield Item(label, name, float(value[0]), response, int(value[1]))
        elif metric.startswith(("acc", "exact_match")) or metric.endswith("_acc"):
            parts = (
                {f"{name}.{index}": each for index, each in enumerate(value)}
                if isinstance(value, list)
                else {name: value}
            )
            yield from (Item(label, key, float(each), response, None, likelihoods) for key, each in parts.items())


def _is_scored(response: Any) -> bool:
    """Whether the response is a choice's: its log-likelihood, and whether greedy decoding gives it."""
    return isinstance(response, tuple | list) and len(response) == 2 and isinstance(response[0], float)
