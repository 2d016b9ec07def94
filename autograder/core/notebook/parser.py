"""From the bytes of a file to a well-formed notebook that holds only text and pictures."""

import json
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.core.notebook.outputs import clean_text, inert_outputs, pictures_in
from autograder.core.notebook.stamps import STAMP

MOST_CELLS = 2000


class Unreadable(Exception):
    """A file that is not a notebook. `str()` of it is the cause."""


def read_notebook(data: bytes) -> NotebookNode:
    try:
        content = json.loads(data)
    except (ValueError, RecursionError):
        raise Unreadable(_why_not_json(data)) from None
    if not isinstance(content, dict):
        content = {}
    cells = content.get("cells")
    if cells is None and isinstance(content.get("worksheets"), list):  # format 3
        sheets = _dicts(content["worksheets"])
        cells = [cell for sheet in sheets for cell in _dicts(sheet.get("cells"))]
    if not isinstance(cells, list):
        raise Unreadable("the file is JSON, but not a notebook: it has no list of cells")
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"the notebook has more than {MOST_CELLS:,} cells")
    stamp = _stamp(_dict(_dict(content.get("metadata")).get(STAMP)))
    return notebook_of([_cell(cell) for cell in _dicts(cells)], {STAMP: stamp})


def _stamp(raw: dict[str, Any]) -> dict[str, Any]:
    built = raw["built"] if isinstance(raw.get("built"), list) else []
    cells = {name: clean_text(value) for name, value in _dict(raw.get("cells")).items()}
    return {"built": list(map(clean_text, built)), "cells": cells}


def notebook_of(cells: list[Any], metadata: dict[str, Any]) -> NotebookNode:
    """nbformat's own constructors validate at every call, which takes longer than grading."""
    return nbformat.from_dict(
        {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    )


def new_cell(cell_type: str, source: str, **fields: Any) -> NotebookNode:
    cell: dict[str, Any] = {"cell_type": cell_type, "source": source, "metadata": {}}
    if cell_type == "code":
        cell |= {"outputs": [], "execution_count": None}
    return nbformat.from_dict(cell | fields)


def _why_not_json(data: bytes) -> str:
    start = data[:200].lstrip(b"\xef\xbb\xbf \t\r\n")
    if not start:
        return "the file is empty"
    kinds = {
        b"%PDF": "the file is a PDF, not a notebook",
        b"<": "the file is an HTML page, not a notebook",
        b"PK": "the file is a zip archive or an office document, not a notebook",
        b"{": "the file is cut short or damaged: it is not valid JSON",
    }
    known = (cause for mark, cause in kinds.items() if start.startswith(mark))
    return next(known, "the file is not a notebook: it is not JSON")


def _dicts(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _cell(raw: dict[str, Any]) -> NotebookNode:
    kind = raw.get("cell_type") if raw.get("cell_type") in ("code", "raw") else "markdown"
    cell = new_cell(str(kind), clean_text(raw.get("source", raw.get("input"))))
    cell.id = clean_text(raw.get("id"))
    marks = _dict(_dict(raw.get("metadata")).get("nbgrader"))
    if isinstance(marks.get("grade_id"), str):
        cell.metadata["nbgrader"] = {
            key: value for key, value in marks.items() if isinstance(value, str | int | float)
        }
    if kind == "code":
        cell.outputs = nbformat.from_dict(inert_outputs(raw.get("outputs")))
    elif kind == "markdown":
        attached = {clean_text(k): pictures_in(v) for k, v in _dict(raw.get("attachments")).items()}
        if any(attached.values()):
            cell["attachments"] = {name: data for name, data in attached.items() if data}
    return cell
