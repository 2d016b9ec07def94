"""From an LMS download to submitted/STUDENT/ASSIGNMENT/."""

import hashlib
import itertools
import os
import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from pathlib import Path

from autograder.core.folder import COURSE, Course, CourseError
from autograder.core.text import printable
from autograder.teaching.lms.archives import DownloadedFile, Unpacker
from autograder.teaching.lms.attempts import (
    EARLIER,
    Attempt,
    ParsedDownload,
    laid_out,
    with_zips_unpacked,
)
from autograder.teaching.lms.recognition import recognise
from autograder.teaching.lms.system import System
from autograder.teaching.roster.deadlines import load_policy
from autograder.teaching.roster.people import Receipt, read_receipts, write_receipts
from autograder.teaching.roster.student_ids import StudentIds
from autograder.teaching.roster.submission_times import read_listed_times, write_listed_times
from autograder.teaching.roster.times import in_zone, nbgrader_timestamp


@dataclass
class ImportSummary:
    system: str
    students: list[str]
    unplaced: list[tuple[str, str]]  # a file, and the reason
    replaced: dict[str, str] = field(default_factory=dict)  # student -> where the old files went
    remarks: list[str] = field(default_factory=list)
    has_times: bool = False

    def lines(self) -> list[str]:
        count, moved = len(self.students), self.replaced.items()
        lines = [f"Recognised {self.system}: {count} submission{'s' * (count != 1)}."]
        lines += self.remarks
        lines += [f"Replaced the files of {s}; the old ones are in {p}." for s, p in moved]
        lines += [f"Not placed: {name}: {reason}." for name, reason in sorted(self.unplaced)]
        return [printable(line) for line in lines]


def import_download(course: Course, assignment: str, download: Path, most_mb: int) -> ImportSummary:
    """Nothing in the course changes until the whole download has been read within the limits."""
    submitted = (course.root / "submitted").resolve()
    if submitted.is_relative_to(download.resolve()):
        raise CourseError(
            f"{download} is, or holds, this course's submitted/ folder. Give only the download, "
            f"or run `{COURSE} grade {assignment}` alone to grade what is in submitted/."
        )
    with tempfile.TemporaryDirectory(prefix="course-download-") as scratch:
        unpacker = Unpacker(Path(scratch), most_mb)
        system, parsed = recognise(unpacker, download, assignment)
        attempts = _latest(parsed, unpacker)
        course.grades(assignment).mkdir(parents=True, exist_ok=True)
        students = _student_ids(StudentIds(course), assignment, system, attempts)
        summary = ImportSummary(system.name, students, unpacker.unplaced)
        _place_all(course, assignment, attempts, summary)
        _forget_times(course, assignment, summary)
    return summary


def _latest(parsed: ParsedDownload, unpacker: Unpacker) -> list[Attempt]:
    """Each person's last attempt that holds a notebook, or failing that their last."""
    by_person = defaultdict(list)
    for attempt in sorted(parsed.attempts, key=lambda attempt: (attempt.key, -attempt.order)):
        by_person[attempt.key].append(attempt)
    chosen, unused = [], list[DownloadedFile]()
    for attempts in by_person.values():
        if len(attempts) > 1 and not all(attempt.order for attempt in attempts):
            files = [((a.source, *path), entry) for a in attempts for path, entry in a.files]
            attempts = [replace(attempts[-1], files=files)]
            attempts[0].person.notes.append("The order of the attempts is unknown: all were kept.")
        for best in attempts:
            files = with_zips_unpacked(best.files, unpacker, best.person.notes)
            if any(entry.suffix == ".ipynb" for _, entry in files):
                break
        else:
            best = attempts[0]
            files = files if len(attempts) == 1 else best.files
        if best is not attempts[0]:
            best.person.notes.append("The last attempt held no notebook, so an earlier one counts.")
        for other in attempts:
            if other.order > best.order:
                why = "its attempt holds no notebook"
                unpacker.unplaced += [(str(entry), why) for _, entry in other.files]
            elif other is not best:
                unused += [entry for _, entry in other.files]
        chosen.append(replace(best, files=files))
    # A group's earlier attempt may still be the latest of one of its members.
    used = {entry for attempt in chosen for _, entry in attempt.files}
    unpacker.unplaced += [(str(entry), EARLIER) for entry in set(unused) - used]
    return chosen


