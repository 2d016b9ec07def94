"""Grade one submission: from bytes to a result, with no gradebook and no course folder."""

import json
from collections.abc import Mapping
from copy import deepcopy
from pathlib import PurePosixPath

from autograder.checking.symptoms import Symptom
from autograder.core.folder import Course
from autograder.core.notebook.cells import grade_id, is_answer, is_experiment, is_test
from autograder.core.notebook.outputs import Output, clean_text
from autograder.core.sandbox.launcher import SandboxError
from autograder.core.scoring.answers import ScoredNotebook
from autograder.core.scoring.criteria import Criteria
from autograder.core.scoring.marking_copy import marking_copy
from autograder.core.scoring.master import Template
from autograder.core.scoring.notebook_run import Run
from autograder.core.scoring.results import Graded, NotebookResult, PartResult, SubmissionResult
from autograder.core.scoring.secret_cache import cached
from autograder.core.submissions.candidates import Candidate, Found, find_notebooks


def grade_submission(
    criteria: Criteria, files: Mapping[str, bytes | None], run_all: bool = False
) -> Graded:
    """`files` maps the paths in a student's folder to their contents."""
    opened = {clean_text(name): data for name, data in files.items() if data is not None}
    closed = [clean_text(name) for name, data in files.items() if data is None]
    causes = [f"{name} cannot be opened. Check its permissions." for name in closed]
    if any(name.endswith("/") or _is_notebook(name) for name in closed):
        return unreadable(criteria, causes[:5])
    try:
        return _grade(criteria, opened, run_all, causes)
    except SandboxError:
        raise
    except Exception as error:  # whatever a file holds, the rest of the class is graded
        return unreadable(
            criteria, [f"The grader failed on this submission: {error!r:.200}."], retry=True
        )


def unreadable(criteria: Criteria, causes: list[str], retry: bool = False) -> Graded:
    """With a blank notebook, in which a marker can enter points by hand."""
    notebooks = {
        template.name: marking_copy(template, template.notebook.cells, {}, NotebookResult(), causes)
        for template in criteria.templates
    }
    return Graded(SubmissionResult("unreadable", notes=causes), notebooks, retry=retry)


def _grade(
    criteria: Criteria, files: Mapping[str, bytes], run_all: bool, doubts: list[str]
) -> Graded:
    templates = {template.name: template.released for template in criteria.templates}
    handed_in = {name: data for name, data in files.items() if criteria.given.get(name) != data}
    masters = [template.master_digest for template in criteria.templates]
    found = find_notebooks(handed_in, templates, criteria.limits.notebook_mb, masters)
    if causes := _why_unreadable(found, len(templates), sorted(handed_in)):
        return unreadable(criteria, causes)

    graded = Graded(SubmissionResult("graded"))
    for template in criteria.templates:
        candidate = found.chosen.get(template.name)
        if candidate is None:
            not_handed_in(template, graded)
        elif candidate.is_master and not criteria.scores_masters:
            note = f"{candidate.file} is the course's master, with the solutions. It earns 0."
            _give_nothing(template, graded, note, Symptom.MASTER, candidate)
        else:
            beside = _files_beside(candidate, found, files, criteria)
            _grade_notebook(criteria, template, candidate, beside, run_all, graded)
    chosen = {candidate.file for candidate in found.chosen.values()}
    doubts += [
        f"{f} is the course's master, and did not count." for f in found.masters if f not in chosen
    ]
    doubts += [f"{file} holds other answers, and did not count." for file in found.rivals]
    doubts += [f"{f} did not count: {why}." for f, why in found.causes.items() if _is_notebook(f)]
    graded.result.notes += doubts[:5]
    graded.result.attention += doubts[:5]
    return graded


def _is_notebook(file: str) -> bool:
    return file.lower().endswith(".ipynb")


