"""`course exam`: its five files agree with each other, and an exam is never lost or leaked."""

import csv
import re
import subprocess
from decimal import Decimal
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from support import REPOSITORY
from support.importers import read_canvas, read_moodle

from autograder.core.catalogue.families import family_files
from autograder.core.folder import CourseError
from autograder.publishing.handout.contents import Weeks, handout_files

FILES = ["key.csv", "key.html", "papers.html", "quiz_canvas.zip", "quiz_moodle.xml"]


def contents(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.glob("[!.]*"))}


def key_rows(folder):
    return list(csv.DictReader((folder / "key.csv").read_text().splitlines()))


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def words(html):
    return BeautifulSoup(str(html), "html.parser").get_text(" ").split()


def test_the_papers_the_keys_and_both_quizzes_agree(command, exams):
    printed = command("exam", "final", "all", "--papers", 2)
    folder = exams / "final"
    files, rows = contents(folder), key_rows(folder)
    assert list(files) == FILES
    assert list(rows[0]) == ["paper", "question", "family", "answer", "points"]
    assert [row["family"] for row in rows] == [path.stem for path in family_files(REPOSITORY)] * 2

    pools, settings = read_canvas(files["quiz_canvas.zip"])
    assert read_moodle(files["quiz_moodle.xml"]) == pools
    assert f"about {settings['time_limit']} minutes" in printed
    assert (settings["allowed_attempts"], settings["hide_results"]) == ("1", "always")
    assert any("<math" in pool[0].text for pool in pools) and any(pool[0].images for pool in pools)

    on_paper = page(folder / "papers.html").select(".question")
    in_key = page(folder / "key.html").select(".answers > div")
    for row, question, box in zip(rows, on_paper, in_key, strict=True):
        online = pools[int(row["question"]) - 1][int(row["paper"]) - 1]
        assert box.b.text == row["answer"] and online.points == int(row["points"])
        assert len(online.images) == len(question.select("svg[role=img]"))
        options = [words(option) for option in question.select(".options li")]
        assert options == [words(answer) for answer, _, _ in online.options]
        for part in question.select("h2, .beside"):
            part.decompose()
        assert words(question) == words(online.text)  # so it holds no answer or reason either
        if online.numbers:
            ((value, margin),) = online.numbers
            stated = re.search(r"up to (\S+) is accepted", online.text)
            assert (value, margin) == (Decimal(row["answer"]), Decimal(stated[1] if stated else 0))
            ends = re.findall(r"\((\S+) to (\S+)\)", box.text) or [(value, value)]
            assert tuple(map(Decimal, ends[0])) == (value - margin, value + margin)
        else:
            scores = [score for _, score, _ in online.options]
            assert sum(scores) == 1 and "ABCDEFGH"[scores.index(1)] == row["answer"]


def test_every_paper_has_other_questions(command, exams):
    command("exam", "quiz", "01", "02")
    pools = read_moodle((exams / "quiz/quiz_moodle.xml").read_bytes())
    assert {len({repr(question) for question in pool}) for pool in pools} == {30}


def test_the_name_and_the_secret_seed_decide_the_draws(command, exams, classroom, monkeypatch):
    def written(name):
        command("exam", name, "01", "--papers", 3, "--force")
        return contents(exams / name)

    first = written("quiz")
    assert written("quiz") == first
    assert written("resit")["key.csv"] != first["key.csv"]
    monkeypatch.setattr(type(classroom), "secret_seed", lambda _: 1)
    assert written("quiz")["key.csv"] != first["key.csv"]


def test_fewer_questions_are_spread_over_the_lessons(command, exams):
    command("exam", "quiz", "03", "1", "02", "--questions", 4, "--papers", 1)
    lesson_of = {path.stem: path.parent.name[:2] for path in family_files(REPOSITORY)}
    lessons = [lesson_of[row["family"]] for row in key_rows(exams / "quiz")]
    assert len(lessons) == 4 and set(lessons) == {"01", "02", "03"} and lessons == sorted(lessons)


def test_an_exam_can_get_more_papers_but_never_other_questions(command, exams):
    command("exam", "quiz", "01", "--papers", 2)
    first = contents(exams / "quiz")
    command("exam", "quiz", "01", "--papers", 2)
    for arguments, message in [(["02"], "other questions"), (["01", "--papers", 1], "more papers")]:
        with pytest.raises(CourseError, match=message):
            command("exam", "quiz", *arguments)
    assert contents(exams / "quiz") == first
    command("exam", "quiz", "01", "--papers", 3)
    assert contents(exams / "quiz")["key.csv"].startswith(first["key.csv"])
    command("exam", "quiz", "02", "--papers", 1, "--force")
    assert not contents(exams / "quiz")["key.csv"].startswith(first["key.csv"])


@pytest.mark.parametrize("change", ["edited", "record lost"])
def test_a_file_that_is_not_known_to_be_ours_is_kept(command, exams, change):
    command("exam", "quiz", "01", "--papers", 1)
    if change == "edited":
        (exams / "quiz/key.csv").write_text("my marks")
    else:
        (exams / "quiz/.written.json").unlink()
    before = contents(exams / "quiz")
    with pytest.raises(CourseError, match="has changed since"):
        command("exam", "quiz", "01", "--papers", 2)
    assert contents(exams / "quiz") == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("../out 01", "cannot be the name"),
        ("01 02", "Give the exam's name first"),
        ("quiz 00", "has no question families"),
        ("quiz 99", "There is no lesson 99"),
        ("quiz 01 --questions 50", "you asked for 50"),
        ("quiz 01 --own-code", "no assignment has been graded"),
    ],
)
def test_a_wrong_request_writes_nothing(command, exams, arguments, message):
    with pytest.raises(CourseError, match=message):
        command("exam", *arguments.split())
    assert not exams.exists()


def test_git_ignores_an_exam_in_any_course(command, exams, tmp_path):
    command("exam", "quiz", "01", "--papers", 1)
    git = ["git", f"--git-dir={tmp_path}", f"--work-tree={exams.parent}"]
    subprocess.run([*git, "init", "-q"], check=True)
    seen = subprocess.check_output([*git, "status", "--short"], text=True)
    assert "helpers/" in seen and "exams" not in seen


@pytest.mark.slow
def test_a_handout_has_its_lessons_practice_but_no_exam_or_generator(command, exams):
    command("exam", "quiz", "01", "--papers", 1)
    files = handout_files(Weeks({"01_scaling_basics"}, set()))
    assert [p for p in files if {"exams", "exam", "questions"} & set(p.parts)] == []
    assert [p for p in files if "practice" in p.parts] == [
        Path("helpers/practice/01_scaling_basics.json")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("size", ["A4", "Letter"])
def test_each_paper_starts_a_page_and_fits_its_width(command, exams, browser, size):
    def pages():
        return len(re.findall(rb"/Type\s*/Page\b", tab.pdf(format=size)))

    command("exam", "quiz", "07", "12", "13", "--papers", 2)
    tab = browser.new_page(viewport={"width": 680, "height": 900})  # A4 less its margins
    tab.emulate_media(media="print")
    tab.goto((exams / "quiz/papers.html").as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") <= 680
    together, apart = pages(), 0
    for other in (1, 2):
        tab.reload()
        tab.evaluate(f"document.getElementById('paper-{other}').remove()")
        apart += pages()
    assert together == apart > 2
