"""Put marks into the record. One that is in doubt is listed, and changes nothing."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.core.folder import COURSE
from autograder.teaching.marking.agreement import adds_nothing, disagree, is_same, joined
from autograder.teaching.marking.mark_files import TABLE, OfferedMark, read_marks
from autograder.teaching.marking.questions import MarkedQuestion, marked_questions, pseudonym
from autograder.teaching.record.facts import AttemptResult, Mark
from autograder.teaching.roster.matches import squashed
from autograder.teaching.roster.tables import parse_number
from autograder.teaching.scores.students import Student
from autograder.teaching.term.access import Term

ENTERED, KNOWN = "entered", "there already"


class MarkRefused(Exception):
    """Says why one mark cannot be entered."""


class MarkClash(Exception):
    """Says how one mark differs from another person's."""


@dataclass
class MarksEntered:
    counts: Counter[str] = field(default_factory=Counter)
    replaced: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    clashes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        others = [f", {n} {kind}" for kind, n in self.counts.items() if kind != ENTERED]
        lines = [f"Marks: {self.counts[ENTERED]} entered{''.join(others)}."]
        for heading, listed in (
            ("Replaced:", self.replaced),
            ("Refused:", self.refused),
            (
                "These clash, and the earlier mark stands. To change it, add --replace:",
                self.clashes,
            ),
        ):
            lines += [heading, *(f"  {line}" for line in listed)] if listed else []
        return lines


def import_marks(term: Term, assignment: str, files: list[Path], may_replace: bool) -> MarksEntered:
    """A file that cannot be read stops them all, before any mark is entered."""
    marks = [mark for path in files for mark in read_marks(path, assignment)]
    term.require_graded(assignment)
    term.catch_up(assignment)
    # Each marker's newest save goes first, so that only their last word can clash with another's.
    marks.sort(key=lambda mark: (mark.saved, mark.modified), reverse=True)
    return _Import(term, assignment, may_replace).enter(marks)


def version_code(version: str) -> str:
    """Short enough to type, and never taken for a number by a spreadsheet."""
    return f"v{version[:6]}"


