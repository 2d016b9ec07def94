import pandas as pd
from sklearn.preprocessing import TargetEncoder

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import shuffled


def smoothed_codes(train: Table, test: Table, m: float) -> Table:
    """Return test with each category replaced by its smoothed mean of train["late"]."""
    overall = train["late"].mean()
    codes = {}
    for name in test.columns:
        groups = train.groupby(name)["late"]
        smoothed = (groups.sum() + m * overall) / (groups.size() + m)
        codes[name] = test[name].map(smoothed).fillna(overall)
    return pd.DataFrame(codes)


exercise = Exercise(
    smoothed_codes,
    title="Target encoding with smoothing",
    statement="""
        `train` is a DataFrame with columns of text and the target `late`, which is 0 or 1. `test`
        has only the columns of text. No value is missing. Return a table of numbers with the shape
        of `test`, in which each category is replaced by its code:

        $$\\text{code} = \\frac{n \\times \\text{category mean}
        + m \\times \\text{overall mean}}{n + m}$$

        Here $n$ is the number of rows of `train` with that category in that column. The overall
        mean is the mean of `late` over all rows of `train`. `m` is 0 or more. A category that
        `train` does not have gets the overall mean, even when `m` is 0.

        For example, the overall mean is 0.25 and `m` is 2. A category with two rows, both late,
        gets (2 × 1 + 2 × 0.25) / 4 = 0.625.

        Write it with pandas, to see what `TargetEncoder.transform` does.
    """,
    results=[Result("codes", floor=1)],
    hints=[
        "The number of rows times their mean is simply their sum.",
        """`groupby` gives the sum and the number of rows of each category. `map` looks up each test
        value, and gives NaN for a new category.""",
        """Calculate the overall mean. For each column of `test`, group the training targets by that
        column and apply the formula. Look up the test values, and give the overall mean to those
        that have no match.""",
    ],
    reasoning="""
        Smoothing adds m imaginary rows with the overall mean to every category. These codes are
        right for new rows. Training rows need cross-fitting, because their own targets are in them.
    """,
)


def _flights(rng: Rng) -> Table:
    """Categories of unequal sizes and unequal means, whatever the seed."""
    late = [1, 1, 0, 1, 0, 0, 0, 1] + [0] * int(rng.integers(2, 6))
    aircraft = list("abbcccc") + ["d"] * (len(late) - 7)
    pilots = rng.permutation(list("aax") + ["y"] * (len(late) - 3))
    return shuffled(rng, {"aircraft": aircraft, "late": late, "pilot": pilots})


def _asked(rng: Rng, aircraft: str, pilots: str) -> Table:
    return shuffled(rng, {"aircraft": list(aircraft), "pilot": list(pilots)})


def _small(rng: Rng) -> Table:
    others = int(rng.integers(3, 7))
    return pd.DataFrame({"aircraft": list("aa") + ["b"] * others, "late": [1, 1] + [0] * others})


@exercise.part("categories that training has seen", points=2)
def seen(rng: Rng) -> Cases:
    yield case(_small(rng), pd.DataFrame({"aircraft": list("ba")}), 2)
    for m in (0, 0.5, 10):
        yield case(_flights(rng), _asked(rng, "abcda", "xyaay"), m)


@exercise.part("new categories")
def new(rng: Rng) -> Cases:
    yield case(_small(rng), pd.DataFrame({"aircraft": ["z"]}), 3)
    for m in (0, 4):
        yield case(_flights(rng), _asked(rng, "axzd", "bxzy"), m)


def _encode(train: Table, test: Table, m: float, prior: float | None = None) -> Table:
    """New categories are left as NaN."""
    overall = train["late"].mean() if prior is None else prior

    def column(values: Table) -> Table:
        groups = train.groupby(values.name)["late"]
        weight = groups.size() / (groups.size() + m)
        return values.map(weight * groups.mean() + (1 - weight) * overall)

    return test.apply(column)


@exercise.right
def with_weights(train: Table, test: Table, m: float) -> Table:
    return _encode(train, test, m).fillna(train["late"].mean())


@exercise.right
def with_scikit_learn(train: Table, test: Table, m: float) -> Array:
    return TargetEncoder(smooth=m).fit(train[test.columns], train["late"]).transform(test)


SECTION = "Target encoding and smoothing"


@exercise.mistake("You return the plain mean of each category, and ignore `m`.", section=SECTION)
def not_smoothed(train: Table, test: Table, m: float) -> Table:
    return with_weights(train, test, 0)


@exercise.mistake(
    """Your codes move towards 0. You add `m` to the number of rows, but the imaginary rows must
    also add their targets to the sum.""",
    section=SECTION,
)
def smoothed_towards_zero(train: Table, test: Table, m: float) -> Table:
    return _encode(train, test, m, prior=0).fillna(train["late"].mean())


@exercise.mistake(
    """Your overall mean is the mean of the category means, so a small category counts as much as a
    large one. Take the mean over the training rows.""",
    section=SECTION,
)
def mean_of_means(train: Table, test: Table, m: float) -> Table:
    def column(values: Table) -> Table:
        prior = train.groupby(values.name)["late"].mean().mean()
        return _encode(train, values.to_frame(), m, prior)[values.name].fillna(prior)

    return test.apply(column)


@exercise.mistake(
    """You smooth every category by the same amount. The weight of its own mean is the number of
    training rows *in that category*.""",
    section=SECTION,
)
def size_ignored(train: Table, test: Table, m: float) -> Table:
    return (with_weights(train, test, 0) + m * train["late"].mean()) / (1 + m)


@exercise.variant(of=size_ignored)
def size_of_the_table(train: Table, test: Table, m: float) -> Table:
    return (len(train) * with_weights(train, test, 0) + m * train["late"].mean()) / (len(train) + m)


@exercise.mistake("A new category gets NaN. Give it the overall mean.", section=SECTION)
def new_left_missing(train: Table, test: Table, m: float) -> Table:
    return _encode(train, test, m)


@exercise.mistake(
    'A new category gets 0, which means "never late". Give it the overall mean.', section=SECTION
)
def new_is_zero(train: Table, test: Table, m: float) -> Table:
    return _encode(train, test, m).fillna(0)


@exercise.mistake(
    "You do not multiply the category's mean by its number of rows, so the codes are too small.",
    section=SECTION,
)
def mean_not_weighted(train: Table, test: Table, m: float) -> Table:
    overall = train["late"].mean()

    def column(values: Table) -> Table:
        groups = train.groupby(values.name)["late"]
        return values.map((groups.mean() + m * overall) / (groups.size() + m))

    return test.apply(column).fillna(overall)
