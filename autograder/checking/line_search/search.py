"""Try edits, one and then two at a time, and keep those that the cases speak for."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from autograder.checking.calls import same_argument
from autograder.checking.diagnosis import same_outcome
from autograder.checking.evidence import size
from autograder.checking.faults import as_array, differences, find_fault, same_value, split
from autograder.checking.line_search.listing import Edit, Lines, Listing
from autograder.checking.line_search.trials import ENDLESS, REFUSED, Bench, Watch
from autograder.checking.plain import is_pandas
from autograder.checking.reference import Mistake, Outcome, Reference

MOST_LINES = 16_000  # run in one case
MOST_KEYS = 10  # of the dicts and tables among the arguments
CLEAR_LEAD = 0.35  # in cost; repairs that are closer are as likely as each other
LIKELY = 2.0  # the highest cost of an edit that is named when it fixes only some of the cases
OVERDRAFT = 1.1  # of the budget, to finish what is begun
FIRST_RUN = 0.25  # of the budget, for running the code as it is
MOST_SLOW = 3  # cases that are cut short
LONGER, SPARE_LINES = 3, 600  # edited code may run so many times as many lines, and so many more
BOOKKEEPING = 30  # steps to make one edit, or to compare with one mistake

CaseId = tuple[str, int]  # part, position


@dataclass
class TriedEdit:
    """An edit, and what the edited code did on the cases that were run."""

    edit: Edit
    outcomes: dict[CaseId, list[Outcome]] = field(default_factory=dict)
    right: set[tuple[CaseId, str]] = field(default_factory=set)  # results; "" is the whole case
    closeness: float = 0
    mistakes: list[Mistake] = field(default_factory=list)  # whose outputs it gives in every case
    is_progress: bool = False  # it fixes something, and breaks nothing


class Search:
    """A search from one version of the code: the learner's, or theirs after a first edit."""

    def __init__(self, reference: Reference, bench: Bench, lines: Lines) -> None:
        self.reference, self.bench, self.lines = reference, bench, lines
        self.cases = {
            (name, at): case
            for name, part in reference.parts.items()
            for at, case in enumerate(part.cases)
        }
        self.start = TriedEdit(Edit(0, "", (), lines))
        self.attempts: list[TriedEdit] = []
        self.repairs: list[TriedEdit] = []
        self.watch, self.probe_lines, self.skipped = Watch(), 0, False
        self.waiting: deque[Edit] = deque()

    def begin(self, known: TriedEdit | None = None) -> bool:
        """Run the code as it is. False if no case fails, or if the code may do harm."""
        function = self.bench.build(self.lines)
        if function is None:
            return False
        by_size = sorted(self.cases, key=lambda key: size(self.cases[key].calls))
        if known and len(known.outcomes) == len(self.cases):
            self.start.outcomes, self.start.right = known.outcomes, known.right
        share = self.bench.spent + FIRST_RUN
        for key in by_size:
            if key not in self.start.outcomes and not self.bench.is_spent(share):
                self._run(self.start, function, key, MOST_LINES)
        ran = self.start.outcomes
        if any(call.error == REFUSED for calls in ran.values() for call in calls):
            return False
        finished = {key for key, calls in ran.items() if calls[0].error != ENDLESS}
        failing = [key for key in by_size if key in ran and (key, "") not in self.start.right]
        # Slow is not wrong: a case that was cut short counts only if no other fails.
        failing = [key for key in failing if key in finished] or failing[:MOST_SLOW]
        if not failing:
            return False
        kept = {key: case for key, case in self.cases.items() if key in finished or key in failing}
        self.cases, self.skipped = kept, len(kept) < len(self.cases)
        # Every edit is tried first on the smallest failing case of the first failing part.
        self.part = next(key[0] for key in kept if key in failing)
        self.probe = next(key for key in failing if key[0] == self.part)
        with np.errstate(divide="call", invalid="call", over="call"):
            calls = self.bench.run(function, self.cases[self.probe], MOST_LINES // 4, self.watch)
        self.probe_lines = 0 if calls[0].error == ENDLESS else self.bench.lines_run
        self.start.closeness = self._closeness(self.start.outcomes[self.probe])
        return True

    def is_known_mistake(self) -> bool:
        """Whether the code does just what a known mistake does."""
        runs = [(key, self.start.outcomes[key]) for key in self.cases]
        return any(
            all(self._same(key, calls, mistake.outcomes[key[0]][key[1]]) for key, calls in runs)
            for mistake in self.reference.mistakes
        )

    def depends_on_index(self) -> bool:
        """Whether every failing case passes once its rows are labelled 0, 1, 2 and so on."""
        function = self.bench.build(self.lines)
        for key, case in self.cases.items():
            if function and (key, "") not in self.start.right:
                calls = [
                    [each.reset_index(drop=True) if is_pandas(each) else each for each in call]
                    for call in case.calls
                ]
                plain = replace(case, calls=calls)
                if same_argument(case.calls, calls) or find_fault(
                    self.reference, plain, self.bench.run(function, plain, MOST_LINES)
                ):
                    return False
        return True

    def plan(self, edits_of: Callable[[Listing], list[Edit]]) -> None:
        kinds = {name: "module" for name, v in self.bench.values.items() if type(v) is type(np)}
        code = Listing(self.lines, self.watch.reached, kinds | self.watch.kinds, self.watch.forms)
        arguments = self.cases[self.probe].calls[0]
        keyed = [each for each in arguments if hasattr(each, "keys") and np.ndim(each) != 1]
        code.keys = [key for each in keyed for key in each][:MOST_KEYS]
        edits = edits_of(code)
        self.bench.steps += BOOKKEEPING * (len(edits) + len(code.nodes))
        distinct = {edit.lines: edit for edit in reversed(edits) if edit.lines != self.lines}
        self.waiting = deque(edit for edit in edits if distinct.get(edit.lines) is edit)

    def try_edits(self, share: float, highest_cost: float) -> None:
        """Go on with the plan until that share of the budget is spent, or a repair has no rival."""
        while self.waiting and not self.bench.is_spent(OVERDRAFT if self.repairs else share):
            limit = self.repairs[0].edit.cost + CLEAR_LEAD if self.repairs else highest_cost
            if self.waiting[0].cost > limit:
                return
            self.attempts.append(attempt := TriedEdit(self.waiting.popleft()))
            self._assess(attempt, min(LONGER * self.probe_lines + SPARE_LINES, MOST_LINES))

    def changes_anything(self, attempt: TriedEdit) -> bool:
        return not self.same_outputs(attempt, self.start)

    def same_outputs(self, a: TriedEdit, b: TriedEdit) -> bool:
        return all(
            self._same(key, a.outcomes[key], b.outcomes[key])
            for key in a.outcomes.keys() & b.outcomes.keys() & self.cases.keys()
        )

    def _same(self, key: CaseId, a: list[Outcome], b: list[Outcome]) -> bool:
        return all(same_outcome(self.reference, self.cases[key], *pair) for pair in zip(a, b))

    def _assess(self, attempt: TriedEdit, most_lines: int) -> None:
        function = self.bench.build(attempt.edit.lines)
        if function is None:
            return
        calls = self._run(attempt, function, self.probe, most_lines)
        if calls[0].error:
            return
        # A second fault may hide a first one's repair here, so the likeliest edits go further.
        if attempt.edit.cost > 1 and repr(calls) == repr(self.start.outcomes[self.probe]):
            attempt.closeness = self.start.closeness
            return
        attempt.closeness = self._closeness(calls)
        suspects = self.reference.mistakes if attempt.edit.cost <= LIKELY else []
        slow: set[CaseId] = set()
        intact, gained = True, bool(attempt.right - self.start.right)
        for key in [self.probe, *(key for key in self.cases if key != self.probe)]:
            if key != self.probe:
                calls = self._run(attempt, function, key, MOST_LINES)
            if calls[0].error == ENDLESS and self._may_be_slow(key) and len(slow) < MOST_SLOW:
                slow.add(key)
                continue
            self.bench.steps += BOOKKEEPING * len(suspects)
            suspects = [m for m in suspects if self._same(key, calls, m.outcomes[key[0]][key[1]])]
            intact &= all(item in attempt.right for item in self.start.right if item[0] == key)
            if not (suspects or (intact and gained)) or self.bench.is_spent(OVERDRAFT):
                return
        attempt.mistakes = suspects
        attempt.is_progress = intact and gained
        if all((key, "") in attempt.right for key in self.cases.keys() - slow):
            self.repairs.append(attempt)
            self.skipped |= bool(slow)

    def _may_be_slow(self, key: CaseId) -> bool:
        """Fixed code may need longer on a case than the faulty code did, which stopped early."""
        return (key, "") not in self.start.right

    def _run(
        self, attempt: TriedEdit, function: Any, key: CaseId, most_lines: int
    ) -> list[Outcome]:
        case, results = self.cases[key], self.reference.results
        calls = attempt.outcomes[key] = self.bench.run(function, case, most_lines)
        if calls[0].error:
            return calls
        passes = find_fault(self.reference, case, calls) is None
        attempt.right |= {(key, "")} if passes else set()
        if case.rule == "equal" and (values := split(results, calls[0].value)):
            wanted = split(results, case.expected[0]) or []
            for result, got, right in zip(results, values, wanted):
                may_be_right = len(results) > 1 or calls[0].modified
                if passes or (may_be_right and same_value(result, got, right)):
                    attempt.right.add((key, result.name))
        return calls

    def _closeness(self, calls: list[Outcome]) -> float:
        """From 0 for a crash, by way of the right shapes, to 3 for the right values."""
        if calls[0].error:
            return 0
        results, closeness = self.reference.results, 1.0
        wanted = split(results, self.cases[self.probe].expected[0]) or []
        for result, value, right in zip(results, split(results, calls[0].value) or [], wanted):
            got, expected = as_array(result, value), np.asarray(as_array(result, right))
            if got is not None and got.shape == expected.shape and got.size:
                closeness += (2 - differences(result, got, expected).mean()) / len(results)
        return closeness
