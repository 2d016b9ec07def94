"""What an exercise file imports. docs/authors.md walks through one."""

from autograder.authoring.cases import agreement, case, fit_case, score_case
from autograder.authoring.exercise import Array, Cases, Exercise, Rng, Table, Written
from autograder.checking.reference import Result

__all__ = [
    "Array",
    "Cases",
    "Exercise",
    "Result",
    "Rng",
    "Table",
    "Written",
    "agreement",
    "case",
    "fit_case",
    "score_case",
]
