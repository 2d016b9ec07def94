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
    title="A typical claim, and an average one",
    statement="""
        `train` is a DataFrame of invented insurance claims: a car's `value` in dollars, its `age`
        in years, and the `claim` in dollars. `test` has the first two columns. Everything here
        multiplies. Doubling the value multiplies the claim by a fixed factor, each year of age
        multiplies it by another, and luck is as likely to double it as to halve it.

        Return two predictions in dollars, each of shape `(len(test),)`:

        - `typical`, for the customer: half of the claims on such a car are below it;
        - `average`, for the accountant: the mean of many claims on such a car.

        Use any method. Each prediction's RMSE against the true values must be within a tenth of
        their mean, and a car gets the same predictions alone as in any batch. Luck plays a larger
        part in some tables than in others.
    """,
    results=[Result("typical"), Result("average")],
    hints=[
        "Logarithms turn multiplying into adding. Which of the three columns need one?",
        """The logarithm of the claim is a straight line in the logarithm of the value, and in the
        age as it is. Undoing that logarithm gives one of the two predictions.""",
        """Fit that line, and turn its predictions back into dollars: those are typical. On the
        training rows, take the mean of claim over prediction. Multiply by it for the average.""",
    ],
    reasoning="""
        A fixed factor for each doubling is a line in log(value), and a fixed factor for each year
        is a line in age. Luck is symmetric in logarithms, so the fitted line is the median. The
        doublings add more dollars than the halvings save, so the mean is higher.
    """,
    slow=True,
)

# Each kind of car meets the same spread of luck, so that no sound method is unlucky.
LUCK = np.array([NormalDist().inv_cdf(share) for share in (np.arange(11) + 0.5) / 11])


def _claims(rng: Rng, spread: float) -> tuple[Table, Table, Pair]:
    level, power, ageing = rng.uniform(1500, 3000), rng.uniform(0.7, 0.9), rng.uniform(0.08, 0.11)

    def typical(value: Array, age: Array) -> Array:
        return level * (value / 20_000) ** power * np.exp(-ageing * age)

    kinds = [(value, age) for value in (2500, 8000, 25_000, 80_000) for age in (0, 7, 15)]
    value, age = np.repeat(kinds, len(LUCK), axis=0).T
    value = (value * rng.uniform(0.9, 1.1, len(value))).round(-1)
    luck = np.exp(spread * LUCK)
    claim = (typical(value, age) * np.tile(luck, len(kinds))).round()
    train = shuffled(rng, {"value": value, "age": age, "claim": claim})
    cars = {"value": np.geomspace(3000, 70_000, 12).round(-2), "age": rng.permutation(12) + 1}
    test = shuffled(rng, cars)
    truth = typical(test["value"], test["age"])
    return train, test, (truth, truth * luck.mean())


def _within_a_tenth(train: Table, test: Table, truth: Pair, result: int, note: str) -> Cases:
    values = truth[result]
    yield score_case(train, test, truth=values, limit=values.mean() / 10, result=result, note=note)


@exercise.part("claims with little luck in them")
def exact(rng: Rng) -> Cases:
    cars = pd.DataFrame({"value": [2000, 8000, 32_000] * 2, "age": [0, 0, 0, 5, 5, 5]})
    truth = np.array([400, 1600])
    yield from _within_a_tenth(
        cars.assign(claim=[200, 800, 3200, 100, 400, 1600]),
        pd.DataFrame({"value": [8000, 16_000], "age": [5, 0]}),
        (truth, truth),
        0,
        "a tenth of the value, halved after five years",
    )
    yield from _within_a_tenth(*_claims(rng, 0.1), 0, "little luck")


@exercise.part("the typical claim")
def median(rng: Rng) -> Cases:
    return _within_a_tenth(*_claims(rng, 1), 0, "much luck")


@exercise.part("the average claim", points=2)
def mean(rng: Rng) -> Cases:
    yield from _within_a_tenth(*_claims(rng, 0.6), 1, "some luck")
    train, test, truth = _claims(rng, 1.1)
    yield from _within_a_tenth(train, test, truth, 1, "much luck")
    yield from same_alone(train, test, row=0, result=1)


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


@exercise.mistake("Your predictions are still logarithms. Turn them into dollars.", section=LOG)
def left_in_logs(train: Table, test: Table) -> Pair:
    logs, _ = _in_logs(train, test)
    return logs, logs


@exercise.mistake(
    "Did you fit a line to the dollars? A line adds, and these claims multiply.", section=LOG
)
def no_logarithm(train: Table, test: Table) -> Pair:
    guesses = LinearRegression().fit(train[["value", "age"]], train["claim"]).predict(test)
    return guesses, guesses


@exercise.mistake(
    """Did you take the logarithm of the claim but not of the value? Then each extra dollar of value
    multiplies the claim, where each doubling should.""",
    section="Changing the shape of a column",
)
def value_not_logged(train: Table, test: Table) -> Pair:
    logs, residuals = _in_logs(train, test, np.asarray)
    return np.exp(logs), np.exp(logs) * np.exp(residuals).mean()


@exercise.mistake(
    """Did you take the logarithm of the age as well? Each year multiplies the claim by the same
    factor, so the claim's logarithm is already a straight line in age.""",
    section="Changing the shape of a column",
)
def age_logged(train: Table, test: Table) -> Pair:
    return predict_claims(*(table.assign(age=np.log1p(table["age"])) for table in (train, test)))


@exercise.mistake(
    """Your average seems to be the typical claim again, which is too low. Undoing a logarithm gives
    the median. The correction is a mean of ratios in dollars: in logarithms, the misses average
    to 0.""",
    section=TYPICAL,
)
def not_smeared(train: Table, test: Table) -> Pair:
    logs, _ = _in_logs(train, test)
    return np.exp(logs), np.exp(logs)


@exercise.mistake(
    "Your typical claim seems to be an average, which the large claims pull up.", section=TYPICAL
)
def both_smeared(train: Table, test: Table) -> Pair:
    _, average = from_the_variance(train, test)
    return average, average


@exercise.mistake(
    """Your correction seems to suit only one amount of luck. Learn it from each table's training
    rows.""",
    section=TYPICAL,
)
def fixed_factor(train: Table, test: Table) -> Pair:
    logs, _ = _in_logs(train, test)
    return np.exp(logs), 1.18 * np.exp(logs)
