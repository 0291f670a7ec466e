"""Sets the weights that a host adds: its mute columns, the bridge, and the printed words."""

from collections.abc import Iterator

import numpy as np

from fly_core.compiler.coupling import FINAL_NORM, TERM_COMMANDS, TERM_SIGNS, Coupling, norm_names
from fly_core.compiler.layer import Layer
from fly_core.compiler.layout import Layout
from fly_core.compiler.scales import FLAG, GRID_SHIFT, INTO_HEAD, MUTE, ON, ON_GRID, SILENT, WINS_A_TIE
from fly_core.compiler.weights import Matrix, Tensor
from fly_core.dynamics import TOP_LEVEL
from fly_core.hosts.words import QUESTION_END, SENSES

HOST_PREFIX = "host_"
BRIDGE_PREFIX = "bridge."


def join(tensors: dict[str, Tensor], coupling: Coupling, layout: Layout) -> None:
    """Add the weights that a host needs to the fly's own, in place."""
    additions = {"embed_tokens.weight": _embedding(layout), "lm_head.weight": _head(coupling, layout)}
    for name, addition in (additions | _in_the_registers(layout)).items():
        tensors[name] = tensors[name] + addition.build()
    tensors |= {BRIDGE_PREFIX + name: tensor for name, tensor in _bridge(coupling, layout).items()}
    for name in (FINAL_NORM, f"{BRIDGE_PREFIX}input_layernorm.weight"):
        tensors[name][: layout.host.width] = coupling.gains[FINAL_NORM]
    tensors |= {HOST_PREFIX + name: gain for name, gain in coupling.gains.items() if name != FINAL_NORM}
    tensors |= {HOST_PREFIX + name: column.astype(np.float32) for name, column in _mute_columns(layout)}


def host_shapes(layout: Layout) -> dict[str, tuple[int, ...]]:
    """Return the shapes of the tensors that `join` adds to the host's layers."""
    gains = {name: (layout.host.width,) for name in norm_names(layout) if name != FINAL_NORM}
    columns = {name: column.shape for name, column in _mute_columns(layout)}
    return {HOST_PREFIX + name: shape for name, shape in (gains | columns).items()}


