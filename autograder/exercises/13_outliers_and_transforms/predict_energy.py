from typing import Any

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    KBinsDiscretizer,
    PolynomialFeatures,
    SplineTransformer,
    StandardScaler,
)

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table
from autograder.inputs.batches import predicted_well, same_alone, shuffled


def predict_energy(train: Table, test: Table) -> Array:
    """Learn from train, and return the predicted energy for each row of test."""
    bend = make_column_transformer((SplineTransformer(), ["temperature"]), remainder="passthrough")
    model = make_pipeline(bend, PolynomialFeatures(interaction_only=True), Ridge(0.01))
    return model.fit(train[["temperature", "open"]], train["energy"]).predict(test)


exercise = Exercise(
    predict_energy,
    title="Fit a curve with a linear model",
    statement="""
        `train` is a DataFrame of 200 invented days in a library. Its columns are the `temperature`
        outside in °C, whether the library was `open` (1 or 0), and the `energy` that it used in
        kWh. `test` has the columns `temperature` and `open`. Return the predicted energy for each
        row of `test`, shape `(len(test),)`.

        A library needs heating on cold days, and cooling on hot days. Some libraries reduce both
        when they are closed. Try to model this with a linear model and the right features. Any
        model passes if it meets two requirements:

        - **It predicts well.** Its RMSE is at most 30% of the standard deviation of the true
          values.
        - **It is repeatable.** A day gets the same prediction alone as in any batch of days. If you
          use anything random, fix its seed.
    """,
    results=[Result("energy")],
    hints=[
        "Draw the energy against the temperature, once for open days and once for closed days.",
        """A spline lets a linear model fit a curve. But the column `open` can only move that curve
        up or down. To get a different shape on closed days, the model needs products of
        columns.""",
        """Use one pipeline. Apply a spline to the temperature, and keep `open` unchanged. Add the
        interactions of the resulting columns. Fit a ridge model with a small penalty.""",
    ],
    reasoning="""
        The spline columns make the U shape. Their products with `open` are a second set of spline
        columns, which are 0 on closed days. So each kind of day gets its own curve. The small
        penalty prevents huge weights for products that few rows use.
    """,
    slow=True,
)

SHARE = 0.3


def _days(rng: Rng, warmest: float, when_closed: float) -> tuple[Table, Table]:
    """`when_closed` is the share of the heating and cooling that runs on a closed day."""
    base, slope, mild = rng.uniform(150, 300), rng.uniform(15, 25), rng.uniform(14, 17)

    def days(rows: int, noise: float) -> Table:
        temperature = (np.linspace(-2, warmest, rows) + rng.uniform(-0.3, 0.3, rows)).round(1)
        is_open = (np.arange(rows) % 5 < 3).astype(int)
        climate = slope * np.hypot(temperature - mild, 2) * np.where(is_open, 1, when_closed)
        energy = (base + 20 * is_open + climate + rng.normal(0, noise, rows)).round()
        return shuffled(rng, {"temperature": temperature, "open": is_open, "energy": energy})

    return days(200, 6), days(30, 0)


@exercise.part("a winter")
def straight(rng: Rng) -> Cases:
    return predicted_well(*_days(rng, 11, 1), "energy", SHARE, "cold days only")


@exercise.part("a whole year")
def bent(rng: Rng) -> Cases:
    return predicted_well(*_days(rng, 33, 1), "energy", SHARE, "cold, mild and hot days")


@exercise.part("a library that saves energy when it is closed")
def interacting(rng: Rng) -> Cases:
    note = "heating and cooling are off on closed days"
    return predicted_well(*_days(rng, 33, 0), "energy", SHARE, note)


@exercise.part("the same alone and in any batch")
def independent(rng: Rng) -> Cases:
    train, test = _days(rng, 11, 1)
    test = test.sort_values("temperature")
    yield from predicted_well(train, test, "energy", SHARE, "cold days only")
    yield from same_alone(train, test.drop(columns="energy"), row=-1)


def _predict(model: Any, train: Table, test: Table) -> Array:
    return model.fit(train.drop(columns="energy"), train["energy"]).predict(test)


def _with(step: Any, *later: Any) -> Any:
    routes = make_column_transformer((step, ["temperature"]), remainder="passthrough")
    return make_pipeline(routes, *later, Ridge(0.01))


@exercise.right
def a_forest(train: Table, test: Table) -> Array:
    return _predict(RandomForestRegressor(8, random_state=0), train, test)


@exercise.right
def a_cubic(train: Table, test: Table) -> Array:
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return _predict(model, train, test)


@exercise.right
def degree_days(train: Table, test: Table) -> Array:
    def columns(days: Table) -> Array:
        cold, hot = (15.5 - days["temperature"]).clip(0), (days["temperature"] - 15.5).clip(0)
        return np.column_stack([days["open"], cold, hot, cold * days["open"], hot * days["open"]])

    return LinearRegression().fit(columns(train), train["energy"]).predict(columns(test))


SECTION = "Fitting curves with a linear model"


@exercise.mistake(
    """Your model fits a winter, but not a whole year. Can its prediction fall and then rise as the
    temperature grows? A scaler, a logarithm, a power transform and a quantile transform all keep
    the order of the values. So none of them lets a line do that.""",
    section=SECTION,
)
def cannot_bend(train: Table, test: Table) -> Array:
    return _predict(LinearRegression(), train, test)


@exercise.mistake(
    """Your model fits a winter, but not a whole year. Does each kind of day get a straight line? A
    product of the temperature and `open` changes only the slope. Make curved columns from the
    temperature before you form the products.""",
    section=SECTION,
)
def products_without_a_bend(train: Table, test: Table) -> Array:
    products = PolynomialFeatures(interaction_only=True)
    return _predict(make_pipeline(products, LinearRegression()), train, test)


@exercise.mistake(
    """Your model fits a whole year, but not when open days and closed days need different curves.
    In a linear model, `open` moves the curve up or down, and temperature × `open` changes its
    slope. To change its shape, multiply `open` by curved columns, such as spline columns or
    temperature². `PolynomialFeatures(2)` on the raw columns makes no such product.""",
    section=SECTION,
)
def no_interaction(train: Table, test: Table) -> Array:
    return _predict(_with(SplineTransformer()), train, test)


@exercise.variant(of=no_interaction)
def one_parabola_tilted(train: Table, test: Table) -> Array:
    model = make_pipeline(StandardScaler(), PolynomialFeatures(2), LinearRegression())
    return _predict(model, train, test)


@exercise.mistake(
    """Your model is not accurate enough for a whole year. If you use bins, you may have too few. If
    you use a spline, its penalty may be too large.""",
    section=SECTION,
)
def too_coarse(train: Table, test: Table) -> Array:
    bins = KBinsDiscretizer(5, strategy="uniform", encode="onehot-dense")
    return _predict(_with(bins, PolynomialFeatures(interaction_only=True)), train, test)


@exercise.mistake(
    """Does a day's prediction depend on the other days in its batch? Bin edges, knots and means are
    learned from data. Fit them on the training rows, and only apply them to `test`. (A random step
    with no seed can also cause this.)""",
    section="Refitting on the test rows",
    lesson="02",
    by_symptom=True,
)
def refitted_on_the_batch(train: Table, test: Table) -> Array:
    def centred(days: Table) -> Table:
        return days.assign(temperature=days["temperature"] - days["temperature"].mean())

    return predict_energy(centred(train), centred(test))
