"""Find the learner's line at fault, by trying small edits. docs/checks.md explains how."""

import random
import warnings
from typing import Any

import numpy as np

from autograder.checking.calls import quietly
from autograder.checking.line_search.conclusions import conclude
from autograder.checking.line_search.trials import set_up
from autograder.checking.reference import LineFinding, Outcome, Reference


def locate(reference: Reference, answer: Any) -> LineFinding | None:
    """Where `answer` goes wrong on the cases of `reference`, if the evidence is good enough.

    It never calls `answer` itself, and is safe on one that never ends.
    """
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        with quietly(answer, Outcome()), np.errstate(all="ignore", call=lambda *_: None):
            warnings.simplefilter("ignore")
            random.seed(0)  # so that code which draws numbers gets the same finding every time
            np.random.seed(0)  # noqa: NPY002
            bench = set_up(answer)
            return conclude(reference, bench) if bench else None
    except Exception:  # code that cannot be copied or edited still gets the rest of its message
        return None
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002
