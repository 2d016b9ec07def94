"""A second try for an answer that may have failed only because of the order of the cells.

In Jupyter a student runs cells in any order, so a check can pass there and fail from the top.
The second try runs all their code first, and the checks after it.
"""

import re
from collections.abc import Collection

from nbformat import NotebookNode

from autograder.core.notebook.cells import grade_id, is_answer, is_test, stubs_in, written_names
from autograder.core.notebook.parser import new_cell
from autograder.core.scoring.experiments import variables_of
from autograder.core.scoring.master import Template, Test

CHANGED_IN_PLACE = re.compile(r"(?m)^(\w+)(?:\[.*\] *=(?!=)|\.(?:append|extend|update|add)\()")
IMPORTS_ALL = re.compile(r"(?m)^from \S+ import \*")
MOST_REPEATS = 3  # each one resolves one more link in a chain of cells that need each other


def may_depend_on_order(cells: list[NotebookNode], test: Test, too_early: Collection[int]) -> bool:
    """`too_early` has the positions of the cells that used something before it was defined."""
    if test.asserts or not test.checks:  # an `assert` may be about the state where it stands
        return False
    code = {n: c.source for n, c in enumerate(cells) if c.cell_type == "code" and not is_test(c)}
    needed = _cells_needed(code, {check.function for check in test.checks})
    check_position = [grade_id(cell) for cell in cells].index(test.grade_id)
    overriding = _overriding_stubs(cells)
    return any(n > check_position or n in too_early or n in overriding for n in needed)


def _cells_needed(code: dict[int, str], names: set[str]) -> set[int]:
    """The cells that set these names, the cells that set what those read, and so on."""
    needed = {position for position, source in code.items() if IMPORTS_ALL.search(source)}
    while found := {n for n in code.keys() - needed if names & _names_set(code[n])}:
        needed |= found
        names = names.union(*(variables_of(code[position]).read for position in found))
    return needed


def _names_set(source: str) -> set[str]:
    return {*variables_of(source).bound, *CHANGED_IN_PLACE.findall(source)}


def _overriding_stubs(cells: list[NotebookNode]) -> dict[int, list[str]]:
    """By position, the text of each stub that would replace a function written above it."""
    overriding, written = {}, set[str]()
    for position, cell in enumerate(cells):
        if cell.cell_type == "code":
            written |= written_names(cell.source)
            if stubs := [text for name, text in stubs_in(cell.source).items() if name in written]:
                overriding[position] = stubs
    return overriding


def with_checks_last(
    cells: list[NotebookNode], template: Template, too_early: Collection[int]
) -> list[NotebookNode]:
    """The student's cells, then those that ran too early once more, then the template's tests."""
    # As in the student's kernel, a cell may name a function before it has been written.
    answers = (cell.source for cell in template.released.cells if is_answer(cell))
    blank = [stub for source in answers for stub in stubs_in(source).values()]
    cells = [NotebookNode(cell) for cell in cells]
    for position, stubs in _overriding_stubs(cells).items():
        for stub in stubs:  # blank lines stay, so that line numbers do
            cells[position].source = cells[position].source.replace(stub, "\n" * stub.count("\n"))
    repeated = [cells[position] for position in sorted(too_early)]
    return [
        *(new_cell("code", stub) for stub in blank),
        *(cell for cell in cells if not is_test(cell)),
        *repeated * min(len(repeated), MOST_REPEATS),
        *(cell for cell in cells if grade_id(cell) in template.tests),
    ]
