"""Reads a situation with a small Qwen3.5, by compiled loops on the CPU."""

from typing import Any

import numpy as np
import torch

from fly_core.hosts import kernels
from fly_core.hosts.memory import HostState
from fly_core.hosts.reader import HostReader
from fly_core.model.edits import UntilEdited

MOST_LAYER_WEIGHTS = 500_000  # past which PyTorch's matrix products are faster


def is_small(host: HostReader) -> bool:
    config = host.config
    return (
        host.layout.host.family == "qwen3_5"
        and all(each.dtype == torch.float32 for each in host.body.parameters())
        and (config.hidden_act, config.rope_parameters["rope_type"]) == ("silu", "default")
        and sum(each.numel() for each in host.body.layers.parameters()) <= MOST_LAYER_WEIGHTS
    )


def _array(tensor: torch.Tensor) -> np.ndarray:
    return np.array(tensor.detach().cpu().numpy(), order="C")


def _matrix(*projections: Any) -> np.ndarray:
    return np.concatenate([_array(each.weight) for each in projections]).T.copy()


def _gain(norm: Any) -> np.ndarray:
    return _array(norm.weight) + np.float32(1)


class SmallReader:
    def __init__(self, host: HostReader) -> None:
        self._host = host
        self._packed = UntilEdited[tuple[np.ndarray, list[Any]]](list(host.body.parameters()))

    def _pack(self) -> tuple[np.ndarray, list[Any]]:
        """The embedding, and for each layer the weights of its mixer and of its MLP, in the kernels' order."""
        body = self._host.body
        layers = []
        for layer in body.layers:
            if net := getattr(layer, "linear_attn", None):
                inward = _matrix(net.in_proj_qkv, net.in_proj_z, net.in_proj_b, net.in_proj_a)
                rest = map(_array, (net.conv1d.weight[:, 0], net.A_log.exp(), net.dt_bias, net.norm.weight))
                mixer = [inward, *rest, _matrix(net.out_proj)]
            else:
                net = layer.self_attn
                mixer = [_matrix(net.q_proj, net.k_proj, net.v_proj), _gain(net.q_norm), _gain(net.k_norm)]
                mixer += [_array(body.rotary_emb.inv_freq), _matrix(net.o_proj)]
            mlp = [_matrix(layer.mlp.gate_proj, layer.mlp.up_proj), _matrix(layer.mlp.down_proj)]
            layers.append(([_gain(layer.input_layernorm), *mixer], [_gain(layer.post_attention_layernorm), *mlp]))
        return _array(body.embed_tokens.weight), layers

    def read(self, tokens: list[int], before: HostState) -> tuple[HostState, np.ndarray]:
        """Read text and fly tokens, of which the last is text.

        Returns the new state, and the MLPs' activations at that token, by layer.
        """
        embedding, layers = self._packed.get(self._pack)
        shape = self._host.layout.host
        config = self._host.config
        places = np.flatnonzero(np.array(tokens) < shape.vocabulary)
        hidden = embedding[np.array(tokens)[places]]
        fly_tokens = np.diff(places, prepend=-1) - 1
        after = dict[str, np.ndarray]()
        activations = []

        def held(name: str, *empty: int) -> np.ndarray:
            return _array(before.tensors[name])[0] if before.tokens else np.zeros(empty, np.float32)

        for index, (kind, (mixer, mlp)) in enumerate(zip(shape.layers, layers, strict=True)):
            first_needed = len(hidden) - 1 if index == len(layers) - 1 else 0
            if kind == "linear_attention":
                head = config.linear_key_head_dim, config.linear_value_head_dim
                window = f"layer {index} window"
                state = f"layer {index} recurrent state"
                after |= {window: held(window, *mixer[2].shape), state: held(state, shape.state_heads, *head)}
                kernels.delta_net(hidden, fly_tokens, after[window], after[state], shape.eps, *mixer)
            else:
                room = np.zeros((config.num_key_value_heads, len(hidden), shape.head_dims), np.float32)
                pair = [f"layer {index} keys", f"layer {index} values"]
                after |= {name: np.concatenate([held(name, len(room), 0, shape.head_dims), room], 1) for name in pair}
                kernels.attention(hidden, first_needed, *(after[name] for name in pair), shape.eps, *mixer)
            activations.append(kernels.mlp(hidden[first_needed:], shape.eps, *mlp)[-1])
        tensors = {name: torch.from_numpy(array[None]) for name, array in (after | {"last": hidden[-1]}).items()}
        return HostState(before.host, before.tokens + len(hidden), tensors), np.stack(activations)
