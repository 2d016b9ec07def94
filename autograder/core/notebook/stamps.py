"""The stamp that the build leaves in a notebook, which tells an edit from a build."""

import json
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.core.notebook.cells import grade_id, marks

STAMP, STAMP_VERSION = "before_you_fit", 2
# What nbformat raises on JSON that is not a notebook.
MALFORMED = (ValueError, AttributeError, TypeError, AssertionError, nbformat.ValidationError)


def digest(cells: Iterable[NotebookNode]) -> str:
    """A hash of what a person could edit. Running a notebook and saving it does not change it."""
    content = [
        [
            cell.cell_type,
            cell.source,
            *map(marks(cell).get, ("grade_id", "points")),
        ]
        for cell in cells
        if cell.source.strip()
    ]
    # JupyterLab saves 1.0 points as 1.
    return sha256(
        json.dumps(json.loads(json.dumps(content), parse_int=float)).encode()
    ).hexdigest()[:16]


def stamp_for(notebooks: list[NotebookNode], files: Iterable[str]) -> dict[str, Any]:
    """For an assignment's master and release, and the other files that go with them."""
    return {
        "version": STAMP_VERSION,
        "built": [digest(notebook.cells) for notebook in notebooks],
        # So that an update can tell a learner's edit of a cell from a correction.
        "cells": {cell.id: digest([cell]) for cell in notebooks[0].cells if not grade_id(cell)},
        "files": list(files),
    }


def built_digests(notebook: NotebookNode) -> list[str]:
    return list(notebook.metadata.get(STAMP, {}).get("built", []))


def stamped_cells(notebook: NotebookNode) -> dict[str, str]:
    """The digest that each unmarked cell had when it was released, by its id."""
    return dict(notebook.metadata.get(STAMP, {}).get("cells", {}))


def read_built(path: Path) -> NotebookNode:
    """The notebook at `path`; one with no cells and no stamp if it is missing or unreadable."""
    try:
        return nbformat.read(path, as_version=4)
    except (FileNotFoundError, *MALFORMED):
        return nbformat.v4.new_notebook()


def was_edited(path: Path) -> bool:
    notebook = read_built(path)
    # After a merge that conflicts, git still has both sides, and the sources say what is meant.
    is_conflicted = path.exists() and b"\n<<<<<<< " in path.read_bytes()
    return (
        path.exists()
        and not is_conflicted
        and digest(notebook.cells) not in built_digests(notebook)
    )
