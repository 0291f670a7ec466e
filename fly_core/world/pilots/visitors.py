"""Made-up things that visitors say. The small pilot is trained on some wordings, and scored on `unseen` ones."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")

ASKED = {
    "forward": ("go forward", "walk forward", "move forward", "walk", "go straight", "keep walking", "forward"),
    "left": ("turn left", "go left", "turn to the left", "look left", "left"),
    "right": ("turn right", "go right", "turn to the right", "look right", "right"),
    "back": ("go back", "walk backward", "back up", "step back", "reverse", "walk backwards"),
    "jump": ("jump", "hop", "do a jump", "leap"),
    "fly": ("fly", "take off", "fly away", "start flying", "use your wings"),
    "groom": ("groom", "groom yourself", "groom your antennae", "clean your antennae", "clean yourself", "wash"),
    "stop": ("stop", "stand still", "stop moving", "wait", "halt", "stay", "land"),
}
# Each pair is what training sees, and what it does not.
OPENINGS = (
    ("", "", "please ", "can you ", "now ", "hey, ", "i want you to ", "time to ", "just ", "ok ", "will you "),
    ("could you ", "would you please ", "kindly ", "i'd like you to ", "come on, "),
)
ENDINGS = (("", "", "!", ".", "?", " now", " please", ", thanks", " again"), ("", " for me", " a little", " at once!"))
SMALL_TALK = (
    (
        *("hello", "hi there", "good morning", "how are you?", "what a nice fly", "you are right", "i am back"),
        *("thanks", "what is your name?", "the weather is lovely", "my cat likes you", "hello fly", "all right"),
        *("are you hungry?", "well done!", "i left my keys at home", "see you later", "do you like sugar?"),
        *("this is fun", "i have to go now", "can you hear me?", "please be happy", "you are a clever fly"),
    ),
    (
        *("good evening", "nice to meet you", "how old are you?", "it is raining here", "what do you dream of?"),
        *("i had soup for lunch", "bye for now", "such a pretty fly", "that sounds right", "welcome back"),
    ),
)
REFUSALS = ("do not ", "don't ", "never ")
LETTERS = "aaabcdeeefghiijklmnoopqrsstuuvwxyz0123456789#%&*?!é€"


def pick(items: Sequence[Item], random: Random) -> Item:
    """Choose an item by `random()` alone, the only method that gives the same numbers in every Python."""
    return items[int(random.random() * len(items))]


def request(move: str, random: Random, *, unseen: bool) -> str:
    opening = pick(OPENINGS[unseen], random) + (
        f"{_gibberish(random)} " if not unseen and random.random() < 0.4 else ""
    )
    ending = (f" {_gibberish(random)}" if not unseen and random.random() < 0.3 else "") + pick(ENDINGS[unseen], random)
    return opening + pick(ASKED[move], random) + ending


def small_talk(random: Random, *, unseen: bool) -> str:
    if not unseen and random.random() < 0.15:
        return pick(REFUSALS, random) + pick(pick(list(ASKED.values()), random), random)
    return pick(SMALL_TALK[unseen], random) + (f" {_gibberish(random)}" if not unseen and random.random() < 0.3 else "")


def nonsense(random: Random) -> str:
    return " ".join(_gibberish(random) for _ in range(1 + int(4 * random.random())))


def _gibberish(random: Random) -> str:
    """Return a random word, which also stands in for the words of a sentence that the small pilot does not know."""
    return "".join(pick(LETTERS, random) for _ in range(2 + int(5 * random.random())))