def _why_unreadable(found: Found, expected: int, files: list[str]) -> list[str]:
    causes = [f"{file}: {cause}." for file, cause in found.causes.items()][:5]
    if not found.chosen:
        listed = f", only {', '.join(files[:5])}" if files else ""
        return causes or [f"No notebook was handed in{listed}."]
    # The work is most likely in the file that cannot be read.
    if causes and not any(candidate.attempts for candidate in found.chosen.values()):
        return [*causes, "The notebook that can be read holds no answers."]
    return causes if len(found.chosen) < expected and any(map(_is_notebook, found.causes)) else []


def _grade_notebook(
    criteria: Criteria,
    template: Template,
    candidate: Candidate,
    files: Mapping[str, bytes],
    run_all: bool,
    graded: Graded,
) -> None:
    scored = ScoredNotebook(criteria, template, candidate, files, run_all)
    remarks = scored.remarks
    if candidate.file != f"{template.name}.ipynb":
        remarks.repairs.insert(0, f"{candidate.file} was graded as {template.name}.ipynb.")
    if remarks.repairs:
        graded.result.status = "repaired"
    notes = [*remarks.repairs, *remarks.notes, *remarks.attention]
    graded.result.notebooks[template.name] = scored.result
    graded.result.notes += notes
    graded.result.attention += remarks.attention
    graded.cell_errors += scored.run.other_errors
    graded.misplaced += scored.misplaced
    graded.notebooks[template.name] = marking_copy(
        template, scored.cells, scored.run.outputs, scored.result, notes
    )


def _files_beside(
    candidate: Candidate, found: Found, files: Mapping[str, bytes], criteria: Criteria
) -> dict[str, bytes]:
    home = PurePosixPath(candidate.file).parent
    theirs = {
        str(path.relative_to(home)): data
        for name, data in files.items()
        if (path := PurePosixPath(name)).is_relative_to(home) and not _is_notebook(name)
    }
    # One notebook may `%run` another.
    others = {f"{n}.ipynb": files[c.file] for n, c in found.chosen.items() if c is not candidate}
    kept = {name: theirs[name] for name in criteria.students_versions if name in theirs}
    return theirs | others | criteria.given | kept


def not_handed_in(template: Template, graded: Graded | None = None) -> Graded:
    graded = graded or Graded(SubmissionResult("graded"))
    _give_nothing(
        template, graded, f"{template.name}.ipynb was not handed in.", Symptom.NOT_ATTEMPTED
    )
    return graded


def _give_nothing(
    template: Template,
    graded: Graded,
    note: str,
    symptom: Symptom,
    candidate: Candidate | None = None,
) -> None:
    parts = {
        label: PartResult(label, label, 0, test.points, note, symptom)
        for label, test in template.tests.items()
    }
    result = NotebookResult(candidate.attempts if candidate else {}, parts)
    graded.result.notebooks[template.name] = result
    graded.result.notes.append(note)
    graded.result.attention.append(note)
    cells = template.notebook.cells
    graded.notebooks[template.name] = marking_copy(template, cells, {}, result, [note])


def model_outputs(criteria: Criteria, template: Template) -> dict[str, list[Output]]:
    """What each experiment shows with the model answers, by its source."""
    cells = [cell for cell in deepcopy(template.notebook.cells) if not is_test(cell)]
    for cell in filter(is_answer, cells):
        cell.source = template.models.get(grade_id(cell), cell.source)
    run = Run(criteria, template, criteria.given)
    run.score(cells, run_all=True)
    return {cells[i].source.strip(): o for i, o in run.outputs.items() if is_experiment(cells[i])}


def stored_model_outputs(
    course: Course, digest: str, criteria: Criteria, template: Template
) -> dict[str, list[Output]]:
    """The same, run once for each `digest` of the criteria, since experiments take seconds."""

    def run() -> str:
        return json.dumps(model_outputs(criteria, template))

    return json.loads(cached(course, f"outputs/{template.name}", digest, run))
