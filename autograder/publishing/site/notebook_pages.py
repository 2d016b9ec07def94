"""A lesson or an assignment as a page: with a download, and a box in place of each answer."""

import json
import re
from dataclasses import asdict, dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_raw_cell

from autograder.checking.guidance import worked_solution
from autograder.core.folder import Course
from autograder.core.notebook.cells import grade_id, is_test
from autograder.publishing.site.answers import AnswerBox, given_code
from autograder.publishing.site.page_templates import render

# What an assignment says about cells. On a page, buttons do these things.
NOTEBOOK_ADVICE = re.compile(
    r"(?m)^(Stuck\? Run `helpers\.hint|Double-click the next cell|Run the next cell first\.$).*"
)
FOLDED_SET_UP = {f"code_prompt_{act}": f"{act.title()} the set-up cell" for act in ("show", "hide")}


@dataclass
class NotebookPage:
    name: str
    is_assignment: bool
    notebook: NotebookNode
    boxes: list[AnswerBox]

    @property
    def download(self) -> str:
        """Within the site."""
        return f"downloads/{'' if self.is_assignment else 'lessons/'}{self.name}.ipynb"

    def cells(self, has_python: bool, solutions_from: Course | None) -> list[NotebookNode]:
        values = {
            "download": "../" * (2 if self.is_assignment else 1) + self.download,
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
            elif not (is_test(cell) and "helpers.check(" in cell.source):
                if self.is_assignment and cell.cell_type == "markdown":
                    cell.source = NOTEBOOK_ADVICE.sub("", cell.source)
                elif grade_id(cell) == "setup":
                    cell.metadata.update(tags=["hide-input"], mystnb=FOLDED_SET_UP)
                cells.append(cell)
        if self.is_assignment:
            cells.append(_html("page_buttons.html", **values))
        return _under_title(cells, _html("page_note.html", data=self._data(), **values))

    def _data(self) -> str:
        # The name under which a reader's answers are stored: it must never change.
        name = self.name if self.is_assignment else f"lessons/{self.name}"
        given = given_code(self.notebook, self.boxes)
        return json.dumps({"name": name, "given": given}) if self.boxes else ""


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
