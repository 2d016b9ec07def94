"""The files that go back to the LMS, and where they are written."""

import glob
from collections.abc import Sequence
from pathlib import Path
from statistics import mode

from autograder.core.folder import Course, CourseError, shown_path, write_atomically
from autograder.core.zips import zipped
from autograder.teaching.lms.class_lists import ClassList
from autograder.teaching.lms.grade_columns import GradeColumn
from autograder.teaching.lms.systems import SYSTEMS
from autograder.teaching.lms.systems.plain import PLAIN
from autograder.teaching.lms.uploads import make_upload
from autograder.teaching.record.facts import Attempt, Facts
from autograder.teaching.scores.class_grades import ClassGrades

TEXT_ENDINGS = (".csv", ".tsv", ".txt", ".xls")  # an LMS's .xls is tab-separated text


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
    students = [record.student for record in grades.records if record.has_feedback]
    pages = {student: course.feedback(assignment, student) for student in students}
    named = {s: a for s, a in grades.attempts.items() if s in pages and a.lms_name}
    if not named:
        (folder / "feedback.zip").unlink(missing_ok=True)
        return [f"The feedback pages are in {shown_path(folder / 'feedback')}."]
    system = SYSTEMS[mode(attempt.system for attempt in named.values())]
    files = {
        system.feedback_name.format(attempt.lms_name): pages.pop(student).read_bytes()
        for student, attempt in named.items()
        if attempt.system == system.name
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


def write_output(output: Path, content: bytes, endings: Sequence[str] = TEXT_ENDINGS) -> None:
    # A slip of the keyboard must not replace gradebook.db or a notebook.
    if output.suffix.lower() not in endings or output.is_dir():
        raise CourseError(f"--output should name a file that ends in {', '.join(endings)}.")
    try:
        write_atomically(output, content)
    except OSError as error:
        raise CourseError(f"{output} cannot be written: {error.strerror}.") from None


def titles_in_downloads(facts: Facts, assignment: str) -> set[str]:
    """What the LMS calls this assignment, where its download says."""
    latest = {a.student: a for a in facts.of(Attempt, assignment) if a.counts}
    return {a.series for a in latest.values() if SYSTEMS.get(a.system, PLAIN).series_is_title}


def write_upload(
    book: ClassList,
    columns: Sequence[tuple[ClassGrades, GradeColumn]],
    scale: bool,
    output: Path | None,
    folder: Path,
) -> tuple[list[Path], list[str]]:
    gradebook = book.table.path
    # An LMS's importer reads text, whatever its gradebook has been saved as since.
    endings = (".xlsx",) if book.table.sheet and book.system is PLAIN else TEXT_ENDINGS
    ending = gradebook.suffix if gradebook.suffix.lower() in endings else endings[0]
    output = output or folder / f"upload{ending}"
    upload = make_upload(book, columns, scale)
    numbers = range(2, len(upload.files) + 1)
    paths = [output, *(output.with_stem(f"{output.stem}-part{n}") for n in numbers)]
    stale = set(output.parent.glob(f"{glob.escape(output.stem)}-part[0-9]*{output.suffix}"))
    if any(path.exists() and path.samefile(gradebook) for path in (*paths, *stale)):
        raise CourseError(f"{gradebook} is never overwritten. Name another file with --output.")
    for path, content in zip(paths, upload.files):
        write_output(path, content, endings)
    for path in stale - set(paths):
        path.unlink()
    whose = "" if book.system is PLAIN else f" for {book.system.name}"
    lines = [f"Wrote {', '.join(str(shown_path(path)) for path in paths)}{whose}."]
    if numbers:
        lines.append(
            f"Upload all {len(paths)} files. Some students lack some scores, and one file would "
            "need blank cells, which erase grades in the LMS."
        )
    return paths, lines + upload.lines
