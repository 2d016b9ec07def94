"""Load the question families of a course folder."""

from pathlib import Path

from autograder.authoring.question import Family
from autograder.core.catalogue.loader import load_content
from autograder.core.folder import Course, CourseError


def family_files(course: Course, lesson: str = "*") -> list[Path]:
    return sorted(course.root.glob(f"autograder/questions/{lesson}/[!_.]*.py"))


def load_family(course: Course, path: Path) -> Family:
    module, version = load_content(course, path)
    family = getattr(module, "family", None)
    if not isinstance(family, Family) or family.drawer is None:
        raise CourseError(
            f"{path} must set `family`, and have a function under `@family.draws`. "
            "See docs/question_template.py."
        )
    if len(twins := [other for other in family_files(course) if other.stem == path.stem]) > 1:
        raise CourseError(
            f"Two question files have the same name. Rename {twins[0]} or {twins[1]}."
        )
    family.name, family.lesson, family.fingerprint = path.stem, path.parent.name, version
    return family


def load_families(course: Course, lesson: str = "*") -> list[Family]:
    return [load_family(course, path) for path in family_files(course, lesson)]
