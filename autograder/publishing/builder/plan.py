"""Everything that `course build` makes, in the order in which it has to be made."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from autograder.authoring.exercise import Exercise
from autograder.core.catalogue.exercises import load, names_in
from autograder.core.folder import COURSE, Course, CourseError
from autograder.core.notebook.stamps import was_edited
from autograder.publishing.builder.assignments import AssignmentTarget
from autograder.publishing.builder.explorers import explorers_for
from autograder.publishing.builder.lessons import LessonTarget
from autograder.publishing.builder.practice import practice_for
from autograder.publishing.builder.references import ReferenceOutputs


class Target(Protocol):
    @property
    def outputs(self) -> list[Path]: ...

    def is_current(self) -> bool: ...

    def build(self) -> None: ...


def targets(course: Course, prefixes: Sequence[str] = ()) -> list[Target]:
    """A plain nbgrader assignment has no text file, and so is never among these."""

    def chosen(pattern: str) -> list[str]:
        names = sorted(path.stem for path in course.root.glob(pattern))
        return [name for name in names if name.startswith(tuple(prefixes) or "")]

    assignments = [name for name in chosen("source/*.md") if _is_ours(course, name)]
    lessons = chosen("notebooks/text/*.md")
    for prefix in prefixes:
        if not any(name.startswith(prefix) for name in assignments + lessons):
            raise CourseError(f"No lesson or assignment has a name that begins with {prefix!r}.")
    # With those that only a lesson uses, and once each if two assignments share one.
    in_folders = [
        path.stem for name in assignments for path in sorted((course.exercises / name).glob("*.py"))
    ]
    in_texts = [exercise for name in assignments for exercise in names_in(course, name)]
    exercises = [load(course, name) for name in dict.fromkeys(in_folders + in_texts)]
    return [
        *(ReferenceOutputs(course, item) for item in exercises if isinstance(item, Exercise)),
        *(AssignmentTarget(course, name) for name in assignments),
        *explorers_for(course, lessons if prefixes else None),
        *(LessonTarget(course, name) for name in lessons),
        *practice_for(course, lessons),
    ]


def _is_ours(course: Course, assignment: str) -> bool:
    return bool(names_in(course, assignment)) or (course.exercises / assignment).is_dir()


def edited_by_hand(among: Sequence[Target]) -> list[Path]:
    paths = (path for target in among for path in target.outputs)
    return [path for path in paths if path.suffix == ".ipynb" and was_edited(path)]


def require_current(course: Course, among: Sequence[Target]) -> None:
    if stale := [path for target in among if not target.is_current() for path in target.outputs]:
        raise CourseError(f"Out of date: {listed(course, stale)}. Run `{COURSE} build`.")


def listed(course: Course, paths: list[Path]) -> str:
    return ", ".join(path.relative_to(course.root).as_posix() for path in paths)
