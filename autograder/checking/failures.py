"""Why a part fails, in words for the learner."""

from dataclasses import dataclass, field

import numpy as np

from autograder.checking.diagnosis import FailedCase, faults_in, matching_mistakes
from autograder.checking.evidence import BY_HAND, evidence, size, wrap
from autograder.checking.patterns import Pattern, pattern_in
from autograder.checking.reference import LineFinding, Outcome, Outcomes, Reference, Result
from autograder.checking.symptoms import Symptom

# A pattern is sought among faults of one of these groups.
COMPARABLE = (
    {Symptom.WRONG_SHAPE},
    {Symptom.WRONG_VALUE, Symptom.NOT_FINITE},
    {Symptom.POOR_SCORE},
)


@dataclass
class Failure:
    message: str
    symptom: Symptom
    mistakes: dict[str, str] = field(default_factory=dict)  # known mistakes: id -> message
    line: int | None = None  # the learner's line at fault, numbered as in its cell
    function: str = ""  # the one that holds that line


def explain_failure(
    reference: Reference,
    part: str,
    outcomes: Outcomes,
    secret: bool = False,
    finding: LineFinding | None = None,
) -> Failure:
    """For a part that the judge failed. The diagnosis draws on all of `outcomes`.

    With `secret`, the message holds nothing of the inputs or of what the answer made of them.
    `finding` is what `locate` returned for the visible cases.
    """
    everywhere = _failed_cases(reference, outcomes)
    here = [failed for failed in everywhere if failed.part == part]
    heading = f'{reference.name}: the part "{reference.parts[part].title}" fails'
    if not here:  # the judge's only other reason
        text = (
            f"{heading}. Your function is right on the stored inputs, but not when they are"
            " reordered or changed in the last digit. Compute the result from the arguments."
        )
        return Failure(wrap(text), Symptom.LOOKED_UP)
    smallest = min(here, key=_size)
    fault, outcome = smallest.fault, smallest.outcome
    if fault.symptom == Symptom.NOT_ATTEMPTED:
        return Failure(wrap(f"{reference.name}: not attempted yet. {fault.text}"), fault.symptom)
    if fault.symptom == Symptom.UNFINISHED:
        # A student's process wrote that sentence, and could have put a hidden input in it.
        cause = "It reaches `raise NotImplementedError()`." if secret else _fault_text(smallest)
        at = _place([] if secret else [outcome])
        return Failure(f"{wrap(f'{heading}.')}\n\n{wrap(cause)}", fault.symptom, {}, *at)

    mistakes = {m.id: m.message for m in matching_mistakes(reference, outcomes, finding)}
    causes = _causes(mistakes, finding)
    first = everywhere[0].part
    symptom, remarks = _general_faults(reference, smallest, here, bool(mistakes))
    if finding and finding.symptom == Symptom.MISALIGNED:
        symptom = Symptom.MISALIGNED
    if causes and first != part and not (finding and finding.mends == "all"):
        causes.insert(0, f'The part "{reference.parts[first].title}" fails too. Fix this first:')
    if secret:
        blocks = [f"{heading} on fresh inputs ({symptom.replace('_', ' ')}).", *causes]
        return Failure("\n\n".join(map(wrap, blocks)), symptom, mistakes, *_place([finding]))

    blocks = [wrap(text) for text in (f"{heading}.", _fault_text(smallest), *causes, *remarks)]
    blocks.append(_smallest_input(reference, smallest, everywhere))
    at = _place([finding, *(failed.outcome for failed in everywhere)])
    return Failure("\n\n".join(blocks), symptom, mistakes, *at)


def _place(clues: list[LineFinding | Outcome | None]) -> tuple[int | None, str]:
    return next(((c.line, c.function) for c in clues if c and c.line), (None, ""))


def _failed_cases(reference: Reference, outcomes: Outcomes) -> list[FailedCase]:
    return [
        FailedCase(name, case, calls, fault)
        for name, part in reference.parts.items()
        if name in outcomes
        for case, calls, fault in zip(
            part.cases, outcomes[name], faults_in(reference, name, outcomes)
        )
        if fault
    ]


def _size(failed: FailedCase) -> int:
    return size(failed.case.calls)


def _fault_text(failed: FailedCase) -> str:
    lines, outcome = [failed.fault.text], failed.outcome
    if outcome.error_line:
        lines.append(f"    at {outcome.error_line}")
    if outcome.variables:
        lines += ["On that line:", *(f"    {variable}" for variable in outcome.variables)]
    return "\n".join(lines)


def _causes(mistakes: dict[str, str], finding: LineFinding | None) -> list[str]:
    causes = list(mistakes.values())
    if len(causes) > 1:
        heading = "Your results fit more than one common mistake. Yours may be any of these:"
        causes = [heading, *(f"- {cause}" for cause in causes)]
    elif causes and finding and finding.mends == "all":
        causes = [f"Your results match a common mistake: {causes[0]}"]
    return [finding.text, *causes] if finding else causes


def _general_faults(
    reference: Reference, shown: FailedCase, failing: list[FailedCase], named: bool
) -> tuple[Symptom, list[str]]:
    """The symptom, and sentences on what can be said of an answer to any exercise."""
    symptom, remarks = shown.fault.symptom, []
    if pattern := _pattern(reference, shown, failing):
        symptom = pattern[0]
        remarks += [] if named else [pattern[1]]
    if shown.outcome.notebook_variables and not named and symptom != Symptom.NO_RETURN:
        symptom, names = Symptom.NOTEBOOK_VARIABLE, ", ".join(shown.outcome.notebook_variables)
        remarks.append(
            f"Your function reads {names} from the notebook (a global variable), so it works only"
            " for the notebook's data. Use the function's own arguments instead."
        )
    if changed := sorted({index for call in shown.calls for index in call.modified}):
        names = " and ".join(reference.parameters[index] for index in changed)
        remarks.append(f"Your function modified its input {names} in place. Work on a copy.")
    return symptom, remarks


def _pattern(reference: Reference, shown: FailedCase, failing: list[FailedCase]) -> Pattern | None:
    name = shown.fault.name
    result = next((result for result in reference.results if result.name == name), Result(name))
    for group in COMPARABLE:
        if shown.fault.symptom in group:
            alike = [f for f in failing if f.fault.symptom in group and f.fault.name == name]
            with np.errstate(all="ignore"):
                return pattern_in(result, alike)
    return None


def _smallest_input(reference: Reference, shown: FailedCase, everywhere: list[FailedCase]) -> str:
    """This part's smallest failing input and, if it is too long to work by hand, another's."""
    text = evidence(reference, shown.case, shown.outcome, shown.fault, "Smallest failing input")
    other = min(everywhere, key=_size)
    if _size(other) <= BY_HAND < _size(shown):
        title = f'A smaller failing input, from the part "{reference.parts[other.part].title}"'
        text += "\n\n" + evidence(reference, other.case, other.outcome, other.fault, title)
    return text
