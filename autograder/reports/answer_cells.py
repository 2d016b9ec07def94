"""A hand-marked answer as a page shows it, with what only the notebook in autograded/ holds."""

import json
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import takewhile
from pathlib import Path

import nbformat
from markupsafe import Markup
from nbformat import NotebookNode

from autograder.core.notebook.cells import (
    grade_id,
    is_answer,
    is_blank,
    is_hand_marked,
    is_test,
    squeezed,
)
from autograder.core.notebook.markdown import BREAK
from autograder.core.notebook.outputs import clean_text, inert_outputs
from autograder.core.safe_html import picture, render
from autograder.core.scorecard.records import WrittenRecord
from autograder.reports.page_templates import numbered


@dataclass
class AnswerCell:
    source: str
    is_code: bool
    attachments: dict[str, object] = field(default_factory=dict)
    outputs: list[object] = field(default_factory=list)

    def html(self) -> Markup:
        if not self.is_code:
            return render(self.source, self.attachments)
        outputs = [
            picture(output.get("data")) or Markup("<pre>{}</pre>").format(output["text"])
            for output in inert_outputs(self.outputs)
        ]
        return Markup().join([numbered(self.source), *outputs])


def answer_cells(written: WrittenRecord, autograded: Path | None) -> list[AnswerCell]:
    """`autograded` is the student's folder. A task's answer is the cells that follow it."""
    text = written.answer
    if text == "":
        return []
    cells = []
    if autograded and (text is None or written.is_code or "attachment:" in text):
        cells = _from_notebook(autograded / f"{written.notebook}.ipynb", written.name)
    if text is None:
        return cells
    cell = cells[0] if cells else AnswerCell(text, written.is_code)
    cell.source = text  # whole, even if the student split it, and as it was typed
    return [cell]


def answer_html(cells: list[AnswerCell]) -> Markup:
    return Markup().join(cell.html() for cell in cells)


def answer_digest(cells: list[AnswerCell]) -> str:
    """Not of the outputs, which may differ each time that the same answer is graded."""
    content = [(squeezed(cell.source), cell.attachments) for cell in cells]
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _from_notebook(path: Path, label: str) -> list[AnswerCell]:
    if not path.is_file():
        return []
    cells = nbformat.from_dict(json.loads(path.read_bytes())["cells"])
    for position, cell in enumerate(cells):
        if grade_id(cell) == label:
            found = [cell] if is_answer(cell) else _work_on_task(cells[position + 1 :])
            return [shown for shown in map(_answer_cell, found) if not is_blank(shown.source)]
    return []


def _work_on_task(later: list[NotebookNode]) -> list[NotebookNode]:
    """Up to the next cell that has points of its own."""
    return list(takewhile(lambda cell: not (is_hand_marked(cell) or is_test(cell)), later))


def _answer_cell(cell: NotebookNode) -> AnswerCell:
    source = clean_text(cell.source).replace(BREAK, "")
    attachments, outputs = cell.get("attachments", {}), cell.get("outputs", [])
    return AnswerCell(source, cell.cell_type == "code", attachments, outputs)
