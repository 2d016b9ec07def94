"""What users stored with format version 2 opens whole, and scores the same.

tests/version_2/README.md describes the class.
"""

import csv
import json
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from support import need, run_course, save

from autograder.core.folder import Course
from autograder.teaching.term import migration
from autograder.teaching.term.access import read_records

pytestmark = pytest.mark.slow

STORED = Path(__file__).with_name("version_2")
NAME, OWN = "06_five_exercises", "20_mine"
WRITTEN = "choosing_a_scaler_for_descent"
NUMBERS = ("auto_score", "manual_score", "late_penalty", "score", "max_score")
SCORES = {
    NAME: {
        "Sample One": ["18", "3", "0", "21", "22"],
        "Sample Two": ["18", "3", "0", "21", "22"],
        "Sample Three": ["18", "", "0", "", "22"],  # the mark was made on the first attempt
        "Sample Four": ["15.5", "2", "4.4", "13.1", "22"],
        "Sample Five": ["13", "2.5", "0", "15.5", "22"],
        "Sample Six": ["18", "", "2.2", "", "22"],
        "Sample Seven": ["", "", "", "", "22"],
    },
    OWN: {
        "Sample One": ["2", "3", "0", "5", "5"],
        "Sample Two": ["0", "1", "0", "1", "5"],
        "Sample Three": ["", "", "", "", "5"],
        "Sample Four": ["2", "0", "0.5", "1.5", "5"],
        "Sample Five": ["2", "0", "0", "2", "5"],
        "Sample Six": ["", "", "", "", "5"],
        "Sample Seven": ["", "", "", "", "5"],
    },
}
THREES_COMMENT = "Table comment on the first attempt."
COMMENTS = {
    "801": ["Page comment: check the limit"],
    "802": ["Page comment: check the limit"],
    "804": ["Formgrader comment: half of it.", "Formgrader comment: only a factor is wrong."],
    "805": ["Table comment: say why."],
}


def unpack(archive, folder):
    with zipfile.ZipFile(STORED / archive) as files:
        files.extractall(folder)
    return folder


@pytest.fixture
def term(course):
    """Today's course with the stored term in it, less the reports that the tests must see made."""
    root = unpack("instructor.zip", course.root)
    for pattern in ("totals.csv", "*/grades.csv", "*/feedback/*.html", "*/feedback.zip"):
        for report in (root / "grades").glob(pattern):
            report.unlink()
    return root


def table(path, columns):
    with path.open(encoding="utf-8-sig") as file:
        return {row["name"]: [row[key] for key in columns] for row in csv.DictReader(file)}


def scores(term, assignment):
    return table(term / "grades" / assignment / "grades.csv", NUMBERS)


def feedback(term, student):
    return (term / "grades" / NAME / "feedback" / f"{student}.html").read_text(encoding="utf-8")


def by_hand(term):
    """What people entered, as nbgrader's own tables have it."""
    queries = (
        "select id, 'mark', manual_score from grade where manual_score not null",
        "select id, 'extra credit', extra_credit from grade where extra_credit > 0",
        "select id, 'comment', manual_comment from comment where manual_comment not null",
    )
    with closing(sqlite3.connect(term / "gradebook.db")) as book:
        return {row for query in queries for row in book.execute(query)}


def ticks(page):
    """Whether each rubric line was earned. They are the page's last four scores out of 1."""
    points = re.findall(r"\b([01])\s*(?:of|/)\s*1\b", re.sub(r"<[^>]*>", " ", page))
    return [earned == "1" for earned in points[-4:]]


def assert_nothing_is_lost(term, entered):
    assert scores(term, NAME) == SCORES[NAME]
    assert by_hand(term) == entered
    for student, comments in COMMENTS.items():
        assert all(comment in feedback(term, student) for comment in comments)
    assert ticks(feedback(term, "801")) == [True, True, False, True]
    assert "Second attempt" in feedback(term, "803")
    assert (term / ".course-seed").read_text().strip() == "20270104"
    notebooks = [*term.glob("grades/**/*.ipynb"), *term.glob("submitted/**/*.ipynb")]
    assert any(b"First attempt" in path.read_bytes() for path in notebooks)


