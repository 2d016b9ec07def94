"""Decide which parts of an exercise an answer passes. Nothing else decides that.

A notebook, the site, `check`, `grade` and Gradescope differ only in how they call the answer.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from autograder.checking.diagnosis import faults_in, same_outcome
from autograder.checking.disguise import disguised_case
from autograder.checking.faults import find_fault
from autograder.checking.reference import Case, Outcome, Outcomes, Reference

Caller = Callable[[list[Case]], list[list[Outcome]]]
DISGUISE_TRIES = 3  # all must fail, so that an unlucky tie cannot fail a right answer


class Judge:
    """Of one answer, on the cases of one reference."""

    def __init__(self, reference: Reference, call: Caller, seed: int | None = None) -> None:
        """Without a `seed`, each judge disguises a case in a new way."""
        self.reference = reference
        self.outcomes: Outcomes = {}  # of the parts tried so far, for the diagnosis
        self._call, self._seed = call, seed

    def passes(self, part: str) -> bool:
        self.outcomes[part] = self._call(self.reference.parts[part].cases)
        return not any(faults_in(self.reference, part, self.outcomes)) and not self._is_looked_up

    @cached_property
    def _is_looked_up(self) -> bool:
        """Whether the answer is right on every stored case, and acts like a table on new ones."""
        if not self.reference.disguise:
            return False
        rng = np.random.default_rng(self._seed)
        for _ in range(DISGUISE_TRIES):
            case = disguised_case(self.reference, self.reference.disguise, rng)
            if case is None or not self._acts_like_a_table(case):
                return False
        cases = [case for part in self.reference.parts.values() for case in part.cases]
        pairs = zip(cases, self._call(cases), strict=True)
        return not any(find_fault(self.reference, case, calls) for case, calls in pairs)

    def _acts_like_a_table(self, case: Case) -> bool:
        """Any other wrong result may come from honest code that depends on the order of rows."""
        [calls] = self._call([case])
        if not (fault := find_fault(self.reference, case, calls)):
            return False
        outcome = calls[fault.call]
        if outcome.error:
            return outcome.error in ("KeyError", "IndexError")
        stored = next(iter(self.reference.parts.values())).cases
        return outcome.value is None or any(
            same_outcome(self.reference, case, outcome, Outcome(each.expected[0]))
            for each in stored
        )
