"""A built notebook, adapted to be read as a web page."""

import json
import re
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.core.folder import CourseError
from helpers.exploring import FIT_JUPYTERLAB, VEGA


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.read(path, as_version=4)
    except ValueError:
        raise CourseError(f"{path} is not a readable notebook. Restore it, or move it.") from None
    notebook.nbformat_minor = 5  # the first with cell ids
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{number:03}")
    return notebook


def prose(notebook: NotebookNode) -> str:
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def _picture(png: str, alt: str, width: int) -> str:
    return f'<img alt="{escape(alt)}" width="{width}" src="data:image/png;base64,{png.strip()}">'


def explorer_html(spec: dict[str, Any], still: str) -> str:
    """`still` is a PNG in base 64. It stays on the page until explorers.js has drawn `spec`."""
    data = json.dumps(spec).replace("<", "\\u003c")
    return (
        f'<div class="explorer">{_picture(still, spec["description"], 670)}'
        "<noscript><p>To get the sliders, turn on JavaScript.</p></noscript>"
        f'<script type="application/json">{data}</script></div>'
    )


def for_the_web(notebook: NotebookNode) -> NotebookNode:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            # Markdown inside HTML is read only when blank lines set it apart.
            cell.source = re.sub(r"(?<=<summary>)(.*?)(?=</summary>)", r"\n\n\1\n\n", cell.source)
        for output in list(cell.get("outputs", [])):
            shown = output.get("metadata", {}).get("image/png", {})
            if output.get("data", {}).get("text/html") == FIT_JUPYTERLAB:
                cell.outputs.remove(output)
            elif VEGA in output.get("data", {}):
                page = explorer_html(output.data[VEGA], output.data["image/png"])
                output.data = {"text/html": page}
                if re.fullmatch(r"(import helpers\s+)?helpers\.explore\(\S+\)", cell.source):
                    cell.metadata.tags = ["remove-input"]
            elif "alt" in shown and "width" in shown:
                # MyST-NB would put the file's name in place of the alt text.
                page = _picture(output.data["image/png"], shown.alt, shown.width)
                output.data = {"text/html": page}
    return notebook
