from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table
from autograder.inputs.batches import predicted_well, same_alone, shuffled


def price_despite_missing(train: Table, test: Table) -> Array:
    """Learn from train, and return a predicted price for each row of test."""
    model = make_pipeline(StandardScaler(), KNNImputer(add_indicator=True), LinearRegression())
    model.fit(train.drop(columns="price"), train["price"])
    return model.predict(test)


exercise = Exercise(
    price_despite_missing,
    title="A model that survives missing values",
    statement="""
        `train` is a DataFrame of 150 invented sales, with the columns `size`, `rooms`, `lot_area`,
        `inspection` and `price`. `test` has the same columns without `price`. Return a predicted
        price for each row of `test`, shape `(len(test),)`.

        Two columns can have missing values:

        - `inspection` is a score for the condition of the house. In some checks it is missing for
          many houses, because owners of houses in bad condition refuse the inspection.
        - `size` is complete in `train`, but it may be missing in `test`. Houses with more rooms
          are larger.

        Use any preparation and any model. The checks look only at how your function behaves:

        - **It predicts well.** On each batch of 30 houses, its RMSE is at most 45% of the standard
          deviation of their prices.
        - **It is repeatable.** A house gets the same price alone as in any batch. If you use
          anything random, fix its seed.
    """,
    results=[Result("prices")],
    hints=[
        """The two columns need different things. For which one is "missing" itself information? For
        which one does another column tell you the value?""",
        """An indicator tells the model about a refused inspection. The median cannot replace a
        size, but the number of rooms says a lot about it.""",
        """Make a pipeline of a scaler, an imputer that uses the other columns and adds indicators,
        and a linear model. Fit it on the training features, without the price.""",
    ],
    reasoning="""
        The indicator lets the model learn what a refused inspection means. Training has no missing
        size to learn from, so the imputer must estimate it from the other columns. The scaler
        stops lot area from choosing the neighbours.
    """,
    slow=True,
)

SHARE = 0.45


def _tables(rng: Rng, refusals: bool = False) -> tuple[Table, Table]:
    base, per_foot = rng.uniform(120, 160), rng.uniform(0.09, 0.11)

    def sales(rows: int) -> Table:
        rooms = 3 + np.arange(rows) % 6
        size = (280 * rooms + rng.normal(0, 50, rows)).astype(int)
        score = rng.integers(5, 10, rows)
        refused = refusals & (np.arange(rows) // 6 % 5 < 2)  # two in five, of every size
        price = base + per_foot * size + score - np.where(refused, 100, 0) + rng.normal(0, 4, rows)
        columns = {
            "size": size,
            "rooms": rooms,
            "lot_area": rng.integers(4000, 40_000, rows),
            "inspection": np.where(refused, np.nan, score),
            "price": price.round(1),
        }
        return shuffled(rng, columns)

    return sales(150), sales(30)


@exercise.part("complete tables")
def complete(rng: Rng) -> Cases:
    return predicted_well(*_tables(rng), "price", SHARE, "nothing is missing")


@exercise.part("refused inspections")
def refused(rng: Rng) -> Cases:
    train, test = _tables(rng, refusals=True)
    return predicted_well(train, test, "price", SHARE, "many inspections are missing")


@exercise.part("sizes that go missing after training", points=2)
def after_training(rng: Rng) -> Cases:
    train, test = _tables(rng)
    test["size"] = test["size"].where(test["rooms"] == 5)
    return predicted_well(train, test, "price", SHARE, "most sizes are missing in `test`")


@exercise.part("the same price alone and in a batch")
def independent(rng: Rng) -> Cases:
    train, test = _tables(rng)
    # Mid-sized houses, so that any sensible fill predicts well, and only the agreement can fail.
    rows = np.flatnonzero(test["rooms"] == 5)[:3]
    test["size"] = test["size"].mask(np.isin(np.arange(len(test)), rows))
    yield from predicted_well(train, test, "price", SHARE, "three sizes are missing in `test`")
    for row in rows:
        yield from same_alone(train, test.drop(columns="price"), row)


def _predict(train: Table, test: Table, *steps: Any) -> Array:
    return make_pipeline(*steps).fit(train.drop(columns="price"), train["price"]).predict(test)


@exercise.right
def size_from_rooms(train: Table, test: Table) -> Array:
    slope, intercept = np.polyfit(train["rooms"], train["size"], 1)
    test = test.assign(size=test["size"].fillna(intercept + slope * test["rooms"]))
    return _predict(train, test, SimpleImputer(add_indicator=True), LinearRegression())


@exercise.right
def trees_with_hidden_sizes(train: Table, test: Table) -> Array:
    twice = pd.concat([train, train.assign(size=np.nan)])
    trees = ExtraTreesRegressor(10, random_state=0)
    return _predict(twice, test, SimpleImputer(strategy="constant", fill_value=-1), trees)


SIMPLE, MODELS = "One number for every missing value", "Imputers that use the other columns"


@exercise.mistake(
    "Missing values reach a model that does not accept them. Put an imputer before the model.",
    section=SIMPLE,
)
def no_imputer(train: Table, test: Table) -> Array:
    return _predict(train, test, LinearRegression())


@exercise.mistake(
    "Houses with a missing value get no price. You cannot drop rows of `test`.",
    section="Dropping rows",
)
def rows_dropped(train: Table, test: Table) -> Array:
    return _predict(train.dropna(), test.dropna(), LinearRegression())


@exercise.mistake(
    """Your model does not seem to know which inspections were refused. After filling, those houses
    look like all the others. Add a missing indicator, and keep those rows in training.""",
    section=SIMPLE,
    by_symptom=True,
)
def no_indicator(train: Table, test: Table) -> Array:
    return _predict(train, test, StandardScaler(), KNNImputer(), LinearRegression())


@exercise.mistake(
    """Houses with no size get poor prices. Usually they all get the same typical size. Estimate
    the size from the other columns, or hide some sizes in training. If you use `KNNImputer` or
    `IterativeImputer`, scale the columns before it: the distances of the first and the penalty of
    the second both depend on the units.""",
    section="Values that go missing after deployment",
    by_symptom=True,
)
def size_not_estimated(train: Table, test: Table) -> Array:
    imputer = SimpleImputer(strategy="median", add_indicator=True)
    return _predict(train, test, imputer, LinearRegression())


@exercise.variant(of=size_not_estimated)
def neighbours_not_scaled(train: Table, test: Table) -> Array:
    return _predict(train, test, KNNImputer(add_indicator=True), LinearRegression())


@exercise.mistake(
    """You seem to fill every missing value with one typical number, and nothing more. The model
    then cannot see a refused inspection, and it treats every house with no size as average.""",
    section=SIMPLE,
)
def one_number_only(train: Table, test: Table) -> Array:
    return _predict(train, test, SimpleImputer(strategy="median"), LinearRegression())


@exercise.variant(of=one_number_only)
def the_mean_only(train: Table, test: Table) -> Array:
    return _predict(train, test, SimpleImputer(), LinearRegression())


@exercise.mistake(
    """A house gets another price alone than in a batch. Usually an imputer or a scaler is fitted
    on rows of `test`. A random step with no seed has the same effect.""",
    section=MODELS,
    by_symptom=True,
)
def filled_from_the_batch(train: Table, test: Table) -> Array:
    sizes = pd.concat([train, test]).groupby("rooms")["size"].mean()
    test = test.assign(size=test["size"].fillna(test["rooms"].map(sizes)))
    return _predict(train, test, SimpleImputer(add_indicator=True), LinearRegression())
