"""A lesson's recall questions, as files that Canvas and Moodle import."""

from autograder.core.folder import CourseError
from autograder.core.safe_html import render, render_line
from autograder.publishing.lecture.blocks import LABEL, Block, Paragraph, Question
from autograder.publishing.lecture.slides import RECALL, sections
from autograder.publishing.quiz.lms_files import Pool, QuizItem, QuizOption, lms_files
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
    pools = [Pool([_item(question)]) for question in questions]
    return lms_files(f"{lesson.title}: recall", lesson.name, pools)


def _item(question: Question) -> QuizItem:
    options = [
        QuizOption(render_line(choice.text), render(choice.reason), choice.is_right)
        for choice in question.choices
    ]
    return QuizItem(render(question.text), options)
