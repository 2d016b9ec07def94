"""An exercise and a written question, as their files declare them."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np

from autograder.checking.reference import Case, Result

Array: TypeAlias = np.ndarray[Any, Any]
Table: TypeAlias = Any  # a pandas DataFrame or Series
Rng: TypeAlias = np.random.Generator
Cases: TypeAlias = Iterable[Case]
Answer: TypeAlias = Callable[..., Any]
Function = TypeVar("Function", bound=Answer)


@dataclass
class PartSpec:
    title: str
    points: float
    generate: Callable[[Rng], Cases]


@dataclass
class MistakeSpec:
    id: str
    message: str
    section: str
    lesson: str
    by_symptom: bool
    answer: Answer


@dataclass
class Exercise:
    solution: Answer
    title: str
    statement: str
    results: list[Result]
    hints: list[str]
    reasoning: str  # why the solution is as it is; shown with it by helpers.solution
    slow: bool = False  # it fits models, so the tests try fewer seeds
    section: str = ""  # the lesson's heading, for each mistake that names none

    parts: dict[str, PartSpec] = field(default_factory=dict, init=False)
    right_answers: list[Answer] = field(default_factory=list, init=False)
    mistakes: list[MistakeSpec] = field(default_factory=list, init=False)
    shown_bug: Answer | None = field(default=None, init=False)
    assignment: str = field(default="", init=False)
    fingerprint: str = field(default="", init=False)

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts.values())

    def lesson_of(self, mistake: MistakeSpec) -> str:
        return mistake.lesson or self.assignment.split("_")[0]

    def data_file(self, name: str) -> Path:
        """A file in source/NN_topic/, for an exercise in autograder/exercises/NN_topic/."""
        folder = Path(inspect.getfile(self.solution)).parent
        return folder.parents[2] / "source" / folder.name / name

    def part(self, title: str, points: float = 1) -> Callable[[Function], Function]:
        """Declare a generator of cases. Its name is the part's name, and never changes."""

        def declare(generate: Function) -> Function:
            self.parts[generate.__name__] = PartSpec(title, points, generate)
            return generate

        return declare

    def right(self, answer: Function) -> Function:
        """Declare a right answer that is written differently from the solution."""
        self.right_answers.append(answer)
        return answer

    def mistake(
        self, message: str, *, section: str = "", lesson: str = "", by_symptom: bool = False
    ) -> Callable[[Function], Function]:
        """Declare a wrong answer. Its name is the mistake's id.

        `section` is a heading of this assignment's lesson, or of `lesson` (such as "01").
        `by_symptom` is for outputs that differ from one learner to the next: the mistake is then
        also named when an answer passes the first part and fails the parts that this one fails.
        """

        def declare(answer: Function) -> Function:
            heading = section or self.section
            spec = MistakeSpec(answer.__name__, message, heading, lesson, by_symptom, answer)
            self.mistakes.append(spec)
            return answer

        return declare

    def variant(self, of: Answer) -> Callable[[Function], Function]:
        """Declare another form of the mistake `of`: other outputs, the same id and message."""

        def declare(answer: Function) -> Function:
            original = next(spec for spec in self.mistakes if spec.answer is of)
            self.mistakes.append(replace(original, answer=answer))
            return answer

        return declare

    def show_bug(self, answer: Function) -> Function:
        """Print this mistake's code under the statement, for a find-the-bug exercise."""
        self.shown_bug = answer
        return answer


@dataclass
class Written:
    """A question that a person marks. Its file's name is its name."""

    title: str
    question: str
    rubric: list[tuple[float, str]]  # points, and what earns them
    model_answer: str

    name: str = field(default="", init=False)
    assignment: str = field(default="", init=False)
    fingerprint: str = field(default="", init=False)

    @property
    def points(self) -> float:
        return sum(points for points, _ in self.rubric)
