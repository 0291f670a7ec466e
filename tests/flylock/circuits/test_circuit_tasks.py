"""The four tasks and their statistics, apart from any circuit."""

import copy
from collections import deque
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
import torch
from circuit_helpers import as_if_trained, generated_cut
from gymnasium.utils.env_checker import check_env
from helpers import slow
from scipy import stats

from fly_core.circuits.model import Player
from fly_core.circuits.models.platformer import BareRetina, Gamer
from flylock.circuits import attempts, balancing, cartpole, platformer, recall, tictactoe, xox
from flylock.circuits.game.attempt import ACTIONS, FINE, Attempt
from flylock.circuits.game.environment import LEVELS
from flylock.circuits.game.levels import GROUND, PIT, Level, level
from flylock.circuits.ppo import Course
from flylock.circuits.unit import Unit, trained_parameters
from properties.mutants.circuit_checks import inputs_for
from reports.schema.entries import plain
from reports.statistics import permutation_p


def test_permutation_tests_are_scipys_and_never_reach_0():
    first, second = [1.0, 0.97, 1.0, 0.4, 0.99], [0.6, 0.55, 0.97, 0.6, 0.5]
    expected = stats.permutation_test((first, second), lambda one, other: np.mean(one) - np.mean(other)).pvalue
    assert permutation_p(first, second) == pytest.approx(expected)
    assert (permutation_p([1, 2, 3], [4, 5, 6]), permutation_p([0.1] * 5, [0.1] * 5)) == (2 / 20, 1)
    assert permutation_p([0] * 20, [1] * 20) == 1 / 20_001


def test_the_cue_is_in_the_first_step_alone():
    cues, delayed, static = recall.tasks()
    by_cue = np.array([delayed[:, cues == cue].mean(axis=1) for cue in (0, 1)])
    assert np.argwhere(abs(by_cue) > 0.02).tolist() == [[0, 0, 0], [1, 0, 1]]
    assert (by_cue.max(), delayed[1:].std()) == pytest.approx((1, 0.05), rel=0.01)
    assert [static[0, cues == cue].mean() for cue in (0, 1)] == pytest.approx([0.25, 0.75], abs=0.01)


def test_conventional_models_have_the_circuits_size_and_a_detached_lstm_never_learns_of_the_cue():
    assert trained_parameters(xox.Perceptron(8856)) == pytest.approx(8856, rel=0.02)
    for detached in (False, True):
        lstm, inputs = recall.Lstm(16, 10_166, detached), torch.ones(3, 1, 16, requires_grad=True)
        lstm(inputs).sum().backward()
        assert inputs.grad.any(dim=2).ravel().tolist() == [not detached, not detached, True]
        assert trained_parameters(lstm) == pytest.approx(10_166, rel=0.02)


def test_tic_tac_toe_has_its_known_positions_and_no_class_spans_two_splits():
    def classes(positions):
        grids = positions.boards.reshape(-1, 3, 3)
        return {min(np.rot90(each, turns).tobytes() for each in (grid, grid.T) for turns in range(4)) for grid in grids}

    splits = tictactoe.splits()
    found = list(map(classes, splits))
    assert sum(len(each.boards) for each in splits) == 4520
    assert (list(map(len, found)), len(set.union(*found))) == ([501, 63, 63], 627)


def test_minimax_wins_blocks_and_is_never_beaten():
    assert tictactoe.best_moves((2, 0, 0, 0, 0, 0, 0, 0, 0)) == [4]
    assert tictactoe.best_moves((2, 0, 0, 0, 1, 0, 0, 0, 2)) == [1, 3, 5, 7]
    assert tictactoe.best_moves((1, 1, 0, 2, 2, 0, 0, 0, 0)) == [2]
    best, anyhow = (
        tictactoe.at_random(moves, np.random.default_rng(0)) for moves in (tictactoe.best_moves, tictactoe.free)
    )
    assert tictactoe.play(best, best, 20) == [0, 20, 0]
    assert tictactoe.play(anyhow, best, 100)[0] == tictactoe.play(best, anyhow, 100)[2] == 0
    assert np.divide(tictactoe.play(anyhow, anyhow, 2000), 2000) == pytest.approx([0.585, 0.127, 0.288], abs=0.03)
    test = tictactoe.splits()[2]
    assert (test.accuracy(best), test.accuracy(anyhow)) == (1, pytest.approx(test.chance, abs=0.06))


