"""What `helpers.check` recognises in any exercise, with no work by the exercise's author."""

import logging
import subprocess
import sys
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from support import REPOSITORY, no_warnings

import helpers
from autograder.authoring import Exercise, Result, agreement, case, score_case
from autograder.checking.api import first_failure
from autograder.checking.calls import call_answer
from autograder.checking.plain import decode, encode
from autograder.core.catalogue.draws import draw
from autograder.publishing.builder.exercise_proof import failing_parts

X_notebook = np.arange(6.0).reshape(3, 2)


def halve(X):
    return X / 2, X.sum() / 7e9


HALVE = Exercise(halve, "", "", [Result("H"), Result("total")], [], "")


@HALVE.part("ordinary")
def ordinary(rng):
    yield case(rng.uniform(1, 9, (30, 2)))
    yield case(np.array([[1, 3], [5, 7], [9, 13]]))
    yield case(rng.uniform(-9, -1, (3, 3)))


@HALVE.mistake("You divided by three.", section="Halves")
def third(X):
    return X / 3, X.sum() / 7e9


@HALVE.mistake("You multiplied by a third.", section="Halves")
def times_a_third(X):
    return X * (1 / 3), X.sum() / 7e9


REFERENCE = draw(HALVE, 0)


def in_place(X):
    results = halve(X)
    X[0] = 0
    return results


def breaks_inside_numpy(X):
    return np.linalg.inv(X)


