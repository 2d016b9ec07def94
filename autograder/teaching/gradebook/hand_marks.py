"""What nbgrader does not keep about a hand mark: what it was out of, and the lines ticked."""

import json
from dataclasses import asdict, dataclass, field

from nbgrader import api
from sqlalchemy import Column, MetaData, String, Table, Text, delete, insert, select, update
from sqlalchemy.orm import Session

from autograder.core.folder import CourseError
from autograder.core.notebook.cells import grade_id, points
from autograder.core.scorecard.records import RubricLine
from autograder.core.scoring.master import Master

VERSION = 1
BASES = Table(
    "course_mark_basis",
    MetaData(),
    Column("grade_id", String(32), primary_key=True),
    Column("basis", Text, nullable=False),
)
GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__


@dataclass
class MarkBasis:
    mark: float  # the rest holds only while the gradebook has this mark
    out_of: float
    ticks: list[RubricLine] = field(default_factory=list)

    def to_json(self) -> str:
        return json.dumps({"version": VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: str | None, mark: float | None) -> "MarkBasis | None":
        """None if the mark has been changed since, as in the formgrader."""
        if text is None:
            return None
        fields = json.loads(text)
        if fields["version"] > VERSION:
            raise CourseError("The gradebook was written by a later release: upgrade this one.")
        ticks = [RubricLine(**line) for line in fields["ticks"]]
        return cls(fields["mark"], fields["out_of"], ticks) if fields["mark"] == mark else None


def enter_mark(db: Session, grade: str, basis: MarkBasis) -> None:
    values = {"manual_score": basis.mark, "needs_manual_grade": False}
    db.execute(update(GRADES).where(GRADES.c.id == grade).values(values))
    _keep(db, grade, basis)


def enter_comment(db: Session, comment: str, text: str) -> None:
    db.execute(update(COMMENTS).where(COMMENTS.c.id == comment).values(manual_comment=text or None))


def _keep(db: Session, grade: str, basis: MarkBasis) -> None:
    db.execute(delete(BASES).where(BASES.c.grade_id == grade))
    db.execute(insert(BASES).values(grade_id=grade, basis=basis.to_json()))


def note_changed_points(book: api.Gradebook, master: Master) -> None:
    """Flag the hand marks on cells whose points are about to change in the gradebook."""
    BASES.create(book.engine, checkfirst=True)
    worth = {
        (template.name, grade_id(cell)): points(cell)
        for template in master.templates
        for cell in template.notebook.cells
    }
    notebooks = (
        select(api.Notebook).join(api.Assignment).where(api.Assignment.name == master.assignment)
    )
    for notebook in book.db.scalars(notebooks).all():
        for cell in notebook.grade_cells + notebook.task_cells:
            if worth.get((notebook.name, cell.name), cell.max_score) != cell.max_score:
                _flag_marks(book.db, cell.id, cell.max_score)


def _flag_marks(db: Session, cell: str, out_of: float) -> None:
    is_marked = (GRADES.c.cell_id == cell) & GRADES.c.manual_score.is_not(None)
    query = select(GRADES.c.id, GRADES.c.manual_score, GRADES.c.needs_manual_grade, BASES.c.basis)
    query = query.outerjoin(BASES, BASES.c.grade_id == GRADES.c.id).where(is_marked)
    for grade, mark, is_flagged, text in db.execute(query).all():
        basis = MarkBasis.from_json(text, mark)
        # A mark that was resolved after an earlier change was meant for the points of that time.
        if basis is None or (basis.out_of != out_of and not is_flagged):
            _keep(db, grade, MarkBasis(mark, out_of))
    db.execute(update(GRADES).where(is_marked).values(needs_manual_grade=True))
