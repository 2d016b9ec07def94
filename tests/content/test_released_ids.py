"""Saved work and gradebooks refer to cells by their nbgrader ids, so a released id stays."""

from pathlib import Path

import nbformat
import pytest
from support import REPOSITORY

LISTS = Path(__file__).with_name("released_ids")
BUILT = [path.stem for path in REPOSITORY.root.glob("source/*.md")]


@pytest.mark.parametrize("name", sorted({*BUILT, *(path.stem for path in LISTS.glob("*.txt"))}))
def test_the_cell_ids_are_exactly_the_listed_ones(name):
    listed = LISTS / f"{name}.txt"
    released = set(listed.read_text(encoding="utf-8").split()) if listed.exists() else set()
    cells = nbformat.read(REPOSITORY.release(name), as_version=4).cells
    present = {cell.metadata.nbgrader.grade_id for cell in cells if "nbgrader" in cell.metadata}
    assert released - present == set(), "a released id is gone"
    assert present - released == set(), f"add these to tests/content/released_ids/{name}.txt"
