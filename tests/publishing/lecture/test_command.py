"""`course lecture`: its files, its messages, and a lecturer's edits."""

import pytest

from autograder.commands.teach.lecture import lecture
from autograder.core.folder import Course, CourseError

RECALL = """## Recall

**Question 1.** Which?

<details><summary>A. This</summary>**Yes.** It is.</details>
<details><summary>B. That</summary>**No.** It is not.</details>"""


@pytest.fixture
def folder(own_lesson, monkeypatch):
    course = own_lesson("# Own\n\nFirst words.", RECALL)
    monkeypatch.setattr(Course, "here", lambda: course)
    return course.root / "lectures" / "20_own"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def test_a_short_name_writes_three_files_that_are_the_same_each_time(folder, reveal):
    lecture(["20"])
    first = contents(folder)
    assert set(first) == {"slides.html", "quiz_canvas.zip", "quiz_moodle.xml"}
    lecture(["all"], force=True)
    assert contents(folder) == first


def test_edited_slides_are_kept_until_forced(folder, own_lesson, reveal, capsys):
    lecture(["20"])
    own_lesson("# Own\n\nSecond words.", RECALL)
    lecture(["20"])
    assert b"Second words." in contents(folder)["slides.html"]

    (folder / "slides.html").write_text("mine")
    own_lesson("# Own\n\nThird words.", RECALL.replace("Which?", "Which one?"))
    for _ in range(2):
        lecture(["20"])
        assert "slides.html, which you have edited" in capsys.readouterr().out
    assert contents(folder)["slides.html"] == b"mine"
    assert b"Which one?" in contents(folder)["quiz_moodle.xml"]

    lecture(["20"], force=True)
    assert b"Third words." in contents(folder)["slides.html"]


def test_a_lesson_with_no_recall_gets_slides_alone(folder, own_lesson, reveal, capsys):
    own_lesson("No heading at all.")
    lecture(["20"])
    assert set(contents(folder)) == {"slides.html"}
    assert "no quiz was written" in capsys.readouterr().out


def test_without_reveal_the_quizzes_are_still_written(folder, monkeypatch):
    from autograder.publishing.web.packages import PackageMissing

    def unreachable(packages):
        raise PackageMissing("  reveal.js: no network")

    monkeypatch.setattr("autograder.publishing.lecture.deck.package_files", unreachable)
    with pytest.raises(CourseError, match="(?s)No slides were written.*no network"):
        lecture(["20"])
    assert set(contents(folder)) == {"quiz_canvas.zip", "quiz_moodle.xml"}


def test_a_lesson_that_is_unknown_unbuilt_or_damaged_is_named(folder):
    course = Course.here()
    with pytest.raises(CourseError, match="Choose from 20_own"):
        lecture(["99"])
    course.lesson_text("21_new").parent.mkdir()
    course.lesson_text("21_new").write_text("# New")
    with pytest.raises(CourseError, match="21_new is not built yet"):
        lecture(["21"])
    for damaged in ("{", "{}", "[]"):
        course.lesson("20_own").write_text(damaged)
        with pytest.raises(CourseError, match="20_own.ipynb is empty or damaged"):
            lecture(["20"])


def test_a_wrong_mark_names_its_lesson_and_leaves_the_files_alone(folder, own_lesson, reveal):
    lecture(["20"])
    before = contents(folder)
    own_lesson("# Own\n\n<!-- slide Words -->", RECALL.replace("Which?", "Which one?"))
    with pytest.raises(CourseError, match="(?s)Lesson 20_own.*`<!-- slide Words -->`"):
        lecture(["20"])
    assert contents(folder) == before


def test_edits_that_are_not_built_bring_a_warning(folder, reveal, capsys):
    Course.here().lesson_text("20_own").parent.mkdir()
    Course.here().lesson_text("20_own").write_text("# Own\n\nNewer words.")
    lecture(["20"])
    assert "not in its lecture" in capsys.readouterr().out
