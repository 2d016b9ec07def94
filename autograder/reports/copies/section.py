"""Look through one assignment's submissions, and lay the evidence out."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from hashlib import sha256
from itertools import groupby
from pathlib import Path

from markupsafe import Markup, escape
from nbformat import NotebookNode, from_dict

from autograder.core.folder import Course, is_litter
from autograder.core.notebook.cells import grade_id, is_answer, is_experiment, is_test
from autograder.core.notebook.outputs import clean_text
from autograder.core.scorecard.records import StudentRecord
from autograder.core.scorecard.rubrics import without_rubric
from autograder.core.scoring.master import Master, Template, load_master
from autograder.reports.copies import evidence
from autograder.reports.copies.evidence import HandedOut, PossibleCopy, Submitted
from autograder.reports.copies.passages import Passage
from autograder.reports.page_templates import fill

MOST_SHOWN = 60  # cases with their texts; the rest are listed


def copies_section(
    course: Course, assignment: str, records: list[StudentRecord], master: Master | None
) -> str:
    cases: dict[tuple[str, str], list[PossibleCopy]] = defaultdict(list)
    if master is None and course.master(assignment).parent.is_dir():
        master = load_master(course, assignment)
    for found in find_copies(course, master, records) if master else []:
        cases[found.record.student, found.other.student if found.other else ""].append(found)
    # Pairs first: a leaked master can put half of a class on the list.
    ordered = sorted(cases.values(), key=lambda case: (not case[0].other, -len(case)))
    return fill("copies.html", cases=ordered, most_shown=MOST_SHOWN, highlighted=_highlighted)


def find_copies(course: Course, master: Master, records: list[StudentRecord]) -> list[PossibleCopy]:
    records = [r for r in records if r.status in ("graded", "repaired") and not r.submitter]
    assignment, templates = master.assignment, master.templates
    lesson = _cells_of(course.lesson(assignment))
    cells = lesson + [cell for template in templates for cell in template.released.cells]
    given = HandedOut([*(clean_text(cell["source"]) for cell in cells), *_printed_by(lesson)])

    found: list[PossibleCopy] = []
    for template in templates:
        others = {other.name for other in templates} - {template.name}
        files = partial(_notebook_digests, course, assignment, others)
        printed = partial(_printed_for, course, assignment, template.name)
        found += _in_notebook(template, records, given, files, printed)
    return found


def _cells_of(notebook: Path) -> list[NotebookNode]:
    return from_dict(json.loads(notebook.read_bytes())).cells if notebook.is_file() else []


def _printed_by(cells: Iterable[NotebookNode]) -> Iterator[str]:
    for output in (output for cell in cells for output in cell.get("outputs", [])):
        shown = output.get("text") or output.get("data", {}).get("text/plain")
        yield clean_text(shown or output.get("evalue"))


def _printed_for(course: Course, assignment: str, name: str, record: StudentRecord) -> list[str]:
    """What the course's own cells showed this student."""
    cells = _cells_of(course.autograded(assignment, record.student) / f"{name}.ipynb")
    return list(_printed_by(cell for cell in cells if is_experiment(cell) or is_test(cell)))


def _notebook_digests(
    course: Course, assignment: str, others: set[str], record: StudentRecord
) -> set[bytes]:
    """Not of the `others`, the assignment's other notebooks, which both may have left blank."""
    paths = course.submission(assignment, record.student).rglob("*.ipynb")
    paths = (p for p in paths if p.stem not in others and not any(map(is_litter, p.parts[-2:])))
    return {sha256(path.read_bytes()).digest() for path in paths if path.is_file()}


def _in_notebook(
    template: Template,
    records: list[StudentRecord],
    given: HandedOut,
    files: Callable[[StudentRecord], set[bytes]],
    printed: Callable[[StudentRecord], list[str]],
) -> Iterator[PossibleCopy]:
    answers: dict[str, dict[str, Submitted]] = defaultdict(dict)
    for record in records:
        for written in record.written:
            if written.answer and written.notebook == template.name:
                answers[written.name][record.student] = Submitted(record, written.answer)
        for exercise in record.exercises:
            if exercise.code and exercise.notebook == template.name:
                answer = Submitted(record, exercise.code, bool(exercise.failed_parts))
                answers[exercise.name][record.student] = answer

    texts = [[by[r.student].text for by in answers.values() if r.student in by] for r in records]
    whole = [Submitted(record, "\n".join(text)) for record, text in zip(records, texts)]
    yield from evidence.same_files(whole, files)

    statement, code_by_student = "", defaultdict(list)
    for cell in template.released.cells:
        if not is_answer(cell):
            statement = cell.source  # a find-the-bug exercise prints its wrong code there
            continue
        label = grade_id(cell)
        question = template.titles[label], list(answers[label].values())
        model = template.models.get(label, "")
        if cell.cell_type == "code":
            yield from evidence.model_code(*question, model, given)
            for student, answer in answers[label].items():
                answer.given_code = f"{statement}\n{cell.source}"
                code_by_student[student].append(answer)
        elif alike := list(evidence.alike_writing(*question, without_rubric(model), given)):
            # Reading a notebook takes time, so only these few are asked what they could paste.
            outputs = {text for likeness in alike for text in printed(likeness.record)}
            quotable = HandedOut([*given.cells, *outputs])
            yield from evidence.alike_writing(*question, without_rubric(model), quotable)
    yield from evidence.same_code(list(code_by_student.values()))


def _highlighted(passage: Passage, other: Passage) -> Markup:
    shared, pieces, end = passage.shared_with(other), [], 0
    for is_shared, run in groupby(range(len(passage.spans)), shared.__contains__):
        if is_shared:
            positions = list(run)
            start, stop = passage.spans[positions[0]][0], passage.spans[positions[-1]][1]
            marked = Markup("<mark>{}</mark>").format(passage.text[start:stop])
            pieces += [escape(passage.text[end:start]), marked]
            end = stop
    return Markup().join([*pieces, passage.text[end:]])
