"""Say why an answer fails, when its outputs show why."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from autograder.checking.faults import Fault, differences, find_fault, judged_values, same_value
from autograder.checking.reference import (
    Case,
    LineFinding,
    Mistake,
    Outcome,
    Outcomes,
    Reference,
    Result,
)
from autograder.checking.symptoms import Symptom

NEARLY_ALL = 0.9  # of predictions; noise puts a few on the other side of the truth


class Match(IntEnum):
    """What a mistake shares with an answer, on the answer's first failing part."""

    FAILURES = 1  # only for parts judged by behaviour, and for mistakes declared `by_symptom`
    ONE_RESULT = 2  # the values of the result that is wrong
    OUTPUTS = 3


class FailedCase(NamedTuple):
    part: str
    case: Case
    calls: list[Outcome]
    fault: Fault

    @property
    def outcome(self) -> Outcome:
        return self.calls[self.fault.call]


def direction(fault: Fault) -> int:
    """1 if the wrong values are too high, -1 if they are too low, and 0 if they show neither."""
    share = {Symptom.WRONG_VALUE: 1.0, Symptom.POOR_SCORE: NEARLY_ALL}.get(fault.symptom)
    if share is None or fault.got.dtype.kind not in "iuf":
        return 0
    wrong = differences(Result(""), fault.got, fault.expected)
    for side, is_beyond in ((1, np.greater), (-1, np.less)):
        if wrong.any() and is_beyond(fault.got, fault.expected)[wrong].mean() >= share:
            return side
    return 0


def faults_in(reference: Reference, part: str, outcomes: Outcomes) -> list[Fault | None]:
    pairs = zip(reference.parts[part].cases, outcomes[part], strict=True)
    return [find_fault(reference, case, calls) for case, calls in pairs]


def worth_locating(reference: Reference, outcomes: Outcomes) -> bool:
    """Whether the answer fails in a way that `locate` may add something to."""
    names = [name for name in reference.parts if name in outcomes]
    faults = [fault for name in names for fault in faults_in(reference, name, outcomes) if fault]
    if not faults or any(
        fault.symptom in (Symptom.NOT_ATTEMPTED, Symptom.UNFINISHED) for fault in faults
    ):
        return False
    # One exception has many causes, and a slip in a loop can pass for a mistake in the maths.
    has_loop = any(call.loops for name in names for calls in outcomes[name] for call in calls)
    crashes = all(fault.symptom == Symptom.EXCEPTION for fault in faults)
    return has_loop or crashes or not identical_mistakes(reference, outcomes)


def identical_mistakes(reference: Reference, outcomes: Outcomes) -> list[Mistake]:
    """The known mistakes that do just what the answer does, in every case."""
    return [
        mistake
        for mistake in reference.mistakes
        if all(all(_alike(reference, name, outcomes, mistake)) for name in outcomes)
    ]


