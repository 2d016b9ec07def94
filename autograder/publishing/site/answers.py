"""Turn a notebook's answer cells into boxes that a reader fills in on the page."""

import re
import sys
from dataclasses import dataclass, field
from hashlib import sha256

from nbformat import NotebookNode

from autograder.checking.plain import is_pandas
from autograder.checking.reference import Reference, load_reference
from autograder.core.folder import Course
from autograder.core.notebook.cells import grade_id, is_answer, is_experiment, is_test
from autograder.publishing.site.runtime import LIBRARIES

LIBRARY_NAMES = {"sklearn": "scikit-learn", "scipy": "SciPy"}
# A lesson's exercise: a cell that defines a function, and then checks it.
LESSON_EXERCISE = re.compile(
    r"(?P<answer>def (?P<name>\w+)\(.*(\n+[ )].*)+)"
    r'(?P<check>\n(?s:.*helpers\.check\("(?P=name)".*))'
)


@dataclass
class AnswerBox:
    """All that the page's scripts know of one answer."""

    name: str
    cell: str  # the id of its cell in the notebook
    is_code: bool
    start: str  # what the box holds at first
    after: str = ""  # the rest of its cell
    hints: list[str] = field(default_factory=list)
    parts: list[dict[str, str | float]] = field(default_factory=list)  # empty if it is not checked
    needs: list[str] = field(default_factory=list)  # libraries that the page's Python lacks
    edition: str = ""  # changes with the checks, so that older results no longer count


def assignment_boxes(course: Course, notebook: NotebookNode) -> list[AnswerBox]:
    return [
        _code_box(course, grade_id(cell), cell.id, cell.source)
        if cell.cell_type == "code"
        else AnswerBox(grade_id(cell), cell.id, is_code=False, start="")
        for cell in filter(is_answer, notebook.cells)
    ]


def lesson_boxes(course: Course, notebook: NotebookNode) -> list[AnswerBox]:
    boxes = {}
    for cell in notebook.cells:
        found = cell.cell_type == "code" and LESSON_EXERCISE.fullmatch(cell.source)
        if found and course.reference(found["name"]).exists():
            name = found["name"]
            boxes[name] = _code_box(course, name, cell.id, found["answer"], found["check"])
    return list(boxes.values())


def given_code(notebook: NotebookNode, boxes: list[AnswerBox]) -> list[str]:
    """The cells that answers can rely on: the notebook's own, above the last exercise."""
    answers = {box.cell for box in boxes if box.is_code}
    last = max((i for i, cell in enumerate(notebook.cells) if cell.id in answers), default=0)
    return [
        cell.source
        for cell in notebook.cells[:last]
        if cell.cell_type == "code"
        and not (cell.id in answers or is_test(cell) or is_experiment(cell))
    ]


def _code_box(course: Course, name: str, cell: str, start: str, after: str = "") -> AnswerBox:
    box = AnswerBox(name, cell, is_code=True, start=start, after=after)
    path = course.reference(name)
    if path.exists():  # or it is a plain nbgrader answer, with tests of its own
        reference = load_reference(name, course.root)
        box.hints, box.needs = reference.hints, _lacking_libraries(reference)
        box.edition = sha256(path.read_bytes()).hexdigest()[:12]
        if not box.needs:
            parts = reference.parts.items()
            box.parts = [{"id": id, "title": p.title, "points": p.points} for id, p in parts]
    return box


def _lacking_libraries(reference: Reference) -> list[str]:
    needed = set(reference.imports) - LIBRARIES - sys.stdlib_module_names - {"helpers"}
    if _holds_pandas([case.calls for part in reference.parts.values() for case in part.cases]):
        needed.add("pandas")
    return sorted(LIBRARY_NAMES.get(module, module) for module in needed)


def _holds_pandas(value: object) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    return any(map(_holds_pandas, value)) if isinstance(value, list) else is_pandas(value)