def test_a_class_keeps_its_scores_marks_and_comments(term):
    entered = by_hand(term)
    assert len(entered) == 14
    entered = {row for row in entered if row[2] not in (1.5, THREES_COMMENT)}
    printed = run_course(term, "export", "06")
    assert "Sample Three (803): from 19.5 to no score" in printed
    assert not [path for path in term.glob("grades/**/*.json") if path.name != "limits.json"]
    with zipfile.ZipFile(term / "grades" / "backup-before-upgrade.zip") as backup:
        assert {"gradebook.db", "grades/roster.json"} <= set(backup.namelist())
    with zipfile.ZipFile(term / "grades" / NAME / "feedback.zip") as pages:
        assert "threesample_803_9013_feedback.html" in pages.namelist()
    assert_nothing_is_lost(term, entered)

    (term / "grades" / NAME / "grades.csv").unlink()
    shutil.rmtree(term / "grades" / NAME / "feedback")
    run_course(term, "grade", "06", "--force", "--jobs", "1")
    assert_nothing_is_lost(term, entered)


def test_an_upgrade_is_whole_or_not_at_all_and_trusts_no_stale_result(term, monkeypatch):
    course = Course(term)
    before = course.gradebook.read_bytes()
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(migration, "migrate_grades", lambda *_: 1 / 0)
        read_records(course, NAME)
    assert course.gradebook.read_bytes() == before and (term / "grades/roster.json").exists()

    # As when that release was killed between importing a new attempt and grading it.
    shutil.copy(term / "submitted/806" / NAME / "lab.ipynb", term / "submitted/805" / NAME)
    scores = {record.student: record.score for record in read_records(course, NAME)}
    assert (scores["804"], scores["805"]) == (13.1, None)


def test_a_student_from_before_the_upgrade_can_be_erased(term):
    printed = run_course(term, "student", "Sample One", "--erase", "--yes")
    assert "Sample Two (802) keeps the shared work" in printed and "\n  grade" not in printed
    assert scores(term, NAME)["Sample Two"] == SCORES[NAME]["Sample Two"]
    stored = [term / "gradebook.db", *(p for p in (term / "grades").rglob("*") if p.is_file())]
    assert not [p for p in stored if re.search(rb"Sample.?One|sample801|onesample", p.read_bytes())]
    assert not list(term.glob("*/801*")) and not list(term.glob("grades/**/*.zip"))


def test_the_totals_are_the_same(term):
    run_course(term, "export", "all")
    assert table(term / "grades" / "totals.csv", [NAME, OWN, "total"]) == {
        "Sample One": ["21", "5", "26"],
        "Sample Two": ["21", "1", "22"],
        "Sample Three": ["", "", ""],
        "Sample Four": ["13.1", "1.5", "14.6"],
        "Sample Five": ["15.5", "2", "17.5"],
        "Sample Six": ["", "", ""],
        "Sample Seven": ["", "", ""],
    }


def test_a_saved_marking_file_is_imported(term):
    run_course(term, "marks", "06", "--import", STORED / "marks.json")
    assert scores(term, NAME) == SCORES[NAME] | {"Sample Six": ["18", "2", "2.2", "17.8", "22"]}
    assert "Saved comment: not imported yet." in feedback(term, "806")
    assert ticks(feedback(term, "806")) == [True, False, True, False]


def test_a_mark_on_an_answer_that_has_changed_is_offered_again(term):
    pages = term / "grades" / NAME / "marking"
    shutil.rmtree(pages)
    run_course(term, "marks", "06")
    page = (pages / "marker-1.html").read_text(encoding="utf-8")
    assert "Second attempt" in page and "The bowl is nearly flat" in page
    assert "The earlier version was marked 1.5" in page and THREES_COMMENT in page
    assert "watch the gradient" not in page  # Sample Five's answer, whose mark stands


