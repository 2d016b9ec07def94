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
        """Whether the answer is right on every stored case, and acts like a table on new ones."""
        if not self.reference.disguise:
            return False
        rng, results = np.random.default_rng(self._seed), []
        for _ in range(DISGUISE_TRIES):
            case = disguised_case(self.reference, self.reference.disguise, rng)
            if case is None:
                return False
            [calls] = self._call([case])
            results.append(calls[0])
            # A table misses in the same way each time. Code that depends on the order of the rows
            # is wrong in a new way each time, or refuses them with another error.
            is_miss = calls[0].error in ("", "KeyError", "IndexError")
            is_repeat = repr(calls[0].value) == repr(results[0].value)  # NaN equals NaN
            if not (find_fault(self.reference, case, calls) and is_miss and is_repeat):
                return False
        cases = [case for part in self.reference.parts.values() for case in part.cases]
        pairs = zip(cases, self._call(cases), strict=True)
        return not any(find_fault(self.reference, case, calls) for case, calls in pairs)
