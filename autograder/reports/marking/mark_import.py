"""Put marks into the gradebook. One that is in doubt is listed, and changes nothing."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.core.folder import Course
from autograder.core.scorecard.records import StudentRecord
from autograder.core.scorecard.totals import CellGrade
from autograder.reports.answer_cells import answer_cells, answer_digest
from autograder.reports.marking.mark_files import OfferedMark, PageContext, read_marks
from autograder.reports.marking.questions import MarkedQuestion, marked_questions, pseudonym
from autograder.reports.pages import write_reports
from autograder.teaching.gradebook.class_grades import open_store, records_in
from autograder.teaching.gradebook.hand_marks import MarkBasis, enter_comment, enter_mark
from autograder.teaching.gradebook.store import ResultStore
from autograder.teaching.roster.matches import Directory, squashed
from autograder.teaching.roster.people import known_people
from autograder.teaching.roster.tables import parse_number


class MarkRefused(Exception):
    """Says why one mark cannot be entered."""


class MarkClash(Exception):
    """Says how one mark differs from the gradebook's."""


@dataclass
class MarksEntered:
    counts: Counter[str] = field(default_factory=Counter)
    replaced: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    clashes: list[str] = field(default_factory=list)
    awaiting: int = 0

    def lines(self) -> list[str]:
        others = [f", {n} {kind}" for kind, n in self.counts.items() if kind != "entered"]
        lines = [f"Marks: {self.counts['entered']} entered{''.join(others)}."]
        for heading, listed in (
            ("Replaced:", self.replaced),
            ("Refused:", self.refused),
            (
                "These clash, and the earlier mark stands. To change it, add --replace:",
                self.clashes,
            ),
        ):
            lines += [heading, *(f"  {line}" for line in listed)] if listed else []
        rest = f"Answers that still await a mark: {self.awaiting}."
        return [*lines, f"{rest} grades.csv, the feedback and the report are up to date."]


def import_marks(
    course: Course, assignment: str, files: list[Path], may_replace: bool
) -> MarksEntered:
    """A file that cannot be read stops them all, before any mark is entered."""
    marks = [mark for path in files for mark in read_marks(path, assignment)]
    with open_store(course, assignment) as store:
        outcome = _Import(course, store, records_in(course, store), may_replace).enter(marks)
        records = records_in(course, store)
        write_reports(course, assignment, records, store.master)
    outcome.awaiting = sum(w.needs_marker for r in records if not r.submitter for w in r.written)
    return outcome


