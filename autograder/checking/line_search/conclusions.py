"""Lead the search, and decide what it has shown."""

import re

from autograder.checking.faults import find_fault
from autograder.checking.line_search.candidates import candidates, loop_slips
from autograder.checking.line_search.listing import Edit
from autograder.checking.line_search.messages import every_case, finding_for, rivals_among
from autograder.checking.line_search.search import LIKELY, Search, TriedEdit
from autograder.checking.line_search.trials import Bench
from autograder.checking.reference import LineFinding, Reference
from autograder.checking.symptoms import Symptom

# The dearest edit after which a known mistake is named. A dearer one may have made the mistake.
SLIP = 1.25
COLUMN = r" +\w+\[.+\] = (?!.*(nan|NA|None))"  # an assignment to one, but not of NaN on purpose
INDEX = (
    "Your function is right when the index of the rows is 0, 1, 2 and so on, but here the rows have"
    " other labels. pandas matches rows by label when you assign a column or combine two Series,"
    " and `[ ]` and `.loc` look up labels. Use `.to_numpy()` or `.iloc` where you mean positions."
)


def conclude(reference: Reference, bench: Bench) -> LineFinding | None:
    """Share out the budget, and report the strongest kind of evidence that turns up."""
    search = Search(reference, bench, bench.lines)
    if not search.begin():
        return None
    is_misaligned = search.depends_on_index()
    finding = _best_finding(search)
    if is_misaligned:
        finding = finding or LineFinding()
        finding.text, finding.symptom = f"{INDEX}\n\n{finding.text}".strip(), Symptom.MISALIGNED
    return finding


def _best_finding(search: Search) -> LineFinding | None:
    if search.is_known_mistake():
        # Other slips can raise its exception, and a slip in a loop can give its outputs.
        crashes = search.start.outcomes[search.probe][0].error
        search.plan(candidates if crashes else loop_slips)
        search.try_edits(share=0.3, dearest=1.5 if crashes else 2)
        return _one_edit(search)
    search.plan(candidates)
    search.try_edits(share=0.45)
    followed: list[TriedEdit] = []
    if not search.repairs and (finding := _two_edits(search, followed, only_promising=True)):
        return finding
    search.try_for_longer()
    search.try_edits(share=0.9)
    if search.repairs:
        return _one_edit(search)
    return (
        _two_edits(search, followed, only_promising=False)
        or _known_mistake(search)
        or _part_mended(search)
        or _evident(search)
        or _observed(search)
    )


def _one_edit(search: Search) -> LineFinding | None:
    rivals = rivals_among(search.repairs)
    if not rivals:
        return None
    where = "there" if len(rivals) == 1 else "to any one of these lines"
    return finding_for(
        search, rivals, f"One small change {where} makes {every_case(search)} pass.", "all"
    )


def _two_edits(
    search: Search, followed: list[TriedEdit], only_promising: bool
) -> LineFinding | None:
    for first in _first_steps(search):
        is_sure = first.is_progress or first.edit.evident or bool(first.mistakes)
        is_closer = first.closeness > search.start.closeness
        if only_promising and (search.bench.is_spent(0.65) or not (is_sure or is_closer)):
            break
        if search.bench.is_spent():
            break
        if any(first is earlier for earlier in followed):
            continue
        followed.append(first)
        second = Search(search.reference, search.bench, first.edit.lines)
        if not second.begin(first):
            continue
        second.plan(candidates)
        dearest, share = (3.2, 0.35) if is_sure else (2.7, 0.2) if is_closer else (1.5, 0.1)
        second.try_edits(min(search.bench.spent + share, 1), dearest)
        # The second edit may only undo the first, and leave the failing case out as too slow.
        second.repairs = [each for each in second.repairs if (search.probe, "") in each.right]
        if second.repairs and (finding := _both(search, first, second)):
            return finding
    return None


def _both(search: Search, first: TriedEdit, second: Search) -> LineFinding | None:
    """Of two edits that together mend the answer, name those that no other line could replace."""
    twins = [
        a
        for a in search.attempts
        if len(a.outcomes) == len(first.outcomes) and search.same_outputs(a, first)
    ]
    steps = [rivals_among(twins), rivals_among(second.repairs)]
    clear = [rivals[0] for rivals in steps if len(rivals) == 1]
    if len(clear) < 2:
        ending = "A small change there helps, and there is a second fault to find."
        finding = finding_for(search, clear, ending) if clear else None
    elif clear[0].places[0] == clear[1].places[0]:
        return finding_for(
            search, clear[:1], f"Two small changes there make {every_case(second)} pass.", "both"
        )
    else:
        ending = f"A small change in each place makes {every_case(second)} pass."
        finding = finding_for(search, clear, ending, "both")
    if finding and first.mistakes and len(steps[0]) == 1 and first.edit.cost <= SLIP:
        finding.text += f" With only line {clear[0].places[0].number} mended, this is left:"
        finding.mistakes = list(dict.fromkeys(mistake.id for mistake in first.mistakes))
    return finding


