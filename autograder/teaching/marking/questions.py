"""The questions that a person marks, and how a page names an answer without naming its author."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from autograder.core.folder import Course, CourseError
from autograder.core.notebook.cells import grade_id, is_answer, is_hand_marked, points
from autograder.core.scorecard.records import RubricLine, StudentRecord, WrittenRecord
from autograder.core.scorecard.rubrics import guide_to, rubric_in, without_rubric
from autograder.core.scoring.master import HEADING, Master


@dataclass
class MarkedQuestion:
    notebook: str
    name: str
    title: str
    points: float
    statement: str
    model: str
    rubric: list[RubricLine]

    @property
    def key(self) -> str:
        return f"{self.notebook}/{self.name}"

    def answer_of(self, record: StudentRecord) -> WrittenRecord | None:
        ours = (w for w in record.written if (w.notebook, w.name) == (self.notebook, self.name))
        return next(ours, None)


def marked_questions(master: Master) -> list[MarkedQuestion]:
    questions = []
    for template in master.templates:
        statement = ""
        for cell, released in zip(template.notebook.cells, template.released.cells):
            if cell.cell_type == "markdown" and not is_answer(cell):
                statement = _without_directions(released.source)
            if is_hand_marked(cell):
                label, guide = grade_id(cell), guide_to(template, cell)
                rubric = rubric_in(guide, points(cell))
                model = without_rubric(guide) if rubric else guide
                title = template.titles[label]
                questions.append(
                    MarkedQuestion(
                        template.name, label, title, points(cell), statement, model, rubric
                    )
                )
    if not questions:
        raise CourseError(f"{master.assignment} has no answer that a person marks.")
    return questions


def _without_directions(statement: str) -> str:
    """The heading is the page's title, and how to type an answer is no concern of the marker's."""
    paragraphs = statement.split("\n\n")
    kept = [p for p in paragraphs if not HEADING.fullmatch(p) and "helpers.solution(" not in p]
    return "\n\n".join(kept)


def pseudonym(assignment: str, student: str) -> str:
    """Keeps a name from swaying a marker. It is no secret from one who has the roster."""
    return sha256(f"{assignment}/{student}".encode()).hexdigest()[:12]


def marking_pages_with(
    course: Course, students: Collection[str], assignment: str = "*"
) -> Iterator[Path]:
    """Those that show an answer of one of these students."""
    for page in course.grades().glob(f"{assignment}/marking/*.html") if students else ():
        html, name = page.read_text(encoding="utf-8", errors="replace"), page.parts[-3]
        if any(pseudonym(name, student) in html for student in students):
            yield page
