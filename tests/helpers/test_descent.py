"""The closed form that the lessons quote, and the houses' figures that the course rests on."""

import math

import numpy as np
import pytest
from support import REPOSITORY, no_warnings

import helpers
from autograder.core.catalogue.exercises import load_exercise
from helpers.descent import Bowl

X, y = helpers.load_houses()


def solution(name):
    return load_exercise(REPOSITORY, name).solution


def zscored(table):
    mu, sigma = solution("zscore_fit")(table)
    return (table - mu) / sigma


def plain_loop(table, target, alpha, steps):
    w, b, path, costs = np.zeros(table.shape[1]), 0.0, [], []
    for _ in range(steps + 1):
        errors = table @ w + b - target
        path.append([*w, b])
        costs.append(np.mean(errors**2) / 2)
        w, b = w - alpha * errors @ table / len(target), b - alpha * errors.mean()
    return np.array(path), np.array(costs)


@pytest.mark.parametrize("share", [0.1, 0.9, 1.1])
@pytest.mark.parametrize(
    "table",
    [X, X[:, :1], X[:, [1, 1, 2]], X[:3]],
    ids=["raw", "one column", "repeated column", "fewer rows than columns"],
)
def test_the_closed_form_follows_a_plain_loop(table, share):
    target, alpha = y[: len(table)], share * solution("critical_alpha")(table)
    path, costs = plain_loop(table, target, alpha, 200)
    bowl = Bowl(table, target)
    np.testing.assert_allclose(bowl.path(alpha, 200), path, rtol=1e-7, atol=1e-12)
    np.testing.assert_allclose(bowl.cost_after(alpha, range(201)), costs, rtol=1e-9)


def test_an_intercept_is_a_column_of_ones():
    by_hand = Bowl(np.c_[X, np.ones(len(X))], y, intercept=False)
    np.testing.assert_allclose(by_hand.path(7e-7, 20), Bowl(X, y).path(7e-7, 20))


@pytest.mark.parametrize("goal", [1e6, 5000, 1000, 918.2])
def test_steps_to_finds_the_first_step_that_meets_the_goal(goal):
    _, costs = plain_loop(zscored(X), y, 0.1, 200)
    assert Bowl(zscored(X), y).steps_to(0.1, goal) == np.flatnonzero(costs <= goal)[0]


@no_warnings
def test_a_goal_out_of_reach_takes_for_ever():
    bowl = Bowl(X, y)
    assert bowl.steps_to(9e-7) == bowl.cost_after(9e-7, 10**6) == math.inf
    assert bowl.steps_to(7e-7, goal=900) == math.inf


def test_the_critical_rates_of_the_houses():
    critical_alpha = solution("critical_alpha")
    assert critical_alpha(X) == pytest.approx(7.982e-7, abs=5e-11)
    assert critical_alpha(zscored(X)) == pytest.approx(1.0323, abs=5e-5)
    assert critical_alpha(solution("minmax_scale")(X)) == pytest.approx(1.3476, abs=5e-5)


def test_the_lowest_cost_of_the_houses():
    w, b, n_steps = solution("gradient_descent_until")(zscored(X), y, 0.1, 1e-6, 1000)
    assert n_steps == 438
    assert np.mean((zscored(X) @ w + b - y) ** 2) / 2 == pytest.approx(918.128, abs=5e-4)
    assert Bowl(X, y).lowest_cost == pytest.approx(918.128, abs=5e-4)


def test_the_raw_houses_take_48_million_steps():
    steps = Bowl(X, y).steps_to(0.9 * solution("critical_alpha")(X))
    assert round(steps / 1e6, 1) == 48.0
