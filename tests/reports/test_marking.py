"""`course marks`: the pages in a real browser, and the marks that come back."""

import json
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from support import save
from support.handins import NAME, WRITTEN, cell, gradebook, hand_in, mark, solved, table
from typer.testing import CliRunner

from autograder.cli import app
from autograder.core.folder import CourseError
from autograder.core.notebook.cells import marked
from autograder.core.scoring.settings import nbgrader_config
from autograder.teaching.term.access import read_records

RUN = "document.title='ran'"
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="  # noqa: E501
ANSWERS = {
    "student-ada": "First: **no remedy**, as $\\alpha < 2$. ![plot](attachment:my%20plot.png)",
    "student-bob": f'Second: </template></script><script>{RUN}</script><img src=x onerror="{RUN}">',
    "student-cy": "Third.",
    "student-di": "YOUR ANSWER HERE",
}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    return tmp_path_factory.mktemp("graded")


@pytest.fixture
def graded(classroom, command, kept):
    """A class of four, graded once for the whole file."""
    if (kept / "gradebook.db").exists():
        shutil.copytree(kept, classroom.root, dirs_exist_ok=True)
        return classroom
    for student, text in ANSWERS.items():
        notebook = solved(**{WRITTEN: text})
        if "attachment" in text:
            cell(notebook, WRITTEN)["attachments"] = {"my plot.png": {"image/png": DOT}}
        hand_in(classroom, student, notebook)
    command("grade", NAME)
    for folder in ("submitted", "autograded", "grades"):
        shutil.copytree(classroom.root / folder, kept / folder)
    shutil.copy(classroom.root / "gradebook.db", kept)
    return classroom


@pytest.fixture
def open_page(browser, classroom):
    context, faults = browser.new_context(offline=True), []
    context.on("request", lambda r: r.url.startswith("file:") or faults.append(r.url))

    def opened(marker=1, assignment=NAME):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.goto((classroom.grades(assignment) / f"marking/marker-{marker}.html").as_uri())
        return page

    yield opened
    context.close()
    assert faults == []


