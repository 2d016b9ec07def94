"""A term of two small assignments, through the commands and nbgrader's own gradebook."""

import csv
import shutil

import nbformat
import pytest
from nbgrader.api import Gradebook
from support import copy_course
from typer.testing import CliRunner

from autograder.cli import app
from autograder.core.folder import CourseError
from autograder.teaching.scores.totals import Total, Weighting

from .importers import Canvas

ONE, TWO = "31_one", "32_two"  # out of 10 and 20
ROSTER = "name,username,group\nAda Ek,ada,{}\nBob Wu,bob,{}\nCy Oh,cy,{}\n"
DUE = "--due", "2026-03-02 17:00 +0100"

pytestmark = pytest.mark.slow


def notebook(answer, points=10):
    """Right up to 2 earns half of the points, and exactly 2 earns all."""

    def cell(source, grade_id, **marks):
        marks = {"grade": False, "solution": False, "locked": False, "schema_version": 3} | marks
        metadata = {"nbgrader": marks | {"grade_id": grade_id}}
        return nbformat.v4.new_code_cell(source, metadata=metadata, id=grade_id)

    test = {"grade": True, "locked": True, "points": points / 2}
    cells = [
        cell(answer, "x", solution=True),
        cell("assert x >= 1", "half", **test),
        cell("assert x == 2", "all", **test),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("term") / "course")
    for name, points in ((ONE, 10), (TWO, 20)):
        course.master(name).parent.mkdir()
        model = "### BEGIN SOLUTION\nx = 2\n### END SOLUTION"
        course.master(name).write_text(notebook(model, points))
    return course


@pytest.fixture
def term(shared, monkeypatch):
    monkeypatch.chdir(shared.root)
    yield shared
    (shared.root / "gradebook.db").unlink(missing_ok=True)
    for folder in ("submitted", "autograded", "grades"):
        shutil.rmtree(shared.root / folder, ignore_errors=True)


