"""Show that an exercise's checks are right, on the inputs of one seed."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from autograder.authoring.exercise import Answer, Exercise
from autograder.checking.calls import call_cases
from autograder.checking.failures import explain_failure
from autograder.checking.judge import Judge
from autograder.checking.reference import Outcomes, Reference


def failing_parts(reference: Reference, answer: Answer) -> list[str]:
    return _judged(reference, answer)[0]


def _judged(reference: Reference, answer: Answer) -> tuple[list[str], Outcomes]:
    judge = Judge(reference, partial(call_cases, answer))
    return [part for part in reference.parts if not judge.passes(part)], judge.outcomes


def problems(exercise: Exercise, reference: Reference) -> Iterator[str]:
    """Each way in which `reference` misjudges the exercise's own right and wrong answers."""
    for answer in [exercise.solution, *exercise.right_answers]:
        failing, outcomes = _judged(reference, answer)
        for part in failing:
            failure = explain_failure(reference, part, outcomes)
            yield f"The right answer {answer.__name__} fails.\n{failure.message}"

    for label, answer in {"stub": _stub, "zero": _zero, "empty": _empty}.items():
        failing = failing_parts(reference, partial(answer, len(reference.results)))
        for part in sorted(reference.parts.keys() - failing):
            yield f"The {label} answer passes the part {part}: add a case that it fails."

    for mistake in exercise.mistakes:
        label = mistake.answer.__name__
        failing, outcomes = _judged(reference, mistake.answer)
        if not failing:
            yield f"The mistake {label} passes every case: add a case that it fails."
            continue
        named = explain_failure(reference, failing[0], outcomes).mistakes
        if mistake.id not in named:
            yield f"The mistake {label} is diagnosed as {list(named) or 'nothing'}."


def _stub(results: int, *_: Any) -> Any:
    raise NotImplementedError


def _zero(results: int, *_: Any) -> Any:
    return 0 if results == 1 else (0,) * results


def _empty(results: int, *_: Any) -> Any:
    return [] if results == 1 else ([],) * results