def _mute_columns(layout: Layout) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the columns that shut the host's gates on fly tokens.

    Each reads the ballast, which only fly tokens have. The output gate needs none: it is SiLU of 0.
    """
    host = layout.host
    for index, kind in enumerate(host.layers if host.family == "qwen3_5" else ()):
        if kind == "linear_attention":
            yield f"layers.{index}.linear_attn.in_proj_a.mute", np.full(host.state_heads, MUTE)
            yield f"layers.{index}.linear_attn.in_proj_b.mute", np.full(host.state_heads, MUTE)
        else:
            query_and_gate = np.repeat([0, MUTE], host.head_dims)
            yield f"layers.{index}.self_attn.q_proj.mute", np.tile(query_and_gate, host.attention_heads)


def _embedding(layout: Layout) -> Matrix:
    channels, tokens = layout.channels, layout.tokens
    table = Matrix(tokens.size, layout.width)
    table[tokens["host"], channels["word_next"]] = FLAG
    table[layout.host.words[QUESTION_END], channels["ends_report"]] = FLAG
    table[tokens["SAY"], channels["word_next"]] = table[tokens["SAY"], channels["say"]] = 1
    table[np.setdiff1d(np.arange(layout.host.vocabulary, tokens.size), tokens["SAY"]), channels["not_say"]] = 1
    return table


def _head(coupling: Coupling, layout: Layout) -> Matrix:
    """Build the host's additions to the output head.

    Text and SAY silence the fly's tokens. A fly token silences the host's, except a SAY's own words.
    """
    channels = layout.channels
    tokens = layout.tokens
    words = layout.host.words
    roles = layout.labels.roles
    head = Matrix(tokens.size, layout.width)
    printed = []
    head[np.arange(layout.host.vocabulary, tokens.size), channels["word_next"]] = SILENT
    for sense, say, threshold in zip(SENSES.values(), channels["say"], coupling.thresholds_hz, strict=True):
        own = np.array([words[word] for word in (sense.quiet, *sense.roles)])
        head[own[:, None], [channels.first("not_say"), *np.setdiff1d(channels["say"], say)]] = SILENT
        head[own[0], say] = WINS_A_TIE
        head[own[1:], say] = -threshold
        for word, role in sense.roles.items():
            if role in roles:
                head[words[word], channels["readout"][roles.index(role)]] = 1
        printed += own.tolist()
    head[np.setdiff1d(tokens["host"], printed), channels["one"]] = SILENT
    return head


def _bridge(coupling: Coupling, layout: Layout) -> dict[str, Tensor]:
    """Build the answer bridge's layer.

    At a situation's end each head stores one term's logit difference, in levels, and fly tokens add the terms up. That
    waits for a fly token since text has no ballast, and so no constant to subtract an offset with.
    """
    channels, shape = layout.channels, layout.bridge
    layer = Layer(layout, shape)
    terms = shape.heads["term"]
    one = channels["one"]
    end = channels["ends_report"]
    layer.qkv[np.arange(shape.first_value)[:, None], [*one, *end]] = ON
    layer.qkv[shape.first_value + terms[:, None], channels["host"]] = coupling.rows * np.float32(INTO_HEAD)
    layer.convolution[shape.first_value + terms, 0, 0] = coupling.slopes
    layer.forget[terms, end] = layer.write[terms, end] = ON
    layer.write[terms, one] = -ON
    for command, register in layout.command_registers.items():
        layer.forget[terms[command == TERM_COMMANDS], channels["write"][register]] = 2 * ON
    layer.show[layer.every_head, one] = ON

    # Adding a large constant rounds a term to the levels' grid, on which every later sum is exact.
    constant = shape.heads["constant"]
    layer.qkv[shape.first_value + constant, one] = INTO_HEAD
    layer.forget[constant, one] = layer.write[constant, one] = 2 * ON
    layer.out[channels["term"], terms] = 1
    layer.out[channels["term"], constant] = GRID_SHIFT
    rows = shape.mlp["term"]
    layer.gate[rows, channels["term"]] = ON_GRID
    layer.gate[rows, one] = -ON_GRID * (GRID_SHIFT + coupling.offsets)
    layer.gate[shape.mlp["constant"], one] = ON_GRID
    layer.up[np.arange(shape.mlp.size), one] = 1 / ON_GRID
    layer.down[channels["answer"][TERM_COMMANDS], rows] = TERM_SIGNS
    layer.down[channels["answer"], shape.mlp["constant"]] = -coupling.thresholds
    return layer.tensors()


def _in_the_registers(layout: Layout) -> dict[str, Matrix]:
    """Build the additions to layer 1.

    A situation's end clears the command registers, and the MLP adds the clipped answers to them.
    """
    channels = layout.channels
    shape = layout.layers[0]
    one = layout.channels["one"]
    forget, down = Matrix(shape.heads.size, layout.width), Matrix(layout.width, shape.mlp.size)
    gate, up = Matrix(shape.mlp.size, layout.width), Matrix(shape.mlp.size, layout.width)
    gate[shape.mlp["above_top"], one] = -ON_GRID * TOP_LEVEL
    for name, sign in (("above_zero", 1), ("above_top", -1)):
        gate[shape.mlp[name], channels["answer"]] = ON_GRID
        up[shape.mlp[name], one] = 1 / ON_GRID
        for command, register in layout.command_registers.items():
            down[channels["register"][register], shape.mlp[name][command]] = sign
    commanded = shape.heads["register"][list(layout.command_registers.values())]
    forget[commanded, channels["ends_report"]] = ON
    names = ("linear_attn.in_proj_a", "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj")
    return {f"layers.0.{name}.weight": each for name, each in zip(names, (forget, gate, up, down), strict=True)}
