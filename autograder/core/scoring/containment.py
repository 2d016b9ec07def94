"""Decide whether code may run here: a student's only in a sandbox that is shown to hold."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import replace

from autograder.core.folder import CourseError
from autograder.core.sandbox.confinement import has_landlock, risks
from autograder.core.sandbox.limits import OPENINGS, Limits, flags
from autograder.core.sandbox.probe import find_openings
from autograder.core.sandbox.process import Denied
from autograder.core.scoring.criteria import Criteria
from autograder.core.scoring.results import Graded
from autograder.core.scoring.submission import grade_submission

_contained: set[str] = set()


def require_containment(criteria: Criteria, is_own_code: Callable[[], bool]) -> None:
    """Each process tests it once. For the course's own code, it may loosen `criteria.limits`."""
    if criteria.identity in _contained:
        return
    limits, fault = criteria.limits, ""
    try:
        found = find_openings(limits, criteria.private)
    except Denied as denied:
        limits, fault = without_file_rules(limits), denied.args[0]
        found = find_openings(limits, criteria.private)
    if unwanted := found - set(criteria.limits.allow):
        if not is_own_code():
            raise CourseError(_refusal(unwanted, criteria.limits.allow, fault))
        criteria.limits = limits
    else:
        _contained.add(criteria.identity)


def grade_own_notebook(criteria: Criteria, files: Mapping[str, bytes]) -> Graded:
    """For a learner's check. The code is their own, so a faulty sandbox must not get in its way."""
    loosened = replace(criteria, limits=without_file_rules(criteria.limits))
    try:
        return grade_submission(loosened if sys.platform == "darwin" else criteria, files)
    except Denied:  # as on WSL's /mnt/c
        return grade_submission(loosened, files)


def without_file_rules(limits: Limits) -> Limits:
    return replace(limits, allow=tuple(sorted({*limits.allow, "files"})))


def _refusal(unwanted: set[str], allowed: tuple[str, ...], fault: str) -> str:
    accepted = unwanted.union(allowed)  # a new --allow replaces the one that is remembered
    lines = ["Grading stopped before any student's code ran. On this computer, that code could:"]
    lines += [f"  - {power}" for what, power in OPENINGS.items() if what in unwanted]
    if fault:
        lines.append(f"The cause is that {fault}.")
    lines += ["", _safe_way(unwanted, bool(fault)), ""]
    lines.append(f"To accept the risk instead, add {flags(accepted)}.")
    lines += [line for line in risks(unwanted) if "also" in line]
    return "\n".join(lines)


def _safe_way(unwanted: set[str], is_denied: bool) -> str:
    if sys.platform == "win32":
        return (
            "Windows has no sandbox that the grader can use. To grade safely, install WSL with "
            "`wsl --install`. Copy the course to your Linux home folder (~, not /mnt/c), and "
            "grade there."
        )
    if sys.platform != "linux":
        return "To grade safely, copy the course to a Linux computer or virtual machine."
    if is_denied:
        return (
            "To grade safely, move the course to a Linux disk. In WSL, that is your home folder "
            "(~), and not /mnt/c. If you have set TMPDIR, it must be on a Linux disk too."
        )
    if "files" in unwanted and not has_landlock():
        return (
            "This system has no Landlock, which protects your files. To grade safely, use a "
            "computer or virtual machine with Linux 5.13 or later, such as Ubuntu 22.04."
        )
    return (
        "To grade safely, install libseccomp (`sudo apt install libseccomp2` on Debian or Ubuntu). "
        "If it is installed already, use another Linux computer or a virtual machine."
    )