def test_an_episode_is_gymnasiums_and_the_regulator_holds_the_pole():
    cart, fallen = gymnasium.make("CartPole-v1"), balancing.balance(lambda observed: 1, [3, 4])
    cart.reset(seed=4)
    assert [cart.step(1)[2] for _ in fallen[1].pushes] == [False] * (len(fallen[1]) - 1) + [True]
    assert all(each.fell for each in fallen)
    assert [(len(each), each.fell) for each in balancing.balance(balancing.regulator(), [3, 4])] == [(500, False)] * 2


def test_the_impulse_response_pushes_as_stepping_does():
    model, gains = as_if_trained("cartpole"), np.array([1, 0.7, 0.5, 0.3, 0.2])
    controllers = balancing.convolving(model.impulse_response(60), gains), cartpole.stepping(Player(model, 1), gains)
    convolved, stepped = (balancing.balance(each, [0], 60)[0] for each in controllers)
    assert convolved.pushes.tolist() == stepped.pushes.tolist()
    assert (len(stepped), set(stepped.pushes)) == (60, {0, 1})


def unit_with(settings, condition="connectome"):
    return Unit(None, condition, 0, settings, "cpu", Path())


def test_tuning_follows_the_clipped_advantage_and_then_turns_to_the_carts_gains(monkeypatch):
    lengths, distances = iter([100, 105, 20, 50, 50, 50]), iter([0, 0, 0, 0, 0.12, 0])

    def scripted(controller, seeds):
        steps = next(lengths)
        return [balancing.Episode(np.full((steps, 4), next(distances)), np.zeros(steps), False)]

    monkeypatch.setattr(cartpole, "balance", scripted)
    log = cartpole.tune(unit_with(cartpole.Settings(episodes=6, scored=1)), lambda gains: None)
    means = np.zeros(5)
    for number, (episode, advantage) in enumerate(
        zip(log["episodes"], [0, 0.05, -0.1, 0, -0.05, 50 / 48.75 - 1], strict=True)
    ):
        nudge = np.log(episode["gains"]) - means
        assert (abs(nudge) > 1e-5).tolist() == [number < 3] * 3 + [True] * 2
        means += advantage * nudge
    assert np.log(log["gains"]) == pytest.approx(means, abs=1e-6)


def test_a_level_opens_when_the_last_passes_or_its_rounds_are_spent_and_the_best_round_is_kept(monkeypatch):
    model, opened = BareRetina((1, 1), 2), []
    found = iter([[7, 0, 0], [8, 0, 0], *[[9, 3, 0]] * 4, [10, 9, 9], [2, 9, 9], [9, 9, 9]])

    def train(rollouts, shares, entropy, seed):
        opened.append(np.count_nonzero(shares))
        model.policy.means.fill_(len(opened))

    monkeypatch.setattr(platformer, "Trainer", lambda *_: SimpleNamespace(train=train, close=list, state_dict=dict))
    monkeypatch.setattr(platformer, "attempt", lambda *_: attempts.Attempts(next(found), [0, 0, 0]))
    platformer.train(unit_with(platformer.Settings(rounds=9)), model, [0])
    assert (opened, model.policy.means[0]) == ([1, 1, 2, 2, 2, 2, 3, 3, 3], 7)


def test_xox_keeps_its_best_round_and_trains_without_a_look_at_the_test(monkeypatch):
    model, states, accuracies = xox.Perceptron(100), [], iter([0.6, 0.8, 0.7])

    def accuracy(strategy):
        states.append(model.layers[0].weight.clone())
        return next(accuracies)

    monkeypatch.setattr(xox, "splits", lambda: (tictactoe.splits()[0], SimpleNamespace(accuracy=accuracy), None))
    xox.train(unit_with(xox.Settings(rounds=3, updates=1), "MLP"), model)
    assert [torch.equal(model.layers[0].weight, each) for each in states] == [False, True, False]


def test_recall_trains_and_chooses_without_a_look_at_the_test():
    (cues, delayed, _), unit = recall.tasks(), unit_with(recall.Settings(epochs=1), "LSTM")
    unit.circuit, delayed[:, recall.TEST] = generated_cut("recall"), np.nan
    model, accuracies = recall.train(unit, "", delayed, cues, [10, 10])
    assert all(each.isfinite().all() for each in model.parameters())
    assert (len(accuracies), recall.VALIDATION.stop) == (3, recall.TEST.start)


def played(attempt, action):
    rewards = []
    while not (attempt.dead or attempt.finished or attempt.stalled):
        rewards.append(attempt.decide(action(len(rewards))))
    return rewards


