"""What the host and the fly say to each other. docs/merged.md explains it."""

from dataclasses import dataclass

REPORT_END = "):"
QUESTION = f". Your move (one word{REPORT_END}"


@dataclass(frozen=True)
class Term:
    """sign * max(0, the word's logit - the reference's logit - offset)"""

    word: str
    reference: str
    sign: int = 1
    offset: float = 0.0


@dataclass(frozen=True)
class Command:
    """Its level is slope * (the sum of its terms - threshold), clipped to the levels' range."""

    terms: tuple[Term, ...]
    threshold: float
    slope: float


_GROOMING = Term("groom", "stop", -1)
# FlyWeight's fit for Qwen3.5-4B.
COMMANDS = {
    "forward": Command(
        (Term("forward", "stop"), Term("left", "stop", -1, 3), Term("right", "stop", -1, 3), _GROOMING), 2, 16
    ),
    "left": Command((Term("left", "stop"), Term("right", "stop", -1), _GROOMING), 0, 64),
    "right": Command((Term("right", "stop"), Term("left", "stop", -1), _GROOMING), 0, 64),
    "back": Command((Term("back", "forward"), _GROOMING), 1.5, 64),
    "jump": Command((Term("jump", "forward"),), 1.5, 64),
    "fly": Command((Term("fly", "forward"),), 0, 16),
    "groom": Command((Term("groom", "stop"),), 0.25, 64),
}
TERMS = [(name, term) for name, command in COMMANDS.items() for term in command.terms]
MOVES = (*COMMANDS, "stop")


@dataclass(frozen=True)
class Sense:
    """It prints the word of the role that is furthest above its threshold, or else the quiet one."""

    prompt: str
    roles: dict[str, str]  # by word
    threshold_hz: float
    quiet: str


SENSES = {
    "taste": Sense(" Its neurons: taste", {"sweet": "sugar", "bitter": "bitter"}, 20, "nothing"),
    "proboscis": Sense(", proboscis", {"extended": "proboscis"}, 15, "folded"),
    "antennae": Sense(", antennae", {"touching": "antenna"}, 10, "free"),
    "wings": Sense(", wings", {"beating": "wing_power"}, 100, "still"),
}
PRINTED = {word: name for name, sense in SENSES.items() for word in (*sense.roles, sense.quiet)}
