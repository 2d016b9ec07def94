"""The rubric of a hand-marked cell, as its model answer or mark scheme lists it."""

import math
import re

from nbformat import NotebookNode

from autograder.core.notebook.cells import grade_id
from autograder.core.scorecard.records import RubricLine
from autograder.core.scoring.master import Template

LINE = re.compile(r"(?m)^[-*] +(\d+(?:\.\d+)?): +(.+(?:\n +\S.*)*)\n?")
HEADING = re.compile(r"(?mi)^[#* ]*rubric[:* ]*$")


def guide_to(template: Template, cell: NotebookNode) -> str:
    """An answer's model, or a task's mark scheme without its two delimiters."""
    label = grade_id(cell)
    if label in template.guides:
        return template.guides[label]
    given = next(c.source for c in template.released.cells if grade_id(c) == label).splitlines()
    hidden = "\n".join(line for line in cell.source.splitlines() if not line or line not in given)
    return "\n".join(hidden.strip().splitlines()[1:-1])


def rubric_in(guide: str, points: float) -> list[RubricLine]:
    """Lines such as "- 1.5: Names the cause". A list that does not add up is not a rubric."""
    lines = [
        RubricLine(float(worth), " ".join(text.split())) for worth, text in LINE.findall(guide)
    ]
    return lines if math.isclose(sum(line.points for line in lines), points) else []


def without_rubric(guide: str) -> str:
    return HEADING.sub("", LINE.sub("", guide)).strip()
