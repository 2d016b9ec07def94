"""What has to run of a notebook, and which of the slow libraries that needs."""

import re
from typing import NamedTuple

from nbformat import NotebookNode

from autograder.core.notebook.cells import grade_id, is_answer, is_test
from autograder.core.sandbox.libraries import Library
from autograder.core.scoring.experiments import READS_ANYTHING, skippable

# The statements that import each library, with the names that they set as the group.
IMPORTS = {
    Library.PYPLOT: r"(?m)^(?:import matplotlib\.pyplot as|from helpers import(?= plots$)) (\w+)$",
    Library.SCIKIT_LEARN: r"(?m)^from sklearn\.(?!experimental)\w+ import (\([\w\s,]*\)|[\w ,]+)$",
}
OTHER_SIGNS = {Library.PYPLOT: {"matplotlib", "plots"}, Library.SCIKIT_LEARN: {"sklearn"}}
SEES_EVERY_NAME = {*READS_ANYTHING, "%run", "__main__"}


class Plan(NamedTuple):
    cells: dict[int, NotebookNode]  # the code cells to run, by position
    libraries: list[Library]


def plan_run(cells: list[NotebookNode], run_all: bool = False) -> Plan:
    """Without the experiments that can be skipped, and the given imports that nothing else uses."""
    skipped = set() if run_all else skippable(cells)
    running = {n: c for n, c in enumerate(cells) if c.cell_type == "code" and n not in skipped}
    libraries = []
    for library, statement in IMPORTS.items():
        lighter, signs = dict(running), OTHER_SIGNS[library] | SEES_EVERY_NAME
        for position, cell in running.items():
            if grade_id(cell) and not is_answer(cell) and not is_test(cell):
                signs |= _words(" ".join(re.findall(statement, cell.source))) - {"as"}
                source = re.sub(statement, _line_breaks, cell.source)
                lighter[position] = NotebookNode(cell, source=source)
        if any(signs & _words(cell.source) for cell in lighter.values()):
            libraries.append(library)
        else:
            running = lighter
    return Plan(running, libraries)


def _line_breaks(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")  # so that line numbers stay


def _words(text: str) -> set[str]:
    return set(re.findall(r"%run|\w+", text))
