"""A hand-marked answer as a page shows it."""

from pathlib import Path

from markupsafe import Markup

from autograder.core.folder import Course
from autograder.core.notebook.outputs import inert_outputs
from autograder.core.safe_html import picture, render
from autograder.core.scorecard.records import StudentRecord, WrittenRecord
from autograder.reports.page_templates import numbered
from autograder.teaching.record.answer_cells import AnswerCell, answer_cells, cells_in_folder


def marking_copy_of(course: Course, assignment: str, record: StudentRecord) -> Path | None:
    folder = course.autograded(assignment, record.submitter or record.student)
    return folder if record.has_marking_copy else None


def answer_html(written: WrittenRecord, autograded: Path | None) -> Markup:
    return Markup().join(map(_html, answer_cells(written, cells_in_folder(autograded))))


def _html(cell: AnswerCell) -> Markup:
    if not cell.is_code:
        return render(cell.source, cell.attachments)
    outputs = [
        picture(output.get("data")) or Markup("<pre>{}</pre>").format(output["text"])
        for output in inert_outputs(cell.outputs)
    ]
    return Markup().join([numbered(cell.source), *outputs])
