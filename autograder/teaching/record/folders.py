"""The attempts' files: submitted/ holds those that count, and grades/NAME/replaced/ the others."""

import hashlib
import itertools
import os
import shutil
import stat
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from autograder.core.folder import Course, is_litter
from autograder.teaching.record.facts import BY_HAND, Attempt, Facts
from autograder.teaching.record.store import Record
from autograder.teaching.roster.matches import Person
from autograder.teaching.roster.student_ids import SAMPLE_ID

STAMP = "timestamp.txt"
SAMPLE_LABEL = b"is not a person: `course sample-class`"
WITHDRAWN = "The files that were graded before are no longer in submitted/."
# A file's clock is coarse, so a change this soon after a look at it might not show.
SETTLED_NANOSECONDS = 2 * 10**9


def incoming(course: Course, attempt: Attempt) -> Path:
    """Where an attempt's files wait until it is in the record."""
    return course.grades(".incoming") / str(attempt.serial)


def replaced(course: Course, assignment: str, student: str) -> Path:
    return course.grades(assignment) / "replaced" / student


def place_incoming(course: Course, facts: Facts) -> None:
    """Also finishes what a killed command began. Files of an unsaved attempt are dropped."""
    waiting = course.grades(".incoming")
    if not waiting.exists():
        return
    drafts = {path.name for path in waiting.iterdir()}
    for attempt in (a for a in facts.of(Attempt) if str(a.serial) in drafts):
        draft = incoming(course, attempt)
        folder = course.submission(attempt.assignment, attempt.student)
        if not attempt.counts:
            shutil.move(draft, next_replaced(course, attempt))
        elif not folder.exists() or _contents(folder) != _contents(draft):
            if folder.exists():
                shutil.move(folder, next_replaced(course, attempt))
            folder.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(draft, folder)
    shutil.rmtree(waiting)


def next_replaced(course: Course, attempt: Attempt) -> Path:
    parent = replaced(course, attempt.assignment, attempt.student)
    parent.mkdir(parents=True, exist_ok=True)
    return next(path for n in itertools.count(1) if not (path := parent / str(n)).exists())


def folder_of(course: Course, attempt: Attempt) -> Path | None:
    """None if the files were overwritten by hand, or removed."""
    places = [course.submission(attempt.assignment, attempt.student)]
    places += replaced(course, attempt.assignment, attempt.student).glob("*")
    return next((p for p in places if p.is_dir() and files_digest(p) == attempt.files), None)


def _contents(folder: Path) -> tuple[str, str | None]:
    return files_digest(folder), read_stamp(folder)


