from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.linear_model import GammaRegressor, LinearRegression, QuantileRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, score_case
from autograder.inputs.batches import same_alone, shuffled

Pair = tuple[Array, Array]


def predict_claims(train: Table, test: Table) -> Pair:
    """Return (typical, average): two predictions of the claim for each row of test."""
    prepare = make_column_transformer(
        (FunctionTransformer(np.log), ["value"]), ("passthrough", ["age"])
    )
    line = make_pipeline(prepare, LinearRegression())
    model = TransformedTargetRegressor(line, func=np.log, inverse_func=np.exp)
    X, claims = train[["value", "age"]], train["claim"]
    smearing = np.mean(claims / model.fit(X, claims).predict(X))
    typical = model.predict(test)
    return typical, smearing * typical


exercise = Exercise(
    predict_claims,
    title="Predict the typical claim and the average claim",
    statement="""
        `train` is a DataFrame of invented car insurance claims. Its columns are the car's `value`
        in dollars, its `age` in years, and the `claim` in dollars. `test` has the columns `value`
        and `age`.

        All effects in this data multiply:

        - Doubling the value multiplies the claim by a fixed factor.
        - Each year of age multiplies the claim by another fixed factor.
        - Random noise multiplies the claim too. It is as likely to double a claim as to halve it.
          Some tables have more noise than others.

        Return two predictions in dollars, each of shape `(len(test),)`:

        - `typical` is the median claim. Half of the claims for such a car are below it.
        - `average` is the mean of many claims for such a car.

        You may use any method. We compare each prediction with the true medians or the true means.
        Its RMSE must be at most 10% of the mean of those true values. A car must get the same
        predictions alone as in any batch of cars.
    """,
    results=[Result("typical"), Result("average")],
    hints=[
        "A logarithm turns multiplication into addition. Which of the three columns need one?",
        """The logarithm of the claim is a linear function of the logarithm of the value and of the
        age. If you convert its predictions back to dollars, you get one of the two results.""",
        """Fit that linear model, and convert its predictions back to dollars. Those are the typical
        claims. On the training rows, compute the mean of claim divided by prediction. Multiply the
        typical claims by that factor to get the averages.""",
    ],
    reasoning="""
        A fixed factor for each doubling gives a straight line in log(value). A fixed factor for
        each year gives a straight line in age. The noise is symmetric after the logarithm, so the
        fitted line gives the median. Doubling a claim adds more dollars than halving it removes, so
        the mean is higher than the median.
    """,
    slow=True,
)

# Each kind of car meets the same spread of noise, so that no sound method is unlucky.
NOISE = np.array([NormalDist().inv_cdf(share) for share in (np.arange(11) + 0.5) / 11])


def _claims(rng: Rng, spread: float) -> tuple[Table, Table, Pair]:
    level, power, ageing = rng.uniform(1500, 3000), rng.uniform(0.7, 0.9), rng.uniform(0.08, 0.11)

    def typical(value: Array, age: Array) -> Array:
        return level * (value / 20_000) ** power * np.exp(-ageing * age)

    kinds = [(value, age) for value in (2500, 8000, 25_000, 80_000) for age in (0, 7, 15)]
    value, age = np.repeat(kinds, len(NOISE), axis=0).T
    value = (value * rng.uniform(0.9, 1.1, len(value))).round(-1)
    noise = np.exp(spread * NOISE)
    claim = (typical(value, age) * np.tile(noise, len(kinds))).round()
    train = shuffled(rng, {"value": value, "age": age, "claim": claim})
    cars = {"value": np.geomspace(3000, 70_000, 12).round(-2), "age": rng.permutation(12) + 1}
    test = shuffled(rng, cars)
    truth = typical(test["value"], test["age"])
    return train, test, (truth, truth * noise.mean())


def _within_a_tenth(train: Table, test: Table, truth: Pair, result: int, note: str) -> Cases:
    values = truth[result]
    yield score_case(train, test, truth=values, limit=values.mean() / 10, result=result, note=note)


@exercise.part("claims with little noise")
def exact(rng: Rng) -> Cases:
    cars = pd.DataFrame({"value": [2000, 8000, 32_000] * 2, "age": [0, 0, 0, 5, 5, 5]})
    truth = np.array([400, 1600])
    yield from _within_a_tenth(
        cars.assign(claim=[200, 800, 3200, 100, 400, 1600]),
        pd.DataFrame({"value": [8000, 16_000], "age": [5, 0]}),
        (truth, truth),
        0,
        "the claim is a tenth of the value, and half of that after five years",
    )
    yield from _within_a_tenth(*_claims(rng, 0.1), 0, "little noise")


