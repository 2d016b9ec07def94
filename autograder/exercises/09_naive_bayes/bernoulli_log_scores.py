import math

import numpy as np
from scipy.stats import bernoulli

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.probabilities import shares


def bernoulli_log_scores(X: Array, likelihoods: Array, priors: Array) -> Array:
    """Return the natural log of each class's score, for each row of yes/no findings."""
    present = X @ np.log(likelihoods).T
    absent = (1 - X) @ np.log(1 - likelihoods).T
    return np.log(priors) + present + absent


exercise = Exercise(
    bernoulli_log_scores,
    title="Score many scans, in logs",
    statement="""
        Write the main calculation of `BernoulliNB`. The score of a class is its prior times one
        likelihood for each finding. Absent findings also have a likelihood.

        - `X` has shape `(scans, findings)` and holds the integers 1 (present) and 0 (absent).
        - `likelihoods` has shape `(classes, findings)`. It holds the chance that each finding
          is **present** in each class. Every entry is above 0 and below 1.
        - `priors` has shape `(classes,)`. Its entries are positive and add up to 1.

        Return an array of shape `(scans, classes)`: the **natural log** of each score. Do not
        divide by the total. There may be only one scan, or only one finding. There may also be
        so many findings that the score itself is too small for a float.

        For `X = [[1, 0]]`, `likelihoods = [[0.5, 0.2], [0.9, 0.7]]` and `priors = [0.75,
        0.25]`, the scores are 0.3 and 0.0675, so the result is about `[[-1.204, -2.696]]`.
    """,
    results=[Result("log_scores")],
    hints=[
        """Calculate the 0.3 in the example by hand. Which number did you use for the absent
        finding?""",
        """The log of a product is the sum of the logs. Take the logs first, so that you never
        calculate the product.""",
        """For each scan and class, start with the log of the prior. For each finding that is
        present, add the log of its likelihood. For each finding that is absent, add the log of
        one minus its likelihood. You can use loops, or two matrix products.""",
    ],
    reasoning="""
        Multiplying by a row of 0s and 1s adds up the logs for the findings that are present. `1
        - X` does the same for the absent findings. The likelihoods are never multiplied
        together, so nothing underflows.
    """,
)


def problem(rng: Rng, scans: int, findings: int, classes: int) -> tuple[Array, Array, Array]:
    X = rng.permutation(np.arange(scans * findings) % 2).reshape(scans, findings)
    # Odd hundredths: never one half, where present and absent look alike.
    likelihoods = rng.choice(np.arange(3, 99, 2), (classes, findings), replace=False) / 100
    return X, likelihoods, shares(rng, classes)


