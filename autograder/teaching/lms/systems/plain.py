"""No LMS: one folder, notebook or zip for each student, and any table of the class."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath

from autograder.teaching.lms.archives import DownloadedFile, Unpacker
from autograder.teaching.lms.hand_ins import HandIn, ParsedDownload, with_zips_unpacked
from autograder.teaching.lms.system import System
from autograder.teaching.roster.matches import Person

# The folders of a copy of the course, which a student may hand in whole.
COURSE_FOLDERS = {"source", "release", "work", "notebooks", "portable", "autograded"}


def _read_download(
    entries: list[DownloadedFile], assignment: str, known_ids: Collection[str]
) -> ParsedDownload:
    work = [entry.parts for entry in entries if entry.may_hold_work]
    wrapper = _wrapper(work, assignment)
    paths = [(e.parts[len(wrapper) :], e) for e in entries if e.parts[: len(wrapper)] == wrapper]
    by_assignment = {path[0] for path, _ in paths if path[1:-1][:1] == (assignment,)}
    owners = {_owner(path[0], assignment) for path, entry in paths if entry.may_hold_work}
    parsed, files = ParsedDownload(), defaultdict(list)
    for path, entry in paths:
        if len(path) > 2 and by_assignment and path[1] != assignment and _is_numbered(path[1]):
            parsed.passed_over[entry] = "it belongs to another assignment"
        elif len(path) > 1:
            files[_without(assignment, path[0]) or path[0]].append((path[1:], entry))
        elif (owner := _owner(path[0], assignment)) and owner in owners:
            # The file's name was only there to say whose it is.
            files[owner].append(((assignment + entry.suffix,), entry))
    parsed.attempts = [
        HandIn(owner, owner, Person(owner if " " in owner else "", ids={"label": owner}), own)
        for owner, own in (files.items() if work else ())
    ]
    return parsed


def is_class(entries: list[DownloadedFile], assignment: str) -> bool:
    paths = [entry.parts for entry in entries if entry.may_hold_work]
    return len(_possible_owners(paths, assignment)) > 1


def doubt(parsed: ParsedDownload, unpacker: Unpacker, assignment: str) -> str:
    """Why the folders may not be students', if most of them look like something else."""
    if {attempt.key for attempt in parsed.attempts} & COURSE_FOLDERS:
        return "it is a copy of the course. Put it in a folder that is named after its student"
    inside = {}
    for attempt in parsed.attempts:
        files = with_zips_unpacked(attempt.files, unpacker, [])
        paths = [path for path, entry in files if entry.may_hold_work]
        inside[attempt.key] = _possible_owners(paths, assignment)
    # Students' own files have names in common, such as part_1 and part_2.
    counts = Counter(name for names in inside.values() for name in names)
    sections = [key for key, names in inside.items() if sum(counts[n] == 1 for n in names) > 1]
    if len(sections) * 2 <= len(inside):
        return ""
    some = " and ".join(sorted(inside[sections[0]])[:2])
    return (
        f"{sections[0]} may be a student, or a section that holds {some}. Give each section as a "
        f"download of its own, or put each student's files in submitted/STUDENT/{assignment}/"
    )


def _possible_owners(work: list[tuple[str, ...]], assignment: str) -> set[str]:
    """The names at which these paths part, less those that say nothing about a person."""
    depth = len(os.path.commonprefix([parts[:-1] for parts in work]))
    names = {parts[depth] for parts in work}
    if names & COURSE_FOLDERS or f"{assignment}.ipynb" in names:
        return set()
    owners = {
        _owner(name, assignment) for name in names if not _is_numbered(name) or assignment in name
    }
    return owners - {""}


def _wrapper(work: list[tuple[str, ...]], assignment: str) -> tuple[str, ...]:
    """The folders around the whole class, given the paths of its notebooks and zips."""
    shared = tuple(os.path.commonprefix([parts[:-1] for parts in work]))
    loose = [parts[-1] for parts in work if len(parts) == len(shared) + 1]
    named = sum(bool(_owner(name, assignment)) for name in loose)
    if len(shared) == 1 and {parts[1] for parts in work} & COURSE_FOLDERS:
        return ()  # one student's copy of the course
    if len(loose) < len(work) or named > 1 or shared == (assignment,):
        return shared
    # There is only one student, and the last folder, or the one around ASSIGNMENT/, is theirs.
    return shared[: -2 if shared[-1:] == (assignment,) else -1]


def _is_numbered(folder: str) -> bool:
    return bool(re.match(r"\d\d_", folder))


def _without(assignment: str, name: str) -> str:
    return re.sub(rf"[\s_-]*{re.escape(assignment)}[\s_-]*", " ", name, flags=re.I).strip()


def _owner(file: str, assignment: str) -> str:
    """Empty for a name that says nothing, such as "ASSIGNMENT (1).ipynb"."""
    owner = _without(assignment, PurePosixPath(file).stem)
    return "" if re.fullmatch(r"\(\d+\)|Copy\d*|Untitled\d*", owner) else owner


PLAIN = System(
    "one folder or file per student",
    _read_download,
    excused="EX",
    not_points=r"percent|(?<![\d\s])\s*%|\((letter|feedback)\)",
)
