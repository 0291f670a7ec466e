"""What the small pilot is trained on: rows of situations, and the move logits that it should end each with."""

from random import Random

import numpy as np

from fly_core.hosts.files import HostFiles
from fly_core.hosts.words import MOVES, PRINTED, QUESTION, QUESTION_END, SENSES
from fly_core.world.body.body import FED_MS
from fly_core.world.pilots import visitors
from fly_core.world.pilots.examples import examples
from fly_core.world.pilots.rules import granted, levels_of
from fly_core.world.pilots.situations import BEARING_STEP, FED_STEP

INSTRUCTIONS = "You steer a fly."
FLY_TOKEN = -1
WINDOW = 3
FARTHEST_MM = 85
REQUESTS, SMALL_TALK, NONSENSE = 0.2, 0.1, 0.05  # shares of the situations
# Logits. The two words that the published fit reads the others against idle higher, so that it suits the pilot too.
CHOSEN, KEPT_ON, IDLE = 9.0, 6.0, {"stop": 2.0, "forward": 1.5}


def spoken_text() -> str:
    """Return text with every word that needs a token, both at the start of a message and within one."""
    said = [*(each for asked in visitors.ASKED.values() for each in asked), *visitors.REFUSALS]
    said += [*visitors.OPENINGS[0], *visitors.ENDINGS[0], *visitors.SMALL_TALK[0]]
    return " ".join(["", *MOVES, *PRINTED, *(f"{each}\n{each}\n{each.capitalize()}" for each in said)])


def phrases() -> list[str]:
    """Return the phrases that are one token each.

    That shortens a situation, and puts a thing's numbers in one convolution window with its name.
    """
    numbers = sorted({*range(FARTHEST_MM), *range(0, 181, BEARING_STEP), *range(0, FED_MS + 1, FED_STEP)})
    places = [f"\nThe fly is {place}" for place in ("on the floor.", "on the perch.", "in the air,")]
    things = ' Sugar| Bitter| Perch| Fed| Wall ahead| ahead,|° left,|° right,| mm.| mm up.| ms.| Visitor: "'
    prompts = [*(sense.prompt for sense in SENSES.values()), QUESTION.removesuffix(QUESTION_END)]
    return [INSTRUCTIONS, *places, *things.split("|"), *prompts, *(f" {number}" for number in numbers)]


class Lessons:
    def __init__(self, files: HostFiles, random: Random) -> None:
        self._random = random
        self._examples = examples(random, held_out=False)
        self._encode = files.encode
        self._instructions = files.encode(INSTRUCTIONS)
        self._question = files.encode(QUESTION)
        self._prompts = {name: files.encode(sense.prompt) for name, sense in SENSES.items()}
        self._words = {word: files.encode(f" {word}")[0] for word in (*MOVES, *PRINTED)}

    def batch(self, rows: int, length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return rows of tokens, a mask of the situations' ends, and the logits wanted there."""
        tokens = np.full((rows, length), FLY_TOKEN)
        ends = np.zeros((rows, length), bool)
        wanted = []
        for row in range(rows):
            read = list(self._instructions)
            while len(read) + len((lesson := self._lesson())[0]) <= length:
                read += lesson[0]
                tokens[row, : len(read)] = read
                ends[row, len(read) - 1] = True
                wanted.append(lesson[1])
                answer = MOVES[np.argmax(lesson[1])]
                # The fly runs before the answer is read, unless the situations are being read again.
                if self._random.random() < 0.5:
                    read += [FLY_TOKEN] * WINDOW
                read.append(self._words[answer])
        return tokens, ends, np.array(wanted, np.float32)

    def _lesson(self) -> tuple[list[int], list[float]]:
        random = self._random
        example = next(self._examples)
        place = example.situation.place
        move = example.move
        message = ""
        kind = random.random()
        if kind < REQUESTS:
            asked = visitors.pick(MOVES, random)
            move = granted(asked, place)
            message = visitors.request(asked, random, unseen=False)
        elif kind < REQUESTS + SMALL_TALK:
            message = visitors.small_talk(random, unseen=False)
        elif kind < REQUESTS + SMALL_TALK + NONSENSE:
            message = visitors.nonsense(random)
        message = message.capitalize() if random.random() < 0.3 else message
        tokens = self._encode(str(example.situation._replace(message=message)))
        for sense, word in example.words.items():
            tokens += [*self._prompts[sense], FLY_TOKEN, self._words[word]]
        levels = levels_of(move, place)
        logits = [CHOSEN if word == move else KEPT_ON if levels.get(word) else IDLE.get(word, 0) for word in MOVES]
        return tokens + self._question, logits
