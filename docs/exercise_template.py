"""A whole exercise, to copy. Name the file after its function: column_span.py."""

import numpy as np

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import varied

# Where each mistake sends the learner. It is optional.
SECTION = {"section": "Five ways to scale", "lesson": "01"}


def column_span(X: Array) -> Array:
    """Return each column's largest value minus its smallest."""
    return X.max(axis=0) - X.min(axis=0)


exercise = Exercise(
    column_span,
    title="The range of each column",
    statement="Write `column_span(X)`. It returns one number for each column of `X`.",
    results=[Result("spans", per_entry=True)],
    hints=[
        "Work a table of three rows by hand first.",
        "Most NumPy summaries take an `axis`.",
        "Find the columns' largest values, then their smallest, and subtract.",
    ],
    reasoning="Axis 0 runs down the rows, so a summary along it has one entry for each column.",
)


@exercise.part("ordinary tables", points=2)
def ordinary(rng: Rng) -> Cases:
    for X in varied(rng):
        yield case(X)


@exercise.right
def peak_to_peak(X: Array) -> Array:
    return np.ptp(X, axis=0)


@exercise.right
def column_by_column(X: Array) -> list[float]:
    return [max(column) - min(column) for column in X.T]


@exercise.mistake("You found the span of each row.", **SECTION)
def along_rows(X: Array) -> Array:
    return np.ptp(X, axis=1)


@exercise.mistake("You found one span for the whole table.", **SECTION)
def whole_table(X: Array) -> float:
    return X.max() - X.min()


@exercise.mistake("You return the largest values, as if each column began at 0.", **SECTION)
def largest_only(X: Array) -> Array:
    return X.max(axis=0)


@exercise.mistake("You subtract the largest value from the smallest.", **SECTION)
def backwards(X: Array) -> Array:
    return X.min(axis=0) - X.max(axis=0)


@exercise.mistake("You return the standard deviation, which is another measure.", **SECTION)
def standard_deviation(X: Array) -> Array:
    return X.std(axis=0)
