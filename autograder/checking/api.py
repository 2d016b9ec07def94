"""`check` and `ready`, as notebooks call them."""

import sys
from collections.abc import Iterable
from functools import partial
from types import TracebackType
from typing import Any

from autograder.checking.calls import call_cases
from autograder.checking.crashes import own_frames
from autograder.checking.diagnosis import worth_locating
from autograder.checking.evidence import wrap
from autograder.checking.failures import Failure, explain_failure
from autograder.checking.guidance import hint_advice
from autograder.checking.interrupts import earlier_interrupt, note_interrupt
from autograder.checking.judge import Judge
from autograder.checking.learner_code import as_function, own_functions
from autograder.checking.reference import (
    LineFinding,
    NoSuchCheck,
    Outcomes,
    Reference,
    load_reference,
)
from autograder.checking.symptoms import Symptom

NEEDS_NO_HINT = {
    Symptom.INTERRUPTED, Symptom.NOT_A_FUNCTION, Symptom.NOT_ATTEMPTED, Symptom.UNFINISHED,
}  # fmt: skip

_searched: dict[str, tuple[Any, LineFinding | None]] = {}


class CheckFailed(AssertionError):
    """An answer is not right yet. `str()` of it is the message for the learner.

    `mistakes` holds the ids of the exercise's known mistakes that match, `symptom` the general
    kind of fault, and `line` the number of the learner's line at fault in its cell, or None.
    That line is in `function`, which may be a helper in another cell.
    """

    def __init__(
        self,
        message: str,
        mistakes: Iterable[str] = (),
        symptom: Symptom = Symptom.NONE,
        line: int | None = None,
        function: str = "",
    ) -> None:
        super().__init__(message)
        self.mistakes, self.symptom = tuple(mistakes), symptom
        self.line, self.function = line, function

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback.
        return str(self).splitlines()


def _report_uncaught(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    if isinstance(error, CheckFailed):
        print(error, file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)


def first_failure(
    reference: Reference, answer: Any, part: str | None = None, secret: bool = False
) -> Failure | None:
    """Why `answer` fails, or None. Unlike `check`, this does not say how to get a hint."""
    if part is not None and part not in reference.parts:
        raise NoSuchCheck(f"{reference.name} has the parts {list(reference.parts)}, not {part!r}.")
    if not callable(answer):
        text = f"{reference.name}: pass the function itself to the check, not what it returns."
        return Failure(text, Symptom.NOT_A_FUNCTION)
    stuck = earlier_interrupt(answer)
    if stuck is None:
        try:
            return _try_parts(reference, answer, part, secret)
        except KeyboardInterrupt as interrupt:
            if as_function(answer) and not own_frames(answer, interrupt):
                raise  # the learner's code was not running, and is not to blame
            stuck = note_interrupt(answer, interrupt)
    blocks = [
        f"{reference.name}: your code was still running when you interrupted it. {stuck.text}",
        "The checks will not call it again until you run its cell again.",
    ]
    return Failure(
        "\n\n".join(map(wrap, blocks)), Symptom.INTERRUPTED, {}, stuck.line or None, stuck.function
    )


def _try_parts(reference: Reference, answer: Any, part: str | None, secret: bool) -> Failure | None:
    judge = Judge(reference, partial(call_cases, answer))
    for name in [part] if part else reference.parts:
        if not judge.passes(name):
            outcomes = judge.outcomes
            for other in reference.parts.keys() - outcomes.keys():
                outcomes[other] = call_cases(answer, reference.parts[other].cases)
            finding = None if secret else _find_line(reference, answer, outcomes)
            return explain_failure(reference, name, outcomes, secret, finding)
    return None


def passed_parts(name: str, answer: Any) -> list[str]:
    """The parts of exercise `name` that earn their points. It prints nothing."""
    reference = load_reference(name)
    return [p for p in reference.parts if not first_failure(reference, answer, p, secret=True)]


def _find_line(reference: Reference, answer: Any, outcomes: Outcomes) -> LineFinding | None:
    if not worth_locating(reference, outcomes):
        return None
    from autograder.checking.line_search import locate  # a right answer never waits for this import

    # Each part has a cell of its own, and one search serves them all.
    state = (id(reference), own_functions(answer), repr(sorted(outcomes.items())))
    if reference.name not in _searched or _searched[reference.name][0] != state:
        _searched[reference.name] = state, locate(reference, answer)
    return _searched[reference.name][1]


def check(name: str, answer: Any, part: str | None = None) -> None:
    """Try `answer` on exercise `name`, or on one part of it. Raises CheckFailed if it is wrong."""
    __tracebackhide__ = True
    reference = load_reference(name)
    if failure := first_failure(reference, answer, part):
        if sys.excepthook is sys.__excepthook__:  # a script: end with the message alone
            sys.excepthook = _report_uncaught
        if failure.symptom not in NEEDS_NO_HINT:
            failure.message += f"\n\n{hint_advice(name)}"
        raise CheckFailed(**vars(failure))
    passed = f'the part "{reference.parts[part].title}" passes' if part else "every part passes"
    print(f"Correct: {name}, {passed}.")


def ready(**answers: Any) -> bool:
    """Whether each `exercise=function` passes its checks. Says which ones do not."""
    waiting = []
    for name, answer in answers.items():
        try:
            failure = first_failure(load_reference(name), answer, secret=True)  # seeks no line
        except NoSuchCheck as error:
            print(error)
            return False
        if failure:
            waiting.append(name)
            if failure.symptom == Symptom.INTERRUPTED:
                print(failure.message, end="\n\n")
    if waiting:
        print(f"This experiment needs {' and '.join(waiting)}. Run it again once the checks pass.")
    return not waiting
