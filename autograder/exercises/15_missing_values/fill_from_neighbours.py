from typing import Any

import numpy as np
import pandas as pd
from sklearn.impute import KNNImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import shuffled


def fill_from_neighbours(train: Table, test: Table, k: int) -> Array:
    """Return test in its original units, filled from the k nearest training rows."""
    scaler = StandardScaler().fit(train)
    imputer = KNNImputer(n_neighbors=k).fit(scaler.transform(train))
    return scaler.inverse_transform(imputer.transform(scaler.transform(test)))


exercise = Exercise(
    fill_from_neighbours,
    title="Find the bugs: the wrong neighbours",
    statement="""
        `train` and `test` are DataFrames with the same numeric columns. `train` is complete, and
        has at least `k` rows. Each row of `test` has at least one known value.

        Return `test` with its missing values filled, **in the original units**. Each missing value
        becomes the mean of that column over the `k` nearest rows of `train`. Measure the distance
        in z-scores, with the means and standard deviations of `train`. Use only the columns whose
        value is known in the test row, as `KNNImputer` does. There are no ties.

        The code below runs, and its results look reasonable. It has two bugs.
    """,
    results=[Result("filled", floor=1, per_entry=True)],
    hints=[
        "Which rows can become neighbours in this code? Which column decides who is near?",
        """The imputer must learn from `train` only, and it must see scaled columns. A scaler leaves
        missing values as they are, and it can undo its own work.""",
        """Fit a scaler on the training rows. Fit the imputer on the scaled training rows. Scale the
        test rows, fill them, and convert the result back to the original units.""",
    ],
    reasoning="""
        Without scaling, the column with the largest spread chooses the neighbours. If the imputer
        is also fitted on the test rows, they fill each other, and a row depends on its batch.
    """,
)


def _houses(rng: Rng, rows: int) -> Table:
    rooms = rng.uniform(2, 9, rows)
    columns = {
        "lot_area": rng.lognormal(9, 0.6, rows).round(),
        "size": (250 * rooms + rng.normal(0, 150, rows)).round(),
        "ceiling": (2.2 + 0.1 * rooms + rng.normal(0, 0.1, rows)).round(3),
    }
    return shuffled(rng, columns)


@exercise.part("one house, and columns in different units", points=2)
def one_house(rng: Rng) -> Cases:
    size = int(rng.integers(70, 100))
    train = pd.DataFrame(
        {"lot_area": [5000, 5400, 9000], "rooms": [2, 8, 5], "size": [size, 3 * size, 2 * size]}
    )
    yield case(train, pd.DataFrame({"lot_area": [5100], "rooms": [8], "size": [np.nan]}), 1)
    # One very large lot: the first house is nearest in z-scores, and the second by range.
    train = pd.DataFrame(
        {
            "lot_area": [5000, 7800, 5000, 5000, 5000, 15_000],
            "rooms": [5, 2, 12, 12, 12, 2],
            "size": size + np.array([40, 0, 150, 160, 170, 10]),
        }
    )
    yield case(train, pd.DataFrame({"lot_area": [5000], "rooms": [2], "size": [np.nan]}), 1)
    for k, missing in [(3, ["ceiling"]), (4, ["size", "lot_area"])]:
        yield case(_houses(rng, 12), _houses(rng, 1).assign(**dict.fromkeys(missing, np.nan)), k)


@exercise.part("a batch of houses")
def batch(rng: Rng) -> Cases:
    for rows, k in [(4, 2), (12, 3)]:
        test = _houses(rng, rows)
        # Each row lacks one of the three columns in turn, and every fourth row is complete.
        missing = np.arange(rows)[:, None] % 4 == np.arange(3)
        yield case(_houses(rng, rows + 2), test.mask(missing), k)


@exercise.right
def scaled_with_pandas(train: Table, test: Table, k: int) -> Table:
    mean, std = train.mean(), train.std()
    filled = KNNImputer(n_neighbors=k).fit((train - mean) / std).transform((test - mean) / std)
    return pd.DataFrame(filled, columns=test.columns) * std + mean


@exercise.right
def row_by_row(train: Table, test: Table, k: int) -> list[Table]:
    def filled(row: Table) -> Table:
        distances = (((train - row) / train.std()) ** 2).sum(axis=1)
        return row.fillna(train.loc[distances.nsmallest(k).index].mean())

    return [filled(row) for _, row in test.iterrows()]


SECTION = "Imputers that use the other columns"


def _through(scaler: Any, imputer: Any, donors: Table, test: Table) -> Array:
    imputer.fit(scaler.transform(donors))
    return scaler.inverse_transform(imputer.transform(scaler.transform(test)))


@exercise.show_bug
@exercise.mistake(
    """Your neighbours are chosen in the original units, so the column with the largest spread
    decides who is near. Scale the columns before you impute.""",
    section=SECTION,
)
def not_scaled(train: Table, test: Table, k: int) -> Array:
    both = pd.concat([train, test])
    filled = KNNImputer(n_neighbors=k).fit_transform(both)
    return filled[len(train) :]


@exercise.variant(of=not_scaled)
def not_scaled_but_fitted_on_train(train: Table, test: Table, k: int) -> Array:
    return KNNImputer(n_neighbors=k).fit(train).transform(test)


@exercise.mistake(
    """Rows of `test` take part in your fitting, so they change each other's results. Fit both the
    scaler and the imputer on `train` only.""",
    section=SECTION,
)
def fitted_on_both(train: Table, test: Table, k: int) -> Array:
    both = pd.concat([train, test])
    return _through(StandardScaler().fit(both), KNNImputer(n_neighbors=k), both, test)


@exercise.variant(of=fitted_on_both)
def imputer_fitted_on_both(train: Table, test: Table, k: int) -> Array:
    both = pd.concat([train, test])
    return _through(StandardScaler().fit(train), KNNImputer(n_neighbors=k), both, test)


@exercise.mistake(
    "Your result is still in z-scores. Convert it back to the original units.", section=SECTION
)
def left_scaled(train: Table, test: Table, k: int) -> Array:
    return make_pipeline(StandardScaler(), KNNImputer(n_neighbors=k)).fit(train).transform(test)


@exercise.mistake(
    "You do not pass `k` to the imputer, so it uses its default of five neighbours.",
    section=SECTION,
)
def five_neighbours(train: Table, test: Table, k: int) -> Array:
    return _through(StandardScaler().fit(train), KNNImputer(), train, test)


@exercise.mistake(
    "You scale each column by its range. The exercise asks for distances in z-scores.",
    section=SECTION,
)
def scaled_by_range(train: Table, test: Table, k: int) -> Array:
    return _through(MinMaxScaler().fit(train), KNNImputer(n_neighbors=k), train, test)


@exercise.mistake(
    "Your nearer neighbours count more than the others. Take the plain mean of all `k`.",
    section=SECTION,
)
def weighted_by_distance(train: Table, test: Table, k: int) -> Array:
    imputer = KNNImputer(n_neighbors=k, weights="distance")
    return _through(StandardScaler().fit(train), imputer, train, test)


@exercise.mistake(
    """Your imputer seems to be fitted on `test`. For one house alone it has nothing to learn from,
    and it drops the empty column. Fit it on `train`.""",
    section=SECTION,
)
def fitted_on_the_batch(train: Table, test: Table, k: int) -> Array:
    return _through(StandardScaler().fit(train), KNNImputer(n_neighbors=k), test, test)
