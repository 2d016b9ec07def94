import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case


def mean_of_earlier(times: Array, y: Array, default: float) -> Array:
    """For each row, return the mean of y over the rows with a strictly earlier time."""
    means = np.full(len(y), default, dtype=float)
    for i, now in enumerate(times):
        earlier = times < now
        if earlier.any():
            means[i] = y[earlier].mean()
    return means


exercise = Exercise(
    mean_of_earlier,
    title="Fix a feature that uses the future",
    statement="""
        "The mean price so far" is a fair feature, if it uses only sales that were known at that
        time.

        `times` and `y` have shape `(m,)`. `times` holds integers, such as month numbers. `y` holds
        integers or floats. The rows can be in any order, and several rows can have the same time.

        Return `m` numbers, in the order of the rows. For each row, return the mean of `y` over all
        rows with a **strictly earlier** time. An equal time is not earlier. If there are no earlier
        rows, return the number `default` for that row.

        For example, `times = [2, 1, 2, 3]`, `y = [30, 10, 50, 70]` and `default = 5` give
        `[10, 5, 10, 30]`.

        A colleague wrote the version below. It leaks in three ways. Find them, and write a version
        that does not leak. You may use a loop.
    """,
    results=[Result("means")],
    hints=[
        "Follow the colleague's code by hand on the example. Which prices does each result use?",
        """A row's position says nothing about its time. A row must not use its own price, or a
        price from the same time. It must not use a later price either, even if that price is higher
        up in the table.""",
        """For each row, make a boolean mask of the rows with a smaller time. If the mask selects
        any rows, take the mean of their y. Otherwise use the default. Store the results as
        floats.""",
    ],
    reasoning="""
        Comparing times instead of positions prevents all three leaks: the row's own target, targets
        from the same time, and later targets that are higher up in the table. The default is an
        argument because any number calculated from y would come from the future.
    """,
)


def _prices(rng: Rng, rows: int) -> Array:
    return rng.choice(np.arange(10, 100), rows, replace=False)


@exercise.part("rows in time order")
def in_order(rng: Rng) -> Cases:
    yield case(np.array([1, 2, 3]), _prices(rng, 3), 5.5)
    yield case(np.cumsum(rng.integers(1, 4, 9)), rng.normal(-20, 50, 9).round(2), 100)
    yield case(np.array([0, 2, 5, 6, 9]), 3 * _prices(rng, 5) + [0, 1, 0, 0, 0], 0)
    yield case(np.array([7]), _prices(rng, 1), 150.0)
    yield case(np.array([1, 2, 4, 5]), _prices(rng, 4) * [0, -1, 1, 1], 7.5)
    yield case(np.arange(-2, 3), _prices(rng, 2)[[0, 0, 1, 0, 1]], -2.5, note="repeated targets")


@exercise.part("rows in any order")
def shuffled(rng: Rng) -> Cases:
    yield case(np.array([3, 1, 2]), _prices(rng, 3), 5.5)
    yield case(rng.permutation(30)[:10], rng.normal(200, 50, 10).round(1), -1.0)
    dates = np.array([20100301, 20091215, 20090630, 20080102])
    yield case(dates, _prices(rng, 4), 5.5, note="the latest row comes first")


@exercise.part("rows with the same time")
def ties(rng: Rng) -> Cases:
    yield case(np.array([1, 2, 2, 3]), _prices(rng, 4), 5.5)
    times = rng.permutation(np.repeat([3, 4, 8, 9], [2, 4, 1, 3]))
    yield case(times, rng.normal(200, 50, 10).round(1), 180.0)
    yield case(np.full(5, 4), _prices(rng, 5), 2.5, note="all rows have the same time")


@exercise.right
def with_a_matrix(times: Array, y: Array, default: float) -> Array:
    earlier = times[None, :] < times[:, None]
    return np.where(earlier.any(axis=1), earlier @ y / earlier.sum(axis=1), default)


@exercise.right
def with_pandas(times: Array, y: Array, default: float) -> pd.Series:
    so_far = pd.Series(y).groupby(times).agg(["sum", "count"]).cumsum().shift()
    return pd.Series(times).map(so_far["sum"] / so_far["count"]).fillna(default)


def _means(y: Array, allowed: Array, default: float) -> list[float]:
    return [y[mask].mean() if mask.any() else default for mask in allowed]