class _Import:
    def __init__(self, term: Term, assignment: str, may_replace: bool) -> None:
        self.record, self.may_replace = term.record, may_replace
        self.week = week = term.week(assignment)
        self.questions, self.answers = marked_questions(week.master), week.answers
        self.authors = {pseudonym(assignment, s): s for s in week.in_folder}
        self.results: dict[str, list[AttemptResult]] = {}
        for result in self.record.of(AttemptResult, assignment):
            self.results.setdefault(result.student, []).append(result)
        self.first_serial = self.record.last_serial + 1
        self.outcome = MarksEntered()

    def enter(self, marks: list[OfferedMark]) -> MarksEntered:
        for offered in marks:
            where = offered.place
            if not offered.mark:
                self.outcome.counts["left blank"] += 1
                continue
            try:
                student = self._student(offered)
                where += f", {student.id}"
                question = self._question(offered.question)
                if len(self.questions) > 1:
                    where += f", {question.name}"
                self.outcome.counts[self._enter(offered, question, student, where)] += 1
            except MarkRefused as cause:
                self.outcome.refused.append(f"{where}: {cause}.")
            except MarkClash as cause:
                self.outcome.clashes.append(f"{where}: {cause}.")
        return self.outcome

    def _student(self, offered: OfferedMark) -> Student:
        if offered.page:
            folder = self.authors.get(offered.student)
            found = [self.week.the_class.by_key[folder]] if folder else []
        else:  # grades.csv puts a quotation mark before what a spreadsheet would run
            found = self.week.the_class.find(offered.student.removeprefix("'"))
        if len(found) != 1:
            options = " or ".join(student.id for student in found)
            cause = f"could be {options}" if found else "is nobody in this class"
            raise MarkRefused(f'"{offered.student}" {cause}')
        if not self.week.shares(found[0]):
            raise MarkRefused(f"{found[0].id} has handed nothing in")
        return found[0]

    def _question(self, text: str) -> MarkedQuestion:
        found = [q for q in self.questions if text == q.key] or [
            q for q in self.questions if squashed(text) in ("", squashed(q.name), squashed(q.title))
        ]
        if len(found) != 1:
            is_ambiguous = len({q.name for q in self.questions}) < len(self.questions)
            names = ", ".join(q.key if is_ambiguous else q.name for q in self.questions)
            raise MarkRefused(f"a column titled question must name one of {names}")
        return found[0]

    def _enter(
        self, offered: OfferedMark, question: MarkedQuestion, student: Student, where: str
    ) -> str:
        """Returns what became of it."""
        shares, cell = self.week.shares(student), question.key
        folders = self.week.folders_sharing(shares[-1].attempt.student)
        mark = _as_mark(offered, question, self.week.name)
        made = [m for folder in folders for m in self.answers.marks[folder] if m.cell == cell]
        # The same file again changes nothing, whatever has happened to the answer since.
        sharing = {f for share in shares for member in share.members for f in member.accounts}
        theirs = [m for m in made if m.student in sharing]
        if any(m.batch == mark.batch and m.serial < self.first_serial for m in theirs):
            return KNOWN

        if offered.page:
            results = self.results.get(self.authors[offered.student], [])
            result = _marked_on_a_page(offered.page.answer, cell, results)
        else:
            tabled = [m for m in theirs if m.marker == TABLE]
            if (
                tabled
                and is_same(mark, max(tabled, key=lambda m: m.serial))
                and not offered.version
            ):
                return KNOWN
            result = self._marked_in_a_table(offered.version, cell, student)
        mark.student, mark.files = result.student, result.files
        own = [m for m in made if m.marker == mark.marker and self.answers.is_about(m, result)]
        standing = self.answers.standing(result, cell, folders)
        verdict = self._weigh(mark, offered, own, standing, where)
        if verdict == ENTERED and not any(self.answers.is_about(mark, s.attempt) for s in shares):
            raise MarkRefused(
                "it was made on an older answer, which has changed since. It counts only if that "
                f"answer comes back. To mark the new one, run `{COURSE} marks {self.week.name}`"
            )
        return verdict

    def _marked_in_a_table(self, code: str, cell: str, student: Student) -> AttemptResult:
        """A table does not show which answer its marker saw, so there must have been only one."""
        week, answers = self.week, self.answers
        shares = week.shares(student)
        current = shares[-1].attempt
        if (result := answers.result(current)) is None:
            raise MarkRefused(f"the work is not graded yet. Run `{COURSE} grade {week.name}`")
        owners = {member for share in shares for member in share.members}
        versions: dict[str, AttemptResult | None] = {}
        for attempt in (a for owner in owners for a in week.history.get(owner, ()) if a.files):
            earlier = answers.result(attempt)
            if not earlier or earlier.outcome.status != "unreadable":
                versions[version_code(answers.version(attempt, cell))] = earlier
        latest = version_code(answers.version(current, cell))
        versions[latest] = result
        if marked := versions.get(code.lower()) if code else (len(versions) == 1 and result):
            return marked
        raise MarkRefused(
            "the answer has changed, and the table does not say which version was marked. If the "
            f"mark is for the latest answer, add a column titled version, with {latest} in this row"
        )

    def _weigh(
        self, mark: Mark, offered: OfferedMark, own: list[Mark], standing: list[Mark], where: str
    ) -> str:
        """Against the same marker's earlier word, and against the marks that count now."""
        last = max(own, key=lambda m: (m.saved, m.serial), default=None) if offered.page else None
        if last and (last.saved > mark.saved or last.serial >= self.first_serial):
            return "older than that marker's last save"
        if (last and is_same(mark, last)) or adds_nothing(mark, offered, standing):
            self.answers.note(self.record.add(replace(mark, counts=False)))
            return KNOWN

        rivals = [other for other in standing if disagree(mark, offered, other)]
        is_own = bool(last) and all(other.marker == mark.marker for other in standing)
        # A page shows a mark that was made on other points, so it may settle that.
        settles = bool(offered.page) and all(
            other.out_of != mark.out_of or len(standing) > 1 for other in rivals
        )
        is_forced = self.may_replace and all(other.serial < self.first_serial for other in rivals)
        if rivals and not (is_own or settles or is_forced):
            raise MarkClash(_difference(mark, rivals[-1], self.first_serial))
        for other in standing[-1:]:
            mark.extra_credit = other.extra_credit
            if other.points is None:  # a remark that was left without a mark
                mark.comment = joined(other.comment, mark.comment)
            elif offered.comment is None or not (mark.comment or rivals):
                mark.comment = other.comment
            if other.points is not None:
                change = f"{other.points:g} is now {mark.points:g}"
                if other.points == mark.points:
                    change = "a new comment or new ticks"
                self.outcome.replaced.append(f"{where}: {change}.")
        mark.replaces = [other.serial for other in standing]
        self.answers.note(self.record.add(mark))
        return ENTERED


def _as_mark(offered: OfferedMark, question: MarkedQuestion, assignment: str) -> Mark:
    mark = Mark(assignment=assignment, files="", cell=question.key, source=offered.place)
    if page := offered.page:
        if (page.out_of, page.lines) != (question.points, [x.points for x in question.rubric]):
            raise MarkRefused("the question's points have changed since the page was made")
        mark.ticks = [replace(line, earned=t) for line, t in zip(question.rubric, page.ticks)]
    mark.points, mark.out_of = _points(offered.mark, question.points), question.points
    mark.comment, mark.marker = offered.comment or "", offered.marker
    mark.saved, mark.batch = offered.saved, offered.batch
    return mark


def _marked_on_a_page(version: str, cell: str, results: list[AttemptResult]) -> AttemptResult:
    for result in reversed(results):
        if result.answers.get(cell, result.files) == version:
            return result
    raise MarkRefused("it was made on an older answer, which has changed since")


def _difference(mark: Mark, other: Mark, first_serial: int) -> str:
    place = other.source if other.serial >= first_serial else f"the gradebook, from {other.source}"
    if other.points == mark.points and other.out_of == mark.out_of:
        return f"{mark.points:g} in {place} too, but with another comment"
    return f"{mark.points:g} here, and {other.points:g} in {place}"


def _points(text: str, most: float) -> float:
    """Such as 3, 2,5 or 3/4."""
    earned, slash, out_of = text.partition("/")
    points = parse_number(earned, decimal_comma="," in earned)
    if points is None:
        raise MarkRefused(f'"{text}" is not a number')
    if not 0 <= points <= most or (slash and parse_number(out_of) != most):
        raise MarkRefused(f"{text} is out of range: the question has 0 to {most:g} points")
    return points
