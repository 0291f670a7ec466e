"""The model's configuration, and that of each stock layer."""

from typing import Any

from transformers import PreTrainedConfig

from fly_core.checkpoint.config import MODEL_TYPE
from fly_core.compiler.layout import LayerShape, Layout
from fly_core.compiler.scales import NORM_EPS


class FlyConfig(PreTrainedConfig):
    model_type = MODEL_TYPE


def _common(layout: Layout) -> dict[str, Any]:
    return {
        "hidden_size": layout.width,
        "vocab_size": layout.tokens.size,
        "num_hidden_layers": len(layout.cached_layers),
        "layer_types": ["linear_attention"] * len(layout.cached_layers),
    }


def fly_config(layout: Layout) -> FlyConfig:
    return FlyConfig(**_common(layout))


def layer_config(layout: Layout, shape: LayerShape) -> PreTrainedConfig:
    from transformers import Qwen3_5TextConfig  # late, since this module is imported while the Auto classes are

    return Qwen3_5TextConfig(
        **_common(layout),
        intermediate_size=shape.mlp.size,
        rms_norm_eps=NORM_EPS,
        linear_conv_kernel_dim=1,
        linear_num_key_heads=shape.key_heads,
        linear_key_head_dim=shape.key_dims,
        linear_num_value_heads=shape.heads.size,
        linear_value_head_dim=1,
    )
