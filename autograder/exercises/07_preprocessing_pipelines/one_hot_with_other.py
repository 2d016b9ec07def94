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
        `train` and `test` are Series of text, and only `test` may have gaps. Encode `test` for a
        model that was trained on `train`. If `train` has $k$ categories, return 0s and 1s (or
        booleans) of shape `(len(test), k + 1)`:

        - one column for each training category, in alphabetical order;
        - a last column, "other", for a gap or a category that `train` does not have.

        With the training values b, a, b, the test values b, z give `[[0, 1, 0], [0, 0, 1]]`.

        The code below passed its author's test, in which both tables held the same categories.
    """,
    results=[Result("encoded")],
    hints=[
        "Try the code on a single test row. How many columns come out, and how many should?",
        """The training rows alone decide what the columns are. Here a second encoder decides again,
        from the test rows.""",
        """Sort the distinct training values. Compare the test values with each in turn to get its
        column, then add a column for the rows that matched none.""",
    ],
    reasoning="""
        The list of categories is what this step learns, so it comes from training and is used
        unchanged. A gap equals nothing, so it falls under "other" with the unseen categories.
    """,
)


def _column(rng: Rng, values: list[str | None]) -> Table:
    return pd.Series(values, rng.choice(99, len(values), replace=False), "str", "area")


def _areas(rng: Rng) -> list[str]:
    return sorted(map(str, rng.choice(AREAS, 5, replace=False)))


@exercise.part("a batch that lacks some categories")
def fewer_categories(rng: Rng) -> Cases:
    a, b, c, d, _ = _areas(rng)
    yield case(_column(rng, [b, a, b]), _column(rng, [b]))
    yield case(_column(rng, [c, a, d, d, b, d, a]), _column(rng, [d, a, a, c]))


@exercise.part("new categories and gaps", points=2)
def new_categories(rng: Rng) -> Cases:
    a, b, c, d, e = _areas(rng)
    yield case(_column(rng, [c, b]), _column(rng, [b, a]))
    # One new name in each case: scikit-learn's error lists several in no fixed order.
    yield case(_column(rng, [e, b, d, b]), _column(rng, [c, None, e, c, b]))
    yield case(_column(rng, [d, d]), _column(rng, [None, d, e]))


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
    """Your columns are the categories of the test rows. The model's weights belong to the
    training categories, so only an encoder fitted on training may choose the columns.""",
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
    """A new category gets a column of its own, as if both tables had been joined first. The model
    was trained before that category arrived, and has no weight for it.""",
    section=SECTION,
)
def categories_of_both(train: Table, test: Table) -> Array:
    categories = sorted({*train, *test.dropna()})
    return np.column_stack([*(test == c for c in categories), ~test.isin(categories)])


@exercise.mistake('The last column, "other", is missing.', section=SECTION)
def no_other_column(train: Table, test: Table) -> Array:
    return np.column_stack([test == category for category in sorted(set(train))])


@exercise.mistake(
    "Your columns are in the order in which training first shows them. They should be sorted.",
    section=SECTION,
)
def unsorted_columns(train: Table, test: Table) -> Array:
    return np.column_stack([*(test == c for c in train.unique()), ~test.isin(train)])


@exercise.mistake(
    "The encoder stops at a category that it has not met, as it does unless told otherwise.",
    section=SECTION,
)
def unknown_raises(train: Table, test: Table) -> Array:
    known = OneHotEncoder().fit(train.to_frame()).transform(test.to_frame()).toarray()
    return np.column_stack([known, 1 - known.sum(axis=1)])


@exercise.mistake(
    'Your "other" column marks gaps only. A category that training lacks belongs there too.',
    section=SECTION,
)
def other_for_gaps_only(train: Table, test: Table) -> Array:
    return np.column_stack([*(test == c for c in sorted(set(train))), test.isna()])


@exercise.mistake(
    """Lining the columns up with training has left NaN in those that this batch lacks. No row is
    in such a category, so they should hold 0.""",
    section=SECTION,
)
def reindexed_to_nan(train: Table, test: Table) -> Table:
    known = pd.get_dummies(test, dtype=float).reindex(columns=sorted(set(train)))
    return known.assign(other=1 - known.sum(axis=1))


@exercise.mistake('Your "other" column comes first. It should be the last.', section=SECTION)
def other_comes_first(train: Table, test: Table) -> Array:
    return np.column_stack([~test.isin(train), *(test == c for c in sorted(set(train)))])


@exercise.mistake(
    """Your "other" column is always 0. A row that matches no training category should have its 1
    there.""",
    section=SECTION,
)
def other_never_set(train: Table, test: Table) -> Array:
    return np.column_stack([*(test == c for c in sorted(set(train))), np.zeros(len(test))])


@exercise.mistake(
    """Your "other" column is always 1. A likely cause is `in` used on a Series, which searches its
    index and not its values.""",
    section=SECTION,
)
def other_always_set(train: Table, test: Table) -> Array:
    return np.column_stack([*(test == c for c in sorted(set(train))), np.ones(len(test))])
