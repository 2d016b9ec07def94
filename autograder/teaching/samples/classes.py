"""Fill the release in as a class might: mostly right, some mistakes, some blanks."""

import json
import random
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import nbformat

from autograder.authoring.exercise import Exercise, Written
from autograder.core.catalogue.exercises import load_assignment
from autograder.core.folder import Course, CourseError, write_atomically
from autograder.core.notebook.cells import grade_id
from autograder.core.scoring.master import load_master
from autograder.teaching.samples.typed_answers import mistaken_answers, right_answers

LABEL = "Invented submission. {student} is not a person: `course sample-class` wrote this."


@dataclass
class Choices:
    right: list[str]
    mistaken: list[str]


def write_sample_class(course: Course, assignment: str, size: int, seed: int) -> list[str]:
    """Returns the students whose folders held something else, and were left alone."""
    kept = []
    for student, files in sample_class(course, assignment, size, seed):
        folder = course.submission(assignment, student)
        present = {path.name: path for path in folder.glob("*") if path.is_file()}
        if any(files.get(name) != path.read_bytes() for name, path in present.items()):
            kept.append(student)
            continue
        for name, content in files.items():
            write_atomically(folder / name, content)
    return kept


def sample_class(
    course: Course, assignment: str, size: int, seed: int = 0
) -> Iterator[tuple[str, dict[str, bytes]]]:
    """The first student has every answer right, the second every other one, and the third none."""
    paths = sorted(course.release(assignment).parent.glob("*.ipynb"))
    if not paths:
        raise CourseError(f"Release it first: nbgrader generate_assignment {assignment}")
    releases = {path.name: path.read_bytes() for path in paths}
    choices = _choices(course, assignment)
    rng, seen = random.Random(seed), set()
    for number in range(1, size + 1):
        student = f"sample-{number:03}"
        for _ in range(20):  # a small assignment runs out of new combinations
            answers = _draw_answers(choices, rng, number)
            if (combination := tuple(answers.items())) not in seen:
                break
        seen.add(combination)
        yield student, {n: _filled(n, data, answers, student) for n, data in releases.items()}


def are_samples(
    course: Course, assignment: str, submissions: Iterable[Mapping[str, bytes | None]]
) -> bool:
    """Whether each is, byte for byte, one that `sample_class` could write: our own code."""
    releases = {p.name: p.read_bytes() for p in course.release(assignment).parent.glob("*.ipynb")}
    choices = _choices(course, assignment)

    def is_sample(name: str, content: bytes | None) -> bool:
        student = re.search(rb"sample-\d+", content or b"")
        if not (content and student and name in releases):
            return False
        answers = {
            key: text
            for key, options in choices.items()
            for text in (*options.right, *options.mistaken)
            if f'"source": {json.dumps(text)}'.encode() in content
        }
        return content == _filled(name, releases[name], answers, student[0].decode())

    return all(is_sample(*file) for files in submissions for file in files.items())


def _draw_answers(
    choices: dict[tuple[str, str], Choices], rng: random.Random, number: int
) -> dict[tuple[str, str], str]:
    if number == 3:
        return {}
    skill, answers = rng.betavariate(5, 2), {}
    for position, (key, options) in enumerate(choices.items()):
        if {1: True, 2: position % 2 == 1}.get(number, rng.random() < skill):
            answers[key] = rng.choice(options.right)
        elif options.mistaken and rng.random() < 0.8:
            # As in a real class, a few mistakes are much commoner than the rest.
            weights = [1 / rank for rank in range(1, len(options.mistaken) + 1)]
            answers[key] = rng.choices(options.mistaken, weights)[0]
    return answers


def _choices(course: Course, assignment: str) -> dict[tuple[str, str], Choices]:
    items = {item.name: item for item in load_assignment(course, assignment)}
    choices = {}
    for template in load_master(course, assignment).templates:
        for label, model in template.models.items():
            item = items.get(label)
            options = Choices([model], [])
            if isinstance(item, Exercise):
                options = Choices(right_answers(item) or [model], mistaken_answers(item))
            elif isinstance(item, Written):
                sentences = re.split(r"(?<=\.) ", " ".join(item.model_answer.split()))
                cuts = [" ".join(sentences[:end]) for end in range(len(sentences), 0, -1)]
                texts = [f"(Invented answer.) {cut}" for cut in cuts]
                options = Choices(texts[:1], texts[1:])
            choices[f"{template.name}.ipynb", label] = options
    return choices


def _filled(name: str, release: bytes, answers: dict[tuple[str, str], str], student: str) -> bytes:
    notebook = nbformat.from_dict(json.loads(release))
    for cell in notebook.cells:
        cell.source = answers.get((name, grade_id(cell)), cell.source)
    notebook["metadata"]["sample"] = LABEL.format(student=student)
    # As code, since the grader would take a sentence for the student's written answer.
    label_cell: dict[str, object] = {
        "cell_type": "code",
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    label_cell["source"] = f'INVENTED_SUBMISSION = "{student}"'
    has_ids = notebook["nbformat_minor"] >= 5
    notebook["cells"].insert(0, label_cell | ({"id": "invented"} if has_ids else {}))
    return json.dumps(notebook, indent=1).encode()
