"""Every exercise, present and future, is held to the same standard."""

from dataclasses import replace

import pytest
from support import REPOSITORY

import helpers
from autograder.authoring import Exercise, Written
from autograder.checking.plain import encode
from autograder.checking.reference import load_reference
from autograder.core.catalogue.draws import draw
from autograder.core.catalogue.exercises import load, load_exercise, names_in
from autograder.publishing.builder.exercise_proof import failing_parts, problems
from autograder.publishing.builder.references import ReferenceOutputs

ASSIGNMENTS = sorted(path.name for path in REPOSITORY.exercises.glob("[0-9]*"))
FILES = sorted(REPOSITORY.exercises.glob("*/*.py"))
autograded = pytest.mark.parametrize(
    "name",
    [
        pytest.param(path.stem, id=f"{path.parent.name}-{path.stem}")
        for path in FILES
        if "= Exercise(" in path.read_text(encoding="utf-8")
    ],
)


@autograded
def test_exercise_is_complete(name):
    exercise = load_exercise(REPOSITORY, name)
    assert len(exercise.hints) == 3
    assert len(exercise.right_answers) >= 2
    assert len({mistake.id for mistake in exercise.mistakes}) >= 5
    assert exercise.solution.__doc__
    assert all(part.points > 0 for part in exercise.parts.values())


@autograded
def test_visible_checks_judge_and_diagnose(name):
    exercise = load_exercise(REPOSITORY, name)
    assert list(problems(exercise, load_reference(name, REPOSITORY.root))) == []
    assert helpers.check(name, exercise.solution) is None


@autograded
@pytest.mark.slow
def test_hidden_tests_judge_and_diagnose(name):
    exercise = load_exercise(REPOSITORY, name)
    for seed in range(1, 2 if exercise.slow else 4):  # benchmarks/checks.py tries more
        assert list(problems(exercise, draw(exercise, seed))) == [], f"seed {seed}"


@autograded
def test_a_lookup_of_the_visible_cases_earns_nothing(name):
    exercise = load_exercise(REPOSITORY, name)
    visible = load_reference(name, REPOSITORY.root)
    cases = [case for part in visible.parts.values() for case in part.cases]
    known = {repr(encode(call)): value for c in cases for call, value in zip(c.calls, c.expected)}

    def lookup(*arguments):
        return known[repr(encode(list(arguments)))]

    hidden = draw(exercise, 1, with_mistakes=False)
    assert failing_parts(replace(visible, disguise=""), lookup) == []
    assert failing_parts(hidden, lookup) == list(hidden.parts)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_assignment_uses_each_of_its_files_once(assignment):
    names = names_in(REPOSITORY, assignment)
    assert sorted(names) == sorted(path.stem for path in FILES if path.parent.name == assignment)
    items = [load(REPOSITORY, name) for name in names]
    assert sum(isinstance(item, Exercise) for item in items) >= 3
    assert sum(isinstance(item, Written) for item in items) == 1


def test_the_template_meets_the_same_standard(course):
    file = course.exercises / ASSIGNMENTS[0] / "column_span.py"
    file.write_bytes((REPOSITORY.root / "docs" / "exercise_template.py").read_bytes())
    exercise = load_exercise(course, "column_span")
    ReferenceOutputs(course, exercise).build()
    assert (len(exercise.hints), len(exercise.right_answers), len(exercise.mistakes)) == (3, 2, 5)
    assert list(problems(exercise, load_reference("column_span", course.root))) == []
