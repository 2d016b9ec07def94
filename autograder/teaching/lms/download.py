"""From an LMS download to submitted/STUDENT/ASSIGNMENT/."""

import os
import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.core.folder import COURSE, CourseError
from autograder.core.text import printable
from autograder.teaching.lms.archives import DownloadedFile, Unpacker
from autograder.teaching.lms.hand_ins import (
    EARLIER,
    HandIn,
    ParsedDownload,
    laid_out,
    with_zips_unpacked,
)
from autograder.teaching.lms.recognition import recognise
from autograder.teaching.lms.system import System
from autograder.teaching.record.facts import BY_HAND, Account, Attempt, AttemptResult
from autograder.teaching.record.folders import STAMP, files_digest, incoming, is_sample
from autograder.teaching.roster.student_ids import StudentIds
from autograder.teaching.roster.times import computers_zone, in_zone, nbgrader_timestamp
from autograder.teaching.scores.policy import Policy, policy_for
from autograder.teaching.scores.week import is_older
from autograder.teaching.term.access import Term


@dataclass
class ImportSummary:
    system: str
    students: list[str]
    unplaced: list[tuple[str, str]]  # a file, and the reason
    replaced: dict[str, str] = field(default_factory=dict)  # student -> where the old files go
    remarks: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        count, moved = len(self.students), self.replaced.items()
        lines = [f"Recognised {self.system}: {count} submission{'' if count == 1 else 's'}."]
        lines += self.remarks
        lines += [f"Replaced the files of {s}. The old ones are in {p}." for s, p in moved]
        lines += [f"Not placed: {name}: {reason}." for name, reason in sorted(self.unplaced)]
        return [printable(line) for line in lines]


def import_download(term: Term, assignment: str, download: Path, most_mb: int) -> ImportSummary:
    """Adds the attempts. Their files wait until the record is saved and `place_incoming` is run."""
    course = term.course
    if (course.root / "submitted").resolve().is_relative_to(download.resolve()):
        raise CourseError(
            f"{download} is, or holds, this course's submitted/ folder. Give only the download, "
            f"or run `{COURSE} grade {assignment}` alone to grade what is in submitted/."
        )
    people = [person for student in term.the_class.students for person in student.aliases]
    known_ids = {value for person in people for value in person.ids.values()}
    with tempfile.TemporaryDirectory(prefix="course-download-") as scratch:
        unpacker = Unpacker(Path(scratch), most_mb)
        system, parsed = recognise(unpacker, download, assignment, known_ids)
        hand_ins = _latest(parsed, unpacker)
        students = _student_ids(term, assignment, system, hand_ins)
        for folder in (course.submission(assignment, student) for student in students):
            for path in (folder.parent, folder):
                if os.path.lexists(path) and not path.is_dir():
                    raise CourseError(f"Nothing was imported: {path} is in the way. Remove it.")

        summary = ImportSummary(system.name, students, unpacker.unplaced)
        policy, drafts = policy_for(term.record, term.the_class, assignment), []
        for student, hand_in in zip(students, hand_ins):
            folder = Path(scratch, "students", student)
            attempt = _written(hand_in, folder, policy)
            attempt.assignment, attempt.student = assignment, student
            attempt.system, attempt.source = system.name, f"a download from {system.name}"
            attempt.is_sample = is_sample(student, folder)
            drafts.append((attempt, folder))
        _add_new(term, assignment, drafts, summary)
    if naive := [each.time for each in hand_ins if each.time and not each.time.tzinfo]:
        offset = f"UTC{in_zone(naive[0], policy.zone(computers_zone(naive[0]))):%z}"
        zone = policy.timezone or offset
        summary.remarks.append(f"Its times name no zone and were read as {zone} (see --timezone).")
    return summary


def _latest(parsed: ParsedDownload, unpacker: Unpacker) -> list[HandIn]:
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


def _student_ids(term: Term, name: str, system: System, hand_ins: list[HandIn]) -> list[str]:
    given = {account.key: account.student for account in term.record.of(Account)}
    folders = [path.name for path in term.course.root.glob("submitted/*")]
    ids = StudentIds(given, folders, (s.person for s in term.the_class.students if s.is_listed))
    prefix = system.name.split()[0].lower()
    if system.student_ids:
        students = system.student_ids(ids, name, hand_ins)
    else:
        students = [ids.id_for(f"{prefix}:{each.key}", each.preferred_id) for each in hand_ins]
    for key in sorted(ids.given.keys() - given.keys()):
        term.record.add(Account(key=key, student=ids.given[key]))
    return students


def _written(hand_in: HandIn, folder: Path, policy: Policy) -> Attempt:
    folder.mkdir(parents=True)
    for path, entry in laid_out(hand_in.files).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(entry.file, folder / path)
    attempt = Attempt(files=files_digest(folder), person=hand_in.person, is_late=hand_in.is_late)
    attempt.series, attempt.order, attempt.lms_name = hand_in.series, hand_in.order, hand_in.source
    if time := hand_in.time:
        attempt.time, attempt.zone = time.isoformat(), computers_zone(time)
        attempt.stamp = nbgrader_timestamp(in_zone(time, policy.zone(attempt.zone)))
        (folder / STAMP).write_bytes(f"{attempt.stamp}\n".encode())
    return attempt


def _identity(attempt: Attempt) -> tuple[str, int, bool | None]:
    return attempt.files, attempt.order, attempt.is_late


def _add_new(
    term: Term, assignment: str, drafts: list[tuple[Attempt, Path]], summary: ImportSummary
) -> None:
    history = defaultdict(list)
    for attempt in term.record.of(Attempt, assignment):
        history[attempt.student].append(attempt)
    # Where the LMS gives no order, a download is an old one if it holds nothing new at all.
    is_repeated = all(_identity(a) in map(_identity, history[a.student]) for a, _ in drafts)
    for attempt, folder in drafts:
        student, earlier = attempt.student, history[attempt.student]
        counted = [a for a in earlier if a.counts]
        current = counted[-1] if counted and counted[-1].files else None
        downloaded = [a for a in counted if a.source != BY_HAND]
        if current and downloaded and _identity(downloaded[-1]) == _identity(attempt):
            continue  # which also leaves any repair by hand alone
        same = next((a for a in earlier if _identity(a)[:2] == _identity(attempt)[:2]), None)
        is_old = current and (is_older(attempt, than=current) or (same and is_repeated))
        if current and is_old and not _is_for_another_assignment(term, current, attempt):
            attempt.counts = False
            summary.remarks.append(
                f"Kept the later attempt of {student} that was imported before. To go back to "
                f"this one, remove submitted/{student}/{assignment} and import again."
            )
            if same:
                continue
        if same and (attempt.order or not current):
            attempt.repeats = same.origin
        term.record.add(attempt)
        incoming(term.course, attempt).parent.mkdir(exist_ok=True)
        shutil.move(folder, incoming(term.course, attempt))
        if current and attempt.counts and current.files != attempt.files:
            summary.replaced[student] = f"grades/{assignment}/replaced/{student}"


def _is_for_another_assignment(term: Term, current: Attempt, new: Attempt) -> bool:
    """The wrong week's download may have been given, and its later times must not win."""
    if current.series == new.series:
        return False
    results = term.record.of(AttemptResult, current.assignment)
    own = [r for r in results if (r.student, r.files) == (current.student, current.files)]
    return bool(own) and own[-1].outcome.status == "unreadable"
