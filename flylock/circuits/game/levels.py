"""Three levels, each drawn from a seed. Lengths are in pixels, and y counts down from the top."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from fly_core.connectomes.demo import Draws

HEIGHT = 120
WIDTH = 192
GROUND = 98
PIT = 1000
RUN_UP = 128
WALL_WIDTH = 16
PATROL = 56
SKY = (110, 170, 235)
CLOUD = (150, 195, 240)
EARTH = (120, 78, 44)
GRASS = (60, 150, 60)
BRICK = (170, 60, 40)
MORTAR = (50, 30, 25)
# (obstacles, how many kinds of them, the least room before each)
PLANS = {1: (12, 3, 96), 2: (14, 4, 80), 3: (16, 5, 64)}
KINDS = ("pit", "wall", "enemy", "wall and pit", "enemies")


@dataclass(frozen=True)
class Level:
    floor: list[int]  # the top of the ground at each x
    patrols: list[tuple[int, int]]  # each enemy's leftmost x, and its head start in frames
    havens: list[int]  # places where an attempt may start
    flag: int
    picture: np.ndarray


@cache
def level(number: int) -> Level:
    draws = Draws(number)
    obstacles, kinds, room = PLANS[number]

    def between(least: int, most: int) -> int:
        return least + int(draws.below(most - least + 1, 1)[0])

    floor = [GROUND] * RUN_UP
    patrols = []
    havens: list[int] = []
    for kind in (KINDS[each % kinds] for each in draws.shuffle(obstacles)):
        havens.append(len(floor) + 8 if havens else RUN_UP // 2)
        floor += [GROUND] * between(room, room + 40)
        if "wall" in kind:
            floor += [GROUND - between(14, 28)] * WALL_WIDTH
        if "pit" in kind:
            floor += [PIT] * between(22, 30 + 4 * number)
        for _ in range({"enemy": 1, "enemies": 2}.get(kind, 0)):
            patrols.append((len(floor), between(0, 4 * PATROL)))
            floor += [GROUND] * (PATROL + 12)
    flag = len(floor) + room
    floor += [GROUND] * (room + WIDTH)
    return Level(floor, patrols, havens, flag, _picture(np.array(floor), flag, draws))


def _picture(floor: np.ndarray, flag: int, draws: Draws) -> np.ndarray:
    picture = np.full((HEIGHT, len(floor), 3), SKY, np.uint8)
    y, x = np.indices(picture.shape[:2])
    for across, down in zip(
        draws.below(len(floor), len(floor) // 100), 8 + draws.below(28, len(floor) // 100), strict=True
    ):
        picture[(x - across) ** 2 + 9 * (y - down) ** 2 < 256] = CLOUD
    solid = y >= floor
    picture[solid] = EARTH
    picture[solid & (y < GROUND + 3)] = GRASS
    picture[solid & (y < GROUND)] = BRICK
    picture[solid & (y < GROUND) & ((y % 6 == 0) | ((x + y // 6 * 4) % 8 == 0))] = MORTAR
    picture[40:GROUND, flag + 8 : flag + 10] = 240
    picture[40:52, flag + 10 : flag + 26] = (250, 210, 40)
    return picture