class _Import:
    def __init__(
        self, course: Course, store: ResultStore, records: list[StudentRecord], may_replace: bool
    ) -> None:
        self.course, self.store, self.may_replace = course, store, may_replace
        self.assignment = store.master.assignment
        self.questions, self.stored = marked_questions(store.master), store.stored()
        self.records = {record.student: record for record in records}
        self.authors = {pseudonym(self.assignment, student): student for student in self.records}
        self.directory = Directory(known_people(course, self.assignment))
        self.places: dict[tuple[str, str], str] = {}  # where this import found each mark
        self.outcome = MarksEntered()

    def enter(self, marks: list[OfferedMark]) -> MarksEntered:
        """In one transaction."""
        for offered in marks:
            where = offered.place
            if not offered.mark:
                self.outcome.counts["left blank"] += 1
                continue
            try:
                record = self._record(offered)
                where += f", {record.student}"
                question = self._question(offered.question)
                where += f", {question.name}" * (len(self.questions) > 1)
                if offered.page:
                    self._require_current(offered.page, question, record)
                self.outcome.counts[self._enter(offered, question, record, where)] += 1
            except MarkRefused as cause:
                self.outcome.refused.append(f"{where}: {cause}.")
            except MarkClash as cause:
                self.outcome.clashes.append(f"{where}: {cause}.")
        self.store.db.commit()
        return self.outcome

    def _record(self, offered: OfferedMark) -> StudentRecord:
        if offered.page:
            found = [self.authors[offered.student]] if offered.student in self.authors else []
        elif offered.student in self.records:
            found = [offered.student]
        else:  # grades.csv puts a quotation mark before what a spreadsheet would run
            found = self.directory.find(offered.student.removeprefix("'"))
        if len(found) != 1 or found[0] not in self.records:
            cause = f"could be {' or '.join(found)}" if found[1:] else "is nobody in this class"
            raise MarkRefused(f'"{offered.student}" {cause}')
        record = self.records[found[0]]
        record = self.records.get(record.submitter, record)
        if record.status == "missing":
            raise MarkRefused(f"{record.student} has handed nothing in")
        return record

    def _question(self, text: str) -> MarkedQuestion:
        found = [q for q in self.questions if text == q.key] or [
            q for q in self.questions if squashed(text) in ("", squashed(q.name), squashed(q.title))
        ]
        if len(found) != 1:
            is_ambiguous = len({q.name for q in self.questions}) < len(self.questions)
            names = ", ".join(q.key if is_ambiguous else q.name for q in self.questions)
            raise MarkRefused(f"a column titled question must name one of {names}")
        return found[0]

    def _require_current(
        self, page: PageContext, question: MarkedQuestion, record: StudentRecord
    ) -> None:
        if (page.out_of, page.lines) != (question.points, [x.points for x in question.rubric]):
            raise MarkRefused("the question's points have changed since the page was made")
        written = question.answer_of(record)
        folder = self.course.autograded(self.assignment, record.student)
        if not written or page.answer != answer_digest(answer_cells(written, folder)):
            raise MarkRefused("it was made on an older answer, which has changed since")

    def _enter(
        self, offered: OfferedMark, question: MarkedQuestion, record: StudentRecord, where: str
    ) -> str:
        """Returns what became of it."""
        submission, written = self.stored[record.student], question.answer_of(record)
        entry, mark = submission.grades[question.key], _mark(offered.mark, question.points)
        ticks = offered.page.ticks if offered.page else []
        lines = [replace(line, earned=tick) for line, tick in zip(question.rubric, ticks)]
        rival = self.places.get((record.student, question.key))
        is_in_doubt = bool(written and written.needs_marker) and entry.mark is not None
        # A page shows the answer as it is now and its earlier comment, so it can settle a doubt.
        is_marked_again = is_in_doubt and bool(offered.page) and not rival
        may_replace = is_marked_again or (self.may_replace and not rival)

        if difference := _difference(entry, mark, offered.comment, rival or "the gradebook"):
            if not may_replace:
                raise MarkClash(difference)
            change = "a new comment" if entry.mark == mark else f"{entry.mark:g} is now {mark:g}"
            self.outcome.replaced.append(f"{where}: {change}.")
        if is_marked_again or (difference and offered.comment):
            comment = offered.comment
        else:
            comment = _joined(entry.comment, offered.comment)

        self.places.setdefault((record.student, question.key), offered.place)
        is_revised = may_replace and (is_in_doubt or lines not in ([], entry.ticks))
        is_new = entry.mark != mark or is_revised
        if is_new:
            basis = MarkBasis(mark, question.points, lines)
            enter_mark(self.store.db, submission.grade_ids[question.key], basis)
        if comment != entry.comment and question.key in submission.comment_ids:
            enter_comment(self.store.db, submission.comment_ids[question.key], comment)
            is_new = True
        entry.mark, entry.comment = mark, comment
        return "entered" if is_new else "there already"


def _difference(earlier: CellGrade, mark: float, comment: str, place: str) -> str:
    """Empty if there is no earlier mark, or the two agree."""
    if earlier.mark not in (None, mark):
        return f"{mark:g} here, and {earlier.mark:g} in {place}"
    if earlier.mark is not None and earlier.comment and comment not in earlier.comment:
        return f"{mark:g} in {place} too, but with another comment"
    return ""


def _joined(earlier: str, comment: str) -> str:
    """Someone may have left a remark without a mark."""
    if comment in earlier or earlier in comment:
        return max(earlier, comment, key=len)
    return f"{earlier}\n\n{comment}"


def _mark(text: str, points: float) -> float:
    """Such as 3, 2,5 or 3/4."""
    earned, slash, out_of = text.partition("/")
    mark = parse_number(earned, decimal_comma="," in earned)
    if mark is None:
        raise MarkRefused(f'"{text}" is not a number')
    if not 0 <= mark <= points or (slash and parse_number(out_of) != points):
        raise MarkRefused(f"{text} is out of range: the question has 0 to {points:g} points")
    return mark