def saved(page, folder):
    with page.expect_download() as download:
        page.keyboard.press("s")
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def not_all_entered(*arguments):
    done = CliRunner().invoke(app, ["marks", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 1, done.output
    return done.output


def marks_in(course, assignment=NAME):
    return [row["manual_score"] for row in table(course, assignment).values()]


def feedback(course, student, assignment=NAME):
    return course.feedback(assignment, student).read_text(encoding="utf-8")


def test_an_answer_takes_a_few_keys_and_the_work_survives_a_reload(
    graded, command, open_page, tmp_path
):
    assert "await a mark: 3" in command("marks", "06")
    page, authors = open_page(), []
    assert "student-" not in page.content()
    assert all(text in page.inner_text("main") for text in ("A colleague", "nearly flat"))
    for keys in ("13cNo *remedy*.\n", "aq\n", "0\n"):
        answer = page.locator("#answer")
        authors.append(next(s for s in ANSWERS if ANSWERS[s][:5] in answer.inner_text()))
        counts = [answer.locator(kind).count() for kind in ("strong", "math", "img", "script")]
        assert counts == ([1, 1, 1, 0] if authors[-1] == "student-ada" else [0, 0, 0, 0])
        page.keyboard.type(keys)
        assert page.title() != "ran"
        page.reload()
    assert "3 marked" in page.inner_text("#progress")

    file = saved(page, tmp_path)
    assert "3 entered" in command("marks", "06", "--import", file)
    assert [table(graded)[student]["score"] for student in authors] == ["20", "22", "18"]
    written = {record.student: record.written[0] for record in read_records(graded, NAME)}
    assert [written[student].comment for student in authors] == ["No *remedy*."] * 2 + [""]
    page.goto(graded.feedback(NAME, authors[0]).as_uri())
    lines = page.locator(".line").all_inner_texts()
    assert [line[0] for line in lines] == list("✓✗✓✗") and "Not converged" in lines[0]
    assert "3 there already" in command("marks", "06", "--import", file)
    assert "No answer" in command("marks", "06")
    assert not list(graded.grades(NAME).glob("marking/*.html"))

    mark(graded, authors[0], 3)  # in the formgrader, so the ticks no longer explain it
    command("export", "06")
    assert "What the marker looked for" not in feedback(graded, authors[0])


def test_a_clash_or_an_older_answer_changes_nothing(graded, command, open_page, tmp_path):
    command("marks", "06", "--markers", 9)
    files = []
    for marker in (1, 2, 3):
        page = open_page(marker)
        page.keyboard.type("12")
        files.append(saved(page, tmp_path))
    mark(graded, "student-bob", 4)
    hand_in(graded, "student-cy", solved(**{WRITTEN: "Third, and better."}))
    command("grade", NAME)
    printed = not_all_entered("06", "--import", *files)
    assert "student-bob: 2 here, and 4 in the gradebook" in printed
    assert "student-cy: it was made on an older answer" in printed
    assert marks_in(graded) == ["2", "4", "", "0"]
    assert "4 is now 2" in command("marks", "06", "--replace", "--import", tmp_path)
    assert marks_in(graded) == ["2", "2", "", "0"]

    content = json.loads(files[0].read_bytes())
    for change, cause in (
        ({"version": 3}, "later release"),
        ({"assignment": "01_scaling_basics"}, "marks for 01"),
        ({"marks": [{}]}, "save again"),
    ):
        files[0].write_text(json.dumps(content | change))
        with pytest.raises(CourseError, match=cause):
            command("marks", "06", "--import", files[0])


def test_a_table_is_read_as_people_type_it(graded, command, tmp_path):
    path = tmp_path / "marks.csv"
    path.write_text(
        "Week 6\n\nStudent;Mark;Comment\nSTUDENT-ADA;2,5;Gut\nstudent-bob;3/4;\nstudent-bob;1;\n"
        "student-cy;4.5;\nstudent-cy;-1;\nstudent-cy;3/5;\nstudent-cy;nan;\nstudent-cy;;\nzed;1;\n"
    )
    printed = not_all_entered("06", "--import", path)
    assert marks_in(graded) == ["2.5", "3", "", "0"]
    assert printed.count("out of range") == 3 and "2 entered, 1 left blank" in printed
    for line in ('"nan" is not a number', '"zed" is nobody', "1 here, and 3 in marks.csv, line 5"):
        assert line in printed
    assert "was looking for" in feedback(graded, "student-bob")
    with gradebook(graded) as book:
        assert book.find_submission(NAME, "student-ada").score == 20.5
        assert book.find_comment(WRITTEN, NAME, NAME, "student-ada").comment == "Gut"

    path.write_text("student,mark,comment\nstudent-ada,2.5,Other words\n")
    assert "another comment" in not_all_entered("06", "--import", path)
    path.write_text("who,what\nstudent-ada,1\n")
    with pytest.raises(CourseError, match="student and mark"):
        command("marks", "06", "--import", path)


def test_a_changed_answer_is_offered_again_and_an_erased_one_has_nothing(
    graded, command, open_page, tmp_path
):
    for student in ("student-ada", "student-bob", "student-cy"):
        mark(graded, student, 3)
    hand_in(graded, "student-bob", solved(**{WRITTEN: "Second thoughts."}))
    hand_in(graded, "student-cy", solved(**{WRITTEN: ""}))
    assert "Written answers to mark: 1." in command("grade", NAME)
    assert marks_in(graded) == ["3", "", "0", "0"]
    assert "It is now blank, and has 0" in command("export", "06")
    assert "await a mark: 1" in command("marks", "06")
    page = open_page()
    assert "The earlier version was marked 3" in page.inner_text("#answer")
    page.keyboard.type("0")
    first = saved(page, tmp_path).rename(tmp_path / "first.json")
    assert "to 18: it was marked" in command("marks", "06", "--import", first)
    page.keyboard.type("1")
    assert "0 is now 1" in command("marks", "06", "--import", saved(page, tmp_path), first)
    assert marks_in(graded) == ["3", "1", "0", "0"]


def release_own(course, points=4):
    """An instructor's own assignment, with no rubric lines: an essay, a plot and a task."""
    solution = "### BEGIN SOLUTION\n{}\n### END SOLUTION".format
    scheme = "Discuss.\n\n=== BEGIN MARK SCHEME ===\nAny two causes.\n=== END MARK SCHEME ==="
    by_hand = {"grade": True, "solution": True}
    hidden = "### BEGIN HIDDEN TESTS\nassert value == 317, 317\n### END HIDDEN TESTS"
    cells = [
        new_markdown_cell("Why is that?"),
        marked(new_markdown_cell(solution("Because.")), "why", points=points, **by_hand),
        marked(new_code_cell(solution("value = 317")), "show", points=2, **by_hand),
        marked(new_code_cell(hidden), "test", points=1, grade=True, locked=True),
        marked(new_markdown_cell(scheme), "discuss", points=3, task=True, locked=True),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    save(new_notebook(cells=cells, metadata=kernel), course.root / "source/plain/plain.ipynb")


def stock(course):
    config = nbgrader_config(course)
    return NbGraderAPI(CourseDirectory(config=config), config=config)


@pytest.fixture
def own(classroom):
    release_own(classroom)
    assert stock(classroom).generate_assignment("plain")["success"]
    for student in ("ada", "bob"):
        notebook = nbformat.read(classroom.release("plain"), as_version=4)
        notebook.cells[1].source, notebook.cells[2].source = "It is.", "value = 1\nprint(6 * 7)"
        notebook.cells.append(new_markdown_cell("My *discussion*."))
        hand_in(classroom, student, notebook, assignment="plain")
    return classroom


def test_an_instructors_own_assignment_is_marked_by_number(own, command, open_page, tmp_path):
    command("grade", "plain")
    command("marks", "plain")
    page = open_page(assignment="plain")
    for shown, keys in (
        (("Why is that?", "It is.", "Because."), "3,5\n9\n\b3.5\n"),  # 9 is refused
        (("print(6 * 7)", "42", "value = 317"), "a\na\n"),
        (("Discuss.", "My discussion.", "Any two causes."), "1cWhy?\n1q\n"),
    ):
        assert all(text in page.inner_text("main") for text in shown)
        for key in keys:
            page.keyboard.press({"\n": "Enter", "\b": "Backspace"}.get(key, key))
    command("marks", "plain", "--import", saved(page, tmp_path))
    assert marks_in(own, "plain") == ["6.5", "6.5"]
    assert "Why?" in feedback(own, "bob", "plain")
    assert "Any two causes" not in feedback(own, "bob", "plain")

    path = tmp_path / "table.csv"
    path.write_text("student,mark\nada,1\n")
    assert "one of why, show, discuss" in not_all_entered("plain", "--import", path)


def test_a_mark_made_on_other_points_is_flagged_and_capped(own, command, tmp_path):
    command("grade", "plain")
    with gradebook(own) as book:
        for student, score in (("ada", 3), ("bob", 1)):
            grade = book.find_grade("why", "plain", "plain", student)
            grade.manual_score, grade.needs_manual_grade = score, False
        book.db.commit()
    release_own(own, points=2)
    command("grade", "plain")
    command("grade", "plain", "--force")
    ada, bob = read_records(own, "plain")
    assert (ada.written[0].score, bob.written[0].score) == (2, 1)
    printed = command("export", "plain")
    assert "marked 3 of 4" in printed and "marked 1 of 4" in printed

    path = tmp_path / "table.csv"
    path.write_text("student,question,mark\nada,why,1.5\nbob,why,1\n")
    command("marks", "plain", "--import", path, "--replace")
    assert [record.attention for record in read_records(own, "plain")] == [[], []]


def test_stock_nbgraders_work_can_be_marked_and_its_feedback_is_safe(own, command):
    shutil.rmtree(own.root / "submitted/bob")
    assert stock(own).autograde("plain", "ada")["success"]
    command("marks", "plain")
    assert "It is." in (own.grades("plain") / "marking/marker-1.html").read_text("utf-8")
    assert stock(own).generate_feedback("plain", "ada")["success"]
    page = (own.root / "feedback/ada/plain/plain.html").read_text("utf-8").partition("<body")[2]
    shutil.rmtree(own.root / "feedback")
    assert "fails with AssertionError" in page and "Discuss." in page
    assert ">317<" not in page and ": 317" not in page and "two causes" not in page
