"""Share the answers that await a mark out as pages that need no install and no network."""

from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup

from autograder.core.folder import COURSE, Course, write_if_changed
from autograder.core.scorecard.records import StudentRecord, WrittenRecord
from autograder.reports.answer_html import answer_html, marking_copy_of
from autograder.reports.page_templates import fill
from autograder.teaching.marking.mark_files import FORMAT, VERSION
from autograder.teaching.marking.questions import MarkedQuestion, marked_questions, pseudonym
from autograder.teaching.scores.week import Week

SCRIPT = Path(__file__).with_name("templates") / "marking.js"


@dataclass
class AwaitingAnswer:
    question: MarkedQuestion
    author: str  # a pseudonym
    html: Markup
    written: WrittenRecord


def share_out(course: Course, week: Week, markers: int) -> list[str]:
    """Returns what to tell the instructor."""
    name, questions, records = week.name, marked_questions(week.master), week.grades.records
    answers = [a for q in questions for a in _awaiting(course, name, q, records)]
    folder, count = course.grades(name) / "marking", min(markers, len(answers))
    # Consecutive shares, so that a question has as few markers as can be.
    shares = {
        folder / f"marker-{n + 1}.html": answers[
            n * len(answers) // count : (n + 1) * len(answers) // count
        ]
        for n in range(count)
    }
    for outdated in set(folder.glob("marker-*.html")) - shares.keys():
        outdated.unlink()
    for path, share in shares.items():
        write_if_changed(path, _page(name, path.stem, share).encode(errors="replace"))

    lines = [f"  {p.relative_to(course.root)}: {len(s)} to mark" for p, s in shares.items()]
    if lines:
        lines.insert(0, f"Written answers that await a mark: {len(answers)}.")
        lines += [
            "Give each marker one page. It holds the model answer, so keep it from students.",
            f"When they have saved their marks, run `{COURSE} marks {name} --import FILE`.",
        ]
    else:
        lines.append(f"No answer in {name} awaits a mark.")
    for status, why in (("unreadable", "could not be read"), ("ungraded", "are not graded yet")):
        if left_out := [r.student for r in records if r.status == status and r.unknown]:
            lines.append(f"Left out, since their files {why}: {', '.join(left_out)}.")
    return lines


def _awaiting(
    course: Course, assignment: str, question: MarkedQuestion, records: list[StudentRecord]
) -> list[AwaitingAnswer]:
    answers = []
    for record in records:
        written = question.answer_of(record)
        if written and written in record.awaiting:
            html = answer_html(written, marking_copy_of(course, assignment, record))
            answers.append(
                AwaitingAnswer(question, pseudonym(assignment, record.student), html, written)
            )
    return sorted(answers, key=lambda answer: answer.author)  # not the alphabet's order


def _page(assignment: str, marker: str, answers: list[AwaitingAnswer]) -> str:
    questions = {answer.question.key: answer.question for answer in answers}
    data = {
        "heading": {"format": FORMAT, "version": VERSION, "assignment": assignment},
        "marker": marker,
        "questions": {
            key: {"out_of": question.points, "lines": [line.points for line in question.rubric]}
            for key, question in questions.items()
        },
        "answers": [
            {"question": a.question.key, "author": a.author, "answer": a.written.version}
            for a in answers
        ],
        "comments": [answer.written.comment for answer in answers],
    }
    script = SCRIPT.read_text(encoding="utf-8")
    return fill(
        "marking.html",
        assignment=assignment,
        marker=marker,
        questions=questions.values(),
        answers=answers,
        data=data,
        script=Markup(script),
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
    )
