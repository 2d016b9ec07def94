from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import BayesianRidge, LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, agreement, score_case
from autograder.inputs.batches import folds


def nested_predictions(samples: Table, splits: Any) -> Array:
    """Predict each row's protein with a model that was tuned and fitted without its fold."""
    X, y = samples.drop(columns="protein").to_numpy(), samples["protein"].to_numpy()
    grid = {"alpha": [0.001, 0.1, 10, 100]}
    search = GridSearchCV(Ridge(), grid, cv=3, scoring="neg_mean_squared_error")
    return cross_val_predict(search, X, y, cv=splits)


exercise = Exercise(
    nested_predictions,
    title="Find the bug: a search that used the test rows",
    statement="""
        `samples` is a DataFrame of 60 invented samples of wheat, in random order. The target is
        `protein`. The other columns measure how much light a sample absorbs in several bands
        (colours). They are all on the same scale.

        In `splits`, each row is a test row exactly once. For each row, return the prediction from
        the split in which it is a test row, shape `(len(samples),)`. You may use any linear model
        and any search. Your function must meet two requirements:

        - **It is tuned.** Some tables need almost no penalty (a ridge `alpha` of 0.001). Others
          need a large penalty (100). Your predictions must be close to the true protein, without
          the measurement noise. A ridge model with a well-chosen `alpha` passes easily.
        - **It is nested.** If we change the protein of any split's test rows, the predictions for
          those rows do not change. If you use anything random, fix its seed.

        Use a grid of four or five values, so that the checks are quick. The code below tunes and
        cross-validates, but it is not nested.
    """,
    results=[Result("predictions")],
    hints=[
        "Which rows were used to choose `best_estimator_`? On which rows is it then tested?",
        "A search has `fit` and `predict`, like any model. So what else could you cross-validate?",
        """Create the search with its own inner folds, and do not fit it. Pass the search itself to
        the outer cross-validation. That fits a copy of the search on the training rows of each
        split.""",
    ],
    reasoning="""
        Each outer split gets its own search, and may choose its own alpha. The inner folds divide
        only the training rows of that split. So they cannot be `splits`, whose positions refer to
        the whole table.
    """,
    slow=True,
)

ROWS, ALPHAS = 60, [0.001, 0.01, 0.1, 1, 10, 100]


def _table(bands: Array, protein: Array) -> Table:
    table = pd.DataFrame(bands.round(3)).add_prefix("band_").assign(protein=protein.round(2))
    return table.set_axis(np.arange(ROWS)[::-1] + 100)


def _plain(rng: Rng) -> tuple[Table, Array]:
    bands = rng.normal(size=(ROWS, 3))
    truth = 12 + bands @ rng.uniform(0.5, 0.7, 3)
    return _table(bands + 5, truth + rng.normal(0, 0.2, ROWS)), truth


def _faint(rng: Rng) -> tuple[Table, Array]:
    """The bands nearly copy each other, and the protein shows only in their differences."""
    signal = rng.normal(size=ROWS)
    bands = 5 + rng.normal(size=(ROWS, 1)) + np.outer(signal, [0.03, 0, -0.03])
    return _table(bands, 12 + signal + rng.normal(0, 0.1, ROWS)), 12 + signal


def _noisy(rng: Rng, splits: Any) -> tuple[Table, Array]:
    """Many bands and a poor laboratory. Redrawn until a heavy penalty is the clear choice."""
    while True:
        signal = rng.normal(size=ROWS)
        bands = 5 + 0.9 * signal[:, None] + rng.normal(0, 0.45, (ROWS, 26))
        protein = 12 + signal + rng.normal(0, 1, ROWS)
        light = cross_val_predict(Ridge(0.1), bands, protein, cv=splits)
        if _decisive(bands, protein, splits) and np.std(light - signal) > 1.1:
            return _table(bands, protein), 12 + signal


def _decisive(bands: Array, protein: Array, splits: Any) -> bool:
    def error(alpha: float, rows: Array) -> float:
        return -RidgeCV([alpha]).fit(bands[rows], protein[rows]).best_score_

    return all(error(1, train) > 1.5 * error(100, train) for train, _ in splits)


@exercise.part("an easy table")
def predicts(rng: Rng) -> Cases:
    samples, truth = _plain(rng)
    yield score_case(samples, folds(rng, ROWS, 2), truth=truth, limit=0.5, note="three clear bands")


@exercise.part("the penalty suits the table")
def tuned(rng: Rng) -> Cases:
    splits, (samples, truth) = folds(rng, ROWS, 2), _faint(rng)
    yield score_case(samples, splits, truth=truth, limit=0.45, note="needs almost no penalty")
    splits = folds(rng, ROWS, 3)
    samples, truth = _noisy(rng, splits)
    yield score_case(samples, splits, truth=truth, limit=0.85, note="needs a large penalty")


