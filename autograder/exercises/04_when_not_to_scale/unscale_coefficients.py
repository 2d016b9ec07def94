import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features

Model = tuple[Array, float | Array]  # NumPy's types call a dot product an array


def unscale_coefficients(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    """Return (w_raw, b_raw): the same linear model, for features in their original units."""
    w_raw = w / sigma
    b_raw = b - w_raw @ mu
    return w_raw, b_raw


exercise = Exercise(
    unscale_coefficients,
    title="Convert the weights to raw units",
    statement="""
        A linear model was fitted to z-scores. So for a row `x`, it predicts
        `((x - mu) / sigma) @ w + b`. The target was not scaled. You want to give someone a formula
        that needs no scaler.

        `w`, `mu` and `sigma` have shape `(n,)`, and `b` is a number. Any of them may be integers.
        Every `sigma` is positive, and the features can be in any units.

        Return `(w_raw, b_raw)`: an array of shape `(n,)` and a single number. For every `x`, the
        formula `x @ w_raw + b_raw` must give the same prediction as the model.

        For example, `w = [6]`, `b = 10`, `mu = [4]` and `sigma = [2]` give `([3], -2)`. Both
        formulas predict 16 for `x = [6]`.
    """,
    results=[Result("w_raw", per_entry=True), Result("b_raw")],
    hints=[
        "On paper, write the prediction for a model with one feature. Then expand the brackets.",
        "The number that multiplies x is the new weight. Everything else is the new intercept.",
        """Divide each weight by its own sigma. Multiply each new weight by its feature's mean, and
        add these products. Subtract that sum from the old intercept.""",
    ],
    reasoning="""
        w * (x - mu) / sigma equals (w / sigma) * x - (w / sigma) * mu. The first term gives the new
        weight. The second term does not contain x, so it becomes part of the intercept. There is
        one such term for each feature.
    """,
)


def _clear_of_zero(w: Array, b: float, mu: Array, sigma: Array) -> float:
    """An intercept for which b_raw does not cancel, where rounding would decide the verdict."""
    return b if abs(b - (w / sigma) @ mu) > 0.5 else b + 2


def _fitted_model(rng: Rng, spreads: list[float]) -> tuple[Array, float, Array, Array]:
    mu, spread = features(rng, 2, spreads)
    sigma = np.array([float(f"{value:.4g}") for value in np.abs(spread) + np.array(spreads) / 3])
    w = (rng.uniform(1, 60, len(spreads)) * rng.choice([-1, 1], len(spreads))).round(3)
    return w, _clear_of_zero(w, round(rng.uniform(-200, 200), 3), mu, sigma), mu, sigma


@exercise.part("ordinary models", points=2)
def ordinary(rng: Rng) -> Cases:
    w, mu, sigma = rng.choice([3, 5, 7, 9], 2) * [1, -1], rng.integers(1, 9, 2), np.array([2, 4])
    yield case(w, _clear_of_zero(w, int(rng.integers(5, 20)), mu, sigma), mu, sigma)
    for spreads in ([5.0], [2, 0.5, 3], [500, 1, 0.5, 30]):
        yield case(*_fitted_model(rng, spreads))
    w, mu, sigma = np.array([0, 4, -rng.integers(1, 9)]), np.array([5, 0, 3]), np.array([2, 8, 1])
    yield case(w, 0, mu, sigma, note="a weight, a mean and the intercept are 0")


@exercise.part("very small and very large units")
def units(rng: Rng) -> Cases:
    for spreads in ([1e-9, 1e6], [1e8, 1e-7, 1]):
        yield case(*_fitted_model(rng, spreads))


@exercise.right
def with_a_loop(w: Array, b: float, mu: Array, sigma: Array) -> tuple[list[float], float]:
    weights = []
    for weight, mean, spread in zip(w, mu, sigma):
        weights.append(weight / spread)
        b -= weight * mean / spread
    return weights, b


@exercise.right
def by_predicting_at_zero(w: Array, b: float, mu: Array, sigma: Array) -> tuple[pd.Series, float]:
    return pd.Series(w).div(sigma), float((0 - mu) / sigma @ w + b)


@exercise.right
def with_a_matrix(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    w_raw = np.linalg.solve(np.diag(sigma), w)
    return w_raw, b - np.inner(mu, w_raw)


SECTION = "Weights in real units"


@exercise.mistake(
    """Your intercept is still the old one, which is the prediction for an average row. In raw
    units, the intercept is the prediction when every feature is 0. So it needs a correction for the
    means.""",
    section=SECTION,
)
def intercept_unchanged(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b


@exercise.mistake(
    """You multiplied the weights by sigma. An old weight is the effect of one standard deviation,
    which is sigma raw units. To get the effect of one raw unit, divide by sigma.""",
    section=SECTION,
)
def multiplied_by_sigma(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w * sigma, b - (w * sigma) @ mu


@exercise.mistake(
    """You converted the weights in the way that you convert data, with both mu and sigma. A new
    weight depends only on the old weight and sigma. The means affect only the intercept.""",
    section=SECTION,
)
def weights_treated_as_data(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w * sigma + mu, b


@exercise.variant(of=weights_treated_as_data)
def weights_z_scored(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return (w - mu) / sigma, b


@exercise.mistake(
    """A sign in your intercept is wrong. The scaler subtracts the means, so subtract their effect
    from the old intercept.""",
    section=SECTION,
)
def correction_added(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b + (w / sigma) @ mu


@exercise.variant(of=correction_added)
def subtraction_reversed(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, (w / sigma) @ mu - b


@exercise.mistake(
    """Your intercept multiplies the means by the old weights. The means are in raw units, so
    multiply them by the new weights.""",
    section=SECTION,
)
def old_weights_in_intercept(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b - w @ mu


@exercise.variant(of=old_weights_in_intercept)
def old_weights_added(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b + w @ mu


@exercise.mistake(
    """You scaled the intercept with sigma. The intercept is in the unit of the target, which has
    not changed. It needs only a correction for the means.""",
    section=SECTION,
)
def intercept_rescaled(w: Array, b: float, mu: Array, sigma: Array) -> tuple[Array, Array]:
    return w / sigma, b / sigma


@exercise.variant(of=intercept_rescaled)
def intercept_treated_as_data(w: Array, b: float, mu: Array, sigma: Array) -> tuple[Array, Array]:
    return w / sigma, b * sigma + mu


@exercise.mistake(
    "Your intercept divides by sigma twice. The new weights are already divided by sigma.",
    section=SECTION,
)
def sigma_twice_in_intercept(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b - (w / sigma) @ (mu / sigma)


@exercise.mistake(
    """You returned one intercept for each feature. The model has only one intercept. Add the
    corrections of all the features together.""",
    section=SECTION,
)
def corrections_not_summed(w: Array, b: float, mu: Array, sigma: Array) -> tuple[Array, Array]:
    return w / sigma, b - w * mu / sigma


@exercise.mistake(
    """You took the mean of the features' corrections to the intercept. Take their sum, as a
    prediction does.""",
    section=SECTION,
)
def corrections_averaged(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b - np.mean(w * mu / sigma)


@exercise.mistake(
    """Your intercept includes the correction for only one feature. Add the corrections of all the
    features.""",
    section=SECTION,
)
def one_correction(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b - (w * mu / sigma)[-1]


@exercise.variant(of=one_correction)
def first_correction(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b - (w * mu / sigma)[0]


@exercise.mistake(
    """Your intercept is only the correction for the means. The old intercept b is also part of the
    prediction.""",
    section=SECTION,
)
def old_intercept_dropped(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, -(w / sigma) @ mu


@exercise.mistake(
    """Your correction to the intercept does not use the weights. Multiply each mean by the new
    weight of its feature.""",
    section=SECTION,
)
def correction_without_weights(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b - np.sum(mu / sigma)


@exercise.variant(of=correction_without_weights)
def means_subtracted(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b - np.sum(mu)


@exercise.mistake(
    """Your correction to the intercept does not use the means. The intercept changes only because
    the scaler subtracts the means.""",
    section=SECTION,
)
def correction_without_means(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b - np.sum(w / sigma)


@exercise.mistake(
    """Your weights are unchanged, so each is still the effect of one standard deviation. Each
    should be the effect of one raw unit.""",
    section=SECTION,
)
def weights_unchanged(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w, b - (w / sigma) @ mu


@exercise.mistake(
    "You divided the weights by the square of sigma. The features were divided by sigma itself.",
    section=SECTION,
)
def divided_by_variance(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma**2, b - (w / sigma**2) @ mu


@exercise.mistake(
    "You divided the weights by the square root of sigma. Sigma is already a standard deviation.",
    section=SECTION,
)
def divided_by_root(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / np.sqrt(sigma), b - (w / np.sqrt(sigma)) @ mu


@exercise.mistake(
    "You swapped mu and sigma. A weight is converted with sigma.",
    section=SECTION,
)
def mu_and_sigma_swapped(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / mu, b - (w / mu) @ sigma


@exercise.mistake(
    """You summed over the features too early. First combine each weight with its own mean and its
    own sigma. Take the sum last.""",
    section=SECTION,
)
def summed_too_early(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b - (w @ mu) / sigma.sum()


@exercise.variant(of=summed_too_early)
def product_of_sums(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, b - np.sum(w / sigma) * mu.sum()


@exercise.variant(of=summed_too_early)
def dot_then_divided(w: Array, b: float, mu: Array, sigma: Array) -> tuple[Array, Array]:
    return w / sigma, b - (w @ mu) / sigma


@exercise.mistake(
    """Your intercept includes the old b once for every feature. Put only the corrections inside the
    sum.""",
    section=SECTION,
)
def intercept_inside_the_sum(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return w / sigma, np.sum(b - w * mu / sigma)


@exercise.mistake(
    """The usual cause of this error is dividing an integer array in place, with `/=`. An integer
    array cannot hold decimals, and you must not change your inputs. Make a new array.""",
    section=SECTION,
)
def divided_in_place(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    w /= sigma
    return w, b - w @ mu


@exercise.mistake(
    """Ordinary units pass, but very small or very large units fail. The usual causes are rounding
    the result, and adding a small constant to sigma. In very small units, that constant is not
    small compared with sigma.""",
    section=SECTION,
    by_symptom=True,
)
def guarded_sigma(w: Array, b: float, mu: Array, sigma: Array) -> Model:
    return unscale_coefficients(w, b, mu, sigma + 1e-12)
