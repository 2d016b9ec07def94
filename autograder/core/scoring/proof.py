"""The grader tests itself: the model answers must earn every point, and the blank notebook none."""

import json
from copy import deepcopy
from dataclasses import replace

from autograder.checking.symptoms import Symptom
from autograder.core.folder import COURSE
from autograder.core.notebook.cells import grade_id, is_answer
from autograder.core.sandbox.confinement import risks
from autograder.core.sandbox.launcher import SandboxError
from autograder.core.sandbox.limits import FREE_POINTS, OPENINGS, flags
from autograder.core.scoring.criteria import Criteria
from autograder.core.scoring.master import Template
from autograder.core.scoring.results import PartResult
from autograder.core.scoring.submission import grade_submission

_proven: set[str] = set()


def prove(criteria: Criteria) -> None:
    """Raises SandboxError, with the test and the cause. Each process does it once."""
    if criteria.identity in _proven:
        return
    if lost := _lost_by_the_model(criteria):
        raise SandboxError(
            f"the model answer earns {lost.score:g} of {lost.max_score:g} in the test "
            f"{lost.grade_id} on this computer:\n\n{lost.message}\n\n{_remedy(criteria, lost)}"
        )
    free = [] if FREE_POINTS in criteria.limits.allow else _parts(criteria, solved=False)
    if earned := next((part for part in free if part.score), None):
        raise SandboxError(
            f"the blank notebook earns {earned.score:g} in the test {earned.grade_id}, so every "
            f"student would. Fix the test. If you meant this, add --allow {FREE_POINTS}"
        )
    _proven.add(criteria.identity)


def _lost_by_the_model(criteria: Criteria) -> PartResult | None:
    return next((p for p in _parts(criteria, solved=True) if p.score < p.max_score), None)


def _parts(criteria: Criteria, solved: bool) -> list[PartResult]:
    files = {f"{t.name}.ipynb": _handed_in(criteria, t, solved) for t in criteria.templates}
    templates = [deepcopy(template) for template in criteria.templates]
    for test in (test for template in templates for test in template.tests.values()):
        test.visible = test.asserts  # only the instructor reads these messages
    graded = grade_submission(replace(criteria, templates=templates), files)
    if graded.result.status == "unreadable":
        raise SandboxError(f"the assignment itself cannot be run: {graded.result.notes[0]}")
    parts = [part for each in graded.result.notebooks.values() for part in each.parts.values()]
    return [replace(p, message="\n".join([*graded.cell_errors[:1], p.message])) for p in parts]


def _handed_in(criteria: Criteria, template: Template, solved: bool) -> bytes:
    notebook = deepcopy(template.released)
    for cell in filter(is_answer, notebook.cells if solved else []):
        cell.source = template.models.get(grade_id(cell), cell.source)
    return json.dumps(notebook).encode()


def _remedy(criteria: Criteria, lost: PartResult) -> str:
    """Only the instructor's own code is run here, so the sandbox can be opened to find out."""
    if lost.symptom in (
        Symptom.TIMEOUT,
        Symptom.OUT_OF_TIME,
        Symptom.OUT_OF_MEMORY,
        Symptom.TOO_MANY_FILES,
    ):
        return f"Raise that limit. `{COURSE} grade --help` lists the limits"
    closed = [what for what in OPENINGS if what not in criteria.limits.allow]

    def passes_with(opened: list[str]) -> bool:
        limits = replace(criteria.limits, allow=(*criteria.limits.allow, *opened))
        parts = _parts(replace(criteria, limits=limits), solved=True)
        return all(p.score == p.max_score for p in parts if p.grade_id == lost.grade_id)

    needed = list(closed)
    if not closed or not passes_with(needed):
        return "It fails outside the sandbox too. Fix the assignment, or install what it needs"
    for what in reversed(closed):
        if passes_with(others := [other for other in needed if other != what]):
            needed = others
    if not needed:
        return "It passed on a second try, so it depends on chance. Give it a fixed random seed"
    effects = " ".join(risks(needed)).removesuffix(".")
    return (
        f"It needs something that the sandbox forbids. To continue, add {flags(needed)}. {effects}"
    )
