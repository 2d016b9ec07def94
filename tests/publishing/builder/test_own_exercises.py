"""An author's own exercise: what the build refuses, and what it follows."""

import shutil

import pytest
from support import REPOSITORY

from autograder.checking.reference import load_reference
from autograder.core.folder import CourseError
from autograder.core.sandbox.limits import Limits
from autograder.core.scoring.criteria import criteria_for, rules_digest
from autograder.core.scoring.master import load_master
from autograder.publishing.builder.plan import targets

NAME = "20_clinic"
TEXT = "# Clinic\n\n```python\nimport helpers\nimport numpy as np\n```\n\n<!-- exercise: {} -->\n"
EXERCISE = """
import pandas as pd

from autograder.authoring import Exercise, Result, case


def mean_age(table):
    return table["age"].mean()


exercise = Exercise(
    mean_age, title="Mean age", statement="Write it.", results=[Result("mean")], hints=["Add."],
    reasoning="It is a mean.",
)


@exercise.part("some patients", points=2)
def some(rng):
    patients = pd.read_csv(exercise.data_file("clinic.csv"))
    yield case(patients.sample(3, random_state=rng))


@exercise.mistake("You return the sum.")
def total(table):
    return table["age"].sum()
"""


@pytest.fixture
def file(course):
    (course.root / "source" / f"{NAME}.md").write_text(TEXT.format("mean_age"))
    course.master(NAME).parent.mkdir()
    course.master(NAME).with_name("clinic.csv").write_text("age\n20\n30\n70\n")
    (course.exercises / NAME).mkdir()
    (path := course.exercises / NAME / "mean_age.py").write_text(EXERCISE)
    return path


def build(course):
    for target in targets(course, [NAME]):
        if not target.is_current():
            target.build()


def test_an_exercise_follows_its_own_table_and_needs_no_lesson(course, file):
    for ages, mean in [("20 30 70", 40), ("20 30 100", 50)]:
        course.master(NAME).with_name("clinic.csv").write_text("\n".join(["age", *ages.split()]))
        build(course)
        reference = load_reference("mean_age", course.root)
        assert reference.parts["some"].cases[0].expected == [mean]
    assert reference.mistakes[0].message == "You return the sum."


def test_one_section_serves_every_mistake(course, file):
    file.write_text(EXERCISE.replace("reasoning=", "section='Means', reasoning="))
    build(course)
    assert "See 'Means' in lesson 20" in load_reference("mean_age", course.root).mistakes[0].message


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('.mistake("You return the sum.")', ".right", "The right answer total fails"),
        (".sum()", ".mean()", "The mistake total passes"),
        ('exercise.data_file("clinic.csv")', '"clinic.csv"', "open `exercise.data_file"),
        ("def mean_age", 'pd.read_csv("clinic.csv")\ndef mean_age', "open `exercise.data_file"),
    ],
)
def test_a_fault_stops_the_build_and_is_named(course, file, old, new, said):
    file.write_text(EXERCISE.replace(old, new))
    with pytest.raises(CourseError, match=said):
        build(course)
    assert not course.reference("mean_age").exists()


def test_grading_stops_until_an_edit_is_built(course, file):
    build(course)
    file.write_text(EXERCISE.replace("points=2", "points=3"))
    with pytest.raises(CourseError, match=f"build {NAME}"):
        criteria_for(course, load_master(course, NAME), Limits())
    build(course)
    criteria = criteria_for(course, load_master(course, NAME), Limits())
    assert [test.points for test in criteria.templates[0].tests.values()] == [3]


def test_an_assignment_can_be_made_of_existing_exercises(course):
    (course.root / "source" / f"{NAME}.md").write_text(TEXT.format("zscore_fit"))
    build(course)
    assert list(criteria_for(course, load_master(course, NAME), Limits()).hidden) == ["zscore_fit"]


@pytest.mark.parametrize(
    ("module", "line", "regrades"),
    [
        ("core/catalogue/draws.py", "VISIBLE_SEED = 1", True),
        ("checking/faults.py", "TOLERANCE = 1", True),
        ("checking/faults.py", "# A comment.", False),
        ("checking/line_search/__init__.py", "MORE = 1", False),
    ],
)
def test_only_code_that_can_change_a_score_makes_a_regrade(tmp_path, module, line, regrades):
    package = shutil.copytree(REPOSITORY.root / "autograder", tmp_path / "autograder")
    with (package / module).open("a") as source:
        source.write(f"{line}\n")
    assert (rules_digest(package) != rules_digest()) == regrades
