"""All that it takes to grade one submission, as data that can be sent to another machine."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

import autograder.checking
from autograder.checking.reference import Reference, load_reference
from autograder.core.catalogue.draws import VISIBLE_SEED, draw
from autograder.core.catalogue.exercises import fingerprint_of, load_exercise
from autograder.core.catalogue.source_text import plain_source
from autograder.core.folder import COURSE, Course, CourseError
from autograder.core.notebook.stamps import digest
from autograder.core.sandbox.limits import Limits
from autograder.core.scoring.master import Master, Template
from autograder.core.submissions.folders import Files

# The code that decides a score: after an upgrade, every submission is graded again.
DECIDING = [Path(autograder.checking.__file__).parent] + [
    Path(__file__).parent.with_name(name) for name in ("sandbox", "scoring", "submissions")
]


@dataclass
class Criteria:
    templates: list[Template]
    given: dict[str, bytes]  # the assignment's other files, which students were given too
    limits: Limits
    private: tuple[str, ...]  # folders that student code must not see
    visible: dict[str, Reference] = field(default_factory=dict)
    hidden: dict[str, Reference] = field(default_factory=dict)
    solutions: dict[str, str] = field(default_factory=dict)  # as the exercise files have them now
    ignored_stderr: str = ""  # a pattern
    students_versions: Sequence[str] = ()  # given files that a student's own copy replaces
    scores_masters: bool = False  # for an author who checks one
    identity: str = field(default_factory=lambda: uuid4().hex)


def criteria_for(course: Course, master: Master, limits: Limits) -> Criteria:
    given = {n: path.read_bytes() for n, path in master.files.items() if path.suffix != ".ipynb"}
    criteria = Criteria(master.templates, given, limits, (str(course.root),))
    criteria.ignored_stderr, criteria.students_versions = _nbgrader_settings(master)
    with_hidden = _with_hidden_tests(master)
    for name in dict.fromkeys(check.exercise for check in master.checks):
        stored = load_reference(name, course.root) if course.reference(name).exists() else None
        if stored and name not in with_hidden:
            criteria.visible[name] = stored
            continue
        exercise = load_exercise(course, name)
        is_current = stored and stored.fingerprint == exercise.fingerprint
        criteria.visible[name] = stored if stored and is_current else draw(exercise, VISIBLE_SEED)
        criteria.hidden[name] = draw(exercise, course.secret_seed())
        criteria.solutions[name] = "\n".join(plain_source(exercise.solution, name))
    for check in master.checks:
        if check.part and check.part not in criteria.visible[check.exercise].parts:
            raise CourseError(
                f"{check.exercise} no longer has the part {check.part}: run `{COURSE} build`."
            )
    return criteria


def _nbgrader_settings(master: Master) -> tuple[str, list[str]]:
    ignoring, kept = master.config.IgnorePattern, master.config.Autograde.get("exclude_overwriting")
    pattern = ignoring.get("pattern", "") if ignoring.get("enabled") else ""
    return pattern, list((kept or {}).get(master.assignment, []))


def _with_hidden_tests(master: Master) -> list[str]:
    return sorted({check.exercise for check in master.checks if check.hidden})


def criteria_digest(course: Course, master: Master, limits: Limits) -> str:
    """Changes with anything but the submission that could change a score."""
    facts = [rules_digest(), limits, [digest(each.notebook.cells) for each in master.templates]]
    facts.append(_nbgrader_settings(master))
    for name in _with_hidden_tests(master):
        facts += [course.secret_seed(), fingerprint_of(course, name)]
    files = [(name, path.read_bytes()) for name, path in master.files.items()]
    return _digest([*files, ("", repr(facts).encode())])


@cache
def rules_digest() -> str:
    code = sorted(path for folder in DECIDING for path in folder.rglob("*.py"))
    return _digest((path.name, path.read_text(encoding="utf-8").encode()) for path in code)


def submission_digest(criteria: str, files: Files) -> str:
    return _digest(
        [(criteria, b""), *sorted((n, b"?" if d is None else d) for n, d in files.items())]
    )


def _digest(files: Iterable[tuple[str, bytes]]) -> str:
    return sha256(
        repr([(name, sha256(data).digest()) for name, data in files]).encode()
    ).hexdigest()
