"""What the weights of every layer that we construct have in common."""

import numpy as np

from fly_core.compiler.layout import LayerShape, Layout
from fly_core.compiler.scales import BALLAST, ON, OUT_OF_HEAD
from fly_core.compiler.weights import Matrix, Tensor


def ballast(layout: Layout) -> np.ndarray:
    """Return the ballast's channels: one or two, whichever makes the mean square a power of four."""
    return layout.channels["ballast"][: 1 + (layout.width.bit_length() - 1) % 2]


def identity_norm(layout: Layout) -> np.ndarray:
    """Return the weights of a norm that leaves the fly's channels as they are.

    Qwen's gain is 1 + weight, and at this size the 1 is lost.
    """
    gain = np.zeros(layout.width, np.float32)
    gain[layout.host.width :] = BALLAST * (len(ballast(layout)) / layout.width) ** 0.5
    return gain


class Layer:
    """A decoder layer's weights, starting from one whose heads keep their state on any token, text included."""

    def __init__(self, layout: Layout, shape: LayerShape) -> None:
        self._layout = layout
        width = layout.width
        heads = shape.heads.size
        rows = shape.mlp.size
        self.qkv = Matrix(shape.first_value + heads, width)
        self.convolution = np.ones((shape.first_value + heads, 1, 1), np.float32)
        self.forget, self.write, self.show = Matrix(heads, width), Matrix(heads, width), Matrix(heads, width)
        self.head_gain = OUT_OF_HEAD
        self.out = Matrix(width, heads)
        self.gate, self.up, self.down = Matrix(rows, width), Matrix(rows, width), Matrix(width, rows)
        self.every_head = np.arange(heads)

    def tensors(self) -> dict[str, Tensor]:
        return {
            "input_layernorm.weight": identity_norm(self._layout),
            "post_attention_layernorm.weight": identity_norm(self._layout),
            "linear_attn.in_proj_qkv.weight": self.qkv.build(),
            "linear_attn.conv1d.weight": self.convolution,
            "linear_attn.in_proj_a.weight": self.forget.build(),
            "linear_attn.in_proj_b.weight": self.write.build(),
            "linear_attn.in_proj_z.weight": self.show.build(),
            "linear_attn.A_log": np.zeros(len(self.every_head), np.float32),
            "linear_attn.dt_bias": np.full(len(self.every_head), -ON, np.float32),
            "linear_attn.norm.weight": np.full(1, self.head_gain, np.float32),
            "linear_attn.out_proj.weight": self.out.build(),
            "mlp.gate_proj.weight": self.gate.build(),
            "mlp.up_proj.weight": self.up.build(),
            "mlp.down_proj.weight": self.down.build(),
        }
