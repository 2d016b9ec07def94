"""Write a lesson's lecture, and leave alone whatever the lecturer has edited since."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from autograder.core.folder import (
    COURSE,
    Course,
    CourseError,
    read_state,
    shown_path,
    write_if_changed,
    write_state,
)
from autograder.publishing.lecture.deck import deck_page
from autograder.publishing.lecture.mistakes import mistakes_by_heading
from autograder.publishing.lecture.quizzes import quiz_files, recall_questions
from autograder.publishing.lecture.slide_marks import SlideMarkError
from autograder.publishing.lecture.slides import make_slides, read_lesson


def write_lecture(course: Course, name: str, force: bool = False) -> Iterator[str]:
    """Yields a line about each file."""
    try:
        lesson, blocks = read_lesson(course, name)
        slides = make_slides(lesson, blocks, mistakes_by_heading(course, name))
    except SlideMarkError as error:
        raise CourseError(
            f"Lesson {name} has a wrong slide mark, so its lecture was not written.\n{error}\n"
            f"Then build the lesson and run `{COURSE} lecture {name}` again."
        ) from None
    folder = course.root / "lectures" / name
    quizzes = quiz_files(lesson, recall_questions(blocks))
    for file, content in quizzes.items():
        yield _write(folder / file, content, force)
    if not quizzes:
        yield f'Lesson {name} has no questions under "## Recall", so no quiz was written.'
    yield _write(folder / "slides.html", deck_page(lesson.title, slides), force)


def _write(path: Path, content: bytes, force: bool) -> str:
    record = path.with_name(".written.json")
    written, checksum = read_state(record), sha256(content).hexdigest()
    ours = (written.get(path.name), checksum)
    if path.exists() and not force and sha256(path.read_bytes()).hexdigest() not in ours:
        return (
            f"Kept {shown_path(path)}, which you have edited. To get a new file as well, rename "
            "yours and run this command again. To discard your edits, run "
            f"`{COURSE} lecture {path.parent.name} --force`."
        )
    write_if_changed(path, content)
    write_state(record, written | {path.name: checksum})
    return f"Wrote {shown_path(path)}"
