"""What the build accepts as a question family, and the practice questions that it stores."""

import shutil
from itertools import islice
from textwrap import indent
from xml.etree import ElementTree

import pytest
from support import REPOSITORY

from autograder.core.catalogue.families import load_families
from autograder.core.catalogue.practice import practice_families
from autograder.core.catalogue.question_draws import different_draws, draws
from autograder.core.folder import Course, CourseError
from autograder.publishing.builder import practice
from autograder.publishing.builder.practice import PracticeTarget, practice_for

LESSON = "20_own"
FAMILY = """from autograder.authoring import *
family = Family("Own", Form.NUMBER, "Five ways to scale", "Take {{x}}.")
@family.draws
def draw(rng):
    x = int(rng.integers(100, 10_000))
    def pick(*answers, **settings):
        options = [Option(answer, "Why.", right=at == 0) for at, answer in enumerate(answers)]
        return Problem({"x": x}, options, **settings)
"""
FAIR = "return pick(x, 2 * x, decimals=0)"


@pytest.fixture
def target(tmp_path):
    course = Course(tmp_path)
    (tmp_path / "autograder/questions" / LESSON).mkdir(parents=True)
    course.lesson_text(LESSON).parent.mkdir(parents=True)
    course.lesson_text(LESSON).write_text("# Own\n\n## Five ways to scale\n")
    return PracticeTarget(course, LESSON)


def write(target, body, name="own"):
    path = target.course.root / "autograder/questions" / LESSON / f"{name}.py"
    path.write_text(FAMILY + indent(body, "    ") + "\n")
    return path


def drawn(target, body, count=200):
    write(target, body)
    (family,) = load_families(target.course)
    return list(islice(draws(family, 0, "test"), count))


def test_the_documented_template_builds(target):
    shutil.copy(REPOSITORY.root / "docs/question_template.py", write(target, FAIR))
    assert not target.is_current()
    target.build()
    (family,) = practice_families(target.course, LESSON)
    assert target.is_current() and len({draw["text"] for draw in family["draws"]}) == 12
    assert {draw["tolerance"] for draw in family["draws"]} == {0.01}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return pick(*rng.permutation(4) + x, shuffle=False)", "the letter A is right in 100%"),
        ("return pick(f'{x} and more', x + 1, x - 1, x + 2)", "the longest option"),
        ("return pick(x, x - 2, x - 1, x + 1, x + 2)", "the middle value"),
        ("return pick(x, x - 1, x - 2)", "the largest value"),
        ("return pick(*(['ab', 'cd'] if x % 3 else ['cd', 'ab']))", "the commonest answer"),
        ("return pick(f'up {x}', f'in {x}')", "the commonest wording"),
        ("return pick(x % 5, x, decimals=0)", "always gives the number"),
        ("x %= 50\nreturn pick(x, -9, decimals=0)", "Only 50 of 500 draws are different"),
        ("return pick(x, -x, decimals=0 if x % 2 else None)", "Make two families"),
        ("x /= 7\nreturn pick(x, -x, decimals=2)", "Round it before you compute"),
        ("return pick(x, x)", "two options always have the same answer"),
        ("return pick(x, x + 0.001, decimals=2)", "two options always have the same answer"),
        ("return Problem({'x': x}, [Option(1, 'A', True), Option(2, 'B', True)])", "2 right of 2"),
        ("return Problem({'x': x}, [Option(1, 'A'), Option(2, 'B')])", "0 right of 2"),
        ("return Problem({'y': x}, pick(1, 2).options)", r"Only one has \['x', 'y'\]"),
        ("return Problem({'x': x}, [Option(x, '', True), Option(2, 'B')], 0)", "has no reason"),
        ("return Problem({'x': x}, [Option(x, 'A', True, 'No'), Option(2, 'B')], 0)", "cites 'No'"),
        ("return x / 0", "own fails in line 9. ZeroDivisionError"),
    ],
)
def test_an_unfair_or_broken_family_is_refused(target, body, message):
    write(target, body)
    with pytest.raises(CourseError, match=message):
        target.build()
    assert not target.outputs[0].exists()


def test_a_draw_whose_mistake_would_earn_the_point_is_rejected(target):
    sample = drawn(target, "return pick(x, x + (x % 10) / 100, decimals=2)")
    assert {int(float(draw.key)) % 10 for draw in sample} == set(range(3, 10))


def test_an_answer_that_could_round_either_way_is_rejected(target):
    sample = drawn(target, "return pick(x / 2, -1, decimals=0)")
    assert all(f"Take {2 * int(draw.key)}." in draw.text for draw in sample)


def test_no_draw_is_repeated_until_the_family_runs_out(target):
    write(target, "x %= 30\nreturn pick(x, -9, decimals=0)")
    (family,) = load_families(target.course)
    keys = [draw.key for draw in islice(different_draws(family, 0, "test"), 40)]
    assert len(set(keys[:20])) == 20 and len(keys) == 40


def test_only_a_family_that_changed_is_tested_again(target, monkeypatch):
    write(target, FAIR, "first")
    write(target, FAIR, "second")
    target.build()
    write(target, FAIR.replace("2 *", "3 *"), "second")
    tested = []
    monkeypatch.setattr(practice, "family_problems", lambda f, _: tested.append(f.name) or [])
    assert not target.is_current()
    target.build()
    assert tested == ["second"]


def test_a_deleted_family_leaves_the_practice_questions(target):
    path = write(target, FAIR)
    target.build()
    path.unlink()
    assert practice_for(target.course, [LESSON]) == [target] and not target.is_current()
    target.build()
    assert practice_families(target.course, LESSON) == []


def test_a_folder_with_a_misspelt_name_is_not_ignored(target):
    folder = write(target, FAIR).parent
    folder.rename(folder.with_name("20_onw"))
    with pytest.raises(CourseError, match="Rename it to 20_own"):
        practice_for(target.course, [LESSON])


def test_renaming_a_cited_heading_stops_the_build(target):
    write(target, FAIR)
    target.build()
    target.course.lesson_text(LESSON).write_text("# Own\n\n## Scalers\n")
    assert not target.is_current()
    with pytest.raises(CourseError, match="not a heading of lesson 20_own"):
        target.build()


def test_the_courses_own_practice_questions_are_built_and_fully_rendered():
    targets = practice_for(REPOSITORY, REPOSITORY.lesson_names())
    assert targets and [each.lesson for each in targets if not each.is_current()] == []
    families = [f for each in targets for f in practice_families(REPOSITORY, each.lesson)]
    for draw in (draw for family in families for draw in family["draws"]):
        text = "".join([draw["text"], *(o["answer"] + o["reason"] for o in draw["options"])])
        assert not [mark for mark in ("| ---", "np.float", "np.int", "np.str", "`") if mark in text]
        assert all(ElementTree.fromstring(svg).get("aria-label") for svg in draw["figures"])
