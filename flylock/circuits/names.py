"""The circuit experiments. Each is a module of this package, and declares an `EXPERIMENT`."""

CIRCUITS = {
    "recall": "Name a cue after a gap, with the 150 best connected neurons.",
    "cartpole": "Balance a pole through the paths from three senses to the motor neurons.",
    "xox": "Pick a best move in tic-tac-toe positions that training never saw.",
    "platformer": "Finish three side-scrolling levels, seen through an optic lobe.",
}
