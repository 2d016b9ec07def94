import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.sales import with_gaps


def fill_and_flag(train: Table, test: Table) -> tuple[Table, Table]:
    """Return (filled, flags): test with its gaps filled, and where the gaps were."""
    flags = test.isna().astype(int)
    filled = test.fillna(train.median())
    return filled, flags


exercise = Exercise(
    fill_and_flag,
    title="Find the bugs: the values are still missing",
    statement="""
        `train` and `test` are DataFrames with the same numeric columns. Both may have missing
        values (NaN), but every training column has at least one known value. Return `(filled,
        flags)`. Both have the same shape as `test`.

        - `filled` is `test`, with each missing value replaced by the median of that column in
          `train`.
        - `flags` is 1 (or `True`) where a value in `test` was missing, and 0 (or `False`)
          elsewhere.

        For example, the training column is 1, 2, 9 and the test column is NaN, 5. Then `filled`
        holds 2, 5 and `flags` holds 1, 0.

        Many tutorials use code like the code below. It has two bugs. You will see the second
        bug only after you fix the first.
    """,
    results=[Result("filled", per_entry=True), Result("flags")],
    hints=[
        "Run the code on a tiny table, and print `filled` after the loop. Has it changed?",
        """`fillna` returns a new column. The table does not change unless you store that
        result. When the filling works, which missing values are left for the flags to find?""",
        """First record where the test table has missing values. Then fill it with the training
        medians, and store the table that `fillna` returns.""",
    ],
    reasoning="""
        fillna returns a new table. If you give it a Series, it fills each column with the entry
        for that column. The flags must come from the original table, because after filling you
        cannot see which values were missing.
    """,
)


def _table(rng: Rng, rows: int, gaps: int, columns: int = 3) -> Table:
    names = ["lot_area", "lot_frontage", "slope"][:columns]
    typical = np.array([9000, 70, 0.05][:columns]) * rng.lognormal(0, 0.4, (rows, columns))
    values = np.column_stack([c.round(d) for c, d in zip(typical.T, (0, 1, 4))])
    table = pd.DataFrame(values, columns=names, index=rng.choice(99, rows, replace=False))
    return with_gaps(rng, table, names, gaps)


@exercise.part("ordinary tables", points=2)
def ordinary(rng: Rng) -> Cases:
    low = int(rng.integers(1, 9))
    train = pd.DataFrame({"age": [low, low + 1, low + 11]})
    yield case(train, pd.DataFrame({"age": [np.nan, low + 4]}))
    yield case(_table(rng, 9, 2), _table(rng, 5, 2))
    yield case(_table(rng, 6, 0, 2), _table(rng, 4, 1, 2))
    yield case(_table(rng, 3, 0, 2), _table(rng, 2, 1, 2))


@exercise.part("one row, and columns with no missing values")
def sparse_batches(rng: Rng) -> Cases:
    yield case(_table(rng, 5, 1, 2), _table(rng, 1, 1, 2))
    yield case(_table(rng, 8, 2), _table(rng, 3, 1).assign(lot_area=[0.0, 4200.0, 7150.0]))
    # A real 0 or a negative value is not missing.
    heights = pd.DataFrame({"elevation": [-2.0, np.nan, 0.0]})
    yield case(pd.DataFrame({"elevation": rng.integers(1, 40, 3) + 0.5}), heights)
    yield case(_table(rng, 5, 1, 2), _table(rng, 3, 0, 2), note="no test value is missing")
    yield case(_table(rng, 2, 1, 1), _table(rng, 2, 1, 1), note="one training value is known")


@exercise.right
def with_an_imputer(train: Table, test: Table) -> tuple[Array, Array]:
    filled = SimpleImputer(strategy="median").fit(train).transform(test)
    return filled, test.isna().to_numpy(int)


@exercise.right
def with_numpy(train: Table, test: Table) -> tuple[Array, Array]:
    gaps = np.isnan(test.to_numpy(float))
    return np.where(gaps, np.nanmedian(train, axis=0), test), gaps


SECTION = "Filling missing values"


@exercise.show_bug
@exercise.mistake(
    """All the missing values are still there. There are three common causes: the result of the
    filling is not stored, a copy of a column is filled, or the fill values are not labelled by
    column.""",
    section=SECTION,
)
def fill_not_kept(train: Table, test: Table) -> tuple[Table, Table]:
    filled = test.copy()
    for name in filled.columns:
        filled[name].fillna(train[name].median())
    flags = filled.isna()
    return filled, flags


@exercise.mistake(
    """Your flags are all 0. This happens when you look for missing values after you have filled
    them.""",
    section=SECTION,
)
def flagged_after_filling(train: Table, test: Table) -> tuple[Table, Table]:
    filled = test.fillna(train.median())
    return filled, filled.isna()


@exercise.mistake(
    """You filled with the medians of the test rows. The result for a row then depends on its
    batch, and a single row cannot be filled.""",
    section=SECTION,
)
def median_of_test(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(test.median()), test.isna()


@exercise.mistake(
    "Your medians come from both tables together. Learn them from the training rows only.",
    section=SECTION,
)
def median_of_both(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(pd.concat([train, test]).median()), test.isna()


@exercise.mistake(
    "You filled with the mean, which is also SimpleImputer's default. Use the median.",
    section=SECTION,
)
def mean_for_median(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(train.mean()), test.isna()


@exercise.mistake(
    """Columns with a missing value in training are not filled. `np.median` returns NaN if any
    value is NaN. Use a median that skips missing values.""",
    section=SECTION,
)
def median_with_gaps(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(dict(zip(train, np.median(train, axis=0)))), test.isna()


@exercise.mistake(
    "Your flags are reversed. They mark the known values instead of the missing values.",
    section=SECTION,
)
def flags_reversed(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(train.median()), test.notna()


@exercise.mistake(
    "You filled with 0. A model treats 0 as a real value, and it is often an extreme value.",
    section=SECTION,
)
def filled_with_zero(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(0), test.isna()


@exercise.mistake(
    "Your flags mark the missing values of the training table. They should describe `test`.",
    section=SECTION,
)
def flags_of_training(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(train.median()), train.isna()


@exercise.mistake(
    """You return flags only for the columns that have a missing value. scikit-learn's indicator
    does this by default. Here every column needs flags, so that the shape does not depend on
    the batch.""",
    section=SECTION,
)
def some_columns_flagged(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(train.median()), test.isna().loc[:, test.isna().any()]
