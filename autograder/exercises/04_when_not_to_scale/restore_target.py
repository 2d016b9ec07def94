import math
import statistics

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case


def restore_target(scores: Array, y_train: Array) -> Array:
    """Turn predicted z-scores of the log of the target back into the target's own units."""
    logs = np.log(y_train)
    return np.exp(scores * logs.std() + logs.mean())


exercise = Exercise(
    restore_target,
    title="Convert predictions back to prices",
    statement=r"""
        A colleague transformed a target in two steps. First they took the natural logarithm of
        `y_train`. Then they turned those logarithms into z-scores, with a standard deviation that
        divides by $m$. Their model now predicts numbers such as -0.4 and 1.3, but a buyer needs a
        price.

        `y_train` has shape `(m,)` and holds the original targets. They are positive integers or
        floats, and they are not all equal. `scores` has shape `(k,)`, with $k \ge 1$, and holds the
        model's predictions. Return these predictions in the original units, with shape `(k,)`.

        For example, with `y_train = [1, 100]`, the scores `[-1, 0, 1]` become `[1, 10, 100]`.
    """,
    results=[Result("predictions", per_entry=True)],
    hints=[
        "To undo two steps, undo the last step first. Which step did the colleague do last?",
        """The colleague used the mean and the standard deviation of the logarithms of the training
        targets.""",
        """Take the logarithms of the training targets, and find their mean and standard deviation.
        Multiply the scores by that standard deviation, and add that mean. Then undo the
        logarithm.""",
    ],
    reasoning="""
        Undo the steps in reverse order. Use the same numbers as the colleague: the mean and the
        standard deviation of the training logarithms. The mean and the standard deviation of the
        scores are not needed.
    """,
)


def _targets(rng: Rng, rows: int, typical: float) -> Array:
    return np.array([float(f"{typical * value:.4g}") for value in rng.lognormal(0, 0.6, rows)])


@exercise.part("a batch of predictions", points=2)
def batch(rng: Rng) -> Cases:
    yield case(np.array([-1, 0, 2]), np.array([rng.integers(1, 4), rng.integers(10, 20)]))
    for rows, typical in [(5, 0.05), (12, 180)]:
        yield case(rng.normal(0.4, 0.7, 5).round(3), _targets(rng, rows, typical))
    repeated = _targets(rng, 3, 40)[[0, 1, 0, 2, 0]]
    yield case(np.array([4.5, -4.5, 0, 4.5]), repeated, note="repeated targets, extreme scores")


@exercise.part("only one prediction")
def alone(rng: Rng) -> Cases:
    for rows, typical in [(3, 8), (10, 2e5)]:
        yield case(rng.uniform(0.3, 2, 1).round(2), _targets(rng, rows, typical))
    yield case(-rng.uniform(0.3, 2, 1).round(2), _targets(rng, 4, 0.5))


@exercise.right
def with_powers(scores: Array, y_train: Array) -> list[float]:
    factor = math.exp(statistics.pstdev(math.log(value) for value in y_train))
    return [statistics.geometric_mean(y_train.tolist()) * factor**score for score in scores]


@exercise.right
def with_scikit_learn(scores: Array, y_train: Array) -> Array:
    steps = make_pipeline(FunctionTransformer(np.log, np.exp), StandardScaler())
    return steps.fit(y_train[:, None]).inverse_transform(scores[:, None]).ravel()


SECTION = "Scaling the target"


def _unscaled(scores: Array, values: Array) -> Array:
    return scores * values.std() + values.mean()


@exercise.mistake(
    "You undid only the z-score. Your results are still logarithms of the target.", section=SECTION
)
def still_logs(scores: Array, y_train: Array) -> Array:
    return _unscaled(scores, np.log(y_train))


@exercise.mistake(
    """You used the mean and the standard deviation of the targets. The colleague used those of the
    logarithms of the targets.""",
    section=SECTION,
)
def raw_statistics(scores: Array, y_train: Array) -> Array:
    return _unscaled(scores, y_train)


@exercise.variant(of=raw_statistics)
def raw_statistics_then_exp(scores: Array, y_train: Array) -> Array:
    return np.exp(_unscaled(scores, y_train))


@exercise.mistake(
    "You undid the logarithm first. The z-score was the last step, so undo it first.",
    section=SECTION,
)
def undone_in_same_order(scores: Array, y_train: Array) -> Array:
    return _unscaled(np.exp(scores), np.log(y_train))


@exercise.mistake(
    """You took the logarithm of the mean and of the standard deviation. You need the mean and the
    standard deviation of the logarithms, which are different numbers.""",
    section=SECTION,
)
def log_of_statistics(scores: Array, y_train: Array) -> Array:
    return np.exp(scores * np.log(y_train.std()) + np.log(y_train.mean()))


@exercise.mistake(
    """You added the mean and then multiplied, so the mean is multiplied too. A z-score divides
    last. To undo it, multiply first.""",
    section=SECTION,
)
def shifted_first(scores: Array, y_train: Array) -> Array:
    return np.exp((scores + np.log(y_train).mean()) * np.log(y_train).std())


@exercise.mistake(
    "Your standard deviation divides by m - 1, as pandas does. The colleague divided by m.",
    section=SECTION,
)
def sample_std(scores: Array, y_train: Array) -> Array:
    return np.exp(scores * np.log(y_train).std(ddof=1) + np.log(y_train).mean())


@exercise.mistake(
    "You used the logarithm of 1 + y. The colleague used the logarithm of y.",
    section=SECTION,
)
def one_plus(scores: Array, y_train: Array) -> Array:
    return np.expm1(_unscaled(scores, np.log1p(y_train)))


@exercise.mistake(
    "You undid the logarithm, but not the z-score. Undo both steps.",
    section=SECTION,
)
def only_exp(scores: Array, y_train: Array) -> Array:
    return np.exp(scores)


@exercise.mistake(
    "You subtracted the mean and divided again. To undo a step, use the opposite operation.",
    section=SECTION,
)
def scaled_again(scores: Array, y_train: Array) -> Array:
    return np.exp((scores - np.log(y_train).mean()) / np.log(y_train).std())


@exercise.mistake(
    """You multiplied by the variance of the logarithms. Multiply by their standard deviation, which
    is the square root of the variance.""",
    section=SECTION,
)
def variance_used(scores: Array, y_train: Array) -> Array:
    return np.exp(scores * np.log(y_train).var() + np.log(y_train).mean())


@exercise.mistake(
    "You multiplied by the standard deviation of the logarithms, but did not add their mean.",
    section=SECTION,
)
def mean_left_out(scores: Array, y_train: Array) -> Array:
    return np.exp(scores * np.log(y_train).std())


@exercise.mistake(
    "Your logarithm and your power have different bases, so the power does not undo the logarithm.",
    section=SECTION,
)
def mixed_bases(scores: Array, y_train: Array) -> Array:
    return 10 ** _unscaled(scores, np.log(y_train))


@exercise.variant(of=mixed_bases)
def mixed_the_other_way(scores: Array, y_train: Array) -> Array:
    return np.exp(_unscaled(scores, np.log10(y_train)))
