"""What a cell is for, and what its text says about it."""

import re
from collections.abc import Mapping
from hashlib import md5
from typing import Any

from nbformat import NotebookNode

TEXT_STUB = "YOUR ANSWER HERE"
# Patterns and not a parser: a cell with a magic or a syntax error must still be recognised.
DEFINITION = re.compile(r"(?m)^(?:async +def|def|class) +(\w+)")
ASSIGNMENT = re.compile(r"(?m)^(\w+) *=(?!=)")
# A function's first line, and the indented or empty lines below it.
FUNCTION = re.compile(r"(?m)^def +(\w+).*(?:\n(?:[ \t)].*|$))*")
STUB_BODY = re.compile(
    r"""(?s)\s*+(def [^:]*+:\s*+(?>("{3}|'{3}).*?\2)?\s*+)?raise NotImplementedError"""
)


def marks(cell: NotebookNode) -> Mapping[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def marked(cell: NotebookNode, label: str, **given: Any) -> NotebookNode:
    defaults = {"grade": False, "locked": False, "solution": False, "task": False}
    cell.metadata["nbgrader"] = defaults | {"grade_id": label, "schema_version": 3} | given
    return cell


def unmark(cell: NotebookNode) -> None:
    for key in ("nbgrader", "editable", "deletable"):
        cell.metadata.pop(key, None)


def grade_id(cell: NotebookNode) -> str:
    return str(marks(cell).get("grade_id", ""))


def cell_id(cell: NotebookNode, position: int) -> str:
    label = grade_id(cell)
    return label if re.fullmatch(r"[\w-]{1,64}", label, re.A) else f"own-cell-{position}"


def points(cell: NotebookNode) -> float:
    value = marks(cell).get("points", 0)
    return float(value) if re.fullmatch(r"\d+(\.\d+)?", str(value)) else 0.0


def is_answer(cell: NotebookNode) -> bool:
    return bool(marks(cell).get("solution"))


def is_test(cell: NotebookNode) -> bool:
    return bool(marks(cell).get("grade")) and not is_answer(cell) and cell.cell_type == "code"


def is_hand_marked(cell: NotebookNode) -> bool:
    return bool(marks(cell).get("task") or (marks(cell).get("grade") and not is_test(cell)))


def mark_as_experiment(cell: NotebookNode) -> None:
    cell.metadata["tags"] = [*cell.metadata.get("tags", []), "experiment"]


def is_experiment(cell: NotebookNode) -> bool:
    return "experiment" in cell.metadata.get("tags", [])


def is_as_released(cell: NotebookNode) -> bool:
    """Whether the cell still fits nbgrader's checksum, be it of this release or an earlier one."""
    # As nbgrader.utils.compute_checksum, whose import would take a third of `course check`.
    is_graded = bool(marks(cell).get("grade"))
    is_locked = not is_answer(cell) and (is_graded or marks(cell).get("locked", False))
    facts = [cell.source, cell.cell_type, is_graded, is_answer(cell), is_locked, grade_id(cell)]
    if is_graded:
        facts.append(points(cell))
    text = "".join(map(str, facts))
    return md5(text.encode(), usedforsecurity=False).hexdigest() == marks(cell).get("checksum")


def squeezed(text: str) -> str:
    return "".join(text.split())


def defined_names(source: str) -> set[str]:
    return {*DEFINITION.findall(source), *ASSIGNMENT.findall(source)}


def stubs_in(source: str) -> dict[str, str]:
    """The text of each function that is still nbgrader's stub, by its name."""
    return {found[1]: found[0] for found in FUNCTION.finditer(source) if is_blank(found[0])}


def written_names(source: str) -> set[str]:
    """What the code defines, other than by a stub."""
    for stub in stubs_in(source).values():
        source = source.replace(stub, "")
    return defined_names(source)


def names_asked_for(answer: NotebookNode) -> set[str]:
    """What an answer cell of the release has to define."""
    return set(DEFINITION.findall(answer.source)) or defined_names(answer.source)


def is_blank(source: str) -> bool:
    """Whether an answer is empty, or still nbgrader's stub."""
    if source.strip() in ("", TEXT_STUB):
        return True
    code = re.sub(r"(?m)^[ \t]*#.*$", "", source)
    stub = STUB_BODY.match(code)
    return bool(stub and code[stub.end() :].strip() in ("", "()"))