def _first_steps(search: Search) -> list[TriedEdit]:
    """The edits from which a second is worth seeking, the most promising first."""

    def promise(attempt: TriedEdit) -> float:
        sure = attempt.is_progress + attempt.edit.evident + bool(attempt.mistakes)
        gain = attempt.closeness - search.start.closeness
        return (
            2 * sure
            + 0.02 * len(attempt.right) * attempt.is_progress
            + min(gain, 1)
            + 0.5 * (gain > 0)
            - attempt.edit.cost
        )

    alive = [a for a in search.attempts if (a.closeness or a.edit.evident) and a.edit.cost <= 3.2]
    steps: list[TriedEdit] = []
    for attempt in sorted(alive, key=promise, reverse=True)[:40]:
        if not any(search.same_outputs(attempt, other) for other in [search.start, *steps]):
            steps.append(attempt)
    return steps


def _known_mistake(search: Search) -> LineFinding | None:
    """An edit after which the answer is a known mistake, and no worse than before."""
    found = [a for a in search.attempts if a.mistakes and search.start.right <= a.right]
    ids = {tuple(dict.fromkeys(mistake.id for mistake in attempt.mistakes)) for attempt in found}
    rivals = rivals_among(found)
    if len(ids) != 1 or len(rivals) != 1 or rivals[0].cost > SLIP:
        return None
    finding = finding_for(search, rivals, "After a small change there, one mistake is left:")
    finding.mistakes = list(ids.pop())
    return finding


def _part_mended(search: Search) -> LineFinding | None:
    """A likely edit that mends the first failing part, or one result everywhere."""

    def mended(attempt: TriedEdit) -> str:
        if all((key, "") in attempt.right for key in search.cases if key[0] == search.part):
            return f'the part "{search.reference.parts[search.part].title}" pass'
        for result in search.reference.results:
            wanted = {(key, result.name) for key in search.cases}
            if wanted <= attempt.right and not wanted <= search.start.right:
                return f"{result.name} right in {every_case(search)}"
        return ""

    found = [a for a in search.attempts if a.is_progress and mended(a)]
    best = [a for a in found if not any(a.right < other.right for other in found)]
    rivals = rivals_among(best)
    if len(rivals) != 1:
        return None
    cases_mended = sum(not result for _, result in best[0].right - search.start.right)
    if rivals[0].cost > LIKELY + 0.7 * (cases_mended >= 3):
        return None
    return finding_for(
        search,
        rivals,
        f"One small change there makes {mended(best[0])}. There is more to mend after that.",
    )


def _evident(search: Search) -> LineFinding | None:
    found = [a.edit for a in search.attempts if a.edit.evident and search.changes_anything(a)]
    return finding_for(search, found[:1], "") if found else None


def _observed(search: Search) -> LineFinding | None:
    """What the unedited code was seen to do."""
    watch, calls = search.watch, search.start.outcomes[search.probe]
    fault = find_fault(search.reference, search.cases[search.probe], calls)
    is_edge_case = search.part != next(iter(search.reference.parts))
    gives_nan = fault is not None and fault.symptom == Symptom.NOT_FINITE
    if watch.changed_input is not None:
        row = watch.changed_input
        question = "changes an argument, which is the caller's own data. Should it?"
    elif (
        gives_nan and watch.empty_column and re.match(COLUMN, search.lines[watch.empty_column].code)
    ):
        row = watch.empty_column
        question = (
            "makes a column that holds only NaN. pandas matches the new values to the rows by their"
            " index labels. Do the labels match?"
        )
    elif gives_nan and watch.first_nan and is_edge_case:
        row, problem = watch.first_nan
        question = (
            f"is where NumPy first meets trouble ({problem}), and only in a special case. What does"
            " the statement ask for in that case?"
        )
    else:
        return None
    return finding_for(search, [Edit(0, question, (search.lines[row].place,), ())], "")