def unfinished(X):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("answer", "symptom", "phrase"),
    [
        (unfinished, "not_attempted", "not attempted yet"),
        (lambda X: print(halve(X)), "no_return", "`return` H, total"),
        (lambda X: (*halve(X), 1), "result_count", "not 3 values"),
        (lambda X: 0.5, "result_count", "Return 2 results"),
        (lambda X: halve(X)[::-1], "result_order", "(total, H), not (H, total)"),
        (lambda X: (X.ravel() / 2, halve(X)[1]), "wrong_shape", "shape (3, 2)"),
        (lambda X: ([], halve(X)[1]), "wrong_shape", "empty"),
        (lambda X: (0.5, halve(X)[1]), "wrong_shape", "a single value"),
        (lambda X: halve(X.T), "transposed", "transposed"),
        (lambda X: (X / 0, halve(X)[1]), "not_finite", "NaN or inf"),
        (lambda X: halve(-X), "flipped_sign", "opposite sign"),
        (lambda X: (X / 2, X.sum() / 14e9), "constant_factor", "1/2 times"),
        (lambda X: (X // 2, halve(X)[1]), "integer_truncation", "cut off"),
        (lambda X: (np.round(X / 2, 2), halve(X)[1]), "rounded", "rounded"),
        (in_place, "modified_input", "modified its input X"),
        (breaks_inside_numpy, "exception", "in breaks_inside_numpy: return np.linalg.inv(X)"),
        (lambda X: sys.exit(), "exception", "SystemExit"),
        (lambda X: halve(X_notebook), "notebook_variable", "reads X_notebook from the notebook"),
        (lambda X: (X / 2, "0.5"), "not_a_number", "the text '0.5'"),
        (lambda X: (X / 2, X.sum), "not_a_number", "not a value of type"),
        (lambda X: (X / 2, None), "not_a_number", "None"),
        (lambda X: (X / 2, 0.0), "wrong_value", "total is not right"),  # np.isclose accepts this
        (lambda X: (X / 2, halve(X)[1] * (1 + 1e-5)), "constant_factor", "1.00001 times"),
        (0.5, "not_a_function", "the function itself"),
    ],
)
def test_general_faults(answer, symptom, phrase):
    failure = first_failure(REFERENCE, answer)
    assert (failure.symptom, failure.mistakes) == (symptom, {})
    assert phrase in " ".join(failure.message.split())
    assert "site-packages" not in failure.message


def test_the_smallest_failing_input_is_shown_with_both_results():
    message = first_failure(REFERENCE, lambda X: (X / 2 + 1, halve(X)[1])).message
    for expected in ('"ordinary"', "[ 9, 13]", "[5.5, 7.5]", "[4.5, 6.5]"):
        assert expected in message
    assert "See " not in message


def test_mistakes_with_the_same_outputs_are_both_named():
    assert list(first_failure(REFERENCE, third).mistakes) == ["third", "times_a_third"]


def test_a_mistake_in_one_result_is_named_though_another_is_wrong_too():
    assert "third" in first_failure(REFERENCE, lambda X: (X / 3, 99)).mistakes


def test_a_secret_failure_shows_nothing_of_the_input():
    def tells(X):
        print(X)
        raise ValueError(str(X))

    message = first_failure(REFERENCE, tells, secret=True).message
    assert "exception" in message
    assert not any(character.isdigit() for character in message)


def noisy(X):
    warnings.warn("careful", stacklevel=1)
    logging.getLogger().error("careful")
    print("careful", file=sys.stderr)
    return halve(X)


@pytest.mark.parametrize(
    "answer",
    [
        noisy,
        lambda X: [(X / 2).tolist(), float(halve(X)[1])],
        lambda X: (pd.DataFrame(X).convert_dtypes() / 2, Decimal(float(halve(X)[1]))),
        lambda X: ((X / 2).astype(np.float32), np.array(halve(X)[1])),
        lambda X: ((X / 2).astype(complex), halve(X)[1]),
        lambda X: ((X / 2).astype(object), halve(X)[1]),
    ],
)
@no_warnings
def test_right_answers_in_any_dress_pass_in_silence(answer, capfd):
    assert first_failure(REFERENCE, answer) is None
    assert capfd.readouterr() == ("", "")


def test_behaviour_rules_accept_any_design_and_catch_a_leak_or_a_constant():
    exercise = Exercise(lambda train, test: test - train.mean(), "", "", [Result("Z")], [], "")

    @exercise.part("behaviour")
    def behaviour(rng):
        train, test = rng.normal(size=(2, 200))
        yield score_case(train, test, truth=test, limit=0.5)
        yield agreement((train, test), (train, test[:1]), rows=[0], note="one row alone")

    reference = draw(exercise, 0)
    assert failing_parts(reference, lambda a, b: b - np.median(a)) == []
    assert first_failure(reference, lambda a, b: b - b.mean()).symptom == "disagreement"
    assert first_failure(reference, lambda a, b: 0 * b).symptom == "poor_score"


def test_a_table_of_the_visible_answers_fails_the_check():
    seen = {}
    helpers.check("zscore_fit", lambda X: seen.setdefault(X.tobytes(), (X.mean(0), X.std(0))))
    with pytest.raises(helpers.CheckFailed) as failure:
        helpers.check("zscore_fit", lambda X: seen[X.tobytes()])
    assert failure.value.symptom == "looked_up"


def test_check_raises_an_assertion_error_that_names_its_mistakes():
    with pytest.raises(AssertionError) as failure:
        helpers.check("zscore_fit", lambda X: (X.mean(0), X.std(0, ddof=1)), part="ordinary")
    assert failure.value.mistakes == ("sample_std",)
    with pytest.raises(ValueError, match="Did you mean 'zscore_fit'"):
        helpers.check("zscore", print)


def test_a_script_ends_with_the_message_and_no_traceback():
    code = "import helpers; helpers.check('zscore_fit', lambda X: None)"
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=REPOSITORY.root
    )
    assert done.returncode == 1
    assert done.stderr.startswith("zscore_fit: ")


def test_hints_come_one_at_a_time_and_solutions_have_their_reasoning(capsys):
    for _ in range(3):
        helpers.hint("zscore_fit")
    hints = capsys.readouterr().out
    assert all(f"Hint {number} of 3" in hints for number in (1, 2, 3))
    helpers.solution("zscore_fit")
    namespace = {"np": np}
    exec(worked := capsys.readouterr().out, namespace)
    assert "    # " in worked
    assert helpers.ready(zscore_fit=namespace["zscore_fit"])
    assert not helpers.ready(zscore_fit=unfinished)
    assert "needs zscore_fit" in capsys.readouterr().out


def test_tables_survive_being_stored_and_their_modification_is_seen():
    table = pd.DataFrame(
        {
            "n": [1, 2],
            "x": [0.1, np.nan],
            "text": ["a", None],
            "count": pd.array([None, 3], "Int64"),
            "day": pd.to_datetime(["2020-01-02", None]),
        },
        index=[7, 3],
    )
    pd.testing.assert_frame_equal(decode(encode(table)), table)
    assert call_answer(lambda t: t.fillna({"x": 0}), [table]).modified == []
    assert call_answer(lambda t: t.pop("x"), [table]).modified == [0]