def test_the_deadline_times_and_extensions_apply_to_a_new_late_policy(term):
    run_course(term, "grade", "06", "--late-policy", "1/day", "--jobs", "1")
    penalties = table(term / "grades" / NAME / "grades.csv", ["late_penalty"])
    charged = {name: points for name, [points] in penalties.items() if points not in ("", "0")}
    assert charged == {"Sample Four": "2", "Sample Six": "1"}


def test_an_instructors_own_assignment_builds_and_keeps_its_scores_and_its_limit(term):
    run_course(term, "build", "20")
    too_large = nbformat.read(term / "release" / OWN / f"{OWN}.ipynb", as_version=4)
    too_large.cells.append(nbformat.v4.new_markdown_cell("Two megabytes. " * 140_000))
    save(too_large, term / "submitted" / "806" / OWN / f"{OWN}.ipynb")
    run_course(term, "grade", "20", "--force", "--jobs", "1")
    assert scores(term, OWN) == SCORES[OWN]
    assert table(term / "grades" / OWN / "grades.csv", ["status"])["Sample Six"] == ["unreadable"]


def work_in(folder):
    path = folder / "work" / NAME / f"{NAME}.ipynb"
    path.parent.mkdir(parents=True)
    return Path(shutil.copy(STORED / "in_progress.ipynb", path))


def checked(folder, notebook):
    return " ".join(run_course(folder, "check", notebook, expect=1).split())


def sources(path):
    return [cell.source for cell in nbformat.read(path, as_version=4).cells]


def test_a_notebook_in_progress_scores_the_same_in_its_handout(tmp_path):
    handout = unpack("handout.zip", tmp_path)
    work_in(handout)
    assert "9 of 18" in checked(handout, "06")


def test_a_notebook_in_progress_keeps_the_learners_cells_through_an_update(course):
    path = work_in(course.root)
    signs = ("My own note", "my_span", "X * [144", "Sample answer", "return 1 /")
    own = [source for source in sources(path) if any(sign in source for sign in signs)]
    assert len(own) == 6
    run_course(course, "update")
    assert [source for source in sources(path) if source in own] == own
    assert "9 of 18" in checked(course, "06")


def test_a_portable_notebook_scores_the_same_when_it_is_handed_in(course):
    folder = course.root / "submitted" / "sample" / NAME
    folder.mkdir(parents=True)
    shutil.copy(STORED / "portable.ipynb", folder / f"{NAME}.ipynb")
    run_course(course, "grade", "06", "--jobs", "1")
    assert [row[0] for row in scores(course.root, NAME).values()] == ["11"]
    assert "written in the portable notebook" in feedback(course.root, "sample")


def test_a_handout_takes_a_new_release_and_its_site_shows_the_answers_in_a_browser(
    course, tmp_path, browser
):
    need("myst_nb")
    handout = unpack("handout.zip", tmp_path / "handout")
    work = work_in(handout)
    refusal = run_course(course, "release", "06", "--to", handout, expect=1)
    assert "the solution of" in refusal and str(work) in refusal
    assert work.read_bytes() == (STORED / "in_progress.ipynb").read_bytes()
    work.unlink()
    run_course(course, "release", "06", "--to", handout)

    run_course(handout, "site")
    stored = json.loads((STORED / "local_storage.json").read_text(encoding="utf-8"))
    with closing(browser.new_page()) as page:
        page.add_init_script(f"Object.assign(localStorage, {json.dumps(stored)})")
        page.goto((handout / "site" / "release" / NAME / f"{NAME}.html").as_uri())
        with page.expect_download() as download:
            page.locator(".download-notebook").first.click()
        cells = sources(download.value.path())
    for answer in ("minmax_scale", "critical_alpha", WRITTEN):
        assert json.loads(stored[f"before-you-fit:v1:{NAME}:{answer}"])["text"] in cells
