"""A lesson or an assignment as a page: with a download, and a box in place of each answer."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import ClassVar

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_raw_cell

from autograder.checking.guidance import worked_solution
from autograder.core.folder import Course
from autograder.core.notebook.cells import grade_id, is_experiment, is_test
from autograder.publishing.portable.notebooks import COMMAND
from autograder.publishing.site.answers import AnswerBox, given_code
from autograder.publishing.site.page_templates import render

# What a notebook tells its reader to do with cells. On a page, buttons do these things.
NOTEBOOK_ADVICE = re.compile(r"(?m)^(Stuck\? Run `helpers\.hint|Double-click the next cell).*")
RUN_SET_UP = re.compile(r"Run\s+(the\s+next|this)\s+cell\s+first\.")
HINT_CALL = re.compile(r"helpers\.hint\([^()]*\)")
FOLDED_SET_UP = {f"code_prompt_{act}": f"{act.title()} the set-up code" for act in ("show", "hide")}


@dataclass
class NotebookPage(ABC):
    name: str
    notebook: NotebookNode
    boxes: list[AnswerBox]
    is_assignment: ClassVar[bool]
    to_site_root: ClassVar[str]

    @property
    @abstractmethod
    def key(self) -> str:
        """The name under which a reader's answers are stored. It must never change."""

    @abstractmethod
    def _adapted(self, cells: list[NotebookNode], values: dict[str, object]) -> list[NotebookNode]:
        """With what only this kind of page adds or leaves out."""

    @property
    def download(self) -> str:
        """Within the site."""
        return f"downloads/{self.key}.ipynb"

    def cells(self, has_python: bool, solutions_from: Course | None) -> list[NotebookNode]:
        values: dict[str, object] = {
            "download": self.to_site_root + self.download,
            "has_python": has_python,
            "can_check": has_python and any(box.parts for box in self.boxes),
            "is_assignment": self.is_assignment,
        }
        boxes, cells = {box.cell: box for box in self.boxes}, []
        for cell in self.notebook.cells:
            if box := boxes.get(cell.id):
                printed = "".join(output.get("text", "") for output in cell.get("outputs", []))
                data = json.dumps(asdict(box))
                cells += [_html("answer.html", box=box, data=data, saved_output=printed, **values)]
                cells += _solution(box, solutions_from) if solutions_from else []
            elif not _is_replaced_by_a_button(cell):
                cells.append(cell)
        given = given_code(self.notebook, self.boxes)
        data = json.dumps({"name": self.key, "given": given}) if self.boxes else ""
        note = _html("page_note.html", data=data, **values)
        return _under_title(self._adapted(cells, values), note)


@dataclass
class LessonPage(NotebookPage):
    has_practice: bool
    has_assignment: bool
    is_assignment = False
    to_site_root = "../"

    @property
    def key(self) -> str:
        return f"lessons/{self.name}"

    def _adapted(self, cells: list[NotebookNode], values: dict[str, object]) -> list[NotebookNode]:
        ending = [_html("lesson_end.html", name=self.name, has_practice=self.has_practice)]
        if self.has_practice:
            ending.insert(0, new_markdown_cell("## Practice questions"))
        if self.has_assignment:  # as the lesson's child, it comes between this lesson and the next
            child = f"../release/{self.name}/{self.name}"
            ending.append(new_markdown_cell(f"```{{toctree}}\n:hidden:\n\n{child}\n```"))
        headings = [cell.source.partition("\n")[0] for cell in cells]
        place = headings.index("## Next") if "## Next" in headings else len(cells)
        return [*cells[:place], *ending, *cells[place:]]


class AssignmentPage(NotebookPage):
    is_assignment = True
    to_site_root = "../../"

    @property
    def key(self) -> str:
        return self.name

    def _adapted(self, cells: list[NotebookNode], values: dict[str, object]) -> list[NotebookNode]:
        if cells and cells[-1].cell_type == "markdown" and COMMAND.search(cells[-1].source):
            cells = cells[:-1]  # how to hand in from an installed course
        adapted = []
        for cell in cells:
            adapted.append(cell)
            if cell.cell_type == "markdown":
                text = NOTEBOOK_ADVICE.sub("", cell.source)
                cell.source = RUN_SET_UP.sub("The set-up code is below.", text)
            elif grade_id(cell) == "setup":
                cell.metadata.update(tags=["hide-input"], mystnb=FOLDED_SET_UP)
            elif is_experiment(cell):
                adapted.append(_html("experiment_note.html"))
        return [*adapted, _html("assignment_end.html", **values)]


def _is_replaced_by_a_button(cell: NotebookNode) -> bool:
    if is_test(cell):
        return "helpers.check(" in cell.source
    return cell.cell_type == "code" and bool(HINT_CALL.fullmatch(cell.source.strip()))


def _html(template: str, **values: object) -> NotebookNode:
    return new_raw_cell(render(template, **values), metadata={"format": "text/html"})


def _under_title(cells: list[NotebookNode], note: NotebookNode) -> list[NotebookNode]:
    if not (cells and cells[0].cell_type == "markdown" and cells[0].source.startswith("# ")):
        return [note, *cells]
    title, _, opening = cells[0].source.partition("\n")
    return [new_markdown_cell(title), note, new_markdown_cell(opening), *cells[1:]]


def _solution(box: AnswerBox, course: Course) -> list[NotebookNode]:
    if not (worked := worked_solution(box.name, course.root)):
        return []
    text, is_code = worked
    title, body = (
        ("Worked solution", f"```python\n{text}\n```") if is_code else ("Model answer", text)
    )
    folded = f'<details class="worked"><summary>{title}</summary>\n\n{body}\n\n</details>'
    return [new_markdown_cell(folded)]
