"""What the Check button makes of the things that people type. Here it runs in this Python."""

import pytest

from autograder.checking.reference import load_reference
from autograder.publishing.site.page_checks import MOST_PRINTED, check_answer

NAME = "zscore_fit"
PARTS = list(load_reference(NAME).parts)
RIGHT = "def zscore_fit(X):\n    return np.mean(X, axis=0), np.std(X, axis=0)\n"
SET_UP = "import absent_library as lib\nimport numpy as np\ntable = lib.load()"


def check(text, **others):
    return check_answer(NAME, [SET_UP], [*others.items(), (NAME, text)])


@pytest.mark.parametrize(
    ("ending", "printed"),
    [
        ("len(zscore_fit([[1], [3]]))", "2\n"),
        ("print('x' * 10**6)", "x" * MOST_PRINTED + "\n(and more)\n"),
        ("1 / 0", "ZeroDivisionError: division by zero\n    at line 3 of zscore_fit: 1 / 0\n"),
        (
            "raise SystemExit(2)",
            "SystemExit: 2\n    at line 3 of zscore_fit: raise SystemExit(2)\n",
        ),
    ],
    ids=["value", "flood", "error", "exit"],
)
def test_what_follows_a_right_function_is_shown_and_costs_nothing(ending, printed):
    verdict = check(RIGHT + ending)
    assert (verdict.printed, verdict.passed) == (printed, PARTS)


def test_a_syntax_error_leads_with_its_line():
    verdict = check("\n" + RIGHT.replace("):", ")"))
    assert verdict.printed.startswith("SyntaxError: expected ':'\n    at line 2")
    assert (verdict.line, verdict.message, verdict.passed) == (2, "", [])


def test_a_function_that_was_renamed_or_erased_is_asked_for():
    check(RIGHT)  # leaves nothing behind
    for text in (RIGHT.replace(NAME, "mine"), ""):
        assert f"no function called {NAME}" in check(text).message


def test_a_line_of_another_answer_is_not_marked_in_this_one():
    verdict = check("def zscore_fit(X):\n    return fit(X)", fit="def fit(X):\n    return X.oops")
    assert "X.oops" in verdict.message and verdict.line is None


@pytest.mark.parametrize(("name", "lacks"), [("lib", "lib"), ("table", "table"), ("typo", "")])
def test_what_only_a_notebook_has_is_not_blamed_on_the_reader(name, lacks):
    assert check(f"def zscore_fit(X):\n    return {name}.fit(X)").lacks == lacks


CALLER = "def zscore_fit(X):\n    return fit(X)"
FIT = RIGHT.replace(NAME, "fit")
STUB = "def zscore_fit(X):\n    raise NotImplementedError()"


@pytest.mark.parametrize(
    "answers",
    [
        {NAME: CALLER, "below": FIT},
        {NAME: "zscore_fit = fit", "below": FIT},
        {"above": RIGHT, NAME: STUB},
        {NAME: f"{FIT}\n{CALLER}", "below": "def fit(X):\n    return 0"},
    ],
    ids=["calls one below", "runs too early", "written in another box", "replaced below"],
)
def test_as_in_the_grader_an_answer_earns_the_better_of_two_orders(answers):
    untouched = [name for name, text in answers.items() if text == STUB]
    verdict = check_answer(NAME, [SET_UP], list(answers.items()), untouched)
    assert (verdict.passed, verdict.printed) == (PARTS, "")


def test_a_message_does_not_tell_the_reader_to_run_a_cell_for_a_hint():
    verdict = check(RIGHT.replace(", axis=0", ""))
    assert verdict.passed == [] and NAME in verdict.message
    assert "helpers.hint" not in verdict.message
