"""All that it takes to grade one submission, as data that can be sent to another machine."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

import autograder
from autograder.checking.reference import Reference, load_reference, parse_reference
from autograder.core.catalogue.draws import as_data, draw
from autograder.core.catalogue.exercises import fingerprint_of, load_exercise
from autograder.core.catalogue.fingerprints import fingerprint
from autograder.core.folder import COURSE, Course, CourseError
from autograder.core.notebook.stamps import digest
from autograder.core.sandbox.limits import Limits
from autograder.core.scoring.master import Master, Template
from autograder.core.scoring.secret_cache import cached
from autograder.core.submissions.folders import Files

# The code that can change a score. If it changes, every submission is graded again.
DECIDING = [
    "authoring/cases.py", "authoring/exercise.py", "checking", "core/catalogue/draws.py",
    "core/notebook", "core/sandbox", "core/scoring", "core/submissions",
]  # fmt: skip
# Among that code, what only explains a score, or only moves it about.
NOT_DECIDING = {
    "line_search", "evidence.py", "failures.py", "guidance.py", "interrupts.py", "patterns.py",
    "cluster.py", "executors.py", "marking_copy.py", "secret_cache.py",
}  # fmt: skip
LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy")  # they draw the cases, and run the answers


@dataclass
class Criteria:
    templates: list[Template]
    given: dict[str, bytes]  # the assignment's other files, which students were given too
    limits: Limits
    private: tuple[str, ...]  # folders that student code must not see
    visible: dict[str, Reference] = field(default_factory=dict)
    hidden: dict[str, Reference] = field(default_factory=dict)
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
        if name in with_hidden:
            _require_built(course, name, master.assignment)
            criteria.hidden[name] = _hidden_cases(course, name)
        criteria.visible[name] = load_reference(name, course.root)
    for check in master.checks:
        if check.part and check.part not in criteria.visible[check.exercise].parts:
            raise _not_built(check.exercise, master.assignment)
    return criteria


def _hidden_cases(course: Course, name: str) -> Reference:
    """Without the known mistakes: each fails a visible case, and is named there."""

    def drawn() -> str:
        exercise = load_exercise(course, name)
        return json.dumps(as_data(draw(exercise, course.secret_seed(), with_mistakes=False)))

    made_from = course.secret_seed(), fingerprint_of(course, name), rules_digest(), _versions()
    return parse_reference(cached(course, f"cases/{name}", made_from, drawn))


@cache
def _versions() -> list[str]:
    return [version(library) for library in LIBRARIES]


def _require_built(course: Course, name: str, assignment: str) -> None:
    """Or the class would be graded on cases or points that its notebooks do not have."""
    built = load_reference(name, course.root).fingerprint if course.reference(name).exists() else ""
    if built != fingerprint_of(course, name):
        raise _not_built(name, assignment)


def _not_built(exercise: str, assignment: str) -> CourseError:
    return CourseError(
        f"The exercise {exercise} has changed since it was built, so nothing was graded. "
        f"Run `{COURSE} build {assignment}`, and then grade again."
    )


def _nbgrader_settings(master: Master) -> tuple[str, list[str]]:
    ignoring, kept = master.config.IgnorePattern, master.config.Autograde.get("exclude_overwriting")
    pattern = ignoring.get("pattern", "") if ignoring.get("enabled") else ""
    return pattern, list((kept or {}).get(master.assignment, []))


def _with_hidden_tests(master: Master) -> list[str]:
    return sorted({check.exercise for check in master.checks if check.hidden})


def criteria_digest(course: Course, master: Master, limits: Limits) -> str:
    """Changes with anything but the submission that could change a score."""
    facts = [rules_digest(), limits, [digest(each.notebook.cells) for each in master.templates]]
    facts += [_nbgrader_settings(master), _versions()]
    for name in _with_hidden_tests(master):
        facts += [course.secret_seed(), fingerprint_of(course, name)]
    files = [(name, path.read_bytes()) for name, path in master.files.items()]
    return _digest([*files, ("", repr(facts).encode())])


@cache
def rules_digest(package: Path = Path(autograder.__file__).parent) -> str:
    places = [package / place for place in DECIDING]
    code = [path for place in places for path in [place, *place.rglob("*")] if path.suffix == ".py"]
    deciding = [path for path in code if NOT_DECIDING.isdisjoint(path.relative_to(package).parts)]
    return fingerprint(sorted(deciding, key=Path.as_posix))


def submission_digest(criteria: str, files: Files) -> str:
    return _digest(
        [(criteria, b""), *sorted((n, b"?" if d is None else d) for n, d in files.items())]
    )


def _digest(files: Iterable[tuple[str, bytes]]) -> str:
    return sha256(
        repr([(name, sha256(data).digest()) for name, data in files]).encode()
    ).hexdigest()
