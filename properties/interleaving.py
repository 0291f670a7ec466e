"""Text, SAY, DRIVE and fly tokens in any order: the merged model's three ways and the fly alone agree."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

from fly_core.engines.choice import new_engine
from fly_core.hosts import tiny
from fly_core.hosts.finding import find_host
from fly_core.hosts.words import QUESTION_END, SENSES
from oracles.guard import Mismatch
from oracles.merged.hosted import in_host
from oracles.merged.merged import lively_state
from oracles.merged.stream import Stream
from properties.networks import Network, with_commands
from properties.subjects import Subject, Violation


def interleaving(subject: Subject, network: Network, host: list[Any], actions: list[list[Any]]) -> int:
    """Play the actions on the merged model's three ways and on the fly alone, which must all agree.

    `host` is a family and a seed. The stream ends with steps and a word, to show what any action broke.
    """
    with with_commands(network).opened() as case:
        folder = tiny.write_random_host(case.scratch / "host", tiny.LLAMA if host[0] == "llama" else tiny.QWEN, host[1])
        case = replace(case, host=cache(partial(find_host, folder)), device=subject.device)
        hosted = in_host(case)
        alone = new_engine(case.weights, device=subject.device)
        layout = hosted.weights.layout
        start = lively_state(layout)
        try:
            stream = Stream(hosted.model, hosted.engine(), alone, start)
            saved = [(start, stream.save_host())]
            rules: dict[str, Any] = {
                "text": lambda places: stream.read([place % layout.host.vocabulary for place in places]),
                "end": lambda: stream.read([layout.host.words[QUESTION_END]]),
                "say": lambda place: stream.read([layout.say_token(_pick([*SENSES], place))]),
                "drive": lambda place, level: stream.drive(_pick(layout.labels.registers, place), level),
                "aim": lambda place: stream.answer(_pick(hosted.aimed, place)),
                "step": stream.step,
                "cut": stream.cut,
                "save": lambda: saved.append((alone.snapshot(), stream.save_host())),
                "restore_fly": lambda place: stream.restore_fly(_pick(saved, place)[0]),
                "restore_host": lambda place: _pick(saved, place)[1](),
            }
            for name, *arguments in (*actions, ["step", 2], ["text", [1]], ["cut"]):
                rules[name](*arguments)
        except Mismatch as mismatch:
            raise Violation(str(mismatch)) from None
        return stream.compared.spikes


def _pick(choices: Any, place: int) -> Any:
    return choices[-1 - place % len(choices)]
