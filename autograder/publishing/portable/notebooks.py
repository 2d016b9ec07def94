"""Put a notebook between a cell that unpacks its helpers and one that says whether it is ready."""

import base64
import mimetypes
import re
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from autograder.checking.course_folder import PORTABLE_RUNTIME
from autograder.core.folder import Course, CourseError, is_litter
from autograder.core.notebook.cells import grade_id, is_answer, is_hand_marked, is_test
from autograder.core.notebook.links import replace_links
from autograder.core.notebook.machinery import first_cell, last_cell
from autograder.core.notebook.stamps import STAMP, stamp_for
from autograder.core.zips import zipped
from autograder.publishing.portable.needs import files_needed, notebook_modules

MOST_BYTES = 1_000_000  # Kaggle refuses a notebook of this size
COMMAND = re.compile(r"`(python course\.py|course) check\b")


def portable_lesson(course: Course, name: str) -> NotebookNode:
    path = course.lesson(name)
    notebook = nbformat.read(path, as_version=4)
    first = _first_cell(_helpers_for(course, notebook), "start_lesson")
    return _finished(notebook, path, [first, *notebook.cells])


def portable_assignment(course: Course, name: str) -> NotebookNode:
    path = course.release(name)
    notebook = nbformat.read(path, as_version=4)
    files = _helpers_for(course, notebook)
    for file in sorted(path.parent.rglob("*"), key=Path.as_posix):
        place = file.relative_to(path.parent)
        if file.is_file() and file.suffix != ".ipynb" and not any(map(is_litter, place.parts)):
            files[f"given/{place.as_posix()}"] = file
    cells = list(notebook.cells)
    if cells and not grade_id(cells[-1]) and COMMAND.search(cells[-1].source):
        cells.pop()  # how to hand in from an installed course
    if last := last_cell_for(course, notebook):
        cells.append(last)
    return _finished(notebook, path, [_first_cell(files, "start_assignment"), *cells])


def last_cell_for(course: Course, assignment: NotebookNode) -> NotebookNode | None:
    """None for an ordinary nbgrader assignment, whose tests the cell cannot repeat."""
    answers = [grade_id(cell) for cell in assignment.cells if is_answer(cell)]
    exercises = [name for name in answers if course.reference(name).exists()]
    has_checks = any("helpers.check(" in cell.source for cell in filter(is_test, assignment.cells))
    return last_cell(exercises, _questions(assignment.cells)) if exercises and has_checks else None


def _helpers_for(course: Course, notebook: NotebookNode) -> dict[str, Path]:
    needed = {p.relative_to(course.root).as_posix(): p for p in files_needed(course, notebook)}
    runtime = {PORTABLE_RUNTIME: Path(__file__).with_name("in_notebook.py")}
    return notebook_modules(course) | needed | runtime


def _first_cell(files: dict[str, Path], start: str) -> NotebookNode:
    archive = zipped({name: path.read_bytes() for name, path in files.items()})
    return first_cell(base64.b64encode(archive).decode(), start)


def _questions(cells: list[NotebookNode]) -> list[str]:
    """The heading above each answer that a person marks."""
    questions, heading = [], ""
    for cell in cells:
        if is_answer(cell) and is_hand_marked(cell):
            questions.append(heading or grade_id(cell))
        elif cell.cell_type == "markdown":
            heading = [heading, *re.findall(r"(?m)^#+ (.+)", cell.source)][-1]
    return questions


def _finished(notebook: NotebookNode, path: Path, cells: list[NotebookNode]) -> NotebookNode:
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"cell-{number:03}")
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    replace_links(cells, lambda link: _standing_alone(link, path))
    notebook.cells, notebook.nbformat_minor = cells, 5
    if STAMP in notebook.metadata:  # without its links, a cell is no longer the release's
        notebook.metadata[STAMP]["cells"] = stamp_for([notebook], [])["cells"]
    if (size := len(nbformat.writes(notebook).encode()) + 1) >= MOST_BYTES:
        raise CourseError(
            f"As one portable file, {path.name} would take {size / 1e6:.2f} MB. It must be under "
            f"{MOST_BYTES / 1e6:g} MB, which is Kaggle's limit. Make its data or pictures smaller."
        )
    return notebook


def _standing_alone(link: re.Match[str], notebook: Path) -> str:
    """No other file is at hand, so a picture moves in and a link becomes its text."""
    file = notebook.parent / unquote(link["target"])
    if link["picture"] and file.is_file():
        data = base64.b64encode(file.read_bytes()).decode()
        return f"![{link['text']}](data:{mimetypes.guess_type(file)[0]};base64,{data})"
    return link["text"]
