"""A failing check points at the learner's own line, and never misleads."""

import runpy

import pytest
from IPython.core.interactiveshell import InteractiveShell
from support import REPOSITORY
from support.learners_notebook import failure_of, notebook

import helpers
from autograder.checking.api import first_failure
from autograder.checking.line_search import locate, trials
from autograder.checking.line_search.guards import TooMuch
from autograder.checking.reference import load_reference

BENCHMARK = runpy.run_path(str(REPOSITORY.root / "benchmarks" / "pinpointing.py"))
BANK = list(BENCHMARK["answers_in"](BENCHMARK["BANK"] / "first.txt"))

# Each would need an edit that helps no other answer.
BEYOND_THE_EDITS = {"a factor of m is missing", "normalised while it changes"}

CARRIED_OVER = """def zscore_fit(X):
    \"\"\"Return (mu, sigma).\"\"\"

    mu, total = [], None
    total = 0
    for j in range(X.shape[1]):
        for value in X[:, j]:
            total += value  # one column
        mu.append(total / len(X))
    return mu, X.std(axis=0)
"""


@pytest.mark.parametrize("answer", BANK, ids=lambda answer: f"{answer.exercise}-{answer.label}")
def test_the_bank_is_pinpointed(answer):
    failure = first_failure(load_reference(answer.exercise), answer.function())
    expected = ["right, accepted"] if answer.label == "right" else BENCHMARK["PINPOINTED"]
    if answer.label in BEYOND_THE_EDITS:
        expected = ["caught only"]
    assert BENCHMARK["verdict"](answer, failure) in expected, failure and failure.message


def test_a_question_names_the_line_and_gives_no_code():
    failure = failure_of("zscore_fit", notebook(CARRIED_OVER))
    assert (failure.line, failure.function) == (5, "zscore_fit")
    asked = "Line 5 sets `total` once, before the loop of line 6. Should it start again in every"
    assert asked in failure.text


def test_a_slip_and_a_known_mistake_are_both_named():
    failure = failure_of("zscore_fit", notebook(CARRIED_OVER.replace("axis=0", "axis=0, ddof=1")))
    assert (failure.line, failure.mistakes) == (5, ("sample_std",))


def test_a_helper_in_another_cell_is_searched_under_ipython():
    shell = InteractiveShell()
    shell.run_cell("import numpy as np\ndef spread(X):\n    return X.std(0) + 1", True)
    shell.run_cell("%pwd\ndef zscore_fit(X):\n    return X.mean(0), spread(X)", True)
    failure = failure_of("zscore_fit", shell.user_ns)
    assert (failure.line, failure.function) == (3, "spread")


def test_a_line_within_a_long_statement_is_told_apart():
    cell = (
        "def zscore_fit(X):\n    é = X\n    return (\n        é.mean(0),\n        -é.std(0),\n    )"
    )
    assert failure_of("zscore_fit", notebook(cell)).line == 5


def test_every_cell_gives_the_same_diagnosis():
    answer = next(a for a in BANK if a.label == "break at the first bad entry")
    cells = {answer.exercise: answer.function()}
    parts = load_reference(answer.exercise).parts
    failures = [failure_of(answer.exercise, cells, part) for part in parts]
    assert {(failure.line, failure.mistakes) for failure in failures} == {(11, ())}


def test_a_loop_that_skips_a_row_is_shown_on_a_short_input():
    answer = next(a for a in BANK if a.label == "loop starts at 1")
    failure = failure_of(answer.exercise, {answer.exercise: answer.function()}, "ordinary")
    assert "..." not in failure.text
    assert all(failure.text.count(f" {name} = ") == 2 for name in ("precision", "recall", "f1"))


def test_without_source_a_crash_still_has_its_line():
    cells = {}
    exec("def zscore_fit(X):\n    mu = X.mean(0)\n    return mu, sigma", cells)
    assert failure_of("zscore_fit", cells).line == 3
    assert locate(load_reference("zscore_fit"), cells["zscore_fit"]) is None


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n        try: X = X + 1\n        except: pass",
        "n = 3\n    while True: n = n * n",
        "n = 3\n    for _ in range(9): n = n ** n",
        "rows = [1]\n    while True: rows += rows",
        "rows = []\n    for _ in range(3): rows.append(rows)\n    np.array(rows)",
        "for _ in range(50): X = X[..., None] * X.ravel()",
        "for _ in range(50): X = np.outer(X, X)",
        "np.ones((10 ** 5, 10 ** 5))",
        "[0] * 10 ** 11",
        "sum(range(10 ** 12))",
    ],
)
def test_runaway_code_is_stopped(body):
    bench = trials.set_up(notebook(f"def zscore_fit(X):\n    {body}")["zscore_fit"])
    case = load_reference("zscore_fit").parts["ordinary"].cases[0]
    assert bench.run(bench.build(bench.lines), case, 1000)[0].error == TooMuch.__name__


def test_the_line_that_makes_a_loop_endless_is_found():
    cell = """def gini_impurity(labels):
    i, same = 0, 0
    while i < len(labels):
        same += np.sum(labels == labels[i])
    return 1 - same / len(labels) ** 2 if len(labels) else 0
"""
    assert locate(load_reference("gini_impurity"), notebook(cell)["gini_impurity"]).line == 3


