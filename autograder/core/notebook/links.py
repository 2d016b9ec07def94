"""A notebook's links to other files, which have to change when the notebook is copied."""

import re
from collections.abc import Callable

from nbformat import NotebookNode

from autograder.core.notebook.cells import grade_id

CODE = r"(?s:```.*?```)|`[^`\n]*`"
LOCAL_LINK = re.compile(
    rf"{CODE}|(?<![\w\]])(?P<picture>!?)\[(?P<text>[^\[\]]*)\]\((?!#|\w+:)(?P<target>[^)\s]+)\)"
)


def replace_links(cells: list[NotebookNode], replacement: Callable[[re.Match[str]], str]) -> None:
    """Each match has the groups `picture`, `text` and `target`. Code is left alone."""
    for cell in cells:
        if cell.cell_type == "markdown" and not grade_id(cell):
            cell.source = LOCAL_LINK.sub(
                lambda link: replacement(link) if link["target"] else link[0], cell.source
            )
