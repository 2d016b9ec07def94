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
    title="Find the bugs: gaps that will not go",
    statement="""
        `train` and `test` are DataFrames with the same numeric columns. Either may have gaps
        (NaN), but every training column has at least one value. Return `(filled, flags)`, both
        of the shape of `test`:

        - `filled` is `test` with each gap replaced by the median of that column in `train`;
        - `flags` is 1 (or `True`) wherever `test` had a gap, and 0 (or `False`) elsewhere.

        With a training column of 1, 2, 9 and a test column of NaN, 5, `filled` holds 2, 5 and
        `flags` holds 1, 0.

        The code below follows many tutorials. It has two bugs, and the first hides the second.
    """,
    results=[Result("filled", per_entry=True), Result("flags")],
    hints=[
        "Run the code on a tiny table, and print `filled` after the loop. Has it changed?",
        """`fillna` returns a new column, and leaves the table as it was unless you keep the result.
        Once the filling works, ask what is left for the flags to find.""",
        """Record the gaps of the test table first. Then fill it with the training medians, and keep
        the table that the filling returns.""",
    ],
    reasoning="""
        fillna returns a new table, and given a Series it fills each column with that column's
        entry. The flags come from the table as it arrived: filling destroys the evidence.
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


@exercise.part("one row, and columns with no gaps")
def sparse_batches(rng: Rng) -> Cases:
    yield case(_table(rng, 5, 1, 2), _table(rng, 1, 1, 2))
    yield case(_table(rng, 8, 2), _table(rng, 3, 1).assign(lot_area=[0.0, 4200.0, 7150.0]))
    # A real 0 or a negative value is no gap.
    heights = pd.DataFrame({"elevation": [-2.0, np.nan, 0.0]})
    yield case(pd.DataFrame({"elevation": rng.integers(1, 40, 3) + 0.5}), heights)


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
    """The gaps are all still there. That happens when a fill's result is not kept, when it is
    made on a copy of a column, and when the fill values are not labelled by column.""",
    section=SECTION,
)
def fill_not_kept(train: Table, test: Table) -> tuple[Table, Table]:
    filled = test.copy()
    for name in filled.columns:
        filled[name].fillna(train[name].median())
    flags = filled.isna()
    return filled, flags


@exercise.mistake(
    "Your flags are all 0, as they are when the gaps are looked for after they have been filled.",
    section=SECTION,
)
def flagged_after_filling(train: Table, test: Table) -> tuple[Table, Table]:
    filled = test.fillna(train.median())
    return filled, filled.isna()


@exercise.mistake(
    """You filled with the medians of the test rows. A row then depends on its batch, and a row
    alone cannot be filled at all.""",
    section=SECTION,
)
def median_of_test(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(test.median()), test.isna()


@exercise.mistake(
    "Your medians come from both tables together. Learn them from the training rows alone.",
    section=SECTION,
)
def median_of_both(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(pd.concat([train, test]).median()), test.isna()


@exercise.mistake(
    "You filled with the mean, which is also SimpleImputer's default. This asks for the median.",
    section=SECTION,
)
def mean_for_median(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(train.mean()), test.isna()


@exercise.mistake(
    """Columns with a gap in training stay unfilled. NumPy's plain median is NaN as soon as one
    value is: it has to skip the gaps.""",
    section=SECTION,
)
def median_with_gaps(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(dict(zip(train, np.median(train, axis=0)))), test.isna()


@exercise.mistake(
    "Your flags are the wrong way round: they mark the values that were present.", section=SECTION
)
def flags_reversed(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(train.median()), test.notna()


@exercise.mistake(
    "You filled with 0, which a model reads as a real and often extreme value.", section=SECTION
)
def filled_with_zero(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(0), test.isna()


@exercise.mistake(
    "Your flags mark the gaps of the training table. They should describe `test`.", section=SECTION
)
def flags_of_training(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(train.median()), train.isna()


@exercise.mistake(
    """You flag only the columns that have a gap, as scikit-learn's indicator does by default.
    Here every column gets flags, so that the shape never depends on the batch.""",
    section=SECTION,
)
def some_columns_flagged(train: Table, test: Table) -> tuple[Table, Table]:
    return test.fillna(train.median()), test.isna().loc[:, test.isna().any()]
