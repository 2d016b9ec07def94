from typing import Any

import numpy as np
from sklearn.linear_model import HuberRegressor, LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, score_case
from autograder.inputs.batches import predicted_well, same_alone, shuffled


def price_despite_typos(train: Table, test: Table) -> Array:
    """Learn from train, typos and all, and return a predicted price for each row of test."""
    distance = (train - train.median()).abs()
    sound = train[(distance <= 5 * distance.median()).all(axis=1)]
    X = sound.drop(columns="price")
    line = LinearRegression().fit(X, sound["price"])
    return line.predict(test.clip(X.min(), X.max(), axis=1))


exercise = Exercise(
    price_despite_typos,
    title="Prices from a table with typos",
    statement="""
        `train` is a DataFrame of 150 invented sales, with the columns `size`, `age` and `price`
        (in \\$1000s). `test` has the first two. Return a predicted price for each row of `test`,
        shape `(len(test),)`.

        The tables were typed in a hurry. A few prices may be 10 or 1,000 times too large, and a
        few sizes 10 times. Use any cleaning and any model, provided that the function behaves:

        - **It predicts.** On correctly typed houses, its RMSE is at most 40% of the standard
          deviation of their prices, whatever typos `train` holds.
        - **It answers sanely.** Houses in `test` with a mistyped size get a price too, with an
          RMSE of at most 300.
        - **It is repeatable**, so fix the seed of anything random, and a house gets the same
          price alone as in any batch.
    """,
    results=[Result("prices")],
    hints=[
        "A training row can be dropped. A test row cannot. What can you do to it in place of that?",
        """One price in dollars makes σ so large that the lesser typos look ordinary. Measure from
        the median, in MADs, and check the sizes as well as the prices.""",
        """Drop the training rows that lie many MADs from the median in any column. Fit a line to
        the rest. Clip the test features to the range of the rows that you kept, and predict.""",
    ],
    reasoning="""
        The median and the MAD ignore a few wild values, so one pass finds typos of every size.
        Test rows are clipped, never dropped, and to limits that come from training.
    """,
    slow=True,
)

SHARE, SANE = 0.4, 300


def _tables(rng: Rng) -> tuple[Table, Table]:
    base, per_foot = rng.uniform(30, 90), rng.uniform(0.09, 0.12)

    def sales(rows: int) -> Table:
        size = np.linspace(900, 2400, rows).astype(int) + rng.integers(-40, 40, rows)
        age = rng.permutation(np.linspace(0, 70, rows).astype(int))
        price = base + per_foot * size - 0.4 * age + rng.normal(0, 6, rows)
        return shuffled(rng, {"size": size, "age": age, "price": price.round(1)})

    return sales(150), sales(25)


def _mistyped(table: Table, column: str, factors: list[int]) -> Table:
    """The first rows, which are the ones that a failed check shows."""
    return table.assign(**{column: table[column] * (factors + [1] * len(table))[: len(table)]})


@exercise.part("a table with no typos")
def clean(rng: Rng) -> Cases:
    return predicted_well(*_tables(rng), "price", SHARE, "no typos")


@exercise.part("mistyped prices in training")
def wild_prices(rng: Rng) -> Cases:
    train, test = _tables(rng)
    train = _mistyped(train, "price", [1000, 10, 10, 1000, 10, 10, 10, 10, 10])
    return predicted_well(train, test, "price", SHARE, "nine training prices are mistyped")


@exercise.part("mistyped sizes in training")
def wild_sizes(rng: Rng) -> Cases:
    train, test = _tables(rng)
    train = _mistyped(train, "size", [10] * 7)
    return predicted_well(train, test, "price", SHARE, "seven training sizes are mistyped")


@exercise.part("mistyped sizes among the houses to be priced")
def wild_requests(rng: Rng) -> Cases:
    train, test = _tables(rng)
    test = test.sort_values("size", ascending=False)
    asked = _mistyped(test.drop(columns="price"), "size", [10] * 4)
    yield score_case(train, asked, truth=test["price"], limit=SANE, note="four sizes are mistyped")
    yield from same_alone(train, asked, row=0)
    # With no typo there is no row to drop, so only limits taken from the batch fail this one.
    yield from same_alone(train, test.drop(columns="price"), row=0)


