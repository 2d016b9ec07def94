"""What an exercise file (see docs/authors.md) or a question file (docs/exams.md) imports."""

from autograder.authoring.cases import agreement, case, fit_case, score_case
from autograder.authoring.exercise import Array, Cases, Exercise, Rng, Table, Written
from autograder.authoring.figures import Curve, Plot
from autograder.authoring.printing import numbered, printed
from autograder.authoring.question import Family, Form, Option, Problem, require
from autograder.checking.reference import Result

__all__ = [
    "Array",
    "Cases",
    "Curve",
    "Exercise",
    "Family",
    "Form",
    "Option",
    "Plot",
    "Problem",
    "Result",
    "Rng",
    "Table",
    "Written",
    "agreement",
    "case",
    "fit_case",
    "numbered",
    "printed",
    "require",
    "score_case",
]
