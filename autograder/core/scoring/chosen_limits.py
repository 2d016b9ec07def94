"""The limits in force for an assignment: the defaults, and what the instructor has changed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from autograder.core.folder import Course, CourseError, read_state, write_state
from autograder.core.sandbox.limits import ALLOWANCES, Limits
from autograder.core.scoring.master import Master

NO_TIMEOUT = 3600  # seconds, where nbgrader is told to wait for ever


def remember_limits(course: Course, assignment: str, changes: Mapping[str, Any]) -> None:
    """Or a plain rerun would take back the points that a higher limit allowed."""
    if given := _given(changes):
        path = course.grades(assignment) / "limits.json"
        write_state(path, read_state(path) | given)


def allowances(typed: list[str] | None) -> list[str] | None:
    """None if the option was not given."""
    words = {word for text in typed or [] for word in text.lower().replace(",", " ").split()}
    if unknown := words - {*ALLOWANCES, "none"}:
        raise CourseError(f"--allow takes {', '.join(ALLOWANCES)} or none, not {min(unknown)}.")
    return sorted(words - {"none"}) if typed else None


def limits_for(course: Course, master: Master, **changes: Any) -> Limits:
    chosen = read_state(course.grades(master.assignment) / "limits.json") | _given(changes)
    limits = Limits()
    sections = (master.config[name] for name in ("Execute", "ExecutePreprocessor"))
    timeouts = [section["timeout"] for section in sections if "timeout" in section]
    if timeouts and not master.checks:  # an `assert` assignment has the time that stock gives it
        seconds = timeouts[0] if (timeouts[0] or 0) > 0 else NO_TIMEOUT
        limits = Limits(seconds, max(limits.total_seconds, 10 * seconds))
    return replace(limits, allow=tuple(chosen.pop("allow", ())), **chosen)


def _given(changes: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in changes.items() if value is not None}
