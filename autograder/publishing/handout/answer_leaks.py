"""Make sure that no answer has been typed into, or left beside, what is about to go out."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder.core.folder import COURSE, Course, CourseError, course_files
from autograder.core.notebook.cells import grade_id, is_as_released
from autograder.core.notebook.stamps import STAMP, read_built, was_edited
from autograder.publishing.handout.solution_search import shows_solutions


def is_lesson(course: Course, name: str) -> bool:
    """Not "Untitled", nor a copy that someone saved while trying things out."""
    texts = course.root / "notebooks" / "text"
    if (texts / f"{name}.md").exists():
        return True
    is_copy = STAMP in read_built(course.lesson(name)).metadata and texts.is_dir()
    return name[0].isdigit() and not is_copy


def vetted_lesson(course: Course, name: str) -> bytes:
    path = course.lesson(name)
    notebook = read_built(path)
    is_built = STAMP in notebook.metadata or (path.parent / "text" / f"{name}.md").exists()
    if not notebook.cells or shows_solutions(notebook.cells) or (is_built and was_edited(path)):
        raise _refusal(course, path, name)
    return path.read_bytes()


def vetted_assignment(course: Course, name: str) -> dict[Path, bytes]:
    """A file goes out only if source/ has one of that name: running a notebook can leave others."""
    files, sources = {}, course.root / "source"
    for place, path in course_files([f"release/{name}"]).items():
        source = sources.joinpath(*place.parts[1:])
        if path.suffix == ".ipynb" and (source.is_file() or path == course.release(name)):
            files[place] = _vetted_blank(course, path, source)
        elif source.is_file():
            files[place] = source.read_bytes()
        elif not sources.is_dir():  # a student's copy, which was vetted when it was made
            files[place] = path.read_bytes()
    return files


def _vetted_blank(course: Course, path: Path, master: Path) -> bytes:
    blank = read_built(path)
    is_sound = all(is_as_released(cell) for cell in blank.cells if grade_id(cell))
    if was_edited(path) and (master.exists() or STAMP in blank.metadata):
        is_sound &= _adds_nothing(course, blank, read_built(master))
    if not blank.cells or not is_sound or shows_solutions(blank.cells):
        raise _refusal(course, path, path.parent.name)
    ran = [cell for cell in blank.cells if cell.get("outputs") or cell.get("execution_count")]
    for cell in ran:
        cell.outputs, cell.execution_count = [], None
    return f"{nbformat.writes(blank)}\n".encode() if ran else path.read_bytes()


def _adds_nothing(course: Course, blank: NotebookNode, master: NotebookNode) -> bool:
    """For an instructor's own nbgrader notebook, which the build has not stamped."""
    frames = [read_built(path) for path in course.root.glob("source/*.ipynb")]  # such as a header
    given = {cell.source.strip() for notebook in (master, *frames) for cell in notebook.cells}
    return all(grade_id(cell) or cell.source.strip() in given | {""} for cell in blank.cells)


def require_no_solutions(root: Path, found: dict[Path, str]) -> None:
    """`found` says what each file gives away, if anything."""
    if lines := [f"  {root / place}: {what}" for place, what in sorted(found.items()) if what]:
        raise CourseError(
            "Nothing was written, because students would get answers from these files:\n"
            + "\n".join(lines)
            + "\nMove each file to a private folder, or take the answer out of it. Then run again."
        )


def _refusal(course: Course, path: Path, name: str) -> CourseError:
    if any(course.root.glob(f"source/{name}.md")) or any(path.parent.glob(f"text/{name}.md")):
        remedy = (
            "Copy any change that you want to keep into its .md file. "
            f"Then run `{COURSE} build {name} --force`"
        )
    elif course.master(name).parent.is_dir():
        remedy = f"Make it again with `nbgrader generate_assignment {name}`"
    else:
        remedy = "Restore it, or move it away"
    return CourseError(
        f"Nothing was written: {path.relative_to(course.root).as_posix()} is not as it was built, "
        f"so it might contain an answer. {remedy}."
    )