def _files(
    folder: Path | str, inside: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each file's place in the folder, and its path. Links are never followed."""
    try:
        entries = list(os.scandir(folder))
    except OSError:
        yield inside, str(folder)
        return
    for entry in (entry for entry in entries if not is_litter(entry.name)):
        if entry.is_dir(follow_symlinks=False):
            yield from _files(entry.path, (*inside, entry.name))
        elif entry.is_file(follow_symlinks=False):
            yield (*inside, entry.name), entry.path


def files_digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for place, path in sorted(_files(folder)):
        if place != (STAMP,):
            digest.update(os.fsencode("/".join(place)))
            try:
                with Path(path).open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
            except OSError:  # grading says so
                digest.update(b"?")
    return digest.hexdigest()


def read_stamp(folder: Path) -> str | None:
    """None if there is no timestamp.txt, and empty if it cannot be read."""
    try:
        return (folder / STAMP).read_text(encoding="utf-8-sig", errors="replace").strip()[:100]
    except OSError as error:
        is_absent = isinstance(error, FileNotFoundError) and not (folder / STAMP).is_symlink()
        return None if is_absent else ""


def is_sample(student: str, folder: Path) -> bool:
    if not SAMPLE_ID.fullmatch(student):
        return False
    return any(SAMPLE_LABEL in path.read_bytes() for path in folder.glob("*.ipynb"))


def assignments_handed_in(course: Course) -> list[str]:
    names = sorted(path.name for path in course.root.glob("source/*/") if not is_litter(path.name))
    return [name for name in names if any(_folders(course, name))]


def _folders(course: Course, assignment: str) -> Iterator[tuple[str, Path, str]]:
    """Each student who has a folder, its path, and why it cannot be opened if it cannot."""
    top = course.root / "submitted"
    for parent in top.iterdir() if top.is_dir() else ():
        student, folder, problem = parent.name, parent / assignment, ""
        if student.startswith(".") or is_litter(student):
            continue
        try:
            if not stat.S_ISDIR(folder.stat().st_mode):
                problem = "it is not a folder"
            elif not os.access(folder, os.R_OK | os.X_OK):
                problem = "permission denied"
        except (FileNotFoundError, NotADirectoryError):
            if parent.exists() and not folder.is_symlink():
                continue
            problem = "it is a link that leads nowhere"
        except OSError as error:
            problem = str(error.strerror).lower()
        yield student, folder, problem


def _signature(folder: Path) -> str:
    """Differs if a file has changed. Empty if that cannot be relied on."""
    try:
        files = sorted((place, os.lstat(path)) for place, path in _files(folder))
    except OSError:
        return ""
    marks = [(place, s.st_size, s.st_ino, s.st_mtime_ns, s.st_ctime_ns) for place, s in files]
    newest = max((max(mark[-2:]) for mark in marks), default=0)
    if time.time_ns() - newest < SETTLED_NANOSECONDS:
        return ""
    return hashlib.sha256(repr(marks).encode()).hexdigest()[:16]


def take_in_folders(course: Course, record: Record, assignment: str) -> None:
    """A folder that was made or changed by hand becomes an attempt. Needs a transaction."""
    history = [attempt for attempt in record.of(Attempt, assignment) if attempt.counts]
    last = {attempt.student: attempt for attempt in history}
    held = {attempt.student: attempt for attempt in history if attempt.files}
    seen, signatures = record.memo(f"folders/{assignment}"), {}
    for student, path, problem in sorted(_folders(course, assignment)):
        before = last.get(student)
        if problem:
            note = f"submitted/{student}/{assignment} cannot be opened: {problem}."
            _withdraw(record, before or by_hand(assignment, student, "", None, None), note)
            continue
        signature = _signature(path)
        if not (before and signature and seen.get(student) == [signature, before.serial]):
            files, stamp = _contents(path)
            if before is None or (before.files, before.stamp) != (files, stamp):
                before = by_hand(assignment, student, files, stamp, held.get(student))
                before.is_sample = is_sample(student, path)
                record.add(before)
        signatures[student] = [signature, before.serial]
    record.keep_memo(f"folders/{assignment}", signatures)


def withdraw_absent(course: Course, record: Record, assignment: str) -> None:
    """Only grading does this: an instructor may clear submitted/ out and still add up the term."""
    last = {a.student: a for a in record.of(Attempt, assignment) if a.counts}
    for student in sorted(
        last.keys() - {student for student, _, _ in _folders(course, assignment)}
    ):
        _withdraw(record, last[student], WITHDRAWN)


def _withdraw(record: Record, last: Attempt, note: str) -> None:
    if last.files or last.person.notes != [note]:
        gone = by_hand(last.assignment, last.student, "", None, None)
        gone.person, gone.is_sample = replace(last.person, notes=[note]), last.is_sample
        record.add(gone)


def unknown_files() -> str:
    """In place of the digest of files that are no longer there."""
    return f"unknown-{uuid4().hex}"


def by_hand(
    assignment: str, student: str, files: str, stamp: str | None, before: Attempt | None
) -> Attempt:
    """A repair keeps what the LMS said of the attempt, so that its lateness does not vanish."""
    if before is None:
        person = Person(ids={"label": student})
        before = Attempt(assignment=assignment, student=student, files="", person=person)
    attempt = replace(before, files=files, stamp=stamp, source=BY_HAND, repeats=before.origin)
    if stamp is not None and stamp != before.stamp:
        attempt.time = ""
        if files != before.files:
            attempt.repeats = 0
    return attempt
