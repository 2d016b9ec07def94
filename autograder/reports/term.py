"""The term page: who is falling behind, and which mistakes persist."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.checking.symptoms import Symptom
from autograder.core.folder import Course, write_if_changed
from autograder.core.scorecard.records import StudentRecord
from autograder.reports.page_templates import fill
from autograder.teaching.scores.totals import TermRow, Total

RECENT = 3  # assignments
LOW, FALL = 0.5, 0.25  # shares of the points
# Each named mistake ends by pointing to the section that teaches its idea.
SECTION = re.compile(r"See ('.+' in lesson \w+)\.$")
# Faults that mean the same in any exercise.
HABITS = {
    Symptom.MODIFIED_INPUT: "Changes the function's input in place",
    Symptom.NOTEBOOK_VARIABLE: "Reads the notebook's variables in place of the arguments",
    Symptom.NO_RETURN: "Returns nothing",
    Symptom.WRONG_SHAPE: "Returns the wrong shape",
    Symptom.ROWS_LOST: "Loses rows",
    Symptom.ROWS_ADDED: "Returns too many rows",
    Symptom.COLUMN_COUNT: "Returns the wrong number of columns",
    Symptom.REORDERED: "Returns rows in the wrong order",
    Symptom.MISALIGNED: "Confuses index labels with positions",
    Symptom.NOT_FINITE: "Returns NaN or infinity",
    Symptom.TIMEOUT: "Writes a loop that does not end",
}

Term = Mapping[str, Mapping[str, StudentRecord]]  # by assignment, in order, and by student


@dataclass
class StudentTerm:
    name: str
    weeks: dict[str, StudentRecord] = field(default_factory=dict)
    shares: dict[str, float | None] = field(default_factory=dict)  # of each week's points
    concerns: list[str] = field(default_factory=list)
    total: Total | None = None


@dataclass
class Recurrence:
    """One mistake, or the mistakes about one idea."""

    title: str
    students: dict[str, set[str]] = field(default_factory=dict)  # by assignment
    messages: dict[str, str] = field(default_factory=dict)  # one for each assignment

    @property
    def repeaters(self) -> list[str]:
        everyone = sorted(set().union(*self.students.values()))
        return [s for s in everyone if sum(s in week for week in self.students.values()) > 1]


def write_term_page(course: Course, weeks: Sequence[str], rows: Sequence[TermRow]) -> Path:
    term = {
        week: {r.student.id: r.records[week] for r in rows if week in r.records} for week in weeks
    }
    path, students = course.grades() / "term.html", students_in(term)
    for row in rows:
        students[row.student.id].total = row.total
    page = fill(
        "term.html",
        medians=_medians(term, students),
        students=students,
        behind=sorted((s for s in students.values() if s.concerns), key=lambda s: -len(s.concerns)),
        recurrences=recurrences(term),
        recent=min(RECENT, len(term)),
        low=LOW,
    )
    write_if_changed(path, page.encode(errors="replace"))
    return path


def share_earned(record: StudentRecord) -> float | None:
    """Of the points that are decided so far, before any late penalty."""
    if record.ruling and record.score is not None and record.max_score:
        return record.score / record.max_score
    if record.is_excused or (record.status == "unreadable" and record.score is None):
        return None
    scores = [(exercise.score, exercise.max_score) for exercise in record.exercises]
    scores += [(w.score, w.max_score) for w in record.written if w.score is not None]
    possible = sum(maximum for _, maximum in scores)
    return sum(score for score, _ in scores) / possible if possible else None


def _medians(term: Term, students: Mapping[str, StudentTerm]) -> dict[str, float | None]:
    medians = {}
    for name in term:
        known = [share for s in students.values() if (share := s.shares.get(name)) is not None]
        medians[name] = statistics.median(known) if known else None
    return medians


def students_in(term: Term) -> dict[str, StudentTerm]:
    students: dict[str, StudentTerm] = {}
    for assignment, records in term.items():
        for key, record in records.items():
            student = students.setdefault(key, StudentTerm(key))
            student.name, student.weeks[assignment] = record.name or student.name, record
            student.shares[assignment] = share_earned(record)
    medians = _medians(term, students)
    for student in students.values():
        student.concerns = list(_concerns(student, medians))
    return dict(sorted(students.items(), key=lambda pair: pair[1].name.casefold()))


def _concerns(student: StudentTerm, medians: dict[str, float | None]) -> Iterator[str]:
    """One bad week is not falling behind, unless it is the latest and nothing came."""
    weeks = list(medians)
    handed_in = {name for name, record in student.weeks.items() if record.has_feedback}
    shares = {name: share for name, share in student.shares.items() if share is not None}
    missed = [name for name in weeks[-RECENT:] if name not in handed_in]
    low = [name for name in weeks[-RECENT:] if shares.get(name, 1) < LOW]
    if len(missed + low) >= min(2, len(weeks)) or weeks[-1] in missed:
        if missed:
            yield f"Nothing handed in for {', '.join(missed)}."
        if low:
            yield f"Under half of the points in {', '.join(low)}."
    # Against the class, so that a hard week is not everyone's fall.
    gaps = [share - (medians[name] or 0) for name, share in shares.items()]
    if len(gaps) > 2 and max(gaps[-2:]) < min(statistics.mean(gaps[:-2]) - FALL, 0):
        yield "Compared with the class, their last two scores have fallen a long way."


def recurrences(term: Term) -> list[Recurrence]:
    """Those seen in more than one assignment; first, those that the same students repeat."""
    found: dict[str, Recurrence] = {}
    for assignment, records in term.items():
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for student, record in records.items():
            for title, message in set(_faults(record)):
                recurrence = found.setdefault(title, Recurrence(title))
                recurrence.students.setdefault(assignment, set()).add(student)
                counts[title][message] += 1
        for title, messages in counts.items():
            found[title].messages[assignment] = max(sorted(messages), key=messages.__getitem__)
    lasting = [recurrence for recurrence in found.values() if len(recurrence.students) > 1]
    return sorted(
        lasting, key=lambda r: (-len(r.repeaters), -sum(map(len, r.students.values())), r.title)
    )


def _faults(record: StudentRecord) -> Iterator[tuple[str, str]]:
    for part in (part for exercise in record.exercises for part in exercise.failed_parts):
        if part.symptom in HABITS:
            yield HABITS[part.symptom], ""
        if len(part.mistakes) == 1:  # or else it is not known which was made
            (message,) = part.mistakes.values()
            section = SECTION.search(message)
            yield (
                (f"Mistakes about {section[1]}", message[: section.start()])
                if section
                else (message, "")
            )
