"""Tic-tac-toe from the mover's side: its positions, their best moves, and whole games."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np

from fly_core.circuits.models.xox import EMPTY, MINE, SQUARES, THEIRS

Board: TypeAlias = tuple[int, ...]
Strategy: TypeAlias = Callable[[np.ndarray], np.ndarray]  # from boards to squares

START: Board = (EMPTY,) * SQUARES
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
_GRID = np.arange(SQUARES).reshape(3, 3)
SYMMETRIES = [np.rot90(grid, turns).ravel().tolist() for grid in (_GRID, _GRID.T) for turns in range(4)]
HELD_OUT_CLASSES = 63


def after(board: Board, square: int) -> Board:
    """Return the board after a move, as the other player then sees it."""
    return tuple(
        THEIRS if at == square else {MINE: THEIRS, THEIRS: MINE}.get(mark, EMPTY) for at, mark in enumerate(board)
    )


def free(board: Board) -> list[int]:
    return [square for square, mark in enumerate(board) if mark == EMPTY]


def is_lost(board: Board) -> bool:
    return any(all(board[square] == THEIRS for square in line) for line in LINES)


def is_over(board: Board) -> bool:
    return is_lost(board) or not free(board)


@cache
def value(board: Board) -> int:
    """Return 1, 0 or -1 for the mover, if both play their best."""
    return -is_lost(board) if is_over(board) else max(-value(after(board, square)) for square in free(board))


@cache
def best_moves(board: Board) -> list[int]:
    return [square for square in free(board) if -value(after(board, square)) == value(board)]


@cache
def unfinished() -> list[Board]:
    found = []
    layer = {START}
    while layer:
        found += sorted(layer)
        layer = {each for board in layer for square in free(board) if not is_over(each := after(board, square))}
    return found


@dataclass(frozen=True)
class Positions:
    boards: np.ndarray
    best: np.ndarray  # a mask of squares for each

    def accuracy(self, strategy: Strategy) -> float:
        return float(self.best[np.arange(len(self.best)), strategy(self.boards)].mean())

    @property
    def chance(self) -> float:
        return float(np.mean(self.best.sum(axis=1) / (self.boards == EMPTY).sum(axis=1)))


@cache
def splits() -> tuple[Positions, Positions, Positions]:
    """Return the positions for training, validation and test.

    A position's rotations and reflections are all in its own split.
    """
    boards = np.array(unfinished())
    best = np.array([np.isin(np.arange(SQUARES), best_moves(board)) for board in unfinished()])
    classes = np.unique((boards[:, SYMMETRIES] @ 3 ** np.arange(SQUARES)).min(axis=1), return_inverse=True)[1]
    rank = np.random.default_rng(0).permutation(classes.max() + 1)[classes] // HELD_OUT_CLASSES
    training, validation, test = (Positions(boards[each], best[each]) for each in (rank >= 2, rank == 1, rank == 0))
    return training, validation, test


def at_random(moves: Callable[[Board], list[int]], random: np.random.Generator) -> Strategy:
    return lambda boards: np.array([random.choice(moves(tuple(board))) for board in boards.tolist()])


def play(first: Strategy, second: Strategy, games: int) -> list[int]:
    """Play that many games, and return the first player's wins, draws and losses."""
    boards = [START] * games
    results = [0, 0, 0]
    for turn in range(SQUARES):
        if boards:
            boards = list(map(after, boards, (first, second)[turn % 2](np.array(boards)).tolist()))
            results[2 * (turn % 2)] += sum(map(is_lost, boards))
            boards = [board for board in boards if not is_lost(board)]
    return [results[0], len(boards), results[2]]
