"""Make nbgrader's own feedback, the formgrader's Generate Feedback button, safe to give out."""

import builtins
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, NbGraderPreprocessor

from autograder.core.notebook.cells import grade_id, is_answer
from autograder.core.notebook.outputs import clean_text, failed
from autograder.core.scoring.marking_copy import MODEL, RECEIPT


class RemoveSecrets(NbGraderPreprocessor):
    """Model answers, their outputs, rubrics, hidden tests, and tracebacks that quote those."""

    def preprocess(self, notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        # `course grade` keeps hidden tests out of the outputs that it writes. Stock does not.
        is_ours = Path(resources["metadata"]["path"], RECEIPT).exists()
        notebook.cells = [cell for cell in notebook.cells if not _is_guide(cell)]
        for cell in notebook.cells:
            outputs = cell.get("outputs", [])
            if outputs and clean_text(outputs[0].get("text")) == MODEL:
                cell.outputs = []
            if grade_id(cell) and not is_answer(cell):
                source = cell.source
                for step in (ClearHiddenTests, ClearMarkScheme):
                    step(config=self.config).preprocess_cell(cell, resources, 0)
                if outputs and cell.source != source and not is_ours:
                    cell.outputs = [_bare(o) for o in outputs if o.output_type == "error"]
        return notebook, resources


def _is_guide(cell: NotebookNode) -> bool:
    return not grade_id(cell) and cell.get("id", "").startswith("guide-")


def _bare(error: NotebookNode) -> NotebookNode:
    """A check's own message is written for students. Any other could hold a hidden value."""
    kind = error.ename if hasattr(builtins, error.ename) else "an error"
    text = error.evalue if error.ename == "CheckFailed" else f"A test here fails with {kind}."
    return nbformat.from_dict(failed("Failed", text))
