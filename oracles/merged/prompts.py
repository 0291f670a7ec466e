"""What the checks give a host to read."""

from collections.abc import Iterator

import numpy as np

from references.blueprints.bridge import FIT, Numbers, unclipped_levels
from references.readers.host import MOVE_WORDS, BaseModel

PASSAGES = (
    "A fruit fly that lands on something sweet tastes it first with its feet. Within a fraction of a second it stops "
    "walking, lowers its head and unfolds its proboscis. If the drop is bitter as well, the same fly will turn away, "
    "even when it has not eaten for a day. Nobody has to teach it any of this: the behaviour is already there in the "
    "wiring of its brain, which has about 140,000 neurons and would fit on the head of a pin.",
    'def median(values):\n    """The middle of the sorted values."""\n    ordered = sorted(values)\n'
    "    if len(ordered) % 2:\n        return ordered[len(ordered) // 2]\n    return sum(ordered[1:3]) / 2\n\n"
    "Question: a train leaves at 9:40 and arrives at 11:15. How many minutes does the journey take?\n"
    "Answer: from 9:40 to 10:40 is 60 minutes, and 35 more make 95. Der Zug fährt jeden Morgen um dieselbe Zeit.",
)
PROMPTS = (
    "The capital of France is",
    "Water boils at",
    "Once upon a time, there was",
    "One, two, three, four,",
    "The opposite of cold is",
    "def square(x):",
    "To make bread you need",
    "The largest planet in the solar system",
    "Dear Sir or Madam,",
    "A fruit fly has six",
    "12 + 30 =",
    "Monday, Tuesday,",
    "The moon goes around",
    "Question: Why is the sky blue?\nAnswer:",
    "She opened the door and",
    "A neuron fires when",
    "import numpy as",
    "The best way to learn a language is",
    "Bonjour, je m'appelle",
    "In winter the days are",
)


def situations() -> Iterator[str]:
    """Yield made-up situations, the same ones each time."""
    random = np.random.RandomState(0)
    while True:
        place = random.choice(["on the floor", "in the air", "on the perch"])
        things = [
            f"{thing} {random.randint(40)} mm at {random.randint(-180, 180)} degrees"
            for thing in random.permutation(["sugar", "bitter drop", "perch"])[: random.randint(1, 4)]
        ]
        yield f"The fly is {place}. {', '.join(things).capitalize()}."


def aimed_residuals(base: BaseModel, numbers: Numbers) -> list[np.ndarray]:
    """Return for each command a residual that puts its level between 0 and 15, with every one of its terms in play."""
    random = np.random.RandomState(0)
    width = base.shape["width"]
    rows = np.array([base.move_rows[word] - base.move_rows["stop"] for word in FIT]) * base.gain()
    inverse = np.linalg.pinv(rows)
    residuals = []
    for command, (_, _, span) in numbers.fit.items():
        logits = dict(zip(MOVE_WORDS, random.uniform(0.05, 0.3, len(MOVE_WORDS)), strict=True)) | {"stop": 0.0}
        logits |= {word: logits[word] + 3 for word in ("left", "right") if command == "forward"} | {command: 20}
        logits[command] -= (unclipped_levels(logits, numbers)[command] - random.uniform(6, 14)) * span / 15
        aimed = inverse @ [logits[word] for word in FIT]
        rest = random.normal(size=width)
        rest -= inverse @ (rows @ rest)  # which no row reads, and which brings the mean square to 1
        rest *= np.sqrt(max(width - aimed @ aimed, 0) / max(rest @ rest, 1e-9))
        residuals.append((10 * (aimed + rest)).astype(np.float32))
    return residuals
