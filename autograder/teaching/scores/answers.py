"""The result of each attempt, and the marks that count for its answers."""

from collections import defaultdict
from collections.abc import Collection
from hashlib import sha256

from autograder.core.notebook.cells import grade_id, is_hand_marked, squeezed
from autograder.core.scorecard.totals import CellGrade, unmarked_entries
from autograder.core.scoring.master import Master
from autograder.core.scoring.results import NotebookResult
from autograder.teaching.record.facts import Attempt, AttemptResult, Facts, Mark

Work = Attempt | AttemptResult | Mark  # each names a student and their files


def text_digest(text: str) -> str:
    return sha256(squeezed(text).encode()).hexdigest()[:16]


class Answers:
    def __init__(self, facts: Facts, master: Master) -> None:
        self.master = master
        self._templates = {template.name: template for template in master.templates}
        self.tests = {
            f"{template.name}/{label}": test.points
            for template in master.templates
            for label, test in template.tests.items()
        }
        self.written = {
            f"{template.name}/{grade_id(cell)}"
            for template in master.templates
            for cell in filter(is_hand_marked, template.notebook.cells)
        }
        results = facts.of(AttemptResult, master.assignment)
        self._results = {(result.student, result.files): result for result in results}
        self.marks: dict[str, list[Mark]] = defaultdict(list)  # all that were ever made, by folder
        self._replaced: set[int] = set()
        for mark in facts.of(Mark, master.assignment):
            self.note(mark)

    def note(self, mark: Mark) -> None:
        self.marks[mark.student].append(mark)
        self._replaced.update(mark.replaces)

    def result(self, work: Work) -> AttemptResult | None:
        """The latest for these files."""
        return self._results.get((work.student, work.files))

    def fits_the_tests(self, result: AttemptResult) -> bool:
        """False if it was graded before a test was added, or was given other points."""
        if result.stock_scores is not None:
            return self.tests.keys() <= result.stock_scores.keys()
        graded = {
            f"{name}/{label}": part.max_score
            for name, notebook in result.outcome.notebooks.items()
            for label, part in notebook.parts.items()
        }
        return result.outcome.status == "unreadable" or self.tests.items() <= graded.items()

    def version(self, work: Work, cell: str) -> str:
        """Equal for two attempts with the same answer. If that is unknown, all files must be."""
        result = self.result(work)
        if result and cell in self.written:
            return result.answers.get(cell, work.files)
        if result is None or (text := self._text(result, cell)) is None:
            return work.files
        # A test's own points are part of what the marker judged: another cell may have been fixed.
        notebook, _, label = cell.partition("/")
        part = result.outcome.notebooks[notebook].parts.get(label)
        return f"{text_digest(text)} {part.score:g}" if part else text_digest(text)

    def _text(self, result: AttemptResult, cell: str) -> str | None:
        notebook, _, label = cell.partition("/")
        template = self._templates.get(notebook)
        if template and label in template.tests:
            label = template.tests[label].answer
        return result.outcome.notebooks.get(notebook, NotebookResult()).answers.get(label)

    def is_about(self, mark: Mark, work: Work) -> bool:
        """Whether this work holds the answer on which the mark was made."""
        if mark.text_digest:
            text = self._text(result, mark.cell) if (result := self.result(work)) else None
            return text is not None and text_digest(text) == mark.text_digest
        is_same = mark.files == work.files
        return is_same or self.version(mark, mark.cell) == self.version(work, mark.cell)

    def is_replaced(self, mark: Mark) -> bool:
        return mark.serial in self._replaced

    def _not_replaced(self, folders: Collection[str]) -> list[Mark]:
        marks = (mark for folder in folders for mark in self.marks.get(folder, ()))
        kept = (mark for mark in marks if mark.counts and not self.is_replaced(mark))
        return sorted(kept, key=lambda mark: mark.serial)

    def standing(self, work: Work, cell: str, folders: Collection[str]) -> list[Mark]:
        """The marks on this answer. There is more than one only if ids or partners were joined."""
        marks = self._not_replaced(folders)
        return [mark for mark in marks if mark.cell == cell and self.is_about(mark, work)]

    def entries(self, result: AttemptResult, folders: Collection[str]) -> dict[str, CellGrade]:
        """By cell. `folders` are those of all who share this work."""
        if result.stock_scores is None:
            entries = dict(unmarked_entries(self.master, result.outcome))
        else:
            entries = {cell: CellGrade(score) for cell, score in result.stock_scores.items()}
        by_cell = defaultdict(list)
        for mark in self._not_replaced(folders):
            by_cell[mark.cell].append(mark)
        for cell, marks in by_cell.items():
            standing = [mark for mark in marks if self.is_about(mark, result)]
            _enter(entries.setdefault(cell, CellGrade()), standing, marks)
        return entries


def _enter(entry: CellGrade, standing: list[Mark], marks: list[Mark]) -> None:
    scored = [mark for mark in standing if mark.points is not None]
    if len({mark.points for mark in scored}) > 1:
        entry.rival_marks = [mark.points for mark in scored if mark.points is not None]
    elif standing:
        mark = (scored or standing)[-1]
        entry.mark, entry.out_of, entry.ticks = mark.points, mark.out_of, mark.ticks
        entry.extra_credit = mark.extra_credit
        entry.comment = "\n\n".join(dict.fromkeys(m.comment for m in standing if m.comment))
    if not scored and (earlier := [mark for mark in marks if mark.points is not None]):
        entry.earlier_mark, entry.earlier_comment = earlier[-1].points, earlier[-1].comment
