"""A hand-marked answer with what only the notebook in autograded/ holds: pictures and outputs."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import Any

import nbformat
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
from autograder.core.notebook.outputs import clean_text
from autograder.core.scorecard.records import WrittenRecord
from autograder.core.scoring.master import Master
from autograder.core.scoring.results import SubmissionResult


@dataclass
class AnswerCell:
    source: str
    is_code: bool
    attachments: dict[str, object] = field(default_factory=dict)
    outputs: list[object] = field(default_factory=list)


Notebooks = Callable[[str], list[Any]]  # the cells of a marking copy, by the notebook's name


def cells_in_folder(autograded: Path | None) -> Notebooks:
    def cells(notebook: str) -> list[Any]:
        path = autograded and autograded / f"{notebook}.ipynb"
        return json.loads(path.read_bytes())["cells"] if path and path.is_file() else []

    return cells


def answer_cells(written: WrittenRecord, notebooks: Notebooks) -> list[AnswerCell]:
    """A task's answer is the cells that follow it."""
    text = written.answer
    if text == "":
        return []
    cells = []
    if text is None or written.is_code or "attachment:" in text:
        cells = _from_notebook(notebooks(written.notebook), written.name)
    if text is None:
        return cells
    cell = cells[0] if cells else AnswerCell(text, written.is_code)
    cell.source = text  # whole, even if the student split it, and as it was typed
    return [cell]


def answer_versions(
    master: Master, result: SubmissionResult, notebooks: Notebooks
) -> dict[str, str]:
    """By "NOTEBOOK/GRADE_ID", for each answer that a person marks and that can be seen."""
    versions = {}
    for template in master.templates if result.status != "unreadable" else ():
        found = result.notebooks.get(template.name)
        for cell in filter(is_hand_marked, template.notebook.cells):
            label = grade_id(cell)
            text = found.answers.get(label, "") if found and is_answer(cell) else None
            written = WrittenRecord(label, label, text, None, 0, notebook=template.name)
            written.is_code = cell.cell_type == "code"
            if text is not None or notebooks(template.name):
                versions[f"{template.name}/{label}"] = _digest(answer_cells(written, notebooks))
    return versions


def _digest(cells: list[AnswerCell]) -> str:
    """Not of the outputs, which may differ each time that the same answer is graded."""
    content = [(squeezed(cell.source), cell.attachments) for cell in cells]
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _from_notebook(plain_cells: list[Any], label: str) -> list[AnswerCell]:
    cells = nbformat.from_dict(plain_cells)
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
