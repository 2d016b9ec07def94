"""Cases that make the same call share its outcome, and lose nothing by it."""

from contextlib import closing

import numpy as np

from autograder.authoring import Exercise, Result, case
from autograder.checking.calls import make_calls
from autograder.checking.plain import decode_calls, encode
from autograder.core.catalogue.draws import draw
from autograder.core.sandbox.limits import Limits
from autograder.core.sandbox.requests import packed, unpacked
from autograder.core.sandbox.session import Session

X = np.array([1, 2])


def call_numbers(*cases):
    """Which call of the answer gave each outcome. The cases travel as they do to the sandbox."""
    numbers = iter(range(100))
    calls = unpacked(packed(decode_calls([encode(each) for each in cases])))
    return [[call.value for call in calls] for calls in make_calls(lambda *_: next(numbers), calls)]


def test_a_call_that_several_cases_make_is_made_once():
    assert call_numbers([[X, 1]], [[X, 1], [X, 2]], [[X, 1], [X, 3]]) == [[0], [0, 1], [0, 2]]


def test_the_sandbox_makes_it_once_too(criteria):
    """It calls again if a tool was rebound, so its own set-up must not look like a rebinding."""
    source = "made = []\ndef count(X):\n    made.append(X)\n    return len(made)"
    cases = packed(decode_calls([encode([[X]]), encode([[X]])]))
    with closing(Session({}, Limits(), criteria.private)) as session:
        session.run({"do": "cell", "source": source, "failing": [], "excused": "absences"})
        reply = session.ask({"do": "call", "function": "count", "cases": cases})
    assert [call["value"] for [call] in reply["outcomes"]] == [1, 1]


def test_a_case_that_asks_for_a_repeat_gets_two_calls():
    assert call_numbers([[X]], [[X], [X]]) == [[0], [0, 1]]


def test_equal_values_of_another_type_are_another_call():
    assert call_numbers([[X]], [[X.astype(float)]], [[1]], [[1.0]]) == [[0], [1], [2], [3]]


def test_an_answer_that_changes_an_argument_changes_no_other():
    def spoil(first, second):
        first[0] += 10
        return [first[0], second[0]]

    outcomes = make_calls(spoil, decode_calls([encode([[X, X]]), encode([[X, X + 1]])]))
    assert [(call.value, call.modified) for [call] in outcomes] == [
        ([11, 1], [0]),
        ([11, 2], [0]),
    ]


def test_a_generator_may_change_a_table_between_two_cases():
    def total(X):
        return X.sum()

    exercise = Exercise(total, "Total", "Add up.", [Result("total")], ["Add."], "It adds.")

    @exercise.part("two tables")
    def tables(rng):
        table = np.zeros(2)
        yield case(table)
        table += 1
        yield case(table)

    assert [each.expected for each in draw(exercise, 0).parts["tables"].cases] == [[0], [2]]
