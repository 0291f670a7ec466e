"""The game's rules. Positions and speeds are whole sixteenths of a pixel, so every machine plays alike."""

import numpy as np

from flylock.circuits.game.levels import GROUND, HEIGHT, PATROL, WIDTH, Level

# (name, direction, running, jumping)
ACTIONS = (
    ("idle", 0, False, False),
    ("left", -1, False, False),
    ("jump", 0, False, True),
    ("right", 1, False, False),
    ("right, jump", 1, False, True),
    ("run", 1, True, False),
    ("run, jump", 1, True, True),
)
FRAMES = 4
MOST_IDLE_FRAMES = 30
PATIENCE = 300
FINE = 16
WALK = 20
RUN = 36
PUSH = 2
LEAP = 68
BOUNCE = 40
GRAVITY = 4
BODY_WIDTH = 8
BODY_HEIGHT = 14
ENEMY_SIZE = 10
BEHIND = 52
TIME_COST = 0.4
DEATH = -25
FLAG = 50
REWARD_SCALE = 10


def _sprite(rows: list[tuple[int, tuple[int, int, int]]], width: int) -> np.ndarray:
    return np.array([[colour] * width for height, colour in rows for _ in range(height)], np.uint8)


RUNNER = _sprite([(4, (255, 240, 200)), (6, (230, 90, 20)), (4, (30, 30, 80))], BODY_WIDTH)
ENEMY = _sprite([(2, (50, 10, 70)), (2, (255, 255, 255)), (6, (50, 10, 70))], ENEMY_SIZE)


class Attempt:
    def __init__(self, level: Level, idle_frames: int, haven: int = 0) -> None:
        self.level = level
        self.frame = idle_frames
        self.patrols = level.patrols
        self.x = level.havens[haven] * FINE
        self.feet = GROUND * FINE
        self.speed = 0
        self.fall = 0
        self.standing = True
        self.held_jump = False
        self.dead = False
        self.finished = False
        self.furthest = self.x
        self.waited = 0

    @property
    def stalled(self) -> bool:
        return self.waited >= PATIENCE

    def decide(self, action: int) -> float:
        """Holds the action for four frames, and returns the reward."""
        before = self.x
        for _ in range(FRAMES):
            if not (self.dead or self.finished):
                self._advance(*ACTIONS[action][1:])
        if self.x > self.furthest:
            self.furthest = self.x
            self.waited = 0
        else:
            self.waited += 1
        return ((self.x - before) / FINE - TIME_COST + DEATH * self.dead + FLAG * self.finished) / REWARD_SCALE

    def _floor(self, x: int) -> int:
        """Return the top of the ground under the body.

        Nothing in a level is narrower than the body, so its two edges tell.
        """
        return FINE * min(self.level.floor[x // FINE], self.level.floor[x // FINE + BODY_WIDTH - 1])

    def _advance(self, direction: int, running: bool, jumping: bool) -> None:
        self.frame += 1
        self.speed += max(-PUSH, min(PUSH, direction * (RUN if running else WALK) - self.speed))
        if jumping and self.standing and not self.held_jump:
            self.fall = -LEAP
        self.held_jump = jumping
        if self.x + self.speed < BEHIND * FINE or self._floor(self.x + self.speed) < self.feet:
            self.speed = 0
        self.x += self.speed
        self.fall += GRAVITY
        above = self.feet
        floor = self._floor(self.x)
        self.feet = min(above + self.fall, floor)
        self.standing = above + self.fall >= floor
        if self.standing:
            self.fall = 0
        if self.feet > (head := (GROUND - ENEMY_SIZE) * FINE):
            for patrol, _ in self._enemies(self.x // FINE - ENEMY_SIZE + 1, self.x // FINE + BODY_WIDTH):
                if above <= head:
                    self.patrols = [each for each in self.patrols if each != patrol]
                    self.fall = -BOUNCE
                else:
                    self.dead = True
        self.dead |= self.feet > (HEIGHT + BODY_HEIGHT) * FINE
        self.finished = not self.dead and self.x >= self.level.flag * FINE

    def _enemies(self, left: int, right: int) -> list[tuple[tuple[int, int], int]]:
        """Return the enemies whose left edge is in this range. Each walks to and fro at half a pixel a frame."""
        near = (each for each in self.patrols if left - PATROL <= each[0] < right)
        places = ((each, each[0] + abs((self.frame + each[1]) // 2 % (2 * PATROL) - PATROL)) for each in near)
        return [(patrol, x) for patrol, x in places if left <= x < right]

    def picture(self) -> np.ndarray:
        left = self.x // FINE - BEHIND
        picture = self.level.picture[:, left : left + WIDTH].copy()
        for _, x in self._enemies(left - ENEMY_SIZE + 1, left + WIDTH):
            _draw(picture, ENEMY, x - left, GROUND - ENEMY_SIZE)
        _draw(picture, RUNNER, BEHIND, self.feet // FINE - BODY_HEIGHT)
        return picture


def _draw(picture: np.ndarray, sprite: np.ndarray, x: int, y: int) -> None:
    visible = sprite[max(-y, 0) : max(HEIGHT - y, 0), max(-x, 0) : WIDTH - x]
    picture[max(y, 0) : max(y, 0) + visible.shape[0], max(x, 0) : max(x, 0) + visible.shape[1]] = visible
