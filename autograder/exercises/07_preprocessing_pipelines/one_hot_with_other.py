import numpy as np
import pandas as pd
from sklearn.preprocessing import OneHotEncoder

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.sales import AREAS


def one_hot_with_other(train: Table, test: Table) -> Array:
    """Return test as 0s and 1s: a column for each training category, then one for the rest."""
    categories = sorted(train.unique())
    columns = [test == category for category in categories]
    other = ~test.isin(categories)
    return np.column_stack([*columns, other]).astype(int)


exercise = Exercise(
    one_hot_with_other,
    title="Find the bug: the columns that moved",
    statement="""
        `train` and `test` are Series of text. Only `test` may have missing values. Encode
        `test` for a model that was trained on `train`. If `train` has $k$ categories, return 0s
        and 1s (or booleans) of shape `(len(test), k + 1)`:

        - one column for each training category, in alphabetical order;
        - a last column, "other", for a missing value or a category that is not in `train`.

        With the training values b, a, b, the test values b, z give `[[0, 1, 0], [0, 0, 1]]`.

        The code below passed its author's test. In that test, both tables had the same
        categories.
    """,
    results=[Result("encoded")],
    hints=[
        """Try the code on a single test row. How many columns does it return? How many should
        it return?""",
        """Only the training rows should decide the columns. In this code, the encoder is fitted
        a second time, on the test rows.""",
        """Sort the distinct training values. Compare the test values with each training value,
        to get one column for each. Then add a column for the rows that matched no training
        value.""",
    ],
    reasoning="""
        This step learns the list of categories. So the list comes from training, and never
        changes. A missing value equals no category, so it goes in "other", with the unseen
        categories.
    """,
)


def _column(rng: Rng, values: list[str | None]) -> Table:
    return pd.Series(values, rng.choice(99, len(values), replace=False), "str", "area")


def _areas(rng: Rng) -> list[str]:
    return sorted(map(str, rng.choice(AREAS, 5, replace=False)))


@exercise.part("a batch that has only some categories")
def fewer_categories(rng: Rng) -> Cases:
    a, b, c, d, _ = _areas(rng)
    yield case(_column(rng, [b, a, b]), _column(rng, [b]))
    yield case(_column(rng, [c, a, d, d, b, d, a]), _column(rng, [d, a, a, c]))


@exercise.part("unseen categories and missing values", points=2)
def new_categories(rng: Rng) -> Cases:
    a, b, c, d, e = _areas(rng)
    yield case(_column(rng, [c, b]), _column(rng, [b, a]))
    # One new name in each case: scikit-learn's error lists several in no fixed order.
    yield case(_column(rng, [e, b, d, b]), _column(rng, [c, None, e, c, b]))
    yield case(_column(rng, [d, d]), _column(rng, [None, d, e]))
    yield case(_column(rng, [b, a]), _column(rng, [e]), note="the only test row is unseen")


@exercise.right
def with_an_encoder(train: Table, test: Table) -> Array:
    encoder = OneHotEncoder(handle_unknown="ignore").fit(train.to_frame())
    known = encoder.transform(test.to_frame()).toarray()
    return np.column_stack([known, 1 - known.sum(axis=1)])


@exercise.right
def with_dummies(train: Table, test: Table) -> Table:
    known = pd.get_dummies(test).reindex(columns=pd.get_dummies(train).columns, fill_value=False)
    return known.assign(other=~known.any(axis=1))


SECTION = "Unseen categories"


@exercise.show_bug
@exercise.mistake(
    """Your columns are the categories of the test rows. The weights of the model belong to the
    training categories. So the columns must come from the training rows.""",
    section=SECTION,
)
def second_encoder(train: Table, test: Table) -> Array:
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encoder.fit(train.to_frame())
    known = encoder.fit_transform(test.to_frame())
    other = 1 - known.sum(axis=1)
    return np.column_stack([known, other])


@exercise.variant(of=second_encoder)
def dummies_of_test(train: Table, test: Table) -> Table:
    return pd.get_dummies(test)


@exercise.mistake(
    """An unseen category gets its own column, as if you had joined the two tables first. The
    model was trained without that category, so it has no weight for it.""",
    section=SECTION,
)
def categories_of_both(train: Table, test: Table) -> Array:
    categories = sorted({*train, *test.dropna()})
    return np.column_stack([*(test == c for c in categories), ~test.isin(categories)])


@exercise.mistake('The last column, "other", is missing.', section=SECTION)
def no_other_column(train: Table, test: Table) -> Array:
    return np.column_stack([test == category for category in sorted(set(train))])


@exercise.mistake(
    """Your columns are in the order in which the categories first appear in training. Sort them
    alphabetically.""",
    section=SECTION,
)
def unsorted_columns(train: Table, test: Table) -> Array:
    return np.column_stack([*(test == c for c in train.unique()), ~test.isin(train)])


@exercise.mistake(
    """The encoder raises an error for an unseen category. This is its default. Tell it how to
    handle such a category.""",
    section=SECTION,
)
def unknown_raises(train: Table, test: Table) -> Array:
    known = OneHotEncoder().fit(train.to_frame()).transform(test.to_frame()).toarray()
    return np.column_stack([known, 1 - known.sum(axis=1)])


@exercise.mistake(
    """Your "other" column marks only missing values. It should also mark categories that
        are not in training.""",
    section=SECTION,
)
def other_for_gaps_only(train: Table, test: Table) -> Array:
    return np.column_stack([*(test == c for c in sorted(set(train))), test.isna()])


@exercise.mistake(
    """Your columns match the training categories, but they hold NaN for categories that are not
    in this batch. These columns should hold 0.""",
    section=SECTION,
)
def reindexed_to_nan(train: Table, test: Table) -> Table:
    known = pd.get_dummies(test, dtype=float).reindex(columns=sorted(set(train)))
    return known.assign(other=1 - known.sum(axis=1))


@exercise.mistake('Your "other" column comes first. It should be the last.', section=SECTION)
def other_comes_first(train: Table, test: Table) -> Array:
    return np.column_stack([~test.isin(train), *(test == c for c in sorted(set(train)))])


@exercise.mistake(
    """Your "other" column is always 0. A row that matches no training category should have a 1
    in that column.""",
    section=SECTION,
)
def other_never_set(train: Table, test: Table) -> Array:
    return np.column_stack([*(test == c for c in sorted(set(train))), np.zeros(len(test))])


@exercise.mistake(
    """Your "other" column is always 1. A likely cause is using `in` on a Series. That searches
    the index, not the values.""",
    section=SECTION,
)
def other_always_set(train: Table, test: Table) -> Array:
    return np.column_stack([*(test == c for c in sorted(set(train))), np.ones(len(test))])