@exercise.part("a few findings", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(np.array([[1, 0, 1]]), np.array([[0.5, 0.2, 0.1], [0.9, 0.7, 0.4]]), shares(rng, 2))
    yield case(*problem(rng, scans=9, findings=5, classes=2))
    yield case(*problem(rng, scans=3, findings=3, classes=3))
    yield case(*problem(rng, scans=6, findings=1, classes=4))
    _, likelihoods, priors = problem(rng, scans=2, findings=2, classes=2)
    all_or_none = np.array([[0, 0], [1, 1]])
    yield case(all_or_none, likelihoods, priors, note="one scan has no findings, and one has all")


@exercise.part("scores too small for a float")
def underflow(rng: Rng) -> Cases:
    X = np.array([rng.permutation(np.arange(200) % 10 > 0) for _ in range(2)], dtype=int)
    likelihoods = rng.integers(1, 10, (2, 200)) / 1000
    yield case(X, likelihoods, shares(rng, 2), note="many rare findings are present")
    yield case(1 - X, (1 - likelihoods).round(3), shares(rng, 2), note="many findings are absent")


def factors(X: Array, likelihoods: Array) -> Array:
    """The likelihood of what was seen, by scan, class and finding."""
    return np.where(X[:, None], likelihoods, 1 - likelihoods)


def evidence(X: Array, likelihoods: Array) -> Array:
    return np.log(factors(X, likelihoods)).sum(axis=2)


@exercise.right
def with_loops(X: Array, likelihoods: Array, priors: Array) -> list[list[float]]:
    return [
        [
            math.log(prior) + sum(math.log(p if x else 1 - p) for x, p in zip(scan, chances))
            for prior, chances in zip(priors, likelihoods)
        ]
        for scan in X
    ]


@exercise.right
def as_a_linear_model(X: Array, likelihoods: Array, priors: Array) -> Array:
    weights = np.log(likelihoods / (1 - likelihoods))
    return X @ weights.T + np.log1p(-likelihoods).sum(axis=1) + np.log(priors)


@exercise.right
def with_scipy(X: Array, likelihoods: Array, priors: Array) -> Array:
    return bernoulli.logpmf(X[:, None], likelihoods).sum(axis=2) + np.log(priors)


RULE, KINDS, LOGS = "Bayes' rule", "Four kinds of naive Bayes", "Log space"


@exercise.mistake(
    """You skip the absent findings, as the multinomial kind does. Here, an absent finding is
    also evidence. Its likelihood is one minus the given likelihood.""",
    section=KINDS,
)
def absences_ignored(X: Array, likelihoods: Array, priors: Array) -> Array:
    return np.log(priors) + X @ np.log(likelihoods).T


@exercise.mistake(
    """You swapped present and absent. `likelihoods` holds the chance that a finding is present,
    which is a 1 in `X`.""",
    section=KINDS,
)
def present_and_absent_swapped(X: Array, likelihoods: Array, priors: Array) -> Array:
    return bernoulli_log_scores(1 - X, likelihoods, priors)


@exercise.mistake(
    """For an absent finding you subtract the log from 1. Subtract the likelihood from 1, and then
    take the log.""",
    section=LOGS,
)
def one_minus_the_log(X: Array, likelihoods: Array, priors: Array) -> Array:
    return absences_ignored(X, likelihoods, priors) + (1 - X) @ (1 - np.log(likelihoods)).T


@exercise.mistake("The prior is missing. Every score includes the prior.", section=RULE)
def no_prior(X: Array, likelihoods: Array, priors: Array) -> Array:
    return evidence(X, likelihoods)


@exercise.mistake(
    "You added the prior itself to a sum of logs. Add the log of the prior.",
    section=LOGS,
)
def prior_not_logged(X: Array, likelihoods: Array, priors: Array) -> Array:
    return priors + evidence(X, likelihoods)


@exercise.mistake(
    """You multiply by the prior, or by its log. Once you have taken logs, every multiplication
    becomes an addition.""",
    section=LOGS,
)
def prior_multiplied(X: Array, likelihoods: Array, priors: Array) -> Array:
    return priors * evidence(X, likelihoods)


@exercise.variant(of=prior_multiplied)
def log_prior_multiplied(X: Array, likelihoods: Array, priors: Array) -> Array:
    return np.log(priors) * evidence(X, likelihoods)


@exercise.mistake(
    "You count the prior once for each finding. Count it only once in each score.",
    section="The naive step",
)
def prior_repeated(X: Array, likelihoods: Array, priors: Array) -> Array:
    return X.shape[1] * np.log(priors) + evidence(X, likelihoods)


@exercise.mistake(
    """You add the likelihoods and then take the log. The score is their product, so its log is the
    sum of their logs.""",
    section=LOGS,
)
def log_of_a_sum(X: Array, likelihoods: Array, priors: Array) -> Array:
    return np.log(priors * factors(X, likelihoods).sum(axis=2))


@exercise.mistake("These are the scores themselves. Return their logs.", section=LOGS)
def no_logs(X: Array, likelihoods: Array, priors: Array) -> Array:
    return priors * factors(X, likelihoods).prod(axis=2)


@exercise.mistake("Your logs use base 2 or 10. Use the natural log.", section=LOGS)
def wrong_base(X: Array, likelihoods: Array, priors: Array) -> Array:
    return bernoulli_log_scores(X, likelihoods, priors) / np.log(10)


@exercise.variant(of=wrong_base)
def base_two(X: Array, likelihoods: Array, priors: Array) -> Array:
    return bernoulli_log_scores(X, likelihoods, priors) / np.log(2)


@exercise.mistake(
    """You divided by the total, so these are the logs of the posteriors. Return the logs of the
    scores, without dividing.""",
    section=RULE,
)
def normalised(X: Array, likelihoods: Array, priors: Array) -> Array:
    logs = bernoulli_log_scores(X, likelihoods, priors)
    return logs - np.logaddexp.reduce(logs, axis=1, keepdims=True)


@exercise.mistake(
    """Only the tiny scores fail. The usual cause is multiplying the likelihoods first, and
    taking the log at the end. The product has then already underflowed to 0. Take the logs
    first, and add them.""",
    section=LOGS,
    by_symptom=True,
)
def log_taken_last(X: Array, likelihoods: Array, priors: Array) -> Array:
    return np.log(no_logs(X, likelihoods, priors))


@exercise.mistake(
    """`~` reverses booleans, but `X` holds integers. For integers, it turns 0 and 1 into -1 and
    -2. Find the absent findings with a subtraction or a comparison.""",
    section=KINDS,
)
def tilde_of_integers(X: Array, likelihoods: Array, priors: Array) -> Array:
    return absences_ignored(X, likelihoods, priors) + ~X @ np.log(1 - likelihoods).T


@exercise.mistake(
    """Every scan gets the same scores, as if all its findings were present. Use `X` to choose
    between the likelihood and one minus the likelihood.""",
    section=KINDS,
)
def scans_ignored(X: Array, likelihoods: Array, priors: Array) -> Array:
    return bernoulli_log_scores(np.ones_like(X), likelihoods, priors)
