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
    title="Predict prices from a table with typing errors",
    statement="""
        `train` is a DataFrame of 150 invented sales, with the columns `size`, `age` and `price` (in
        \\$1000s). `test` has the columns `size` and `age`. Return a predicted price for each row of
        `test`, shape `(len(test),)`.

        The tables contain typing errors (typos). A few prices may be 10 or 1,000 times too large. A
        few sizes may be 10 times too large, in both tables. You may use any cleaning and any model.
        Your function must meet three requirements:

        - **It predicts well.** On test houses with no typo, its RMSE is at most 40% of the standard
          deviation of their prices. This must hold with any of these typos in `train`.
        - **It gives reasonable prices.** When some test houses have a wrong size, every house still
          gets a price, and the RMSE is at most 300.
        - **It is repeatable.** A house gets the same price alone as in any batch of houses. If you
          use anything random, fix its seed.
    """,
    results=[Result("prices")],
    hints=[
        """You can drop a training row, but not a test row. What else can you do with an extreme
        value?""",
        """One price in dollars makes σ so large that the smaller typos look normal. Measure the
        distance from the median, in MADs. Check the sizes and the prices.""",
        """Drop the training rows that are many MADs from the median in any column. Fit a line to
        the other rows. Clip the test features to the range of the rows that you kept. Then
        predict.""",
    ],
    reasoning="""
        A few extreme values hardly change the median and the MAD. So one rule finds both the large
        and the small typos. We clip the test rows and never drop them. The limits come from the
        cleaned training rows.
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


@exercise.part("typos in the training prices")
def wild_prices(rng: Rng) -> Cases:
    train, test = _tables(rng)
    train = _mistyped(train, "price", [1000, 10, 10, 1000, 10, 10, 10, 10, 10])
    return predicted_well(train, test, "price", SHARE, "nine training prices have a typo")


@exercise.part("typos in the training sizes")
def wild_sizes(rng: Rng) -> Cases:
    train, test = _tables(rng)
    train = _mistyped(train, "size", [10] * 7)
    yield from predicted_well(train, test, "price", SHARE, "seven training sizes have a typo")
    # In the smallest houses, a typo is at its least extreme.
    train, test = _tables(rng)
    train = _mistyped(train.sort_values("size"), "size", [10] * 5)
    train = _mistyped(train, "price", [1] * 5 + [10, 10, 1000])
    yield from predicted_well(train, test, "price", SHARE, "small houses have both kinds of typo")


@exercise.part("typos in the test sizes")
def wild_requests(rng: Rng) -> Cases:
    train, test = _tables(rng)
    test = test.sort_values("size", ascending=False)
    asked = _mistyped(test.drop(columns="price"), "size", [10] * 4)
    yield score_case(train, asked, truth=test["price"], limit=SANE, note="four sizes have a typo")
    yield from same_alone(train, asked, row=0)
    # With no typo there is no row to drop, so only limits taken from the batch fail this one.
    yield from same_alone(train, test.drop(columns="price"), row=0)
    train, note = _mistyped(train, "size", [10] * 7), "sizes have typos in both tables"
    yield score_case(train, asked, truth=test["price"], limit=SANE, note=note)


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
    """Typos in the training rows make your predictions poor. Do you remove them before you fit? One
    extreme value can change a least-squares line a lot.""",
    section=LOOK,
    by_symptom=True,
)
def no_cleaning(train: Table, test: Table) -> Array:
    return _predict(LinearRegression(), train, test)


@exercise.mistake(
    """Typos in the training prices make your predictions poor. Does your cleaning find all of them?
    The largest typos increase σ, so a 3σ rule misses the prices that are only 10 times too large.
    Clipping at a high percentile misses them too.""",
    section=LOOK,
    by_symptom=True,
)
def lesser_typos_hidden(train: Table, test: Table) -> Array:
    kept = train[(train["price"] - train["price"].mean()).abs() <= 3 * train["price"].std()]
    return _predict(LinearRegression(), _clipped(kept, kept), _clipped(test, kept))


@exercise.mistake(
    """Your predictions are poor when the training rows have typos in the size. Does your cleaning
    check the sizes too? A check of the prices does not find these typos. Huber regression does not
    protect against them.""",
    section=CLIPPING,
    by_symptom=True,
)
def wild_features_kept(train: Table, test: Table) -> Array:
    return _predict(LinearRegression(), train[_usual(train[["price"]])], _clipped(test, train))


@exercise.mistake(
    """A test house with a typo in its size does not get a reasonable price. Usually the size is not
    clipped, or the limits are too wide. Learn the limits from the training rows, after you clean
    those rows.""",
    section=CLIPPING,
)
def requests_unprotected(train: Table, test: Table) -> Array:
    return _predict(LinearRegression(), train[_usual(train)], test)


@exercise.variant(of=requests_unprotected)
def limits_from_the_typos(train: Table, test: Table) -> Array:
    kept = test.assign(size=test["size"].clip(upper=train["size"].max()))
    return _predict(LinearRegression(), train[_usual(train)], kept)


@exercise.mistake(
    """Test houses with a typo get no usable price. Do you drop them, or return NaN? Every house
    needs a price. Clip their features to limits from the training rows.""",
    section="Dropping rows",
)
def requests_dropped(train: Table, test: Table) -> Array:
    kept = test[test["size"] < 2 * train["size"].quantile(0.75)]
    return _predict(LinearRegression(), train[_usual(train)], kept)


@exercise.mistake(
    """A house gets one price alone, and another price in a batch. Do your limits come from `test`?
    Learn them from the training rows. (A random step with no seed can also cause this.)""",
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
