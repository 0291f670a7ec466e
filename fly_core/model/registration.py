"""Makes checkpoints known to transformers' Auto classes, once those are imported. Importing them takes seconds."""

import sys
from functools import cache
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any


def register_with_transformers() -> None:
    if "transformers" in sys.modules:
        _add_hooks()
    else:
        sys.meta_path.insert(0, _Watcher)


class _Watcher:
    """Finds no module. It waits for transformers, so that a program without it does not pay for importing wrapt."""

    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> None:
        if name == "transformers":
            _add_hooks()


@cache
def _add_hooks() -> None:
    from wrapt import register_post_import_hook

    register_post_import_hook(_register_config, "transformers.models.auto.configuration_auto")
    register_post_import_hook(_register_model, "transformers.models.auto.modeling_auto")


def _register_config(auto: ModuleType) -> None:
    from fly_core.checkpoint.config import MODEL_TYPE
    from fly_core.model.config import FlyConfig

    auto.AutoConfig.register(MODEL_TYPE, FlyConfig, exist_ok=True)


def _register_model(auto: ModuleType) -> None:
    from fly_core.checkpoint.config import ARCHITECTURES, MODEL_TYPE
    from fly_core.checkpoint.files import read_config
    from fly_core.model.config import FlyConfig

    class Loader:
        """Stands for the model, which cannot be imported while transformers is still importing itself."""

        config_class = FlyConfig

        @staticmethod
        def from_pretrained(folder: str, **options: Any) -> Any:
            from fly_core.model.causal_lm import FlyForCausalLM
            from fly_core.model.merged import MergedForCausalLM

            merged = read_config(Path(folder, options.get("subfolder") or ""))["host"]
            return (MergedForCausalLM if merged else FlyForCausalLM).from_pretrained(folder, **options)

    auto.AutoModelForCausalLM.register(FlyConfig, Loader, exist_ok=True)
    # A pipeline looks for a model's class in this table, to which `register` adds nothing.
    auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES[MODEL_TYPE] = tuple(chain(*ARCHITECTURES.values()))
