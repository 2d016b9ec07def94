"""The notebook in autograded/, which a marker reads in the formgrader."""

import json
import re
import shutil
from collections.abc import Callable
from typing import Any

from nbformat import NotebookNode

from autograder.core.folder import Course, write_atomically
from autograder.core.notebook.cells import cell_id, grade_id, is_experiment
from autograder.core.notebook.markdown import inert_markdown
from autograder.core.notebook.outputs import KEPT_PICTURES, Output, failed, printed
from autograder.core.scoring.criteria import Criteria
from autograder.core.scoring.master import Template
from autograder.core.scoring.results import Graded, NotebookResult

SAVED = "[Not run again. This is the output that the student saved.]\n"
MODEL = "[Not run, and the student saved no output. With the model answers it shows this.]\n"
AWAITS_MODEL = "course_awaits_model_output"
RECEIPT = ".graded"  # written last
PLAIN_FILE_NAME = re.compile(r"[\w .-]+", re.ASCII)


def marking_copy(
    template: Template,
    cells: list[NotebookNode],
    outputs: dict[int, list[Output]],
    result: NotebookResult,
    notes: list[str],
) -> dict[str, Any]:
    """Plain dictionaries, in which nothing that the student wrote can run as script."""
    trusted = {cell.source for cell in template.notebook.cells if cell.cell_type == "markdown"}
    is_marked = any(result.answers.get(label) for label in template.guides)
    copies = [_remark("grader-notes", "From the grader", _listed(notes))] if notes else []
    for position, cell in enumerate(cells):
        copy, label = {**cell, "id": cell_id(cell, position)}, grade_id(cell)
        if part := result.parts.get(label):
            points = f"{part.score:g} of {part.max_score:g} points\n"
            copy["outputs"] = [failed("Failed", part.message) if part.symptom else printed(points)]
        elif position in outputs:
            copy["outputs"] = outputs[position]
        elif is_experiment(cell) and cell.get("outputs"):
            copy["outputs"] = [printed(SAVED), *cell.outputs]
        elif is_experiment(cell) and is_marked:
            copy["metadata"] = {**cell.metadata, AWAITS_MODEL: True}
        elif cell.cell_type != "code":
            copy["cell_type"] = "markdown"  # a raw cell would be taken for HTML
            attached = list(copy.pop("attachments", {}).items())[:KEPT_PICTURES]
            if kept := {k: v for k, v in attached if PLAIN_FILE_NAME.fullmatch(k)}:
                copy["attachments"] = kept
            if cell.source not in trusted:
                copy["source"] = inert_markdown(cell.source, kept)
        copies.append(copy)
        if guide := template.guides.get(label):
            copies.append(_remark(f"guide-{position}", "For the marker", guide))
    notebook = {"cells": copies, "metadata": template.notebook.metadata}
    return json.loads(json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}))


def _listed(notes: list[str]) -> str:
    return "\n".join(f"- {inert_markdown(' '.join(note.split()))}" for note in notes)


def _remark(cell_id: str, heading: str, text: str) -> dict[str, Any]:
    source = f'<div class="alert alert-info" style="margin: 0"><b>{heading}</b>\n\n{text}\n\n</div>'
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": source}


def save_marking_copies(
    course: Course,
    assignment: str,
    student: str,
    criteria: Criteria,
    graded: Graded,
    model_outputs: Callable[[str], dict[str, list[Output]]],
) -> None:
    """`model_outputs(sheet)` gives each experiment's outputs by its source."""
    folder = course.autograded(assignment, student)
    shutil.rmtree(folder, ignore_errors=True)
    stamp = course.submission(assignment, student) / "timestamp.txt"
    files = criteria.given | ({stamp.name: stamp.read_bytes()} if stamp.is_file() else {})
    for name, notebook in graded.notebooks.items():
        for cell in notebook["cells"]:
            if cell["metadata"].pop(AWAITS_MODEL, False):
                shown = model_outputs(name).get(cell["source"].strip())
                cell["outputs"] = [printed(MODEL), *shown] if shown else []
        files[f"{name}.ipynb"] = json.dumps(notebook).encode()
    for name, content in (files | {RECEIPT: graded.result.digest.encode()}).items():
        write_atomically(folder / name, content)


def marking_copy_digest(course: Course, assignment: str, student: str) -> str | None:
    """Of the result that autograded/ shows. None after stock nbgrader, which empties the folder."""
    try:
        return (course.autograded(assignment, student) / RECEIPT).read_text(encoding="utf-8")
    except OSError:
        return None
