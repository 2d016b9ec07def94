"""A lesson's recall questions, as files that Canvas and Moodle import."""

from hashlib import sha256

from autograder.core.folder import CourseError
from autograder.core.zips import zipped
from autograder.publishing.lecture.blocks import LABEL, Block, Paragraph, Question
from autograder.publishing.lecture.slide_templates import fill
from autograder.publishing.lecture.slides import RECALL, sections
from autograder.publishing.web.lesson_summary import LessonSummary


def recall_questions(blocks: list[Block]) -> list[Question]:
    """Predictions are left out, because most of them need the text or the figures before them."""
    questions = []
    for heading, body in sections(blocks):
        for block in body if heading.text.lower() == RECALL else []:
            if isinstance(block, Question):
                questions.append(block)
            elif isinstance(block, Paragraph) and (label := LABEL.match(block.text)):
                questions.append(Question(label[1], block.text))  # with no options: to be refused
    return questions


def quiz_files(lesson: LessonSummary, questions: list[Question]) -> dict[str, bytes]:
    for question in questions:
        right = sum(choice.is_right for choice in question.choices)
        if right != 1 or len(question.choices) < 2:
            raise CourseError(
                f"In lesson {lesson.name}, {question.label} needs two or more lettered options. "
                "Exactly one option's reason must begin with **Yes.** See docs/authors.md. "
                f"Options found: {len(question.choices)}. Marked Yes: {right}."
            )
    if not questions:
        return {}
    # Canvas knows a quiz and its questions again by their ids, so no two lessons may share any.
    ident = f"quiz_{sha256(lesson.name.encode()).hexdigest()[:16]}"
    values = {"title": f"{lesson.title}: recall", "ident": ident, "questions": questions}
    package = {
        "imsmanifest.xml": fill("canvas_manifest.xml", **values),
        f"{ident}/{ident}.xml": fill("canvas_quiz.xml", **values),
    }
    return {"quiz_canvas.zip": zipped(package), "quiz_moodle.xml": fill("moodle.xml", **values)}
