"""The base model reading text between fly tokens, and a situation's wording, restated from the docs."""

import cmath
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from references.readers.host import BaseModel
from references.world.body import ONE, IntegerBody


def situation(body: IntegerBody, message: str) -> str:
    x, y, z, heading = (each / ONE for each in (body.x, body.y, body.z, body.heading))
    text = (
        f"\nThe fly is in the air, {round(z)} mm up." if body.place == "air" else f"\nThe fly is on the {body.place}."
    )
    for name, place in (("Sugar", 5 + 3j), ("Bitter", -14 + 10j), ("Perch", -15j)):
        mm, radians = cmath.polar((place - complex(x, y)) / cmath.rect(1, 2 * cmath.pi * heading))
        degrees = 5 * round(radians * 36 / cmath.pi)
        side = "left" if degrees > 0 or degrees == -180 else "right"
        text += f" {name} {f'{abs(degrees)}° {side}' if degrees else 'ahead'}, {round(mm)} mm."
    text += f" Fed {body.fed_ms - body.fed_ms % 50} ms."
    if body.place == "floor":
        way = cmath.rect(1, 2 * cmath.pi * heading)
        reaches = [(30 - (at if step > 0 else -at)) / abs(step) for at, step in ((x, way.real), (y, way.imag)) if step]
        text += f" Wall ahead {round(min(reaches) - 1.2)} mm."
    return text + (f' Visitor: "{message}".' if message else "")


def with_senses(situation: str, words: Mapping[str, str]) -> list[str | int]:
    """Return a situation with its printed senses and the question, as pieces for `read`. Each 1 is a SAY token."""
    return [
        f"{situation} Its neurons: taste",
        1,
        f" {words['taste']}, proboscis",
        1,
        f" {words['proboscis']}, antennae",
        1,
        f" {words['antennae']}, wings",
        1,
        f" {words['wings']}. Your move (one word):",
    ]


def read(base: BaseModel, model: Any, pieces: Sequence[str | int]) -> tuple[np.ndarray, Any]:
    """Run the base model over the pieces, where a number stands for that many fly tokens.

    Returns the residual at the end of the last situation, and the logits after all pieces.
    """
    import torch
    from transformers import DynamicCache

    cache = DynamicCache(config=model.config)
    tokens: list[int] = []
    residuals = []
    with model.model.norm.register_forward_pre_hook(lambda _, inputs: residuals.append(inputs[0][0])):
        for piece in pieces:
            if isinstance(piece, str):
                tokens += (new := base.encode(piece))
                # The cache is the fourth argument under either of its names.
                logits = model(torch.tensor([new], device=model.device), None, None, cache, logits_to_keep=1).logits
                continue
            for layer, kind in zip(cache.layers, base.shape["layers"], strict=True):
                if kind == "linear_attention":
                    window = layer.conv_states[0]
                    window.copy_(window.roll(-piece, -1))
                    window[..., -piece:] = 0
    end = max(place for place, token in enumerate(tokens) if token == base.shape["words"]["):"])
    return torch.cat(residuals)[end].cpu().numpy(), logits[0, -1].cpu()