SECTION = "Time"


@exercise.mistake(
    """Your means include the row's own target, so the feature contains part of the answer. Use only
    strictly earlier rows.""",
    section=SECTION,
)
@exercise.show_bug
def own_target(times: Array, y: Array, default: float) -> Array:
    return np.cumsum(y) / np.arange(1, len(y) + 1)


@exercise.variant(of=own_target)
def up_to_and_including(times: Array, y: Array, default: float) -> list[float]:
    return _means(y, times <= times[:, None], default)


@exercise.variant(of=own_target)
def own_target_but_for_the_first(times: Array, y: Array, default: float) -> Array:
    return np.r_[default, own_target(times, y, default)[1:]]


@exercise.mistake(
    """You averaged the rows that are above each row in the table. The table may not be in time
    order, so some of those rows are from the future.""",
    section=SECTION,
)
def position_for_time(times: Array, y: Array, default: float) -> pd.Series:
    return pd.Series(y).expanding().mean().shift().fillna(default)


@exercise.mistake(
    "Your results are sorted by time. Put each result back in the position of its own row.",
    section=SECTION,
)
def left_sorted(times: Array, y: Array, default: float) -> Array:
    return mean_of_earlier(times, y, default)[np.argsort(times)]


@exercise.variant(of=left_sorted)
def left_sorted_with_ties(times: Array, y: Array, default: float) -> pd.Series:
    return position_for_time(times, y[np.argsort(times, kind="stable")], default)


@exercise.mistake(
    """Your function fails only when some rows have the same time. The usual cause is that one of
    these rows uses the target of another. Neither row is earlier, even if sorting puts one of them
    first.""",
    section=SECTION,
    by_symptom=True,  # the default sorts of NumPy and pandas leave ties in no fixed order
)
def same_time(times: Array, y: Array, default: float) -> list[float]:
    rank = np.argsort(np.argsort(times, kind="stable"))
    return _means(y, rank < rank[:, None], default)


@exercise.variant(of=same_time)
def all_but_itself(times: Array, y: Array, default: float) -> list[float]:
    return _means(y, (times <= times[:, None]) & ~np.eye(len(y), dtype=bool), default)


@exercise.mistake(
    "You averaged the later rows. Their targets were not yet known. Average the earlier rows.",
    section=SECTION,
)
def later_rows(times: Array, y: Array, default: float) -> list[float]:
    return _means(y, times > times[:, None], default)


@exercise.mistake(
    "A row with no earlier rows must get `default`. Your function gives it another value.",
    section=SECTION,
)
def default_unused(times: Array, y: Array, default: float) -> Array:
    return mean_of_earlier(times, y, np.nan)


@exercise.variant(of=default_unused)
def zero_for_default(times: Array, y: Array, default: float) -> Array:
    return mean_of_earlier(times, y, 0)


@exercise.variant(of=default_unused)
def nan_or_default(times: Array, y: Array, default: float) -> list[float]:
    return [mean or default for mean in default_unused(times, y, default)]


@exercise.mistake(
    """A row with no earlier rows gets the mean of all the targets. That mean uses the future. The
    row must get `default`.""",
    section=SECTION,
)
def overall_mean_first(times: Array, y: Array, default: float) -> Array:
    return mean_of_earlier(times, y, y.mean())


@exercise.mistake(
    """A row gets `default` although it has earlier rows. The targets of those rows can be 0 or
    negative. Test whether earlier rows exist, and do not test their values.""",
    section=SECTION,
)
def zero_taken_for_none(times: Array, y: Array, default: float) -> list[float]:
    return [y[times < time].mean() if y[times < time].any() else default for time in times]


@exercise.variant(of=zero_taken_for_none)
def total_must_be_positive(times: Array, y: Array, default: float) -> list[float]:
    return [y[times < time].mean() if y[times < time].sum() > 0 else default for time in times]


@exercise.mistake(
    """You calculated a mean for each earlier time, and then averaged those means. A month with one
    sale then counts as much as a month with many. Every earlier row should count once.""",
    section=SECTION,
)
def mean_of_means(times: Array, y: Array, default: float) -> pd.Series:
    so_far = pd.Series(y).groupby(times).mean().expanding().mean().shift()
    return pd.Series(times).map(so_far).fillna(default)
