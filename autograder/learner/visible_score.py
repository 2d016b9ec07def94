"""Score a learner's notebook as the grader will, with the visible tests."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder.core.folder import COURSE, Course, CourseError
from autograder.core.notebook.stamps import was_edited
from autograder.core.sandbox.launcher import warm_up
from autograder.core.sandbox.limits import Limits
from autograder.core.scorecard.records import ExerciseRecord, StudentRecord
from autograder.core.scorecard.totals import student_record, unmarked_entries
from autograder.core.scoring.chosen_limits import limits_for
from autograder.core.scoring.containment import grade_own_notebook, require_containment
from autograder.core.scoring.criteria import criteria_for
from autograder.core.scoring.master import Master, load_release
from autograder.core.scoring.run_plan import plan_run
from autograder.core.scoring.submission import grade_submission, not_handed_in
from autograder.core.submissions.candidates import find_notebooks
from autograder.learner.corrections import correction_notice
from autograder.learner.workspace import as_file, fresh_copy

STUDENTS_FOLDERS = ("submitted", "autograded")  # an instructor who checks these runs others' code


@dataclass
class CheckedNotebook:
    path: Path
    assignment: str
    record: StudentRecord
    warnings: list[str] = field(default_factory=list)
    notice: str = ""  # that the assignment has been corrected since
    misplaced: list[str] = field(
        default_factory=list
    )  # written answers that are not in their cells

    @property
    def is_readable(self) -> bool:
        return self.record.status != "unreadable"

    @property
    def possible(self) -> float:
        return sum(exercise.max_score for exercise in self.record.exercises)

    @property
    def unfinished(self) -> list[ExerciseRecord]:
        return [each for each in self.record.exercises if each.score < each.max_score]

    @property
    def unanswered(self) -> list[str]:
        """Text in another cell may be only a note, so it does not make a notebook ready."""
        return [q.name for q in self.record.written if not q.answer or q.name in self.misplaced]

    @property
    def passes(self) -> bool:
        return self.is_readable and not self.unfinished


def work_notebooks(course: Course, assignment: str) -> list[Path]:
    """Where the learner's copies of an assignment's notebooks belong."""
    released = sorted(course.release(assignment).parent.glob("*.ipynb"))
    return [course.work(assignment).with_name(path.name) for path in released]


def notebooks_named(course: Course, name: str) -> list[Path]:
    """`name` is a notebook's path, or names an assignment."""
    if Path(name).is_file():
        return [Path(name)]
    if name.endswith(".ipynb") and Path(name).parent != Path():
        raise CourseError(f"There is no file {name}.")
    assignment = course.assignment_named(name, course.released_assignments())
    paths = work_notebooks(course, assignment)
    if not all(path.exists() for path in paths):
        raise CourseError(f"You have no copy of {assignment} in work/ yet. Run `{COURSE} start`.")
    return paths


def check_notebook(course: Course, path: Path, **changed_limits: Any) -> CheckedNotebook:
    """Nothing beside the notebook counts. One that is not in work/ yet counts as blank."""
    files = {path.name: path.read_bytes()} if path.exists() else {}
    master = _assignment_of(course, path, files)
    release = _released_file(course, master)
    # With no fork, even a blank notebook would take seconds to run.
    is_blank = not files or (_is_unchanged(course, path, release) and not was_edited(release))
    if is_blank and (master.checks or not files):
        graded = not_handed_in(master.templates[0])
        graded.result.notes.clear()
    else:
        limits = limits_for(course, master, **changed_limits)
        _begin_loading_libraries(course, master, files, limits)
        criteria = criteria_for(course, master, limits)
        criteria.scores_masters = path.resolve().parent == course.master(master.assignment).parent
        if any(path.resolve().is_relative_to(course.root / name) for name in STUDENTS_FOLDERS):
            require_containment(criteria, is_own_code=lambda: False)
            graded = grade_submission(criteria, files)
        else:
            graded = grade_own_notebook(criteria, files)
    record = student_record(master, "", graded.result, unmarked_entries(master, graded.result))
    warnings = [*record.notes, *graded.cell_errors]
    for module in sorted(path.parent.glob("*.py")):
        imported = rf'(?:"|\\n) *(?:import|from) {re.escape(module.stem)}\b'.encode()
        if module.name not in master.files and re.search(imported, files.get(path.name, b"")):
            warnings.append(f"{module.name} is not handed in. Move its code into the notebook.")
    notice = correction_notice(course, {path: release}) if files else ""
    return CheckedNotebook(path, master.assignment, record, warnings, notice, graded.misplaced)


def _begin_loading_libraries(
    course: Course, master: Master, files: dict[str, bytes], limits: Limits
) -> None:
    """On another core, while this one reads the cases."""
    templates = {template.name: template.released for template in master.templates}
    for candidate in find_notebooks(files, templates, limits.notebook_mb).chosen.values():
        warm_up((str(course.root),), plan_run(candidate.rebuilt.notebook.cells).libraries)


def _is_unchanged(course: Course, path: Path, release: Path) -> bool:
    content = path.read_bytes()
    return content == release.read_bytes() or content == as_file(fresh_copy(course, release))


def release_of(course: Course, path: Path) -> Path:
    """The released notebook that a learner's file was copied from."""
    return _released_file(course, _assignment_of(course, path, {path.name: path.read_bytes()}))


def _released_file(course: Course, master: Master) -> Path:
    return course.release(master.assignment).with_name(f"{master.templates[0].name}.ipynb")


def _assignment_of(course: Course, path: Path, files: dict[str, bytes]) -> Master:
    """With one template: the one that it was copied from, or else the one that it fits best."""
    names = course.released_assignments()
    usual = [name for name in names if course.release(name).with_name(path.name).exists()]
    choices = {
        f"{master.assignment}/{template.name}": replace(master, templates=[template])
        for master in (load_release(course, name) for name in usual or names)
        for template in master.templates
        if not usual or template.name == path.stem
    }
    if not choices:
        raise CourseError("release/ holds no assignment to check this against.")
    templates = {key: master.templates[0].released for key, master in choices.items()}
    fitting = find_notebooks(files, templates).chosen if len(choices) > 1 else {}
    home = f"{path.parent.name}/{path.stem}"
    return choices.get(home) or choices[next(iter(fitting or choices))]
