"""Decide which parts of an exercise an answer passes. Nothing else decides that.

A notebook, the site, `check`, `grade` and Gradescope differ only in how they call the answer.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from autograder.checking.diagnosis import faults_in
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
        """Whether the answer is right on the first part's stored cases, and only on those."""
        if not self.reference.disguise:
            return False
        rng = np.random.default_rng(self._seed)
        for _ in range(DISGUISE_TRIES):
            case = disguised_case(self.reference, self.reference.disguise, rng)
            if case is None or self._is_right([case]):
                return False
        return self._is_right(next(iter(self.reference.parts.values())).cases)

    def _is_right(self, cases: list[Case]) -> bool:
        pairs = zip(cases, self._call(cases), strict=True)
        return not any(find_fault(self.reference, case, calls) for case, calls in pairs)