def _student_ids(ids: StudentIds, name: str, system: System, attempts: list[Attempt]) -> list[str]:
    prefix = system.name.split()[0].lower()
    if system.student_ids:
        students = system.student_ids(ids, name, attempts)
    else:
        students = [ids.id_for(f"{prefix}:{a.key}", a.preferred_id) for a in attempts]
    ids.save()
    return students


def _place_all(
    course: Course, assignment: str, attempts: list[Attempt], summary: ImportSummary
) -> None:
    policy, receipts = load_policy(course, assignment), read_receipts(course, assignment)
    draft = course.grades(assignment) / ".incoming"
    for folder in (course.submission(assignment, student) for student in summary.students):
        for path in (folder.parent, folder):
            if os.path.lexists(path) and not path.is_dir():
                raise CourseError(f"Nothing was imported: {path} is in the way, and no folder.")
    for student, attempt in zip(summary.students, attempts):
        folder = course.submission(assignment, student)
        time = attempt.time.isoformat() if attempt.time else ""
        digest = _write(attempt, draft, policy.zone)
        old = receipts.get(student) if folder.is_dir() else None
        if old and old.series and old.series == attempt.series and old.order > attempt.order > 0:
            summary.remarks.append(
                f"Kept the later attempt of {student} that was imported before. To go back to "
                f"this one, remove submitted/{student}/{assignment} and import again."
            )
            continue
        # The same attempt again leaves the folder alone, with any repair made to it by hand.
        is_same = old and (old.digest, old.time) == (digest, time)
        if not is_same and (aside := _swap_in(draft, folder, draft.parent / "replaced" / student)):
            summary.replaced[student] = aside.relative_to(course.root).as_posix()
        place = attempt.series, attempt.order, attempt.source
        receipts[student] = Receipt(attempt.person, summary.system, digest, time, *place)
    shutil.rmtree(draft, ignore_errors=True)
    write_receipts(course, assignment, receipts)

    times = [attempt.time for attempt in attempts if attempt.time]
    if naive := [time for time in times if not time.tzinfo]:
        zone = policy.timezone or f"UTC{in_zone(naive[0], policy.zone):%z}"
        summary.remarks.append(f"Its times name no zone and were read as {zone} (see --timezone).")
    summary.has_times = bool(times)


def _forget_times(course: Course, assignment: str, summary: ImportSummary) -> None:
    """A time from a table was that of the files that have been replaced."""
    times = read_listed_times(course, assignment)
    if outdated := sorted(times.keys() & summary.replaced.keys()):
        write_listed_times(course, assignment, {s: times[s] for s in times.keys() - outdated})
        summary.remarks.append(f"The --times of {', '.join(outdated)} were for their old files.")


def _write(attempt: Attempt, folder: Path, zone: tzinfo) -> str:
    """Returns the digest of the student's files."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for path, entry in laid_out(attempt.files).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(entry.file, folder / path)
    digest = _digest(folder)
    if attempt.time:
        (folder / "timestamp.txt").write_bytes(nbgrader_timestamp(in_zone(attempt.time, zone)))
    return digest


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            with path.open("rb") as file:
                digest.update(os.fsencode(path.relative_to(folder).as_posix()))
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _swap_in(draft: Path, folder: Path, earlier_versions: Path) -> Path | None:
    """Returns where the folder's earlier content went, if it had to go."""
    aside = None
    if folder.exists():
        if _digest(folder) == _digest(draft):
            return None
        earlier_versions.mkdir(parents=True, exist_ok=True)
        aside = next(p for n in itertools.count(1) if not (p := earlier_versions / str(n)).exists())
        shutil.move(folder, aside)
    folder.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(draft, folder)
    return aside