@exercise.part("test rows do not affect the model", points=2)
def nested(rng: Rng) -> Cases:
    halves, (samples, truth) = folds(rng, ROWS, 2), _faint(rng)
    yield score_case(samples, halves, truth=truth, limit=1.5)
    # Reversed, so that a search which sees both halves finds no pattern at all.
    yield from _unchanged(samples, halves, 0, 24 - truth[halves[0][1]])

    # A search that runs only on the first split trains on the second split's test rows.
    bands, noise = _arrays(samples)[0][halves[1][1]], rng.normal(size=ROWS // 2)
    no_pattern = noise - LinearRegression().fit(bands, noise).predict(bands)
    yield from _unchanged(samples, halves, 1, 12 + no_pattern)


def _unchanged(samples: Table, splits: Any, split: int, new_protein: Array) -> Cases:
    rows, protein = splits[split][1], samples["protein"].to_numpy(copy=True)
    protein[rows] = new_protein.round(2)
    yield agreement(
        [samples, splits],
        [samples.assign(protein=protein), splits],
        rows=rows,
        second_rows=rows,
        note=f"the test rows of splits[{split}], before and after their protein is changed",
    )


def _arrays(samples: Table) -> tuple[Array, Array]:
    return samples.drop(columns="protein").to_numpy(), samples["protein"].to_numpy()


@exercise.right
def scaled_and_self_tuning(samples: Table, splits: Any) -> Array:
    model = make_pipeline(StandardScaler(), RidgeCV(ALPHAS))
    return cross_val_predict(model, *_arrays(samples), cv=splits)


@exercise.right
def bayesian_in_a_loop(samples: Table, splits: Any) -> Array:
    (X, y), predictions = _arrays(samples), np.zeros(len(samples))
    for train, test in splits:
        predictions[test] = BayesianRidge(lambda_init=1e-3).fit(X[train], y[train]).predict(X[test])
    return predictions


NESTED, FITTING = "Nested cross-validation", "Overfitting and underfitting"


@exercise.show_bug
@exercise.mistake(
    """A row's prediction changes when the protein of its test fold changes. Usually the search ran
    only once, and used those rows. Each split needs its own search. (Shuffled inner folds with no
    seed can also cause this.)""",
    section=NESTED,
    by_symptom=True,
)
def tuned_on_all_rows(samples: Table, splits: Any) -> Array:
    X, y = samples.drop(columns="protein").to_numpy(), samples["protein"].to_numpy()
    search = GridSearchCV(Ridge(), {"alpha": [0.001, 0.1, 10, 100]}, cv=splits).fit(X, y)
    return cross_val_predict(search.best_estimator_, X, y, cv=splits)


@exercise.variant(of=tuned_on_all_rows)
def tuned_on_the_first_split(samples: Table, splits: Any) -> Array:
    (X, y), train = _arrays(samples), splits[0][0]
    alpha = RidgeCV(ALPHAS).fit(X[train], y[train]).alpha_
    return cross_val_predict(Ridge(alpha), X, y, cv=splits)


@exercise.mistake(
    """Does your model predict the same rows that it was fitted on? Each row must be predicted by a
    model that did not see it.""",
    section=FITTING,
)
def fitted_on_all_rows(samples: Table, splits: Any) -> Array:
    X, y = _arrays(samples)
    return RidgeCV(ALPHAS).fit(X, y).predict(X)


@exercise.mistake(
    """Your predictions are poor on tables that need a very small or a very large penalty. Do you
    use one penalty for every table? Let a search choose it for each table.""",
    section="Grid search over a pipeline",
)
def not_tuned(samples: Table, splits: Any) -> Array:
    return cross_val_predict(Ridge(), *_arrays(samples), cv=splits)


@exercise.mistake(
    """Your predictions are poor on the table that needs almost no penalty. Does your grid include a
    value as small as 0.001?""",
    section=FITTING,
)
def penalty_too_heavy(samples: Table, splits: Any) -> Array:
    return cross_val_predict(Ridge(10), *_arrays(samples), cv=splits)


@exercise.mistake(
    """Your predictions are poor on the table with many noisy bands. Does your grid include a value
    as large as 100? Does the search score on held-out rows? The training error is always lowest
    with no penalty.""",
    section=FITTING,
)
def penalty_too_light(samples: Table, splits: Any) -> Array:
    return cross_val_predict(LinearRegression(), *_arrays(samples), cv=splits)


@exercise.mistake(
    """Are your predictions in the order of the folds? Put each prediction at the position of its
    row.""",
    section=NESTED,
)
def in_fold_order(samples: Table, splits: Any) -> Array:
    return scaled_and_self_tuning(samples, splits)[np.concatenate([test for _, test in splits])]


@exercise.mistake(
    """A row position is out of range. Did you also give `splits` to the inner search? That search
    gets only the training rows of one split, but `splits` refers to the whole table. Give it its
    own folds, such as `cv=3`.""",
    section=NESTED,
)
def outer_splits_inside(samples: Table, splits: Any) -> Array:
    search = GridSearchCV(Ridge(), {"alpha": [1]}, cv=splits)
    return cross_val_predict(search, *_arrays(samples), cv=splits)


@exercise.variant(of=outer_splits_inside)
def outer_splits_inside_with_pandas(samples: Table, splits: Any) -> Array:
    search = GridSearchCV(Ridge(), {"alpha": [1]}, cv=splits)
    return cross_val_predict(search, samples.drop(columns="protein"), samples["protein"], cv=splits)
