"""`course exam --own-code`: named papers, with questions on what each student handed in."""

import ast
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from support import REPOSITORY
from support.handins import NAME, blank, hand_in, solved

from autograder.checking.reference import load_reference
from autograder.core.catalogue.exercises import load_exercise
from autograder.core.folder import CourseError
from autograder.core.sandbox.limits import Limits
from autograder.core.scoring import containment
from autograder.core.scoring.criteria import Criteria
from autograder.publishing.exam.changed_line import WorkingCode, changed_line
from autograder.publishing.exam.small_examples import small_examples

pytestmark = pytest.mark.slow

MINMAX = """def minmax_scale(X):
    adas_low = X.min(axis=0)  # </pre><script>alert(1)</script> -->
    width = X.max(axis=0)-adas_low
    width = np.where(width == 0, 1, width)
    return (X-adas_low)/width
"""
ALPHA = """def critical_alpha(X):
    adas_table = np.column_stack([X, np.ones(len(X))])
    hessian = adas_table.T @ adas_table / len(X)
    return 2 / np.linalg.eigvalsh(hessian).max()

print(critical_alpha(X))
"""
NOT_PASSED = dict.fromkeys(["condition_number", "gradient_descent_until"], "bos_draft = 1")


def result_of(code, function, arguments):
    names = {"np": np, "pd": pd}
    exec(code, names)
    values = {}
    exec(arguments, {"np": np}, values)
    result = names[function](**values)
    return np.hstack([np.ravel(part) for part in (result if type(result) is tuple else [result])])


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d[\d.e+-]*", text)]


def test_each_student_is_asked_about_their_own_code_and_can_be_erased(command, exams, classroom):
    hand_in(classroom, "ada", solved(minmax_scale=MINMAX, critical_alpha=ALPHA, **NOT_PASSED))
    hand_in(classroom, "bo", blank())
    command("grade", NAME)
    printed = command("exam", "final", "06", "--own-code", "--papers", 3)
    assert "Named papers: 2. Of these, 1 ask about the course's code" in printed

    folder = exams / "final"
    page = BeautifulSoup((folder / "papers.html").read_text("utf-8"), "html.parser")
    papers = page.select(".paper")
    assert [paper.select(".who b")[1].text for paper in papers] == ["ada", "bo", ""]
    assert [paper.text.count("You handed in") for paper in papers] == [2, 0, 0]
    assert len({re.search(r"\d+ points", paper.text)[0] for paper in papers}) == 1
    assert not page.select("script") and "print(" not in papers[0].text

    key = pd.read_csv(folder / "key.csv").query("family == 'own_code' and paper == 1")
    for line, question in zip(key["answer"], papers[0].select(".question")[-2:], strict=True):
        listing, arguments = (block.text for block in question.select("pre"))
        shown = [text[4:] for text in listing.splitlines()]
        function = ast.parse("\n".join(shown)).body[0].name
        original = {"minmax_scale": MINMAX, "critical_alpha": ALPHA}[function].splitlines()
        changed = [n for n, pair in enumerate(zip(shown, original), 1) if pair[0] != pair[1]]
        assert changed == [int(line)]
        for lines, output in zip((original[: len(shown)], shown), question.select("p code")):
            result = result_of("\n".join(lines), function, arguments)
            assert numbers(output.text) == pytest.approx(result, rel=1e-3, abs=1e-9)

    assert command("exam", "final", "06", "--own-code", "--papers", 3) == printed
    command("student", "ada", "--erase", "--yes")
    assert [p for p in folder.iterdir() if re.search(rb"\bada\b|adas_", p.read_bytes())] == []
    page = BeautifulSoup((folder / "papers.html").read_text("utf-8"), "html.parser")
    assert page.select(".paper") == papers[1:]


def test_no_students_code_runs_where_the_sandbox_is_open(command, exams, classroom, monkeypatch):
    hand_in(classroom, "ada", solved())
    command("grade", NAME)
    monkeypatch.setattr(containment, "find_openings", lambda *_: {"network"})
    with pytest.raises(CourseError, match=r"(?s)No exam was written.*use the network"):
        command("exam", "final", "06", "--own-code")
    assert not exams.exists()


@pytest.fixture(scope="module")
def minmax():
    exercise = load_exercise(REPOSITORY, "minmax_scale")
    examples = small_examples(exercise, load_reference(exercise.name, REPOSITORY.root))
    sandbox = Criteria([], {}, Limits(), (str(REPOSITORY.root),))
    return WorkingCode(exercise, examples, sandbox, MINMAX, [], is_own=True)


@pytest.mark.parametrize(
    "cell",
    [
        MINMAX.replace("== 0, 1,", "== 0, SET_IN_ANOTHER_CELL,"),
        MINMAX.replace("    return", f"    open({str(REPOSITORY.root / 'LICENSE')!r})\n    return"),
        MINMAX.replace("    return", "    pass\n" * 40 + "    return"),
        f"%%time\n{MINMAX}",
        "def minmax_scale(X):\n    return (X - X.min(0)) / (np.ptp(X, 0) + (np.ptp(X, 0) == 0))",
    ],
    ids=["needs the notebook", "needs the course's files", "long", "magic", "one line"],
)
def test_a_function_that_cannot_make_a_fair_question_is_passed_over(minmax, cell):
    assert changed_line(minmax, np.random.default_rng(0))
    assert changed_line(replace(minmax, cell=cell), np.random.default_rng(0)) is None
