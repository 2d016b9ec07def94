import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features


def seen_in_training(X_train: Array, X_test: Array) -> Array:
    """Return one True or False for each test row: is it also a row of X_train?"""
    known = {tuple(row) for row in X_train}
    return np.array([tuple(row) in known for row in X_test])


exercise = Exercise(
    seen_in_training,
    title="Find the test rows that the model has seen",
    statement="""
        If a test row is also a training row, it tests only the model's memory. Find these rows.

        `X_train` and `X_test` have the same columns. They hold integers or floats, with no missing
        values. Either table may have repeated rows.

        Return one `True` or `False` for each row of `X_test`, in order. (1 or 0 is also accepted.)
        The answer is `True` if there is a row of `X_train` that is **exactly** equal to the test
        row in every column.

        For example, take the training rows `[1, 2]` and `[3, 4]`. The test rows `[3, 4]`, `[1, 4]`
        and `[2, 1]` give `[True, False, False]`.
    """,
    results=[Result("seen")],
    hints=[
        "Start with one test row and one training row. When are they the same house?",
        """Two rows match when all their columns are equal. A test row has been seen when any
        training row matches it. Be careful with `in` on a NumPy array, because it does not compare
        whole rows.""",
        """Turn each training row into a tuple, and put the tuples in a set. Then go through the
        test rows in order. For each row, test whether its tuple is in the set.""",
    ],
    reasoning="""
        Python compares tuples as whole rows. Looking up a tuple in a set is fast, even for a large
        table. On an array, `row in X_train` is true even if only one entry is equal.
    """,
)


@exercise.part("copies, and rows that only look similar", points=2)
def ordinary(rng: Rng) -> Cases:
    a, b, c, d, e = rng.choice(np.arange(1, 10), 5, replace=False)
    yield case(np.array([[a, b], [c, d]]), np.array([[c, d], [a, d], [b, a], [e, e]]))
    X = features(rng, 12, [500, 1, 0.02])
    near_miss, mixed = [*X[2, :2], X[9, 2]], [X[0, 0], X[1, 1], X[3, 2]]
    yield case(X[:8], rng.permutation(np.array([X[5], X[0], X[10], near_miss, mixed])))
    X = features(rng, 3, [1, 3, 2])
    yield case(X, np.array([X[1], X[0], X[2] + 1]))
    yield case(np.array([[a], [b], [c]]), np.array([[d], [a]]))
    yield case(X[:1], X[[1, 2]], note="one training row, and no copy")
    yield case(X, X[[2]], note="one test row")


@exercise.part("repeats within a table, and tiny differences")
def repeats(rng: Rng) -> Cases:
    a, b, c = rng.permutation(np.arange(1, 10))[:6].reshape(3, 2)
    yield case(np.array([a, a, b]), np.array([c, a, c, b, b]), note="each table repeats a row")
    X = rng.integers(2_000_000, 9_000_000, (3, 2))
    yield case(X, np.array([X[1] + [0, 1], X[2]]), note="one row differs in its last digit")
    p, q, r = rng.choice(np.arange(1, 10), 3, replace=False)
    X = np.array([[p, 10 * q + r], [10 * p + q, r], [r, p]])
    yield case(X[[0, 2]], X[1:], note="the same digits, split differently")
    X = features(rng, 3, [1e-12, 1e-10])
    yield case(X[:2], X[1:], note="very small values")


@exercise.right
def with_broadcasting(X_train: Array, X_test: Array) -> Array:
    return (X_test[:, None] == X_train).all(axis=2).any(axis=1)


@exercise.right
def with_lists(X_train: Array, X_test: Array) -> list[int]:
    return [int(row in X_train.tolist()) for row in X_test.tolist()]


@exercise.right
def with_pandas(X_train: Array, X_test: Array) -> pd.Series:
    known = pd.DataFrame(X_train).drop_duplicates()
    return pd.DataFrame(X_test).merge(known, how="left", indicator=True)["_merge"] == "both"


SECTION = "Repeated rows"


@exercise.mistake(
    """You count a row as seen when only one of its entries matches a training row. `in` does this
    on a NumPy array. Every column must match.""",
    section=SECTION,
)
def any_entry(X_train: Array, X_test: Array) -> list[bool]:
    return [row in X_train for row in X_test]


@exercise.mistake(
    """You looked up each value separately, as `isin` does. The values of one test row can then
    match different training rows. One training row must match the whole test row.""",
    section=SECTION,
)
def values_on_their_own(X_train: Array, X_test: Array) -> Array:
    return np.asarray(np.isin(X_test, X_train).all(axis=1))


