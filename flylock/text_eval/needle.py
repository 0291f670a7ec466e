"""A number hidden in a long generated text, and asked for at its end."""

import re
from typing import Any

import numpy as np

from fly_core.hosts.files import HostFiles
from flylock.text_eval.pairing import Item

NAME = "needle"
ITEMS = 20
FEWEST_TOKENS = 200
NEW_TOKENS = 8
WHO = ("The baker", "A sailor", "My neighbour", "The old dog", "Our teacher", "A child")
DID = ("walked along", "painted", "looked at", "waited by", "talked about", "forgot")
WHAT = ("the river", "a green door", "the market", "an empty field", "the harbour", "a stone bridge")
QUESTION = "\nQuestion: What is the secret number?\nAnswer: The secret number is"


def needle_prompt(host: HostFiles, tokens: int, item: int) -> tuple[list[int], str]:
    """Return a prompt of that many tokens, and the number hidden in it.

    Depths follow the golden ratio, so that the first few are spread out.
    """
    random = np.random.RandomState(item)
    number = str(random.randint(10_000, 100_000))
    needle = host.encode(f" The secret number is {number}. Remember it.")
    question = host.encode(QUESTION)
    room = tokens - len(needle) - len(question)
    sentences: list[list[int]] = []
    while room > 0:
        sentences.append(host.encode(f" {random.choice(WHO)} {random.choice(DID)} {random.choice(WHAT)}.")[:room])
        room -= len(sentences[-1])
    sentences.insert(int((0.5 + 0.618034 * item) % 1 * len(sentences)), needle)
    return [token for sentence in (*sentences, question) for token in sentence], number


def needle_items(model: Any, host: HostFiles, tokens: int, limit: int | None) -> list[Item]:
    import torch

    items = []
    for item in range(min(ITEMS, limit or ITEMS)):
        prompt, number = needle_prompt(host, tokens, item)
        given = torch.tensor([prompt], device=model.device)
        options = {"attention_mask": torch.ones_like(given), "max_new_tokens": NEW_TOKENS, "pad_token_id": 0}
        response = host.tokenizer.decode(model.generate(given, do_sample=False, **options)[0, tokens:])
        items.append(Item("found", str(item), float(re.findall("[0-9]+", response)[:1] == [number]), response))
    return items
