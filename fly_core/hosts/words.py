"""What the host and the fly say to each other. docs/merged.md explains it."""

from dataclasses import dataclass

QUESTION_END = "):"
QUESTION = f". Your move (one word{QUESTION_END}"


@dataclass(frozen=True)
class Term:
    """One term of a command's level: sign * max(0, the word's logit - its reference's logit - offset)."""

    word: str
    sign: int = 1
    offset: float = 0.0


_GROOMING = Term("groom", -1)
# A command's level is its slope * (the sum of its terms - its threshold), clipped to the levels' range.
COMMANDS = {
    "forward": (Term("forward"), Term("left", -1, 3), Term("right", -1, 3), _GROOMING),
    "left": (Term("left"), Term("right", -1), _GROOMING),
    "right": (Term("right"), Term("left", -1), _GROOMING),
    "back": (Term("back"), _GROOMING),
    "jump": (Term("jump"),),
    "fly": (Term("fly"),),
    "groom": (Term("groom"),),
}
TERMS = [(name, term) for name, terms in COMMANDS.items() for term in terms]
MOVES = (*COMMANDS, "stop")


@dataclass(frozen=True)
class Sense:
    """A sense that prints the word of the role that is furthest above its threshold, or else the quiet word."""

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
