"""Doing the exercises on the site, in each browser."""

import csv
import json
import linecache
import shutil

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from support import REPOSITORY, run_course

from autograder.checking.api import first_failure
from autograder.checking.guidance import worked_solution
from autograder.checking.reference import load_reference
from autograder.core.catalogue.exercises import load_exercise
from autograder.teaching.samples.typed_answers import mistaken_answers

NAME = "06_five_exercises"
PAGE = f"release/{NAME}/{NAME}.html"
WRITTEN = "choosing_a_scaler_for_descent"
ESSAY = 'Not converged: <b>κ</b> is "large" & $\\alpha$ is too.'
# Right but for a constant column, and it calls a function from further down the page.
MINMAX = "def minmax_scale(X):\n    return (X - np.min(X, axis=0)) / spread(X)"
RATIO = """def add_size_per_bedroom(X):
    return np.column_stack([X, X[:, 0] / np.maximum(X[:, 1], 1)])

def spread(X):
    return np.ptp(X, axis=0)"""
HESSIAN = """import math

def curvatures(X):
    X1 = np.column_stack([X, np.ones(len(X))])
    return np.linalg.eigvalsh(X1.T @ X1 / len(X))

def condition_number(X):
    return curvatures(X).max() / curvatures(X).min()"""
ALPHA = "def critical_alpha(X):\n    return math.pow(curvatures(X).max(), -1) * 2"
# For exercises whose own mistakes cannot be lifted out of their files.
OWN_MISTAKES = {
    "best_question": """def best_question(X, labels):
    def entropy(group):
        shares = np.unique(group, return_counts=True)[1] / len(group)
        return -np.sum(shares * np.log2(shares))

    def gain(left):
        sides = (np.mean(side) * entropy(labels[side]) for side in (left, ~left))
        return entropy(labels) - sum(sides)

    splits = [(j, t, gain(x <= t)) for j, x in enumerate(X.T) for t in np.unique(x)[:-1]]
    return max(splits, key=lambda split: split[2])""",
}
EDITOR = "document.querySelector(`#answer-${arguments[0]} .CodeMirror`).CodeMirror"
PYTHON = "window.eval('python')"  # Firefox hides a page's constants from a driver


def paste(reader, name, text):
    reader.run(
        f"{EDITOR}.execCommand('selectAll'); {EDITOR}.replaceSelection(arguments[1])", name, text
    )


def text_of(reader, name):
    return reader.run(f"return {EDITOR}.getValue()", name)


def verdict(reader, name):
    reader.wait(lambda: not reader.all(".checking"))
    return reader.text(f"#answer-{name} .message")


def check(reader, name, text):
    paste(reader, name, text)
    reader.click(f"#answer-{name} .check")
    return verdict(reader, name)


def failure_here(name, source):
    linecache.cache[f"<{name}>"] = (0, None, (source + "\n").splitlines(True), name)
    namespace = {"np": np}
    exec(compile(source, f"<{name}>", "exec"), namespace)
    return first_failure(load_reference(name), namespace[name])


def known_mistake(name):
    """One that is written with NumPy alone, and what the check says of it in this Python."""
    exercise = load_exercise(REPOSITORY, name)
    for text in mistaken_answers(exercise) or [OWN_MISTAKES[name]]:
        if "import " not in text and (named := failure_here(name, text).mistakes):
            message = next(m.message for m in exercise.mistakes if m.id in named)
            return text, " ".join(message.split())
    pytest.fail(f"{name} has no such mistake")


def boxes(site):
    for path in sorted(site.glob("release/*/*.html")):
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        for box in page.find_all(class_="answer"):
            yield box, json.loads(box["data-answer"])


def test_a_newcomer_on_a_phone_needs_only_the_keyboard(reader, served):
    reader.open(f"{served}/index.html", width=390)
    reader.focus("a.try")
    reader.press("ENTER")
    box = "#answer-zscore_fit"
    assert reader.wait(lambda: reader.is_in_view(reader.find(f"{box} .check")))
    assert reader.run(f"return {PYTHON}.worker") is None
    start = text_of(reader, "zscore_fit")
    for _ in range(5):
        reader.press("TAB")
        if reader.all(".CodeMirror-focused"):
            break
    reader.wait(lambda: reader.run(f"return {PYTHON}.isReady"))  # before any check is asked for
    reader.press("SHIFT+ENTER")
    failure = failure_here("zscore_fit", start)
    assert failure.mistakes and verdict(reader, "zscore_fit") == failure.message
    assert reader.run("return document.documentElement.scrollWidth") <= 390

    reader.press("ESCAPE", "TAB", "ENTER")  # past Check, to Hint
    assert reader.text(f"{box} .hints").startswith("Hint 1 of 3: ")
    reader.press("SHIFT+TAB", "SHIFT+TAB", "CONTROL+a", "DELETE")
    reader.press("def zscore_fit(X):\nreturn X.mean(axis=0), X.std(axis=0)", "SHIFT+ENTER")
    assert verdict(reader, "zscore_fit") == "Correct: zscore_fit, every part passes."

    right = "def zscore_fit(X):\n    return X.mean(axis=0), X.std(axis=0)"
    lesson = nbformat.read(reader.download("a.download-notebook"), as_version=4)
    assert sum(cell.source.startswith(f"{right}\n\n\ntry:") for cell in lesson.cells) == 1
    reader.driver.refresh()
    assert text_of(reader, "zscore_fit") == right and reader.all(f"{box}[data-state=right]")


