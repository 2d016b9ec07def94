"""Draw an exercise's inputs from a seed, and record what the solution and the mistakes return."""

import inspect
from dataclasses import asdict, replace
from typing import Any
from zlib import crc32

import numpy as np

from autograder.authoring.exercise import Answer, Exercise, MistakeSpec
from autograder.checking.calls import call_cases
from autograder.checking.plain import decode_calls, encode
from autograder.checking.reference import Mistake, Outcome, Outcomes, Part, Reference
from autograder.core.catalogue.loader import advice_on
from autograder.core.folder import CourseError

VISIBLE_SEED = 0


def draw(exercise: Exercise, seed: int, with_mistakes: bool = True) -> Reference:
    """The tests for one seed. Without the mistakes they judge alike, but name no mistake."""
    reference = Reference(
        name=exercise.name,
        parameters=list(inspect.signature(exercise.solution).parameters),
        results=exercise.results,
        parts={name: _draw_part(exercise, name, seed) for name in exercise.parts},
        hints=[" ".join(hint.split()) for hint in exercise.hints],
        fingerprint=exercise.fingerprint,
    )
    if with_mistakes:
        reference.mistakes = [_record(exercise, spec, reference) for spec in exercise.mistakes]
    return reference


def as_data(reference: Reference) -> dict[str, Any]:
    """Ready to be written as the JSON that `parse_reference` reads."""
    data = asdict(reference)
    for part in data["parts"].values():
        for case in part["cases"]:
            case["calls"] = encode(case["calls"])
    return data


def run_all_parts(reference: Reference, answer: Answer) -> Outcomes:
    return {name: call_cases(answer, part.cases) for name, part in reference.parts.items()}


def _draw_part(exercise: Exercise, name: str, seed: int) -> Part:
    spec = exercise.parts[name]
    # A stream of its own, so that editing one part leaves the others' inputs alone.
    rng = np.random.default_rng([seed, crc32(f"{exercise.name}.{name}".encode())])
    try:
        # At once, since a generator may change a table after it has yielded it.
        cases = [replace(case, calls=encode(case.calls)) for case in spec.generate(rng)]
        calls = decode_calls([case.calls for case in cases])  # as a learner's machine reads them
        cases = [replace(case, calls=own) for case, own in zip(cases, calls)]
    except Exception as error:
        raise CourseError(
            f"The part {name} of {exercise.name} fails with {type(error).__name__}: {error}"
            f"{advice_on(error)}"
        ) from None
    if not cases:
        raise CourseError(f"The part {name} of {exercise.name} has no case.")
    for case, outcomes in zip(cases, call_cases(exercise.solution, cases)):
        if broken := next((outcome for outcome in outcomes if outcome.error), None):
            raise CourseError(
                f"The solution of {exercise.name} fails in the part {name} with "
                f"{broken.error}: {broken.error_text} ({broken.error_line})"
            )
        case.expected = [outcome.value for outcome in outcomes]
    return Part(spec.title, spec.points, cases)


def _record(exercise: Exercise, spec: MistakeSpec, reference: Reference) -> Mistake:
    outcomes = {
        # Without the line that raised: it is code, and may be the solution's as well.
        name: [
            [Outcome(o.value, o.error, o.error_text, modified=o.modified) for o in case]
            for case in cases
        ]
        for name, cases in run_all_parts(reference, spec.answer).items()
    }
    message = " ".join(spec.message.split())
    if spec.section:
        message += f" See '{spec.section}' in lesson {exercise.lesson_of(spec)}."
    return Mistake(spec.id, message, spec.by_symptom, outcomes)
