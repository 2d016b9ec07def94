import numpy as np
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features, small_integers


def weighted_neighbours(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    """Predict for each row of X_new the mean target of its k nearest rows of X."""
    stretch = importance / X.std(axis=0)
    predictions = []
    for row in X_new:
        squared_distances = (((X - row) * stretch) ** 2).sum(axis=1)
        nearest = np.argsort(squared_distances)[:k]
        predictions.append(y[nearest].mean())
    return np.array(predictions)


exercise = Exercise(
    weighted_neighbours,
    title="Choose the importance of each column",
    statement=r"""
        Z-scores make all columns equally important. Write a k-nearest neighbours model in which
        *you* choose the importance of each column.

        The training data are `X`, of shape `(m, n)`, and `y`, of shape `(m,)`. No column of `X` is
        constant. The new rows are `X_new`, of shape `(p, n)`, with $p \ge 1$. All three hold
        integers or floats.

        1. Turn both tables into z-scores. Use only the means and standard deviations of `X`.
        2. Multiply column `j` of both tables by `importance[j]`, which is 0 or more.
        3. For each new row, find the `k` training rows with the smallest Euclidean distance
           ($1 \le k < m$). Predict the ordinary, unweighted mean of their targets.

        Return the predictions, with shape `(p,)`. In the tests, the `k`-th nearest row is always
        nearer than the next one, so you do not have to choose between equal distances.
    """,
    results=[Result("predictions")],
    hints=[
        "First make it work for one new row. Then loop over the new rows.",
        """If you sort the distances, you no longer know which row each one belongs to. `np.argsort`
        gives the row numbers in order of distance.""",
        """Learn the scaler from X, use it on both tables, and then multiply by the importances. For
        each new row, calculate the sum of squared differences from every training row. Take the row
        numbers of the k smallest sums, and return the mean of y for those rows.""",
    ],
    reasoning="""
        The mean cancels in the difference between two z-scores, so only the standard deviation is
        needed. The square root does not change the order of the distances, so it is not needed
        either.
    """,
)


def _problem(rng: Rng, X: Array, X_new: Array, k: int, importance: list[float]) -> list[object]:
    """Arguments for one call, without the new rows that nearly tie for the k-th place."""
    gaps = (X_new[:, None] - X) * importance / X.std(axis=0)
    distances = np.sort(np.linalg.norm(gaps, axis=2))
    clear = distances[:, k] - distances[:, k - 1] > 1e-4 * distances[:, k]
    y = rng.choice(np.arange(1, 10 * len(X)), len(X), replace=False)
    return [X, y, X_new[clear], k, np.array(importance)]


def _drifted(rng: Rng, spreads: list[float], k: int, importance: list[float]) -> list[object]:
    """New rows with spreads of their own, so that a scaler that learns from them shows."""
    X = features(rng, 30, spreads)
    drift = np.resize([2.5, 0.4], len(spreads)) * X.std(axis=0)
    X_new = X.mean(axis=0) + rng.normal(0.2, 1, (24, len(spreads))) * drift
    return _problem(rng, X, X_new.round(4), k, importance)


@exercise.part("columns of equal importance", points=2)
def equal(rng: Rng) -> Cases:
    new_rows = np.array([[150, 8], [850, 2], [450, 6]]) + rng.integers(1, 40, (3, 1)) * [1, 0]
    yield case(*_problem(rng, small_integers(rng, 4) * [100, 1], new_rows, 2, [1, 1]))
    yield case(*_drifted(rng, [500, 1, 0.05], 3, [1, 1, 1]))
    yield case(*_drifted(rng, [0.5, 30], 5, [1, 1]))
    yield case(*_drifted(rng, [4], 1, [1]))
    X = features(rng, 8, [3, 40])
    yield case(*_problem(rng, X, X[[5, 0, 2]], 2, [1, 1]), note="new rows equal training rows")
    table, y, *rest = _drifted(rng, [2, 9], 29, [1, 1])
    yield case(table, (np.asarray(y) - 150) / 8, *rest, note="float targets, large k")
    X = features(rng, 6, [1, 5])
    repeated = np.vstack([X, X])
    yield case(*_problem(rng, repeated, X + 0.3, 4, [1, 1]), note="repeated training rows")


@exercise.part("chosen importances", points=2)
def chosen(rng: Rng) -> Cases:
    yield case(*_problem(rng, small_integers(rng, 4), features(rng, 3, [2, 2]), 1, [0, 1]))
    yield case(*_drifted(rng, [500, 1, 0.05], 4, [0.5, 3, 1]))
    X, y, X_new, k, importance = _drifted(rng, [2, 40, 1], 3, [2, 0, 0.5])
    yield case(X, y, X_new, k, importance)
    yield case(X, y, np.asarray(X_new)[:1], k, importance, note="one new row")
    X = small_integers(rng, 10)
    yield case(*_problem(rng, X, small_integers(rng, 8), 3, [0.3, 1.5]), note="integer tables")


@exercise.right
def with_scikit_learn(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    scaler = StandardScaler().fit(X)
    model = KNeighborsRegressor(k).fit(scaler.transform(X) * importance, y)
    return model.predict(scaler.transform(X_new) * importance)


def _search(Z: Array, y: Array, Z_new: Array, k: int, norm: int = 2) -> Array:
    """The targets of each new row's k nearest rows."""
    return y[np.linalg.norm(Z_new[:, None] - Z, norm, axis=2).argsort()[:, :k]]


def _z(X: Array, learnt_from: Array) -> Array:
    return (X - learnt_from.mean(axis=0)) / learnt_from.std(axis=0)


@exercise.right
def with_broadcasting(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> list[float]:
    return _search(_z(X, X) * importance, y, _z(X_new, X) * importance, k).mean(axis=1).tolist()


DISTANCE, SAY = "Models that measure distance", "When scaling hurts"


@exercise.mistake(
    """Your distances use the raw units, so the widest column decides them. First turn each column
    into z-scores, with its own mean and standard deviation.""",
    section=DISTANCE,
)
def not_scaled(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    return _search(X * importance, y, X_new * importance, k).mean(axis=1)


@exercise.mistake(
    """You scaled the new rows with their own mean and standard deviation. The two tables are then
    on different scales. Use the numbers from X for both.""",
    section=DISTANCE,
)
def scaler_refitted(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    return _search(_z(X, X) * importance, y, _z(X_new, X_new) * importance, k).mean(axis=1)


@exercise.mistake(
    """Your scaler learned from the new rows as well as the training rows. It must learn only from
    X.""",
    section=DISTANCE,
)
def scaler_saw_new_rows(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    stretch = importance / np.vstack([X, X_new]).std(axis=0)
    return _search(X * stretch, y, X_new * stretch, k).mean(axis=1)


@exercise.mistake(
    "You compared raw new rows with scaled training rows. Scale both tables.", section=DISTANCE
)
def new_rows_raw(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    return _search(_z(X, X) * importance, y, X_new * importance, k).mean(axis=1)


@exercise.mistake(
    "You added the absolute differences. Euclidean distance adds the squared differences.",
    section="Four customers",
)
def absolute_gaps(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    return _search(_z(X, X) * importance, y, _z(X_new, X) * importance, k, norm=1).mean(axis=1)


@exercise.mistake(
    """You added the differences before squaring, so positive and negative differences cancel.
    Square each difference first.""",
    section="Four customers",
)
def squared_after_the_sum(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    column = importance[:, None]
    return _search(_z(X, X) @ column, y, _z(X_new, X) @ column, k).mean(axis=1)


@exercise.mistake(
    "You used only the nearest row. Take the mean of the k nearest rows.", section=DISTANCE
)
def k_ignored(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    return weighted_neighbours(X, y, X_new, 1, importance)


@exercise.mistake(
    """You seem to always use 5 neighbours, which is the default in scikit-learn. Use the argument
    k.""",
    section=DISTANCE,
)
def default_k(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    model = KNeighborsRegressor().fit(_z(X, X) * importance, y)
    return model.predict(_z(X_new, X) * importance)


@exercise.mistake(
    """You skipped the nearest row. For a new row, every training row can be a neighbour, even at a
    distance of 0.""",
    section=DISTANCE,
)
def nearest_skipped(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    ranked = _search(_z(X, X) * importance, y, _z(X_new, X) * importance, k + 1)
    return ranked[:, 1:].mean(axis=1)


@exercise.mistake(
    "You used the k farthest rows. Sorting puts the smallest distances first.", section=DISTANCE
)
def farthest(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    ranked = _search(_z(X, X) * importance, y, _z(X_new, X) * importance, len(X))
    return ranked[:, -k:].mean(axis=1)


@exercise.mistake(
    """The size of a positive importance has no effect on your result. Perhaps you do not use the
    importances, or you multiply by them before scaling. A z-score cancels such a factor, as it
    cancels a change of unit.""",
    section=SAY,
)
def importance_lost(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    return weighted_neighbours(X, y, X_new, k, np.ones(len(importance)))


@exercise.variant(of=importance_lost)
def importance_first(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    return weighted_neighbours(X, y, X_new, k, importance > 0)


@exercise.variant(of=importance_lost)
def importance_first_unguarded(
    X: Array, y: Array, X_new: Array, k: int, importance: Array
) -> Array:
    return weighted_neighbours(X * importance, y, X_new * importance, k, np.ones(len(importance)))


@exercise.mistake(
    """You multiplied the squared differences by the importances. Multiply the z-scores by them,
    before you square.""",
    section=SAY,
)
def importance_after_squaring(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    return weighted_neighbours(X, y, X_new, k, np.sqrt(importance))


@exercise.mistake(
    "You multiplied only the training rows by the importances. Multiply the new rows too.",
    section=SAY,
)
def importance_on_one_side(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    return _search(_z(X, X) * importance, y, _z(X_new, X), k).mean(axis=1)


@exercise.mistake(
    "You divided each column by its variance. A z-score uses the standard deviation.",
    section=DISTANCE,
)
def divided_by_variance(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    return weighted_neighbours(X, y, X_new, k, importance / X.std(axis=0))


@exercise.mistake(
    "You divided each column by its range. A z-score uses the standard deviation.", section=DISTANCE
)
def divided_by_range(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    return weighted_neighbours(X, y, X_new, k, importance * X.std(axis=0) / np.ptp(X, axis=0))


@exercise.mistake(
    """You gave more weight to the nearer neighbours. In an ordinary mean, all k neighbours count
    equally.""",
    section=DISTANCE,
)
def nearer_counts_more(X: Array, y: Array, X_new: Array, k: int, importance: Array) -> Array:
    model = KNeighborsRegressor(k, weights="distance").fit(_z(X, X) * importance, y)
    return model.predict(_z(X_new, X) * importance)
