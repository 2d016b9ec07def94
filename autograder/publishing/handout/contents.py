"""What goes into a student's copy of the course."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from autograder.core.folder import Course, course_files, write_atomically
from autograder.core.notebook.stamps import read_built
from autograder.publishing.handout.answer_leaks import is_lesson, vetted_assignment, vetted_lesson
from autograder.publishing.portable import portable_assignment, portable_lesson
from autograder.publishing.portable.needs import files_needed

# The parts of autograder/ that `start`, `check`, `update` and `site` need.
FOLDERS = [
    "authoring", "checking", "commands/learn", "core", "learner",
    "publishing/handout", "publishing/portable", "publishing/site", "publishing/web",
]  # fmt: skip
ENTRY_POINTS = [
    "__init__.py",
    "__main__.py",
    "cli.py",
    "commands/__init__.py",
    "publishing/__init__.py",
]
# A list of what goes in, not of what stays out: a file that nobody thought of is not handed out.
EVERY_WEEK = [
    ".gitattributes", ".gitignore", "LICENSE", "constraints.txt", "course.py", "environment.yml",
    "nbgrader_config.py", "pyproject.toml", "helpers",
    *(f"docs/{name}.md" for name in ("data", "glossary", "reference", "students")),
    *(f"autograder/{name}" for name in FOLDERS + ENTRY_POINTS),
]  # fmt: skip
# These would show a later week, so they go out only with a notebook that uses them.
WITH_THEIR_WEEK = [Path("helpers/references"), Path("helpers/explorers")]
README = Path("README.md")


@dataclass(frozen=True)
class Weeks:
    """By name. A week need not have both, and a handout may hold an assignment back."""

    lessons: set[str]
    assignments: set[str]

    @classmethod
    def of(cls, course: Course) -> "Weeks":
        lessons = {name for name in course.lesson_names() if is_lesson(course, name)}
        return cls(lessons, set(course.released_assignments()))

    @property
    def names(self) -> list[str]:
        return sorted(self.lessons | self.assignments)


def original() -> Course:
    """The course that we are in; outside one, the course that is installed."""
    return Course(course_files(["course.py"])[Path("course.py")].parent)


def handout_files(weeks: Weeks | None = None) -> dict[Path, bytes]:
    """A student's copy of those weeks, or of all: each file's place, and its content."""
    course = original()
    weeks = weeks or Weeks.of(course)
    files = {place: path.read_bytes() for place, path in course_files(EVERY_WEEK).items()}
    files[README] = Path(__file__).with_name("student_readme.md").read_bytes()
    for name in sorted(weeks.lessons):
        files[course.lesson(name).relative_to(course.root)] = vetted_lesson(course, name)
    for name in sorted(weeks.assignments):
        files |= vetted_assignment(course, name)

    # The portable notebooks are made from the vetted files, so they can hold nothing else.
    with TemporaryDirectory() as scratch:
        vetted = Course(Path(scratch))
        for place, content in files.items():
            if place.parts[0] in ("helpers", "notebooks", "release"):
                write_atomically(vetted.root / place, content)
        notebooks = [read_built(vetted.root / place) for place in files if place.suffix == ".ipynb"]
        needed = {path for notebook in notebooks for path in files_needed(vetted, notebook)}
        files = {
            place: content
            for place, content in files.items()
            if place.parent not in WITH_THEIR_WEEK or vetted.root / place in needed
        }
        # The folder marks a course, and git keeps no empty one.
        files[Path("helpers/references/.gitkeep")] = b""
        portable = {Path("lessons", name): portable_lesson(vetted, name) for name in weeks.lessons}
        for name in weeks.assignments:
            if vetted.release(name).exists():
                portable[Path(name)] = portable_assignment(vetted, name)
    for place, notebook in sorted(portable.items()):
        files[Path(f"portable/{place}.ipynb")] = f"{nbformat.writes(notebook)}\n".encode()
    return files
