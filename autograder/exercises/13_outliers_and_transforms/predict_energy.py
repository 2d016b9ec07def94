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
    title="A line that bends",
    statement="""
        `train` is a DataFrame of 200 invented days in a library: the `temperature` outside in °C,
        whether it was `open` (1 or 0), and the `energy` used in kWh. `test` has the first two
        columns. Return the predicted energy for each of its rows, shape `(len(test),)`.

        Cold days need heating, and hot days cooling. Some libraries turn both down when they are
        closed. Try to capture that with a linear model and the right features, though any model
        passes that behaves:

        - **It predicts.** Its RMSE is at most 30% of the standard deviation of the true values.
        - **It is repeatable**, so fix the seed of anything random, and a day gets the same
          prediction alone as in any batch.
    """,
    results=[Result("energy")],
    hints=[
        "Sketch energy against temperature, once for open days and once for closed ones.",
        """A spline lets the line bend. But adding `open` can only lift that one curve. To give it
        another shape on closed days, the model needs products of columns.""",
        """In one pipeline: send the temperature through a spline and pass `open` through; form the
        interactions of the results; and fit a ridge model with a small penalty.""",
    ],
    reasoning="""
        The spline's bumps make the U. Their products with `open` are a second set of bumps, which
        is 0 on closed days, so each kind of day gets its own curve. The small penalty keeps the
        weights of rare products in hand.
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


@exercise.part("a library that saves when it is closed")
def interacting(rng: Rng) -> Cases:
    note = "heating and cooling are off on closed days"
    return predicted_well(*_days(rng, 33, 0), "energy", SHARE, note)


@exercise.part("the same alone and in any batch")
def independent(rng: Rng) -> Cases:
    train, test = _days(rng, 11, 1)
    yield from predicted_well(train, test, "energy", SHARE, "cold days only")
    yield from same_alone(train, test.drop(columns="energy").sort_values("temperature"), row=-1)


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
    """Your model fits a winter, but not a whole year. Can it fall and then rise with the
    temperature? Scalers, logarithms and power or quantile transforms all keep the order of the
    values, so none of them lets a line do that.""",
    section=SECTION,
)
def cannot_bend(train: Table, test: Table) -> Array:
    return _predict(LinearRegression(), train, test)


@exercise.mistake(
    """Each kind of day seems to get a straight line. A product of temperature and `open` changes
    only its slope: the temperature needs to bend before the products are formed.""",
    section=SECTION,
)
def products_without_a_bend(train: Table, test: Table) -> Array:
    products = PolynomialFeatures(interaction_only=True)
    return _predict(make_pipeline(products, LinearRegression()), train, test)


@exercise.mistake(
    """Your curve bends, but misses when open and closed days need different bends. In a linear
    model, `open` lifts the curve and temperature × `open` tilts it. Only a product of `open` with
    a bent column (a spline's, or temperature²) changes the bend, and `PolynomialFeatures(2)` of
    the raw columns has none.""",
    section=SECTION,
)
def no_interaction(train: Table, test: Table) -> Array:
    return _predict(_with(SplineTransformer()), train, test)


@exercise.variant(of=no_interaction)
def one_parabola_tilted(train: Table, test: Table) -> Array:
    model = make_pipeline(StandardScaler(), PolynomialFeatures(2), LinearRegression())
    return _predict(model, train, test)


@exercise.mistake(
    """Your curve seems too coarse for a whole year. A few bins miss all change within each, and a
    heavy penalty flattens a spline.""",
    section=SECTION,
)
def too_coarse(train: Table, test: Table) -> Array:
    bins = KBinsDiscretizer(5, strategy="uniform", encode="onehot-dense")
    return _predict(_with(bins, PolynomialFeatures(interaction_only=True)), train, test)


@exercise.mistake(
    """A day's prediction seems to depend on its batch. Bin edges, knots and centres are learnt:
    fit them on the training rows, and only apply them to `test`. (A random step with no seed does
    this too.)""",
    section="Refitting on the test rows",
    lesson="02",
    by_symptom=True,
)
def refitted_on_the_batch(train: Table, test: Table) -> Array:
    def centred(days: Table) -> Table:
        return days.assign(temperature=days["temperature"] - days["temperature"].mean())

    return predict_energy(centred(train), centred(test))
