"""What users stored with format version 1 opens whole, and scores the same."""

import csv
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest
from support import VERSION_1, run_course

from autograder.core.folder import Course

NAME = "06_five_exercises"
NUMBERS = ("name", "status", "auto_score", "manual_score", "late_penalty", "score", "max_score")

pytestmark = pytest.mark.slow


def unpack(archive, folder):
    with zipfile.ZipFile(VERSION_1 / archive) as files:
        files.extractall(folder)
    return Course(folder)


@pytest.fixture
def upgraded(course):
    return unpack("instructor.zip", course.root)


def grades(course, assignment):
    with (course.root / "grades" / assignment / "grades.csv").open(encoding="utf-8") as file:
        return {row["student"]: [row[key] for key in NUMBERS] for row in csv.DictReader(file)}


def by_hand(course):
    with closing(sqlite3.connect(course.root / "gradebook.db")) as book:
        marks = book.execute("select id, manual_score from grade where manual_score not null")
        notes = book.execute("select id, manual_comment from comment where manual_comment not null")
        return {*marks, *notes}


def test_a_gradebook_keeps_its_marks_comments_and_penalty(upgraded):
    before, entered = grades(upgraded, NAME), by_hand(upgraded)
    assert before["802"] == ["Sample Two", "graded", "10", "2", "2.2", "9.8", "22"]
    assert len(entered) == 5
    folder = upgraded.root / "grades" / NAME
    for command in (["export", "06"], ["grade", "06", "--force"]):
        (folder / "grades.csv").unlink()
        shutil.rmtree(folder / "feedback")
        assert "changed since" not in run_course(upgraded, *command)
        assert (grades(upgraded, NAME), by_hand(upgraded)) == (before, entered)
        page = (folder / "feedback" / "802.html").read_text(encoding="utf-8")
        assert "Half of it." in page and "half the limit" in page


def test_an_instructors_own_exercise_builds_and_scores_the_same(upgraded):
    before = grades(upgraded, "20_mine")
    assert before["sample-001"][2] == "2"
    run_course(upgraded, "build", "20")
    assert "3 graded now" in run_course(upgraded, "grade", "20", "--force")
    assert grades(upgraded, "20_mine") == before


@pytest.mark.parametrize("folder", ["the handout of that release", "the course as it is now"])
def test_a_notebook_in_progress_scores_the_same(folder, course, tmp_path):
    if "handout" in folder:
        course = unpack("handout.zip", tmp_path / "handout")
    course.work(NAME).parent.mkdir(parents=True)
    shutil.copy(VERSION_1 / "in_progress.ipynb", course.work(NAME))
    printed = " ".join(run_course(course, "check", "06", expect=1).split())
    assert "9 of 18" in printed and "half the limit" in printed and "Warning" not in printed