def test_no_line_is_blamed_for_a_wrong_idea():
    cell = (
        "def gini_impurity(labels):\n    kinds = len(set(labels))\n    return kinds / (kinds + 3)"
    )
    failure = failure_of("gini_impurity", notebook(cell))
    assert (failure.line, failure.mistakes) == (None, ())


def test_a_right_answer_is_never_searched(monkeypatch):
    monkeypatch.setattr("autograder.checking.line_search.locate", None)
    helpers.check("zscore_fit", lambda X: (X.mean(0), X.std(0)))


@pytest.mark.parametrize("rows", ["1, len(X)", "len(X) - 1"])
def test_a_search_for_the_largest_that_skips_an_end_row_is_caught(rows):
    cell = f"""def prediction_gap(X, w1, b1, w2, b2):
    gaps = [0]
    for i in range({rows}):
        gaps.append(abs(X[i] @ (w1 - w2) + b1 - b2))
    return max(gaps)
"""
    assert failure_of("prediction_gap", notebook(cell)).line == 3


@pytest.mark.parametrize("kind", ["np.array", "list", "tuple", "pd.Series"])
@pytest.mark.parametrize(
    "call",
    [
        "empty(y)", "zeros(y)", "ones(shape=y)", "full(y, 1)", "tile(1, y)", "tile(1, reps=y)",
        "zeros_like(X, shape=y)", "empty_like(X, shape=y)", "broadcast_to(1, y)",
        "random.rand(*y)", "random.randn(*y)", "random.normal(size=y)",
        "random.default_rng(0).integers(0, 5, y)",
    ],
)  # fmt: skip
def test_a_column_passed_as_a_shape_is_not_allocated(call, kind):
    case = load_reference("zscore_fit").parts["ordinary"].cases[0]
    for column, error in (([2, 3, 4, 5], ""), ([20, 30, 40, 50], trials.ENDLESS)):
        cell = f"def zscore_fit(X):\n    y = {kind}({column})\n    return np.{call}.size"
        bench = trials.set_up(notebook(cell)["zscore_fit"])
        assert (bench.run(bench.build(bench.lines), case, 100)[0].error or "") == error


def test_an_infinity_does_not_reach_lapack(capfd):
    cell = "def zscore_fit(X):\n    return np.linalg.lstsq(X * np.inf, X[:, 0])"
    bench = trials.set_up(notebook(cell)["zscore_fit"])
    case = load_reference("zscore_fit").parts["ordinary"].cases[0]
    assert bench.run(bench.build(bench.lines), case, 100)[0].error == "LinAlgError"
    assert capfd.readouterr() == ("", "")


def test_two_edits_that_undo_each_other_are_no_repair():
    cell = """def steps_to_shrink(curvatures, alpha, fraction):
    left, steps = np.ones(len(curvatures)), 0
    while max(abs(left)) > fraction:
        left = left * (1 - alpha * np.array(curvatures))
        steps += 1
    return steps
"""
    assert locate(load_reference("steps_to_shrink"), notebook(cell)["steps_to_shrink"]) is None


@pytest.mark.parametrize(
    ("label", "phrase"),
    [
        ("a helper returns a copy", "Line 9 changes an argument"),
        ("sort's None is sliced", "Line 6 uses the result of `sort`"),
        ("the medians are indexed by neighbourhood", "Line 3 makes a column that holds only NaN"),
        ("the merged column is aligned", "right when the index of the rows is 0, 1, 2"),
    ],
)
def test_common_faults_with_pandas_are_found(label, phrase):
    bank = BENCHMARK["answers_in"](BENCHMARK["BANK"] / "fifth.txt")
    answer = next(answer for answer in bank if answer.label.startswith(label))
    failure = failure_of(answer.exercise, {answer.exercise: answer.function()})
    assert failure.line in answer.true_lines
    assert phrase in failure.text


def test_an_empty_array_does_not_hold_an_earlier_trial():
    cell = "def zscore_fit(X):\n    return np.empty(2), np.empty_like(X[0])"
    bench = trials.set_up(notebook(cell)["zscore_fit"])
    case = load_reference("zscore_fit").parts["ordinary"].cases[0]
    assert bench.run(bench.build(bench.lines), case, 100)[0].value == [[7, 7], [7, 7]]


@pytest.mark.parametrize("design", ["[X, np.ones(len(X))]", "[np.ones(len(X)), X]"])
@pytest.mark.parametrize(
    "solved", ["inv(A.T @ A) @ A.T @ y", "inv(A.T @ A) @ (A.T @ y)", "solve(A.T @ A, A.T @ y)"]
)
def test_a_singular_matrix_is_named_however_its_noise_falls(design, solved):
    results = "theta[:-1], theta[-1]" if design.startswith("[X") else "theta[1:], theta[0]"
    cell = f"""def normal_equation(X, y):
    A = np.column_stack({design})
    theta = np.linalg.{solved}
    return {results}
"""
    failure = failure_of("normal_equation", notebook(cell))
    assert (failure.mistakes, failure.line) == (("singular_matrix",), 3)
