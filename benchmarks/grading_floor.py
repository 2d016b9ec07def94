"""The least that grading can take: the same answers on the same cases, in bare forked processes.

It has no repair, containment, diagnosis, gradebook or feedback. So it is only for the invented
submissions that a benchmark made.
"""

import json
import multiprocessing
import sys
from functools import partial
from pathlib import Path
from typing import Any

from autograder.authoring import Exercise
from autograder.checking.calls import call_cases
from autograder.checking.judge import Judge
from autograder.checking.reference import Reference, load_reference
from autograder.core.catalogue.draws import draw
from autograder.core.catalogue.exercises import load_assignment
from autograder.core.folder import Course

CASES: dict[str, list[Reference]] = {}  # visible and hidden; the forks inherit them


def run_cells(path: Path) -> dict[str, Any]:
    """The given cells and the answers, without the tests and the experiments."""
    namespace: dict[str, Any] = {}
    for cell in json.loads(path.read_bytes())["cells"]:
        marks = cell["metadata"].get("nbgrader")
        if cell["cell_type"] == "code" and marks and not marks["grade"]:
            exec("".join(cell["source"]), namespace)
    return namespace


def parts_passed(path: Path) -> int:
    namespace, passed = run_cells(path), 0
    for name, references in CASES.items():
        judges = [Judge(each, partial(call_cases, namespace[name])) for each in references]
        passed += sum(all(judge.passes(part) for judge in judges) for part in references[0].parts)
    return passed


def main(assignment: str) -> None:
    course = Course.here()
    for item in load_assignment(course, assignment):
        if isinstance(item, Exercise):
            hidden = draw(item, course.secret_seed(), with_mistakes=False)
            CASES[item.name] = [load_reference(item.name), hidden]
    run_cells(course.master(assignment))  # loads the libraries
    with multiprocessing.get_context("fork").Pool(maxtasksperchild=1) as pool:
        pool.map(parts_passed, list(Path().glob(f"submitted/*/{assignment}/*.ipynb")), chunksize=1)


if __name__ == "__main__":
    main(sys.argv[1])
