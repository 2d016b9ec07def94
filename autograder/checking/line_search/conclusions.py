"""Lead the search, and decide what it has shown."""

import re
from collections.abc import Iterator

from autograder.checking.faults import find_fault
from autograder.checking.line_search.candidates import candidates, loop_slips
from autograder.checking.line_search.listing import Edit
from autograder.checking.line_search.messages import every_case, finding_for, rivals_among
from autograder.checking.line_search.search import LIKELY, Search, TriedEdit
from autograder.checking.line_search.trials import Bench
from autograder.checking.reference import LineFinding, Reference
from autograder.checking.symptoms import Symptom

# The stages of a search. Each goes on until a share of the budget is spent, and tries edits up to
# a cost (see Edit). The figures were tuned on benchmarks/answers/.
LIKELY_EDITS = (0.45, 4.0)  # then pairs are tried, since two slips are likelier than an odd one
ALL_EDITS = (1.0, 4.0)
AFTER_A_KNOWN_CRASH = (0.3, 1.5)  # the named mistake is usually enough, so these are short
AFTER_KNOWN_OUTPUTS = (0.3, 2.0)
# For the second edit of a pair, the share is added to what has been spent already.
AFTER_A_SURE_EDIT = (0.35, 3.2)
AFTER_A_CLOSER_RESULT = (0.2, 2.7)
LAST_START_OF_A_PAIR = 0.65  # as a share of the budget
SIGN = 2.0  # what each of an edit's `_signs` is worth, against its cost

# The highest cost of an edit after which a known mistake is named. Others may have caused it.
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
        if search.start.outcomes[search.probe][0].error:
            search.plan(candidates)
            search.try_edits(*AFTER_A_KNOWN_CRASH)
        else:
            search.plan(loop_slips)
            search.try_edits(*AFTER_KNOWN_OUTPUTS)
        return _one_edit(search)
    search.plan(candidates)
    search.try_edits(*LIKELY_EDITS)
    if not search.repairs and (finding := _two_edits(search)):
        return finding
    search.try_edits(*ALL_EDITS)
    if search.repairs:
        return _one_edit(search)
    return _known_mistake(search) or _part_fixed(search) or _evident(search) or _observed(search)


def _one_edit(search: Search) -> LineFinding | None:
    rivals = rivals_among(search.repairs)
    if not rivals:
        return None
    where = "there" if len(rivals) == 1 else "to any one of these lines"
    return finding_for(
        search, rivals, f"One small change {where} makes {every_case(search)} pass.", "all"
    )


def _two_edits(search: Search) -> LineFinding | None:
    for first in _first_steps(search):
        if search.bench.is_spent(LAST_START_OF_A_PAIR):
            break
        second = Search(search.reference, search.bench, first.edit.lines)
        if not second.begin(first):
            continue
        second.plan(candidates)
        share, highest_cost = AFTER_A_SURE_EDIT if _signs(first) else AFTER_A_CLOSER_RESULT
        second.try_edits(search.bench.spent + share, highest_cost)
        # The second edit may only undo the first, and leave the failing case out as too slow.
        second.repairs = [each for each in second.repairs if (search.probe, "") in each.right]
        if second.repairs and (finding := _both(search, first, second)):
            return finding
    return None


def _both(search: Search, first: TriedEdit, second: Search) -> LineFinding | None:
    """Of two edits that together fix the answer, name those that no other line could replace."""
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
        finding.text += f" With only line {clear[0].places[0].number} fixed, this mistake is left:"
        finding.mistakes = list(dict.fromkeys(mistake.id for mistake in first.mistakes))
    return finding


def _signs(attempt: TriedEdit) -> int:
    """How many reasons there are to believe that an edit fixes a real fault."""
    return [attempt.is_progress, attempt.edit.evident, bool(attempt.mistakes)].count(True)


def _first_steps(search: Search) -> Iterator[TriedEdit]:
    """The edits after which a second is worth seeking, the most promising first."""

    def promise(attempt: TriedEdit) -> float:
        gain = min(attempt.closeness - search.start.closeness, 1)
        return SIGN * _signs(attempt) + gain - attempt.edit.cost

    hopeful = [a for a in search.attempts if _signs(a) or a.closeness > search.start.closeness]
    taken = [search.start]
    for attempt in sorted(hopeful, key=promise, reverse=True):
        if not any(search.same_outputs(attempt, other) for other in taken):
            taken.append(attempt)
            yield attempt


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


def _part_fixed(search: Search) -> LineFinding | None:
    """A likely edit that fixes the first failing part, or one result everywhere."""

    def fixed(attempt: TriedEdit) -> str:
        if all((key, "") in attempt.right for key in search.cases if key[0] == search.part):
            return f'the part "{search.reference.parts[search.part].title}" pass'
        for result in search.reference.results:
            wanted = {(key, result.name) for key in search.cases}
            if wanted <= attempt.right and not wanted <= search.start.right:
                return f"{result.name} right in {every_case(search)}"
        return ""

    found = [a for a in search.attempts if a.is_progress and fixed(a)]
    best = [a for a in found if not any(a.right < other.right for other in found)]
    rivals = rivals_among(best)
    if len(rivals) != 1 or rivals[0].cost > LIKELY:
        return None
    return finding_for(
        search,
        rivals,
        f"One small change there makes {fixed(best[0])}. There is more to fix after that.",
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
        question = "changes an argument, and so changes the caller's data. Should it?"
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
            f"is the first to give NaN or inf ({problem}), and only in a special case. What does"
            " the statement ask for in that case?"
        )
    else:
        return None
    return finding_for(search, [Edit(0, question, (search.lines[row].place,), ())], "")