def _usual(table: Table) -> Table:
    low, high = table.quantile(0.25), table.quantile(0.75)
    return ((table >= low - 3 * (high - low)) & (table <= high + 3 * (high - low))).all(axis=1)


def _predict(model: Any, train: Table, test: Table) -> Array:
    return model.fit(train[["size", "age"]], train["price"]).predict(test)


def _clipped(test: Table, to: Table) -> Table:
    return test.assign(size=test["size"].clip(*to["size"].quantile([0.01, 0.9])))


@exercise.right
def fences_and_neighbours(train: Table, test: Table) -> Array:
    model = make_pipeline(StandardScaler(), KNeighborsRegressor())
    return _predict(model, train[_usual(train)], test)


@exercise.right
def clipped_and_huber(train: Table, test: Table) -> Array:
    model = make_pipeline(StandardScaler(), HuberRegressor())
    return _predict(model, _clipped(train, train), _clipped(test, train))


LOOK, CLIPPING = "Finding outliers", "Clipping"


@exercise.mistake(
    "The typos seem to reach the fit. Least squares follows a single wild value a long way.",
    section=LOOK,
    by_symptom=True,
)
def no_cleaning(train: Table, test: Table) -> Array:
    return _predict(LinearRegression(), train, test)


@exercise.mistake(
    """Some wild prices seem to survive your cleaning. Under a 3σ rule, the prices in dollars
    inflate σ until those with one extra digit pass. Clipping at a high percentile lets them
    through too.""",
    section=LOOK,
    by_symptom=True,
)
def lesser_typos_hidden(train: Table, test: Table) -> Array:
    kept = train[(train["price"] - train["price"].mean()).abs() <= 3 * train["price"].std()]
    return _predict(LinearRegression(), _clipped(kept, kept), _clipped(test, kept))


@exercise.mistake(
    """Mistyped sizes in training seem to flatten your line. Checking the prices does not find them,
    and a robust loss such as Huber's does not resist them.""",
    section=CLIPPING,
    by_symptom=True,
)
def wild_features_kept(train: Table, test: Table) -> Array:
    return _predict(LinearRegression(), train[_usual(train[["price"]])], _clipped(test, train))


@exercise.mistake(
    """A house in `test` with a mistyped size gets no sane price. Usually the size reaches the model
    unclipped, or the limits are too wide. Hold it to limits learnt from the training rows.""",
    section=CLIPPING,
)
def requests_unprotected(train: Table, test: Table) -> Array:
    return _predict(LinearRegression(), train[_usual(train)], test)


@exercise.mistake(
    """Mistyped houses in `test` get no usable price, alone or in a batch. If you drop or blank
    them, clip them instead, to limits learnt from the training rows. Every house needs a price.""",
    section="Dropping rows",
)
def requests_dropped(train: Table, test: Table) -> Array:
    kept = test[test["size"] < 2 * train["size"].quantile(0.75)]
    return _predict(LinearRegression(), train[_usual(train)], kept)


@exercise.mistake(
    """A house's price alone does not match its price in a batch. Do your limits come from `test`?
    Learn them from the training rows: a batch of one has no tails to clip. (A random step with no
    seed does this too.)""",
    section=CLIPPING,
)
def limits_from_the_batch(train: Table, test: Table) -> Array:
    kept = test.assign(size=test["size"].clip(upper=test["size"].quantile(0.8)))
    return _predict(LinearRegression(), train[_usual(train)], kept)


@exercise.variant(of=limits_from_the_batch)
def wide_limits_from_the_batch(train: Table, test: Table) -> Array:
    kept = test.clip(test.quantile(0.1), test.quantile(0.9), axis=1)
    return _predict(LinearRegression(), train[_usual(train)], kept)


@exercise.variant(of=limits_from_the_batch)
def median_of_the_batch(train: Table, test: Table) -> Array:
    sizes, middle = test["size"], test["size"].median()
    kept = test.assign(size=np.where(sizes > 3 * middle, middle, sizes))
    return _predict(LinearRegression(), train[_usual(train)], kept)