@pytest.mark.parametrize(
    ("floor", "patrols", "ending", "bonus"),
    [
        (GROUND, [], "finished", 50),
        (PIT, [], "dead", -25),
        (GROUND, [(100, 0)], "dead", -25),
        (GROUND - 14, [], "stalled", 0),
    ],
)
def test_running_straight_ahead_ends_as_the_rules_say(floor, patrols, ending, bonus):
    attempt = Attempt(Level([GROUND] * 100 + [floor] * 100 + [GROUND] * 300, patrols, [64], 250, None), 0)
    rewards = played(attempt, lambda _: 5)
    assert [name for name in ("finished", "dead", "stalled") if getattr(attempt, name)] == [ending]
    assert 10 * sum(rewards) == pytest.approx(attempt.x / FINE - 64 - 0.4 * len(rewards) + bonus)


@pytest.mark.parametrize("number", [1, 2, 3])
@pytest.mark.parametrize("starts", [[7], slow(range(31))])
def test_a_level_can_be_finished_but_not_by_a_rhythm(number, starts):
    for idle_frames in starts:
        waiting, seen = [Attempt(level(number), idle_frames)], set()
        while not (attempt := waiting.pop()).finished:
            for action in (3, 6, 5):
                (next_ := copy.copy(attempt)).decide(action)
                if not next_.dead and (state := (next_.x // FINE, next_.feet, next_.fall, next_.held_jump)) not in seen:
                    seen.add(state)
                    waiting.append(next_)
        for (move, jump), period in product([(3, 4), (5, 6)], range(1, 16)):
            played(
                attempt := Attempt(level(number), idle_frames),
                lambda at, both=(jump, move), period=period: both[at % period > 0],
            )
            assert not attempt.finished


def test_the_game_is_a_gymnasium_environment_whose_start_moves_the_enemies():
    check_env(game := gymnasium.make(LEVELS[2]).unwrapped, skip_render_check=True)
    before = level(3).patrols[0][0]
    frames = [game.reset(options={"idle_frames": idle, "before": before})[0] for idle in (0, 0, 30)]
    assert frames[0].shape == (120, 192, 3)
    assert (np.array_equal(*frames[:2]), np.array_equal(*frames[1:]), game.action_space.n) == (
        True,
        False,
        len(ACTIONS),
    )
    assert not set.intersection(*map(set, attempts.starts_of(0)))


def test_practice_starts_before_a_failure_and_only_in_the_levels_that_have_a_share():
    course = Course(LEVELS, np.array([0, 1.0, 0]), failures := [deque(), deque(), deque()])
    course.reset(seed=0)
    while not any(course.step(5)[2:4]):
        pass
    assert list(map(len, failures)) == [0, 1, 0]
    failures[1][0] = 1500
    starts = [(course.reset(), course._levels[1].unwrapped._attempt.x // FINE)[1] for _ in range(40)]
    assert 10 < starts.count(64) < 30
    assert all(1000 < x < 1500 for x in starts if x != 64)


def test_levels_behind_are_rehearsed_and_what_they_lose_is_reported():
    assert platformer.level_shares(0, [0, 0, 0]).tolist() == [1, 0, 0]
    assert platformer.level_shares(1, [10, 0, 0]).tolist() == [3 / 16, 13 / 16, 0]
    assert platformer.level_shares(2, [4, 10, 10]).tolist() == [9 / 15, 3 / 15, 3 / 15]
    found = plain(platformer.forgetting([[2, 0, 0], [8, 0, 0], [10, 9, 7], [3, 10, 0], [10, 10, 0]]))
    assert [tuple(each.values()) for each in found] == [(2, 7), (3, 0), (None, 0)]


def test_each_impairment_takes_away_what_it_names():
    model, frames = as_if_trained("platformer"), inputs_for("platformer")[0]
    whole, means = (gamer := Gamer(model, 2)).observe(frames), model.policy.means.numpy()
    blind, permuted = (
        attempts.Impaired(model, 2, name, 0).look(frames) for name in (attempts.BLIND, attempts.PERMUTED)
    )
    assert not blind.any()
    assert np.array_equal(np.sort(permuted), np.sort(gamer.contrast))
    assert not np.array_equal(permuted, gamer.contrast)
    for name, held in ((attempts.NO_LOBE, [1, 1, 0]), (attempts.NO_INPUTS, [0, 0, 1])):
        mask = np.r_[np.repeat(held * 4, 96), [0] * 7]
        assert np.array_equal(attempts.Impaired(model, 2, name, 0).observe(frames), np.where(mask, means, whole))
