from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import folds, shuffled

Pair = tuple[Array, Array]


def search_neighbours(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    """Return (errors, prices): each candidate's RMSE, and the winner's predictions for test."""
    knn = Pipeline([("scale", StandardScaler()), ("model", KNeighborsRegressor())])
    steps = ["passthrough", StandardScaler()]
    grids = [{"scale": [step], "model__n_neighbors": ks} for step in steps]
    search = GridSearchCV(knn, grids, cv=splits, scoring="neg_root_mean_squared_error")
    search.fit(train.drop(columns="price"), train["price"])
    errors = -search.cv_results_["mean_test_score"].reshape(len(steps), len(ks))
    return errors, search.predict(test)


exercise = Exercise(
    search_neighbours,
    title="Search a pipeline",
    statement="""
        `train` is a DataFrame of numbers, one of them `price`, and `test` has the other columns.
        `splits` divides the rows of `train`, as in the last exercise. The candidates are k-NN
        models with each number of neighbours in the list `ks`, without and with a
        `StandardScaler`. Return:

        - `errors`, shape `(2, len(ks))`: each candidate's test RMSE, averaged over `splits`. Row
          0 is unscaled and row 1 is scaled, and the columns follow the order of `ks`;
        - `prices`, shape `(len(test),)`: the predictions of the best candidate, once it has been
          fitted on the whole of `train`.

        No two candidates tie. Use `GridSearchCV`, or loops of your own.
    """,
    results=[Result("errors"), Result("prices")],
    hints=[
        "The scaler learns from data. Where must it be, if no held-out row is to reach it?",
        """After a search, look at `pd.DataFrame(search.cv_results_)`. Which candidate is in which
        row, and what sign do the scores have?""",
        """Search a pipeline of a scaler and k-NN, with "passthrough" as the other choice of
        scaler. Negate the mean test scores, and arrange them by scaler and by k. The search has
        already refitted its winner, so it can predict.""",
    ],
    reasoning="""
        A list of grids is searched in order, which puts all the unscaled candidates first. Within
        one grid, the settings are sorted by name and the last one changes fastest.
    """,
    slow=True,
)


def _arguments(rng: Rng, rows: int, ks: list[int], ageing: float) -> list[Any]:
    """Age has the small numbers, so scaling helps just when `ageing` makes it matter."""
    while True:
        size, age = rng.uniform(900, 2400, rows + 4).round(1), rng.uniform(0, 70, rows + 4).round(1)
        price = (200 + 0.1 * size - ageing * age + rng.normal(0, 3, rows + 4)).round(1)
        sales = shuffled(rng, {"size": size, "price": price, "age": age})
        train, test, splits = sales[:rows], sales[rows:].drop(columns="price"), folds(rng, rows, 3)
        errors = _errors(train, ks, splits)
        best, second = np.sort(errors, axis=None)[:2]
        if second > 1.01 * best and errors.min(axis=1).argmin() == (ageing > 0):
            return [train, test, ks, splits]


@exercise.part("every candidate's error, and the winner's prices", points=3)
def ordinary(rng: Rng) -> Cases:
    yield case(*_arguments(rng, 30, [2, 9], ageing=0), note="age has no bearing on price")
    yield case(*_arguments(rng, 45, [12, 1, 4], ageing=3), note="age matters most")


def _knn(train: Table, test: Table, k: int, scaled: int, seen: Table = None) -> Array:
    A, B = (table[["size", "age"]].to_numpy() for table in (train, test))
    unit = (A if seen is None else seen[["size", "age"]].to_numpy()).std(axis=0) if scaled else 1
    nearest = (((B[:, None] - A) / unit) ** 2).sum(axis=2).argsort(axis=1)[:, :k]
    return np.asarray(train["price"].to_numpy()[nearest].mean(axis=1))


def _by_split(train: Table, ks: list[int], splits: Any, seen: Table = None) -> Array:
    """Mean squared errors, shape (2, len(ks), len(splits))."""
    pairs = [(train.iloc[a], train.iloc[b]) for a, b in splits]

    def errors(k: int, scaled: int) -> list[float]:
        return [np.mean((_knn(a, b, k, scaled, seen) - b["price"]) ** 2) for a, b in pairs]

    return np.array([[errors(k, scaled) for k in ks] for scaled in (0, 1)])


def _errors(train: Table, ks: list[int], splits: Any, seen: Table = None) -> Array:
    return np.sqrt(_by_split(train, ks, splits, seen)).mean(axis=2)


def _winner(train: Table, test: Table, ks: list[int], errors: Array) -> Array:
    scaled, column = divmod(int(errors.argmin()), len(ks))
    return _knn(train, test, ks[column], scaled)


@exercise.right
def in_numpy(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors = _errors(train, ks, splits)
    return errors, _winner(train, test, ks, errors)


@exercise.right
def in_loops(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    X, y = train.drop(columns="price").to_numpy(), train["price"].to_numpy()
    models = [
        make_pipeline(s, KNeighborsRegressor(k)) for s in (None, StandardScaler()) for k in ks
    ]
    scores = [cross_val_score(m, X, y, cv=splits, scoring="neg_mean_squared_error") for m in models]
    errors = np.sqrt(np.negative(scores)).mean(axis=1)
    return errors.reshape(2, -1), models[errors.argmin()].fit(X, y).predict(test.to_numpy())


SECTION = "Grid search over a pipeline"


@exercise.mistake(
    "You scale all of `train` before the search, so each held-out fold has a say in the scales.",
    section=SECTION,
)
def scaled_before_the_search(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors = _errors(train, ks, splits, seen=train)
    return errors, _winner(train, test, ks, errors)


@exercise.mistake(
    "Your errors are negative. The scorer negates them, so that higher is better.",
    section="The score depends on the split",
)
def left_negated(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors, prices = in_numpy(train, test, ks, splits)
    return -errors, prices


@exercise.mistake(
    """The right errors are in the wrong places. A search sorts its settings by name, and changes
    the last one fastest. Read `cv_results_["params"]` before you reshape.""",
    section=SECTION,
)
def reshaped_blindly(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors, prices = in_numpy(train, test, ks, splits)
    return errors.T.reshape(2, -1), prices


@exercise.variant(of=reshaped_blindly)
def reshaped_with_the_scaler_first(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors, prices = in_numpy(train, test, ks, splits)
    return errors[::-1].T.reshape(2, -1), prices


@exercise.mistake(
    "Your columns are sorted by k, as a pivot table leaves them. They must follow `ks`.",
    section=SECTION,
)
def sorted_by_k(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    return in_numpy(train, test, sorted(ks), splits)


@exercise.mistake("Your two rows are swapped. The unscaled models come first.", section=SECTION)
def rows_swapped(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors, prices = in_numpy(train, test, ks, splits)
    return errors[::-1], prices


@exercise.mistake(
    "You use the default of five unshuffled folds. Pass `splits` as `cv`.", section=SECTION
)
def default_folds(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    return in_numpy(train, test, ks, list(KFold().split(train)))


@exercise.mistake(
    "The prices come from the worst candidate. The best has the lowest error.", section=SECTION
)
def worst_chosen(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors = _errors(train, ks, splits)
    return errors, _winner(train, test, ks, -errors)


@exercise.mistake(
    "The winner was last fitted on one split's training rows. Refit it on the whole of `train`.",
    section=SECTION,
)
def not_refitted(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors = _errors(train, ks, splits)
    return errors, _winner(train.iloc[splits[-1][0]], test, ks, errors)