def test_the_page_and_the_grader_give_the_same_points(reader, served, course, tmp_path):
    reader.open(f"{served}/{PAGE}")
    endless = "def minmax_scale(X):\n    while True:\n        print('again')"
    paste(reader, "minmax_scale", endless)
    reader.click(".check-all")
    reader.wait(lambda: reader.run(f"return {PYTHON}.isReady"))
    reader.wait(lambda: reader.all(".checking")[0].get_attribute("id") == "answer-minmax_scale")
    reader.click("#answer-critical_alpha .stop")
    assert reader.wait(lambda: "never ends" in reader.text("#answer-minmax_scale .notice"))
    assert sum("never ends" in notice.text for notice in reader.all(".notice")) == 1
    assert "Not checked" in reader.text("#answer-critical_alpha .notice")
    assert text_of(reader, "minmax_scale") == endless

    crash = "def minmax_scale(X):\n    low = X.min(axis=0)\n    return (X - low) / X.spread"
    assert check(reader, "minmax_scale", crash) == failure_here("minmax_scale", crash).message
    assert reader.text(".line-at-fault .CodeMirror-linenumber") == "3"

    answers = {"minmax_scale": MINMAX, "add_size_per_bedroom": RATIO}
    answers |= {"condition_number": HESSIAN, "critical_alpha": ALPHA}
    for name, text in answers.items():
        paste(reader, name, text)
    reader.find(f"#answer-{WRITTEN} textarea").send_keys(ESSAY)
    reader.click(".check-all")
    assert verdict(reader, "critical_alpha").startswith("Correct")
    total = "12 of 18 points; written answer begun"
    assert reader.text(".page-total") == total

    # What it calls has changed, so an answer's points wait for a new check.
    paste(reader, "condition_number", HESSIAN.replace("len(X))\n", "1)\n"))
    assert reader.text(".page-total").startswith("5 of 18")
    paste(reader, "condition_number", HESSIAN)

    reader.open(f"{served}/index.html")
    assert reader.text(f'[data-progress-of="{NAME}"]') == total
    reader.open(f"{served}/{PAGE}")
    assert {name: text_of(reader, name) for name in answers} == answers
    assert reader.text(".page-total") == total
    saved = reader.download("a.download-notebook")
    notebook = nbformat.read(saved, as_version=4)
    nbformat.validate(notebook)
    assert saved.name == f"{NAME}.ipynb"
    assert [cell.source for cell in notebook.cells if cell.id == WRITTEN] == [ESSAY]

    (tmp_path / "handed in" / "ada").mkdir(parents=True)
    shutil.copy(saved, tmp_path / "handed in" / "ada")
    run_course(course, "grade", NAME, tmp_path / "handed in")
    with (course.grades(NAME) / "grades.csv").open(encoding="utf-8-sig") as grades:
        assert [float(row["auto_score"]) for row in csv.DictReader(grades)] == [12]


def test_from_disk_a_reader_can_write_and_download_and_is_told_how_to_check(reader, site, served):
    reader.open((site / PAGE).as_uri(), width=390)
    assert "site --serve" in reader.find(".from-disk").text
    paste(reader, "minmax_scale", MINMAX)
    reader.click("#answer-minmax_scale .hint")
    reader.click("#answer-minmax_scale .check")
    assert "site --serve" in reader.find("#answer-minmax_scale .notice").text
    assert "Hint 1" in reader.find("#answer-minmax_scale .hints").text
    reader.driver.refresh()
    notebook = nbformat.read(reader.download("a.download-notebook"), as_version=4)
    assert [cell.source for cell in notebook.cells if cell.id == "minmax_scale"] == [MINMAX]


@pytest.mark.parametrize("started", ["chromium"], indirect=True)
def test_every_exercise_on_offer_passes_its_solution_and_names_a_mistake(reader, site, served):
    reader.open(f"{served}/{PAGE}")
    offered = [data for box, data in boxes(site) if box.find(class_="check")]
    assert len(offered) >= 37

    def on_the_page(name, text):
        request = {"name": name, "given": ["import numpy as np"], "answers": [[name, text]]}
        return reader.run(f"return {PYTHON}.check(arguments[0])", request)["verdict"]

    for data in offered:
        name = data["name"]
        passing = on_the_page(name, worked_solution(name, REPOSITORY.root)[0])
        assert passing["passed"] == [part["id"] for part in data["parts"]], passing["message"]
        wrong, explanation = known_mistake(name)
        assert explanation in " ".join(on_the_page(name, wrong)["message"].split())


def test_an_exercise_that_the_page_cannot_run_says_why_and_offers_the_notebook(site, served):
    elsewhere = {
        data["name"]: box.find(class_="elsewhere")
        for box, data in boxes(site)
        if data["is_code"] and not box.find(class_="check")
    }
    assert "needs pandas" in elsewhere["tidy_sales"].text
    assert "needs scikit-learn" in elsewhere["threshold_for_recall"].text
    assert all(
        " needs " in note.text and note.find("a", download=True) for note in elsewhere.values()
    )


def test_the_site_is_small_and_holds_nothing_secret(site):
    files = [path for path in site.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 70e6
    for path in site.glob("release/*/*.html"):
        page = path.read_text(encoding="utf-8")
        for secret in ("check_hidden", "Worked solution", "Model answer"):
            assert secret not in page, path.name


def test_an_assignment_gives_no_instructions_that_work_only_in_a_notebook(site):
    for path in site.glob("release/*/*.html"):
        page = BeautifulSoup(path.read_bytes(), "html.parser").article
        assert page.select_one("details:has(#use-the-notebook) a[href*=colab]")
        text = " ".join(page.text.split())
        for advice in ("Double-click", "Stuck?", "helpers.hint", "cell first", "course.py check"):
            assert advice not in text, path.name
