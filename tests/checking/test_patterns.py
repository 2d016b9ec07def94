"""What wrong results have in common is named, and nothing that they do not show."""

import numpy as np
import pandas as pd
import pytest

import helpers
from autograder.authoring import Exercise, Result, case, score_case
from autograder.checking.api import first_failure
from autograder.checking.reference import load_reference
from autograder.core.catalogue.draws import draw

DOUBLE = Exercise(lambda table: 2 * table, "", "", [Result("twice")], [], "")


@DOUBLE.part("ordinary")
def ordinary(rng):
    for rows in (4, 6):
        values = rng.uniform(1, 9, (rows, 3))
        yield case(pd.DataFrame(values, rng.permutation(rows) + 10, ["a", "b", "c"]))


REFERENCE = draw(DOUBLE, 0)


def failure_of(answer, reference=REFERENCE, part=None, secret=False):
    failure = first_failure(reference, answer, part, secret)
    failure.message = " ".join(failure.message.split())
    return failure


@pytest.mark.parametrize(
    ("answer", "symptom", "phrase"),
    [
        (lambda t: 2 * t.iloc[1:], "rows_lost", "too few rows. Look for a step that drops rows"),
        (lambda t: 2 * pd.concat([t, t.head(1)]), "rows_added", "too many rows. A join repeats"),
        (lambda t: 2 * pd.concat([t, t]).head(5), "rows_added", "sometimes too few"),
        (lambda t: 2 * t[["a", "b"]], "column_count", "too few columns"),
        (lambda t: 2 * t.iloc[::-1], "reordered", "the right values, in the wrong order"),
        (lambda t: 2 * t[["c", "a", "b"]], "column_order", "the right columns"),
        (lambda t: (2 * t).assign(b=0), "wrong_in_one_place", "Only the column 'b'"),
        (lambda t: (2 * t).assign(b=np.nan).to_numpy(), "wrong_in_one_place", "Only column 1"),
        (lambda t: (2 * t) ** 2, "wrong_power", "the square of the right value"),
        (lambda t: 2 * t + 1, "too_high", "every wrong value of twice is too high"),
        (lambda t: 2 * t - 1, "too_low", "too low"),
        (lambda t: 2 * t + [1, -1, 0], "wrong_value", "is not right"),
        (lambda t: t.iloc[1:], "wrong_shape", "shape"),  # other values, so no row is "lost"
    ],
)
def test_a_pattern_is_named_only_if_the_results_show_it(answer, symptom, phrase, monkeypatch):
    monkeypatch.setattr("autograder.checking.line_search.locate", lambda *_: None)
    failure = failure_of(answer)
    assert failure.symptom == symptom
    assert phrase in failure.message
    hidden = failure_of(answer, secret=True).message
    assert hidden.endswith(f"({symptom.replace('_', ' ')}).")


def test_a_mistake_that_is_too_low_is_not_named_for_an_answer_that_is_too_high():
    exercise = Exercise(lambda x, factor: x * factor, "", "", [Result("y")], [], "")

    def scored(rng, factor):
        x = rng.uniform(5, 9, 20)
        return score_case(x, factor, truth=x * factor, limit=0.1)

    @exercise.part("plain")
    def plain(rng):
        yield scored(rng, 1)

    @exercise.part("scaled")
    def scaled(rng):
        yield scored(rng, 2)

    @exercise.mistake("Too low.", section="Scales")
    def too_low(x, factor):
        return x

    reference = draw(exercise, 0)
    assert list(failure_of(lambda x, f: x * f**0.5, reference, secret=True).mistakes) == ["too_low"]
    failure = failure_of(lambda x, f: x * f**2, reference, secret=True)
    assert (failure.mistakes, failure.symptom) == ({}, "too_high")


def in_time_order(times, y, default):
    return [y[times < t].mean() if (times < t).any() else default for t in np.sort(times)]


def rows_above(times, y, default):
    return [y[:row].mean() if row else default for row in range(len(y))]


@pytest.mark.parametrize("answer", [in_time_order, rows_above])
def test_an_answer_that_needs_sorted_rows_is_not_taken_for_a_table_of_answers(answer):
    reference = load_reference("mean_of_earlier")
    assert first_failure(reference, answer, next(iter(reference.parts))) is None
    assert failure_of(answer, reference).mistakes


def test_only_the_truth_is_shown_as_true_values():
    exercise = Exercise(lambda x: x, "", "", [Result("y")], [], "")

    @exercise.part("plain")
    def plain(rng):
        x = rng.uniform(5, 9, 4)
        yield score_case(x, truth=x + 0.01, limit=0.1)

    reference = draw(exercise, 0)
    assert "True values:" in failure_of(np.negative, reference).message
    assert "One right solution returns:" in failure_of(lambda x: x * np.nan, reference).message


def test_only_check_says_how_to_get_a_hint():
    assert "helpers.hint" not in failure_of(print, load_reference("zscore_fit")).message
    with pytest.raises(helpers.CheckFailed, match=r'helpers.hint\("zscore_fit"\) in a new cell.$'):
        helpers.check("zscore_fit", print)
