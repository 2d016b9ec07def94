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
    title="Grid search over a pipeline",
    statement="""
        `train` is a DataFrame of numbers. One column is `price`, and the others are features.
        `test` has the same features. `splits` divides the rows of `train`, as in the last exercise.

        The candidates are k-NN models. Try each number of neighbours in the list `ks`, once without
        a `StandardScaler` and once with it. Return two results:

        - `errors`, shape `(2, len(ks))`: the test RMSE of each candidate, averaged over `splits`.
          Row 0 is without the scaler, and row 1 is with it. The columns are in the order of `ks`.
        - `prices`, shape `(len(test),)`: the predictions of the best candidate for `test`. Fit that
          candidate on all of `train` first.

        No two candidates have the same error. You may use `GridSearchCV`, or your own loops.
    """,
    results=[Result("errors"), Result("prices")],
    hints=[
        "The scaler learns from data. Where must it be, so that it never sees a held-out row?",
        """After a search, look at `pd.DataFrame(search.cv_results_)`. Which candidate is in which
        row? What sign do the scores have?""",
        """Make a pipeline of a scaler and k-NN. In the search, use "passthrough" as the other
        choice for the scaler. Change the sign of the mean test scores, and arrange them by scaler
        and by k. The search has already fitted its best candidate on all rows, so it can
        predict.""",
    ],
    reasoning="""
        `GridSearchCV` goes through a list of grids in order, so all the unscaled candidates come
        first. Inside one grid, it sorts the settings by name, and changes the last setting fastest.
    """,
    slow=True,
)


def _arguments(rng: Rng, rows: int, ks: list[int], parts: int, ageing: float) -> list[Any]:
    """Age has the small numbers, so scaling helps just when `ageing` makes it matter."""
    while True:
        size, age = rng.uniform(900, 2400, rows + 4).round(1), rng.uniform(0, 70, rows + 4).round(1)
        price = (200 + 0.1 * size - ageing * age + rng.normal(0, 3, rows + 4)).round(1)
        sales = shuffled(rng, {"size": size, "price": price, "age": age})
        train, test = sales[:rows], sales[rows:].drop(columns="price")
        splits = folds(rng, rows, parts)
        if _is_telling(train, test, ks, splits, scaling_wins=ageing > 0):
            return [train, test, ks, splits]


def _is_telling(train: Table, test: Table, ks: list[int], splits: Any, scaling_wins: bool) -> bool:
    """The winner is clear. A k from the other row, or a fit on one split, gives other prices."""
    errors = _errors(train, ks, splits)
    best, second = np.sort(errors, axis=None)[:2]
    is_clear = second > 1.01 * best and errors.min(axis=1).argmin() == scaling_wins
    rows_differ = len(set(errors.argmin(axis=1))) == min(len(ks), 2)
    prices = _winner(train, test, ks, errors)
    unrefitted = (_winner(train.iloc[rows], test, ks, errors) for rows, _ in splits)
    return is_clear and rows_differ and not any(np.allclose(prices, each) for each in unrefitted)


@exercise.part("every candidate's error, and the winner's prices", points=3)
def ordinary(rng: Rng) -> Cases:
    yield case(*_arguments(rng, 45, [12, 1, 4], 2, ageing=3), note="age matters most")
    train, test, ks, splits = _arguments(rng, 31, [3], 3, ageing=0)
    train, test = (table.rename(columns={"size": "lot_area"}) for table in (train, test))
    note = "other features, one k and one test row; age does not affect the price"
    yield case(train, test[:1], ks, splits, note=note)


def _knn(train: Table, test: Table, k: int, scaled: int, seen: Table = None) -> Array:
    features = train.columns.drop("price")
    A, B = (table[features].to_numpy() for table in (train, test))
    unit = (A if seen is None else seen[features].to_numpy()).std(axis=0) if scaled else 1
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
    "You scale all of `train` before the search. So the scaler learns from the held-out rows too.",
    section=SECTION,
)
def scaled_before_the_search(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors = _errors(train, ks, splits, seen=train)
    return errors, _winner(train, test, ks, errors)


@exercise.mistake(
    "Your errors are negative. scikit-learn adds a minus sign, so that a higher score is better.",
    section="The score depends on the split",
)
def left_negated(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors, prices = in_numpy(train, test, ks, splits)
    return -errors, prices


@exercise.mistake(
    """Your errors are right, but they are in the wrong places. A search sorts its settings by name,
    and changes the last setting fastest. Read `cv_results_["params"]` before you reshape.""",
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
    "Your columns are sorted by k, as in a pivot table. They must be in the order of `ks`.",
    section=SECTION,
)
def sorted_by_k(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    return in_numpy(train, test, sorted(ks), splits)


@exercise.mistake(
    "Your two rows are swapped. The models without a scaler come first.", section=SECTION
)
def rows_swapped(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors, prices = in_numpy(train, test, ks, splits)
    return errors[::-1], prices


@exercise.mistake(
    "You use the default of five unshuffled folds. Pass `splits` as `cv`.", section=SECTION
)
def default_folds(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    return in_numpy(train, test, ks, list(KFold().split(train)))


@exercise.mistake(
    "Your prices come from the worst candidate. The best candidate has the lowest error.",
    section=SECTION,
)
def worst_chosen(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors = _errors(train, ks, splits)
    return errors, _winner(train, test, ks, -errors)


@exercise.mistake(
    "Your best candidate is fitted on the training rows of one split. Fit it on all of `train`.",
    section=SECTION,
)
def not_refitted(train: Table, test: Table, ks: list[int], splits: Any) -> Pair:
    errors = _errors(train, ks, splits)
    return errors, _winner(train.iloc[splits[-1][0]], test, ks, errors)
