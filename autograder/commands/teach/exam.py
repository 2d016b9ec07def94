from typing import Annotated

import typer

from autograder.core.folder import COURSE, Course, CourseError, shown_path

USUAL_PAPERS = 30
MOST_PAPERS = 2000


def exam(
    name: Annotated[str, typer.Argument(help="Such as midterm. Another name gives other numbers.")],
    lessons: Annotated[list[str], typer.Argument(help="Lessons, such as 01 02 03, or all.")],
    papers: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=MOST_PAPERS,
            help=f"How many papers. By default {USUAL_PAPERS}, or with --own-code one per student.",
        ),
    ] = None,
    questions: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="How many questions. By default, one from every family."
        ),
    ] = None,
    own_code: Annotated[
        bool,
        typer.Option(
            "--own-code", help="Name each student's paper, and add two questions on their code."
        ),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace an exam that has the same name.")
    ] = False,
) -> None:
    """Write exam papers that all have different numbers, with a key and LMS quizzes, in exams/."""
    course = Course.here()
    course.require_solutions("exam")
    from autograder.publishing.exam.exam_files import exam_folder, write_exam
    from autograder.publishing.exam.papers import choose_families, draw_papers, lessons_named

    if any(name == lesson or name.zfill(2) == lesson[:2] for lesson in course.lesson_names()):
        raise CourseError(
            f"{name} is a lesson. Give the exam's name first, as in `{COURSE} exam midterm 01 02`."
        )
    folder, chosen = exam_folder(course, name), lessons_named(course, lessons)
    families = choose_families(course, name, chosen, questions)
    if own_code:
        from autograder.publishing.exam.own_code import add_own_code, graded_students

        students = graded_students(course)
        drawn = draw_papers(course, name, families, max(papers or 0, len(students)))
        add_own_code(course, name, chosen, drawn, students)
    else:
        drawn = draw_papers(course, name, families, papers or USUAL_PAPERS)
    write_exam(folder, drawn, force)

    first = drawn[0]
    typer.echo(
        f"Wrote {shown_path(folder)}. Papers: {len(drawn)}. "
        f"Questions on each: {len(first.questions) + len(first.code_questions)}. "
        f"Points: {first.points}.\nA paper should take about {first.minutes} minutes.\n"
        "  To print:   papers.html (on one side of the sheet)\n"
        "  To mark:    key.html, key.csv\n"
        "  For an LMS: quiz_canvas.zip, quiz_moodle.xml"
    )
    if own_code:
        named = [paper for paper in drawn if paper.student]
        short = sum(not all(q.is_own for q in paper.code_questions) for paper in named)
        typer.echo(
            f"Named papers: {len(named)}. Of these, {short} ask about the course's code, because "
            "the student had too few suitable functions.\nThe LMS files have no questions on code."
        )