@exercise.part("the typical claim")
def median(rng: Rng) -> Cases:
    train, test, truth = _claims(rng, 1)
    yield from _within_a_tenth(train, test, truth, 0, "much noise")
    yield from same_alone(train, test, row=0)


@exercise.part("the average claim", points=2)
def mean(rng: Rng) -> Cases:
    yield from _within_a_tenth(*_claims(rng, 0.6), 1, "some noise")
    train, test, truth = _claims(rng, 1.1)
    yield from _within_a_tenth(train, test, truth, 1, "much noise")
    yield from same_alone(train, test, row=0, result=1)
    yield from _within_a_tenth(*_claims(rng, 0.1), 1, "little noise")


def _columns(table: Table, log: Any = np.log) -> Array:
    return np.column_stack([log(table["value"]), table["age"]])


def _in_logs(train: Table, test: Table, log: Any = np.log) -> Pair:
    """The predicted logarithms for test, and the training residuals."""
    X, target = _columns(train, log), np.log(train["claim"])
    line = LinearRegression().fit(X, target)
    return line.predict(_columns(test, log)), target - line.predict(X)


@exercise.right
def from_the_variance(train: Table, test: Table) -> Pair:
    logs, residuals = _in_logs(train, test, np.log1p)
    return np.exp(logs), np.exp(logs + residuals.var() / 2)


@exercise.right
def two_models(train: Table, test: Table) -> Pair:
    X, new = _columns(train), _columns(test)
    middle = QuantileRegressor(alpha=0).fit(X, np.log(train["claim"]))
    return np.exp(middle.predict(new)), GammaRegressor(alpha=0).fit(X, train["claim"]).predict(new)


LOG, TYPICAL = "A logarithm of the target", "Typical values and mean values"


@exercise.mistake("Your predictions are still logarithms. Convert them to dollars.", section=LOG)
def left_in_logs(train: Table, test: Table) -> Pair:
    logs, _ = _in_logs(train, test)
    return logs, logs


@exercise.mistake(
    """Did you fit a line to the claims in dollars? A line adds its effects, but the effects on
    these claims multiply.""",
    section=LOG,
)
def no_logarithm(train: Table, test: Table) -> Pair:
    guesses = LinearRegression().fit(train[["value", "age"]], train["claim"]).predict(test)
    return guesses, guesses


@exercise.mistake(
    """Did you take the logarithm of the claim, but not of the value? Then each extra dollar of
    value multiplies the claim by a fixed factor. In this data, each doubling of the value does
    that.""",
    section=LOG,
)
def value_not_logged(train: Table, test: Table) -> Pair:
    logs, residuals = _in_logs(train, test, np.asarray)
    return np.exp(logs), np.exp(logs) * np.exp(residuals).mean()


@exercise.mistake(
    """Did you also take the logarithm of the age? Each year multiplies the claim by the same
    factor. So the logarithm of the claim is already a straight line in the age.""",
    section=LOG,
)
def age_logged(train: Table, test: Table) -> Pair:
    return predict_claims(*(table.assign(age=np.log1p(table["age"])) for table in (train, test)))


@exercise.mistake(
    """Your `average` is too far from the mean claim when the table has more noise. Check the factor
    that turns `typical` into `average`. It should be the mean of claim divided by prediction on the
    training rows, with both in dollars.""",
    section=TYPICAL,
)
def not_smeared(train: Table, test: Table) -> Pair:
    logs, _ = _in_logs(train, test)
    return np.exp(logs), np.exp(logs)


@exercise.mistake(
    """Your `typical` is good when there is little noise, but not when there is much noise. Is it
    the median claim? Only `average` needs the smearing factor.""",
    section=TYPICAL,
)
def both_smeared(train: Table, test: Table) -> Pair:
    _, average = from_the_variance(train, test)
    return average, average


@exercise.mistake(
    """Your `average` is good for one amount of noise, but not for the others. Do you use a fixed
    factor? Learn the factor from the training rows of each table.""",
    section=TYPICAL,
)
def fixed_factor(train: Table, test: Table) -> Pair:
    logs, _ = _in_logs(train, test)
    return np.exp(logs), 1.18 * np.exp(logs)
