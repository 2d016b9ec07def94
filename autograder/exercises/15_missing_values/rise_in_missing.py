import numpy as np
import pandas as pd

from autograder.authoring import Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import shuffled


def rise_in_missing(train: Table, batch: Table) -> Table:
    """For each column of train, return its share of missing values in batch minus that in train."""
    batch = batch.reindex(columns=train.columns)
    now = (batch.isna() | batch.isin([""])).mean()
    before = (train.isna() | train.isin([""])).mean()
    return now - before


exercise = Exercise(
    rise_in_missing,
    title="Notice when values go missing",
    statement="""
        A model with an imputer gives no error when a column stops arriving. So you need a check
        that runs on every new batch.

        `train` and `batch` are DataFrames with columns of numbers and of text. Return one number
        for each column of `train`, in the order of those columns: the share of its values that are
        missing in `batch`, minus the share that are missing in `train`. If 1 of 4 values was
        missing in training and 1 of 2 is missing now, the result is 0.25. It can be negative.

        - NaN is missing, and so is the empty text `""`, in both tables. The number 0 is not.
        - The columns of `batch` may be in another order. Ignore any that `train` does not have.
        - If `batch` does not have a column at all, then all of its values are missing.
    """,
    results=[Result("rises", floor=1)],
    hints=[
        "The mean of a column of True and False is the share of True.",
        """`isna` does not find empty text, so you need a second test. `reindex` can give a table
        exactly the columns of another table, and it fills new columns with NaN.""",
        """Give the batch the training columns, in their order. In each table, mark the values that
        are NaN or empty text, and take the mean of each column. Then subtract.""",
    ],
    reasoning="""
        Shares can be compared between tables of different lengths, and counts cannot. reindex
        handles the order, the extra columns and the absent columns in one step.
    """,
)


def _table(rng: Rng, rows: int, missing: list[int], blank: int = 0) -> Table:
    """`missing` counts the NaN in each column, and `blank` the empty texts in the last."""
    table = pd.DataFrame(
        {
            "size": rng.integers(50, 200, rows),
            "garages": np.arange(rows)[::-1] % 3,
            "heating": rng.choice(["gas", "oil"], rows),
        }
    )
    table.loc[table.index >= rows - blank, "heating"] = ""
    return shuffled(rng, table.mask(np.arange(rows)[:, None] < np.array(missing)))


@exercise.part("the same columns in both tables")
def ordinary(rng: Rng) -> Cases:
    yield case(_table(rng, 4, [1, 0, 2]), _table(rng, 2, [1, 1, 0]))
    yield case(_table(rng, 11, [2, 5, 1]), _table(rng, 7, [int(rng.integers(3, 7)), 0, 2]))
    yield case(_table(rng, 5, [0, 0, 1]), _table(rng, 1, [1, 0, 0]), note="a batch of one row")


@exercise.part("empty text")
def empty_text(rng: Rng) -> Cases:
    yield case(_table(rng, 2, [0, 0, 0]), _table(rng, 4, [0, 0, 1], blank=2))
    yield case(_table(rng, 9, [1, 0, 2], blank=3), _table(rng, 5, [2, 0, 1], blank=1))


@exercise.part("columns that moved, appeared or disappeared")
def other_columns(rng: Rng) -> Cases:
    train, batch = _table(rng, 4, [1, 2, 0]), _table(rng, 3, [2, 0, 1])
    yield case(
        train, batch[["heating", "size", "garages"]], note="the columns are in another order"
    )
    yield case(train, batch.drop(columns="garages"), note="`batch` has no `garages`")
    yield case(train, batch.assign(agent="Kim"), note="`batch` has an extra column")


def _missing(table: Table) -> Table:
    return table.isna() | table.isin([""])


def _aligned(train: Table, batch: Table) -> Table:
    return batch.reindex(columns=train.columns)


@exercise.right
def column_by_column(train: Table, batch: Table) -> list[float]:
    def share(table: Table, name: str) -> float:
        if name not in table:
            return 1
        return sum(pd.isna(value) or value == "" for value in table[name]) / len(table)

    return [share(batch, name) - share(train, name) for name in train]


@exercise.right
def from_the_known_values(train: Table, batch: Table) -> Table:
    before, now = ((~_missing(table)).mean() for table in (train, batch))
    return before - now.reindex(train.columns, fill_value=0)


SECTION = "Values that go missing after deployment"


@exercise.mistake(
    "You compare counts. The tables have different lengths, so compare shares.", section=SECTION
)
def counts_for_shares(train: Table, batch: Table) -> Table:
    return _missing(_aligned(train, batch)).sum() - _missing(train).sum()


@exercise.mistake(
    "You return the share that is missing in `batch`. Subtract the share in `train`.",
    section=SECTION,
)
def training_ignored(train: Table, batch: Table) -> Table:
    return _missing(_aligned(train, batch)).mean()


@exercise.mistake(
    "Your results have the wrong sign. More missing values in `batch` must give a positive number.",
    section=SECTION,
)
def subtracted_backwards(train: Table, batch: Table) -> Table:
    return _missing(train).mean() - _missing(_aligned(train, batch)).mean()


@exercise.mistake(
    "Some empty text is not counted. `isna` does not find it, and it can be in both tables.",
    section=SECTION,
)
def empty_text_missed(train: Table, batch: Table) -> Table:
    return _aligned(train, batch).isna().mean() - train.isna().mean()


@exercise.variant(of=empty_text_missed)
def empty_text_missed_in_training(train: Table, batch: Table) -> Table:
    return _missing(_aligned(train, batch)).mean() - train.isna().mean()


@exercise.mistake(
    """Your result does not follow the columns of `train`. When two Series have different labels,
    pandas sorts the labels, and gives NaN for a label that only one of them has.""",
    section=SECTION,
)
def columns_not_matched(train: Table, batch: Table) -> Table:
    return _missing(batch).mean() - _missing(train).mean()


@exercise.mistake(
    "A column that `batch` does not have gets 0 or NaN. All of its values count as missing.",
    section=SECTION,
)
def absent_column_ignored(train: Table, batch: Table) -> Table:
    return columns_not_matched(train, batch)[train.columns].fillna(0)


@exercise.variant(of=absent_column_ignored)
def absent_column_is_nan(train: Table, batch: Table) -> Table:
    return columns_not_matched(train, batch)[train.columns]


@exercise.mistake(
    "A column that `batch` does not have gets 1. Subtract its share in `train`, as for the others.",
    section=SECTION,
)
def absent_column_is_one(train: Table, batch: Table) -> Table:
    return columns_not_matched(train, batch)[train.columns].fillna(1)
