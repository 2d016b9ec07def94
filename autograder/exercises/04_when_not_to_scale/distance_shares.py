import math

import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features, small_integers


def distance_shares(X: Array, point: Array) -> Array:
    """Return each column's share of the squared distance from every row of X to point."""
    squares = (X - point) ** 2
    totals = squares.sum(axis=1, keepdims=True)
    return squares / np.where(totals > 0, totals, np.inf)


exercise = Exercise(
    distance_shares,
    title="Which column decides the distance?",
    statement="""
        Before you trust a model that uses distances, find out which columns decide those distances.

        `X` has shape `(m, n)` and `point` has shape `(n,)`. Both hold integers or floats. The
        squared distance from a row to the point is a sum. It has one term for each column: the
        squared difference in that column.

        Return an array of shape `(m, n)`. For every row, give each term as a share of that row's
        sum. Do not scale the columns. If a row is equal to the point, its sum is 0, and you should
        return zeros for that row.

        For example, take the row `[4, 6]` and the point `[1, 2]`. The terms are 9 and 16, so the
        shares are `[0.36, 0.64]`.
    """,
    results=[Result("shares")],
    hints=[
        """Start with an (m, n) table of squared differences. What should each row of your result
        add up to?""",
        """Calculate the sum of each row. Keep these sums as a column of shape (m, 1), so that each
        row is divided by its own sum.""",
        """Subtract the point, square the differences, and sum each row. Replace any sum of 0 with
        another number. That is safe, because all the terms in such a row are 0. Then divide each
        row by its sum.""",
    ],
    reasoning="""
        keepdims keeps the sums as a column, so each row is divided by its own sum. A row whose sum
        is 0 holds only zeros. They stay 0 when you divide them by any other number.
    """,
)


@exercise.part("ordinary rows", points=2)
def ordinary(rng: Rng) -> Cases:
    first = rng.integers(6, 10, 2)
    yield case(first + np.array([[3, -4], [-1, 2], [5, 1]]), first)
    for rows, spreads in [(3, [1.0, 3, 2]), (1, [2.0, 5]), (4, [7.0]), (9, [300, 40, 90.0])]:
        X = features(rng, rows + 1, spreads)
        yield case(X[1:], X[0] + 1e-3)
    X = features(rng, 4, [1e-6, 3e-6])
    yield case(X[1:], X[0], note="very small units")
    yield case(first + np.array([[0, 3], [2, -2], [-4, 0]]), first)
    yield case(-small_integers(rng, 2, 5), rng.integers(-9, 0, 5) + 0.5, note="a point of floats")


@exercise.part("a row that equals the point")
def same_place(rng: Rng) -> Cases:
    for X in (small_integers(rng), features(rng, 6, [2, 1, 3])):
        yield case(X, X[1].copy())
    X = small_integers(rng)
    yield case(X[[0, 1, 0, 2]], X[0], note="two rows equal the point")
    yield case(X[[0, 0, 0, 0]], X[0], note="every row equals the point")


def _row_shares(terms: Array) -> Array:
    return np.nan_to_num(terms / terms.sum(axis=1)[:, None])


@exercise.right
def with_loops(X: Array, point: Array) -> list[list[float]]:
    shares = []
    for row in X:
        distance = math.dist(row, point)
        shares.append([(gap / distance) ** 2 if distance else 0 for gap in row - point])
    return shares


@exercise.right
def with_pandas(X: Array, point: Array) -> pd.DataFrame:
    squares = pd.DataFrame(X).sub(point).pow(2)
    return squares.div(squares.sum(axis=1), axis=0).fillna(0)


SECTION = "Four customers"


@exercise.mistake(
    """Your shares use the differences without squaring them. A squared distance is the sum of the
    squared differences.""",
    section=SECTION,
)
def gaps_not_squared(X: Array, point: Array) -> Array:
    return _row_shares(np.abs(X - point))


@exercise.variant(of=gaps_not_squared)
def signed_gaps(X: Array, point: Array) -> Array:
    return (X - point) / (X - point).sum(axis=1, keepdims=True)


@exercise.mistake(
    """You divided by the distance, so your rows do not add up to 1. The terms add up to the squared
    distance. Divide by that.""",
    section=SECTION,
)
def divided_by_distance(X: Array, point: Array) -> Array:
    return (X - point) ** 2 / np.linalg.norm(X - point, axis=1, keepdims=True)


@exercise.mistake(
    "You divided by the sum of each column. Divide by the sum of each row.",
    section=SECTION,
)
def column_totals(X: Array, point: Array) -> Array:
    return (X - point) ** 2 / ((X - point) ** 2).sum(axis=0)


@exercise.mistake(
    "You divided by the sum of the whole table. Each row needs its own sum.",
    section=SECTION,
)
def grand_total(X: Array, point: Array) -> Array:
    return (X - point) ** 2 / ((X - point) ** 2).sum()


@exercise.mistake(
    """Your row sums seem to have shape (m,). NumPy matches that shape with the columns. To divide
    each row by its sum, give the sums the shape (m, 1).""",
    section=SECTION,
)
def totals_lie_flat(X: Array, point: Array) -> Array:
    return (X - point) ** 2 / ((X - point) ** 2).sum(axis=1)


@exercise.mistake(
    "You measured the distance from zero. Use the differences between each row and the point.",
    section=SECTION,
)
def point_ignored(X: Array, point: Array) -> Array:
    return _row_shares(X**2)


@exercise.mistake(
    """Your shares are wrong for very small units. The usual cause is a small constant that you add
    to the sums or compare with them. Only a sum of exactly 0 needs special treatment.""",
    section=SECTION,
)
def padded_total(X: Array, point: Array) -> Array:
    return (X - point) ** 2 / (((X - point) ** 2).sum(axis=1, keepdims=True) + 1e-12)


for epsilon in (1e-6, 1e-8, 1e-9, 1e-10, 1e-15, 2.0**-52):

    @exercise.variant(of=padded_total)
    def other_padding(X: Array, point: Array, padding: float = epsilon) -> Array:
        return (X - point) ** 2 / (((X - point) ** 2).sum(axis=1, keepdims=True) + padding)


@exercise.variant(of=padded_total)
def nearly_zero_total(X: Array, point: Array) -> Array:
    return distance_shares(X, point) * ~np.isclose(((X - point) ** 2).sum(axis=1, keepdims=True), 0)


@exercise.mistake(
    """A row gets zeros when only one of its values is equal to the point's value. A row equals the
    point only if all its values are equal.""",
    section=SECTION,
)
def one_match_is_enough(X: Array, point: Array) -> Array:
    return distance_shares(X, point) * (point != X).all(axis=1, keepdims=True)


@exercise.mistake(
    """A row gets zeros when its positive and negative differences add up to 0. A row equals the
    point only if its squared differences add up to 0.""",
    section=SECTION,
)
def gaps_cancel(X: Array, point: Array) -> Array:
    return distance_shares(X, point) * ((X - point).sum(axis=1, keepdims=True) != 0)


@exercise.mistake(
    """Your function fails only when a row equals the point. The usual cause is dividing by that
    row's sum, which is 0. The shares for such a row should be zeros.""",
    section=SECTION,
    by_symptom=True,
)
def zero_distance(X: Array, point: Array) -> Array:
    return (X - point) ** 2 / ((X - point) ** 2).sum(axis=1, keepdims=True)