@exercise.variant(of=values_on_their_own)
def column_by_column(X_train: Array, X_test: Array) -> Array:
    return (X_test[:, None] == X_train).any(axis=1).all(axis=1)


@exercise.variant(of=values_on_their_own)
def entry_by_entry(X_train: Array, X_test: Array) -> Array:
    return np.isin(X_test, X_train)


@exercise.variant(of=values_on_their_own)
def any_value(X_train: Array, X_test: Array) -> Array:
    return np.asarray(np.isin(X_test, X_train).any(axis=1))


@exercise.mistake(
    "You returned an answer for each training row. Return an answer for each test row.",
    section=SECTION,
)
def tables_swapped(X_train: Array, X_test: Array) -> Array:
    return seen_in_training(X_test, X_train)


@exercise.mistake(
    """You compared the tables position by position. The copy of a test row can be anywhere in the
    training table. The two tables can also have different lengths.""",
    section=SECTION,
)
def same_position(X_train: Array, X_test: Array) -> Array:
    return (X_train == X_test).all(axis=1)


@exercise.variant(of=same_position)
def zipped(X_train: Array, X_test: Array) -> list[bool]:
    return [np.array_equal(a, b) for a, b in zip(X_train, X_test)]


@exercise.mistake(
    """Your answer depends only on the first or the last training row. In a loop, a row that does
    not match must not end the search or cancel an earlier match.""",
    section=SECTION,
)
def one_training_row(X_train: Array, X_test: Array) -> Array:
    return seen_in_training(X_train[-1:], X_test)


@exercise.variant(of=one_training_row)
def first_training_row(X_train: Array, X_test: Array) -> Array:
    return seen_in_training(X_train[:1], X_test)


@exercise.mistake(
    """You ignored the order of the values in a row. This happens if you sort or add the values. Two
    rows are different if their numbers are in different columns.""",
    section=SECTION,
)
def order_ignored(X_train: Array, X_test: Array) -> Array:
    return seen_in_training(np.sort(X_train), np.sort(X_test))


@exercise.mistake(
    "You marked the new rows. Mark the rows that are in the training table.", section=SECTION
)
def new_rows(X_train: Array, X_test: Array) -> Array:
    return ~seen_in_training(X_train, X_test)


@exercise.mistake(
    """You returned the positions of the matching rows, or their number. Return one True or False
    for every test row.""",
    section=SECTION,
)
def not_a_mask(X_train: Array, X_test: Array) -> Array:
    return np.flatnonzero(seen_in_training(X_train, X_test))


@exercise.variant(of=not_a_mask)
def a_count(X_train: Array, X_test: Array) -> int:
    return int(seen_in_training(X_train, X_test).sum())


@exercise.mistake(
    """You also marked test rows that are copies of other test rows. The model has seen a row only
    if it is in the training table.""",
    section=SECTION,
)
def repeats_within_test(X_train: Array, X_test: Array) -> pd.Series:
    return pd.DataFrame(np.vstack([X_train, X_test])).duplicated()[len(X_train) :]


@exercise.variant(of=repeats_within_test)
def every_repeat(X_train: Array, X_test: Array) -> pd.Series:
    return pd.DataFrame(np.vstack([X_train, X_test])).duplicated(keep=False)[len(X_train) :]


@exercise.mistake(
    """A test row is counted once for each training row that it matches. This happens with a merge
    or a sum. Each test row needs exactly one True or False.""",
    section=SECTION,
)
def once_per_twin(X_train: Array, X_test: Array) -> pd.Series:
    merged = pd.DataFrame(X_test).merge(pd.DataFrame(X_train), how="left", indicator=True)
    return merged["_merge"] == "both"


@exercise.variant(of=once_per_twin)
def twins_counted(X_train: Array, X_test: Array) -> Array:
    return (X_test[:, None] == X_train).all(axis=2).sum(axis=1)


@exercise.mistake(
    """You count rows as equal when they are only close. `np.isclose` and `np.allclose` do this: for
    large values, they accept a difference of more than 1. Test for exact equality.""",
    section=SECTION,
)
def merely_close(X_train: Array, X_test: Array) -> Array:
    return np.array([any(np.allclose(row, known) for known in X_train) for row in X_test])


@exercise.mistake(
    """You count rows with the same digits as equal. This happens if you join the values into one
    string with no separator. Keep the columns separate.""",
    section=SECTION,
)
def digits_joined(X_train: Array, X_test: Array) -> list[bool]:
    known = {"".join(map(str, row)) for row in X_train}
    return ["".join(map(str, row)) in known for row in X_test]
