"""What goes into a student's copy of the course."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from autograder.core.folder import Course, course_files, write_atomically
from autograder.core.notebook.stamps import read_built
from autograder.publishing.handout.answer_leaks import (
    is_lesson,
    require_no_solutions,
    vetted_assignment,
    vetted_lesson,
)
from autograder.publishing.handout.later_weeks import without_later_weeks
from autograder.publishing.handout.solution_search import SolutionSearch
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
    ".gitattributes", ".gitignore", "CHANGELOG.md", "LICENSE", "constraints.txt", "course.py",
    "environment.yml", "nbgrader_config.py", "pyproject.toml", "helpers",
    *(f"docs/{name}.md" for name in ("data", "glossary", "reference", "students")),
    *(f"autograder/{name}" for name in FOLDERS + ENTRY_POINTS),
]  # fmt: skip
# These would show a later week, so they go out only with a notebook that uses them.
PRACTICE = Path("helpers/practice")
WITH_THEIR_WEEK = [Path("helpers/references"), Path("helpers/explorers"), PRACTICE]
NOTEBOOK_FOLDERS = ("notebooks", "release")
# Any other kind of file in helpers/ goes out only if a released notebook names it.
DATA_KINDS = {".csv", ".tsv", ".json", ".npy", ".npz", ".parquet", ".xlsx"}
ENGINE_KINDS = {".py", ".css", ".html", ".js", ".json", ".md", ".svg", ".toml", ".txt"}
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
    _search_for_solutions(course, files)

    # The portable notebooks are made from the vetted files, so they can hold nothing else.
    with TemporaryDirectory() as scratch:
        vetted = Course(Path(scratch))
        for place, content in files.items():
            if place.parts[0] in ("helpers", *NOTEBOOK_FOLDERS):
                write_atomically(vetted.root / place, content)
        needed = _named_by_notebooks(vetted)
        portable = _portable_files(vetted, weeks)
    files = {p: content for p, content in files.items() if _goes_out(p, weeks, needed)}
    for place, content in files.items():
        if place.parts[0] in ("docs", "notebooks"):
            files[place] = without_later_weeks(place, content, weeks.lessons, weeks.assignments)
    # The folder marks a course, and git keeps no empty one.
    return files | portable | {Path("helpers/references/.gitkeep"): b""}


def left_behind(files: dict[Path, bytes]) -> list[Path]:
    """The files that lie among those of a handout, and are not known to be safe."""
    others = course_files(EVERY_WEEK).keys() - files.keys()
    return sorted(place for place in others if place.parent not in WITH_THEIR_WEEK)


def _search_for_solutions(course: Course, files: dict[Path, bytes]) -> None:
    search = SolutionSearch(course)
    found = {place: search.found_in(content) for place, content in files.items()}
    for place, content in files.items():
        if place.parts[0] == "helpers" and place.suffix == ".py":
            found[place] = found[place] or search.defined_in(content)
    require_no_solutions(Path(), found)


def _goes_out(place: Path, weeks: Weeks, needed: set[Path]) -> bool:
    if place.parent == PRACTICE:
        return place.stem in weeks.lessons
    if place.parts[0] == "helpers":
        is_data = place.is_relative_to("helpers/data") and place.suffix.lower() in DATA_KINDS
        return place.suffix == ".py" or is_data or place in needed
    return place.parts[0] != "autograder" or place.suffix in ENGINE_KINDS


def _named_by_notebooks(vetted: Course) -> set[Path]:
    paths = [path for name in NOTEBOOK_FOLDERS for path in (vetted.root / name).rglob("*.ipynb")]
    needed = (file for path in paths for file in files_needed(vetted, read_built(path)))
    return {file.relative_to(vetted.root) for file in needed}


def _portable_files(vetted: Course, weeks: Weeks) -> dict[Path, bytes]:
    portable = {f"lessons/{name}": portable_lesson(vetted, name) for name in weeks.lessons}
    for name in weeks.assignments:
        if vetted.release(name).exists():
            portable[name] = portable_assignment(vetted, name)
    return {
        Path(f"portable/{name}.ipynb"): f"{nbformat.writes(notebook)}\n".encode()
        for name, notebook in sorted(portable.items())
    }