def run(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


@pytest.fixture
def grade(term, saved, zipped):
    """Grades a download, given as {file name: the student's x}."""

    def grade(assignment, answers, *options):
        files = {
            name: notebook(f"x = {x}") if ".ipynb" in name else x for name, x in answers.items()
        }
        return run("grade", assignment, saved(zipped(files), "download.zip"), "--jobs", 1, *options)

    return grade


def column(term, title, file=f"{ONE}/grades.csv"):
    with term.grades(file).open(encoding="utf-8", newline="") as table:
        return {row["name"] or row["student"]: row[title] for row in csv.DictReader(table)}


PAIR = """s1:
  :submitters:
  - {":name": Ada Ek, ":email": ada@example.org}
  - {":name": Bob Wu, ":email": bob@example.org}
"""
GRADEBOOK = """Student,ID,SIS Login ID,Section,31 One (71),Quiz (70),Lab 2 (72)
Points Possible,,,,10,5,20
"Ek, Ada",511,ada,A,,1,
"Wu, Bob",512,bob,A,,1,
"Oh, Cy",513,cy,A,,1,
"""


@pytest.mark.parametrize(
    "download",
    [
        {"redteam_512_9001_a.ipynb": 1},
        {"wubob_512_9001_a.ipynb": 1},
        {"Red Team_7_assignsubmission_file/a.ipynb": 1},
        {f"Red Team-{who}_assignsubmission_file_/a.ipynb": 1 for who in ("Ada Ek_1", "Bob Wu_2")},
        {"Lab_Red Team_attempt_2026-03-02-10-00-00_a.ipynb": 1},
        {"Lab_bob_attempt_2026-03-02-10-00-00_a.ipynb": 1},
        {"9-55 - Red Team - Bob Wu - Mar 2, 2026 515 PM/a.ipynb": 1},
        {"submission_metadata.yml": PAIR, "s1/a.ipynb": 1},
        {"red_team/a.ipynb": 1},
    ],
    ids=min,
)
def test_a_pair_shares_its_score_in_every_lms(download, term, grade, saved):
    grade(ONE, download, "--roster", saved(ROSTER.format("Red Team", "red team", "-")))
    run("export", "all", "--into", saved(GRADEBOOK))
    assert column(term, "total", "totals.csv") == {"Ada Ek": "5", "Bob Wu": "5", "Cy Oh": ""}
    canvas = Canvas({}, {})
    canvas.take(term.grades("upload.csv").read_bytes())
    assert canvas.grades == {("511", "71"): 5, ("512", "71"): 5}


def test_no_score_is_chosen_between_partners_whose_work_differs(term, grade, saved):
    told = grade(ONE, {"ada.ipynb": 1, "bob.ipynb": 2}, "--roster", saved(ROSTER.format(1, 1, 1)))
    assert column(term, "score") == {"Ada Ek": "5", "Bob Wu": "10", "Cy Oh": ""}
    assert "the work of ada, bob differs" in told
    run("export", "all", "--missing-as-zero")
    assert column(term, "total", "totals.csv")["Cy Oh"] == ""


def test_new_pairs_leave_earlier_weeks_as_they_were(term, grade, saved):
    grade(ONE, {"ada.ipynb": 2}, "--roster", saved(ROSTER.format("A", "A", "")))
    without_ada = ROSTER.format("", "B", "B").replace("Ada Ek,ada,\n", "")
    grade(TWO, {"cy.ipynb": 1}, "--roster", saved(without_ada))
    run("export", "all")
    assert column(term, ONE, "totals.csv") == {"Ada Ek": "10", "Bob Wu": "10", "Cy Oh": ""}
    assert column(term, TWO, "totals.csv") == {"Ada Ek": "", "Bob Wu": "10", "Cy Oh": "10"}


def test_totals_and_one_upload_for_the_term(term, grade, saved):
    run("grade", "all", "--roster", saved(ROSTER.format("", "", "")))
    whos = "801-5 - Ada Ek", "802-5 - Bob Wu", "803-5 - Cy Oh"
    grade(ONE, {f"{who} - Mar 2, 2026 900 AM/a.ipynb": x for who, x in zip(whos, (2, 1, 2))})
    grade(TWO, {"ada.ipynb": 1, "bob.ipynb": 2})

    def totals(title, *options):
        run("export", "all", *options)
        return list(column(term, title, "totals.csv").values())

    assert totals("student") == ["801", "802", "803"]
    assert term.grades("totals.csv").read_text().startswith("student,")
    assert totals("total") == ["20", "25", ""]
    assert totals("notes")[2] == "No score for 32_two (missing)."
    assert totals("percent", "--weight", "31=3") == ["87.5", "62.5", ""]
    assert totals("percent", "--weight", "32=0") == ["100", "50", "100"]
    assert totals("percent", "--drop-lowest", 1) == ["100", "100", ""]
    assert totals("total", "--missing-as-zero") == ["20", "25", "10"]

    into = "export", "all", "--into", saved(GRADEBOOK)
    assert "no column is named after 32_two" in run(*into)
    assert "Upload all 2 files" in run(*into, "--column", "32=Lab 2")
    assert "Given 0: Cy Oh" in run(*into, "--column", "32=Lab 2", "--missing-as-zero")
    canvas = Canvas({("511", "70"): 4}, {})
    canvas.take(term.grades("upload.csv").read_bytes())
    assert list(canvas.grades.values()) == [4, 10, 10, 5, 20, 10, 0]
    for options, cause in [
        (("--column", "32=31 One"), "would both go into"),
        (("--column", "Lab 2"), "name the assignment first"),
        (("--weight", "31=much"), "not a number"),
        (("--drop-lowest", 2), "No assignment is left"),
    ]:
        with pytest.raises(CourseError, match=cause):
            run(*into, *options)


def test_of_two_equal_percentages_the_one_that_counts_more_is_dropped():
    weighting = Weighting({"a": 10, "b": 20, "c": 10}, {}, drop_lowest=1)
    assert weighting.total({"a": 5, "b": 10, "c": 10}) == Total(15, 20, ["b"])


def test_late_work_from_no_policy_to_one_for_the_course(term, grade, saved):
    def penalties(*options):
        run("grade", *options)
        return list(column(term, "late_penalty").values())

    files = {f"{who}_LATE_51{n}_900{n}_a.ipynb": 2 for n, who in enumerate(("ada", "bob"))}
    told = grade(ONE, files, *DUE)
    assert "Due: Monday 2 March 2026 at 17:00 +01:00" in told and "ada" not in told.split("Due")[0]
    for text in (told, run("export", ONE)):
        assert "510, 511: Late, and nothing is taken off" in text
    assert penalties("all", "--late-policy", "10%") == ["1", "1"]
    assert penalties("all", "--extension", "bob=2d") == ["1", ""]
    assert penalties("all", "--late-policy", "10%/day") == ["", ""]
    times = saved("id,submitted\n510,2026-03-05 09:00\n511,2026-03-05 09:00\n")
    assert penalties(ONE, "--times", times) == ["3", "1"]
    assert penalties(ONE, "--roster", saved("name,group\nada,A\nbob,A\n")) == ["1", "1"]
    term.root.joinpath("submitted").rename(aside := term.grades("aside"))
    run("export", "all")
    assert "510,ada,9," in term.grades("totals.csv").read_text()
    aside.rename(term.root / "submitted")
    assert penalties("all", "--late-policy", "none") == ["0", "0"]


def test_a_penalty_that_stock_stored_is_kept_until_a_policy_replaces_it(term, grade):
    def stored(*penalty):
        with Gradebook(f"sqlite:///{term.root / 'gradebook.db'}") as book:
            [copy] = book.find_submission(ONE, "ada").notebooks
            if penalty:  # as nbgrader's AssignLatePenalties stores a plugin's result
                [copy.late_submission_penalty] = penalty
                book.db.commit()
            return copy.late_submission_penalty

    grade(ONE, {"ada.ipynb": 2})
    stored(2.5)
    for command in (["export", ONE], ["grade", ONE, "--force", *DUE]):
        assert "penalty of 2.5 that nbgrader stored is kept" in run(*command)
        assert (column(term, "score"), stored()) == ({"ada": "7.5"}, 2.5)
    run("grade", ONE, "--late-policy", "none")
    assert (column(term, "score"), stored()) == ({"ada": "10"}, None)


def test_export_lists_a_mark_in_doubt_and_keeps_to_the_maximum(term, grade, saved):
    grade(ONE, {"ada.ipynb": 1})
    with Gradebook(f"sqlite:///{term.root / 'gradebook.db'}") as book:
        mark = book.find_grade("all", ONE, ONE, "ada")
        mark.manual_score = 4
        book.db.commit()
    master = term.master(ONE).read_text()
    try:
        term.master(ONE).write_text(master.replace('"points": 5.0', '"points": 2.5'))
        run("grade", ONE)
        told = run("export", ONE, "--into", saved(GRADEBOOK), "--scale")
    finally:
        term.master(ONE).write_text(master)
    assert f"To look at in {ONE}: ada:" in told
    assert term.grades(f"{ONE}/upload.csv").read_text().endswith(",10\n")
