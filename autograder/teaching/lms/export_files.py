"""The files that go back to the LMS, and where they are written. Each returns what to say."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mode

from autograder.core.folder import Course, CourseError, shown_path, write_atomically
from autograder.core.zips import zipped
from autograder.teaching.gradebook.class_grades import ClassGrades
from autograder.teaching.lms.class_lists import ClassList, read_class_list
from autograder.teaching.lms.grade_columns import GradeColumn, choose_column, named_column
from autograder.teaching.lms.systems import SYSTEMS
from autograder.teaching.lms.systems.plain import PLAIN
from autograder.teaching.lms.uploads import make_upload
from autograder.teaching.roster.people import read_receipts

TEXT_ENDINGS = (".csv", ".tsv", ".txt", ".xls")  # an LMS's .xls is tab-separated text


def export_gradebook(
    course: Course,
    grades: ClassGrades,
    gradebook: Path,
    output: Path | None = None,
    column: str | None = None,
    scale: bool = False,
) -> list[str]:
    book = read_class_list(gradebook)
    chosen = choose_column(book, grades.assignment, column, _titles(course, grades.assignment))
    return _write_upload(book, [(grades, chosen)], scale, output, course.grades(grades.assignment))


def export_term_gradebook(
    course: Course,
    graded: Sequence[ClassGrades],
    gradebook: Path,
    output: Path | None,
    titles: Mapping[str, str],
    scale: bool = False,
) -> list[str]:
    """`titles` gives the column of each assignment whose own name does not tell."""
    book = read_class_list(gradebook)
    if book.system.is_per_assignment:
        raise CourseError(
            f"{gradebook} is {book.system.name}'s file for one assignment. Export that assignment "
            "alone, or give the export of the course's whole gradebook."
        )
    columns, left_out = [], []
    for grades in graded:
        name = grades.assignment
        if column := named_column(book, name, titles.get(name), _titles(course, name)):
            columns.append((grades, column))
        else:
            left_out.append(
                f"Not in the upload: no column is named after {name}. Name its column with "
                f'--column "{name}=TITLE".'
            )
    if not columns:
        raise CourseError("\n".join(left_out))
    return _write_upload(book, columns, scale, output, course.grades()) + left_out


def export_grades(course: Course, grades: ClassGrades, output: Path | None) -> list[str]:
    table = course.grades(grades.assignment) / "grades.csv"
    if output:
        write_output(output, table.read_bytes())
    known = sum(record.score is not None for record in grades.records)
    return [
        f"Wrote {shown_path(output or table)}: {known} of {len(grades.records)} students have a "
        "score. For a file that your LMS imports, give its gradebook with --into."
    ]


def export_feedback(course: Course, grades: ClassGrades) -> list[str]:
    """The pages in one zip, each named so that the LMS gives it to its student."""
    assignment, folder = grades.assignment, course.grades(grades.assignment)
    students = [record.student for record in grades.records if record.status != "missing"]
    pages = {student: course.feedback(assignment, student) for student in students}
    named = {s: r for s, r in read_receipts(course, assignment).items() if s in pages and r.source}
    if not named:
        (folder / "feedback.zip").unlink(missing_ok=True)
        return [f"The feedback pages are in {shown_path(folder / 'feedback')}."]
    system = SYSTEMS[mode(receipt.system for receipt in named.values())]
    files = {
        system.feedback_name.format(receipt.source): pages.pop(student).read_bytes()
        for student, receipt in named.items()
        if receipt.system == system.name
    }
    write_atomically(folder / "feedback.zip", zipped(files))
    where = shown_path(folder / "feedback.zip")
    lines = [f"Wrote {where}. In {system.name}, {system.feedback_advice}"]
    partners = [r.student for r in grades.records if r.submitter in named and r.student in pages]
    if partners:
        lines.append(
            "The zip has one page for each group. Unless the LMS knows the groups, send the other "
            f"members theirs from {shown_path(folder / 'feedback')}."
        )
    by_hand = [page for student, page in pages.items() if student not in partners]
    return lines + [f"Not in the zip, so send it by hand: {shown_path(page)}" for page in by_hand]


def doubts(grades: ClassGrades) -> list[str]:
    """Such as a mark on an answer that has changed since, or late work that cost nothing."""
    return [
        f"To look at in {grades.assignment}: {record.student}: {' '.join(record.attention)}"
        for record in grades.records
        if record.attention
    ]


def write_output(output: Path, content: bytes, endings: Sequence[str] = TEXT_ENDINGS) -> None:
    # A slip of the keyboard must not replace gradebook.db or a notebook.
    if output.suffix.lower() not in endings or output.is_dir():
        raise CourseError(f"--output should name a file that ends in {', '.join(endings)}.")
    try:
        write_atomically(output, content)
    except OSError as error:
        raise CourseError(f"{output} cannot be written: {error.strerror}.") from None


def _titles(course: Course, assignment: str) -> set[str]:
    receipts = read_receipts(course, assignment).values()
    return {r.series for r in receipts if SYSTEMS.get(r.system, PLAIN).series_is_title}


def _write_upload(
    book: ClassList,
    columns: Sequence[tuple[ClassGrades, GradeColumn]],
    scale: bool,
    output: Path | None,
    folder: Path,
) -> list[str]:
    gradebook = book.table.path
    # An LMS's importer reads text, whatever its gradebook has been saved as since.
    endings = (".xlsx",) if book.table.sheet and book.system is PLAIN else TEXT_ENDINGS
    ending = gradebook.suffix if gradebook.suffix.lower() in endings else endings[0]
    output = output or folder / f"upload{ending}"
    if output.exists() and output.samefile(gradebook):
        raise CourseError(f"{gradebook} is never overwritten: name another file with --output.")
    upload = make_upload(book, columns, scale)
    write_output(output, upload.content, endings)
    whose = "" if book.system is PLAIN else f" for {book.system.name}"
    return [f"Wrote {shown_path(output)}{whose}.", *upload.lines]