def matching_mistakes(
    reference: Reference, outcomes: Outcomes, finding: LineFinding | None = None
) -> list[Mistake]:
    """The known mistakes that best explain a failing answer.

    One that does just what the answer does is named at once. Any other must fail the answer's
    first failing part, and no part that the answer passes. All with the best `Match` are named.
    """
    if identical := identical_mistakes(reference, outcomes):
        return _distinct(identical)
    if finding and finding.mistakes:
        return _distinct(m for m in reference.mistakes if m.id in finding.mistakes)
    names = [name for name in reference.parts if name in outcomes]
    mine = {name: faults_in(reference, name, outcomes) for name in names}
    explained = bool(finding and finding.mends)  # so a weak likeness is better left unsaid
    one_fault = bool(finding and finding.mends == "all")
    part = next(name for name in names if any(mine[name]))
    wrong_result = next(filter(None, mine[part])).name
    # Sound designs differ in their outputs, so there only the pattern of failures can match.
    by_behaviour = any(case.rule in ("agree", "score") for case in reference.parts[part].cases)

    def crashes_alike(mistake: Mistake) -> bool:
        """On the part's first case. Later ones may hold rounding noise, which matches nothing."""
        crashes = bool(outcomes[part][0][0].error)
        return crashes and mistake.by_symptom and next(_alike(reference, part, outcomes, mistake))

    def evidence(mistake: Mistake) -> tuple[int, ...]:
        if all(_alike(reference, part, outcomes, mistake)):
            strength = Match.OUTPUTS
        elif (
            wrong_result
            and not explained
            and all(_alike(reference, part, outcomes, mistake, wrong_result))
        ):
            strength = Match.ONE_RESULT
        elif part != names[0] and (
            crashes_alike(mistake) if explained else mistake.by_symptom or by_behaviour
        ):
            strength = Match.FAILURES
        else:
            return ()
        theirs = {name: faults_in(reference, name, mistake.outcomes) for name in names}
        if not any(theirs[part]) or any(any(theirs[n]) and not any(mine[n]) for n in names):
            return ()
        verdicts = {n: [(bool(a), bool(b)) for a, b in zip(mine[n], theirs[n])] for n in names}
        leaves_a_failure = any(any(mine[n]) and not any(theirs[n]) for n in names)
        if leaves_a_failure and (one_fault or (strength == Match.FAILURES and not by_behaviour)):
            return ()  # only a strong likeness lets a second fault take the blame for that
        if strength == Match.FAILURES and not all(
            map(partial(_fails_alike, mistake), mine[part], theirs[part])
        ):
            return ()
        same_verdicts = sum(a == b for pairs in verdicts.values() for a, b in pairs)
        if (
            strength == Match.FAILURES
        ):  # no outputs matched, so a message that describes a symptom is safest
            return strength, mistake.by_symptom, same_verdicts
        same_outputs = sum(sum(_alike(reference, name, outcomes, mistake)) for name in names)
        return strength, same_outputs, same_verdicts

    scored = [(evidence(mistake), mistake) for mistake in reference.mistakes]
    best = max((score for score, _ in scored), default=())
    return _distinct(mistake for score, mistake in scored if score == best != ())


def _fails_alike(mistake: Mistake, mine: Fault | None, theirs: Fault | None) -> bool:
    """On one case, where their values differ."""
    if not (mine and theirs and mine.symptom == theirs.symptom):
        return mistake.by_symptom or mine is theirs
    # Its message may say that a result is too low, which must then be true of the answer.
    side = direction(theirs) if theirs.symptom == Symptom.POOR_SCORE else 0
    return not side or (mine.name, direction(mine)) == (theirs.name, side)


def _distinct(mistakes: Iterable[Mistake]) -> list[Mistake]:
    return list({mistake.id: mistake for mistake in mistakes}.values())


def _alike(
    reference: Reference, part: str, outcomes: Outcomes, mistake: Mistake, only: str = ""
) -> Iterator[bool]:
    for case, mine, theirs in zip(
        reference.parts[part].cases, outcomes[part], mistake.outcomes[part]
    ):
        yield all(same_outcome(reference, case, a, b, only) for a, b in zip(mine, theirs))


def _first_words(error_text: str) -> list[str]:
    # Python 3.14 rewords these two, and references are stored by one version for all.
    text = re.sub(r"^\w+ division by zero", "division by zero", error_text)
    text = re.sub(r"^expected a (positive|nonnegative) input.*", "math domain error", text)
    shapes = re.findall(r"\(\d+,[\d, ]*\)", text)  # two broadcasting errors differ only in these
    return re.findall("[A-Za-z]{2,}", text)[:5] + sorted(shape.replace(" ", "") for shape in shapes)


def same_outcome(reference: Reference, case: Case, a: Outcome, b: Outcome, only: str = "") -> bool:
    if a.error or b.error:
        return a.error == b.error and _first_words(a.error_text) == _first_words(b.error_text)
    mine, theirs = (judged_values(reference, case, outcome.value) for outcome in (a, b))
    if mine is None or theirs is None or len(mine) != len(theirs):
        return not only and same_value(Result(""), a.value, b.value)
    pairs = [(r, x, y) for (r, x), (_, y) in zip(mine, theirs) if only in ("", r.name)]
    same_effects = bool(only) or a.modified == b.modified
    return bool(pairs) and same_effects and all(same_value(*pair) for pair in pairs)
