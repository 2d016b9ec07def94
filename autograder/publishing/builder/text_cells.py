"""What lessons and assignments share: from their text to cells, and from cells to a file."""

from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from autograder.core.folder import write_atomically
from autograder.core.notebook.cells import grade_id

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def read_cells(text_file: Path) -> list[NotebookNode]:
    form = {"extension": ".md", "split_at_heading": True}
    cells = jupytext.reads(text_file.read_text(encoding="utf-8"), form).cells
    for cell in cells:
        cell.metadata = {key: value for key, value in cell.metadata.items() if key == "tags"}
    return [cell for cell in cells if cell.source.strip()]


def new_notebook(cells: list[NotebookNode]) -> NotebookNode:
    """With fixed cell ids, where Jupytext and nbformat would draw random ones."""
    for number, cell in enumerate(cells):
        cell.id = grade_id(cell)[:64] or f"cell-{number:03}"
    return nbformat.v4.new_notebook(cells=cells, metadata=nbformat.from_dict(METADATA))


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    write_atomically(path, (nbformat.writes(notebook) + "\n").encode())
