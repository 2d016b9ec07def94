from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import cross_val_score

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import folds, shuffled


def error_after_cleaning(sales: Table, splits: Any) -> list[float]:
    """Return each split's test RMSE, for a line fitted to its cleaned training rows."""
    errors = []
    for train_rows, test_rows in splits:
        past, new = sales.iloc[train_rows], sales.iloc[test_rows]
        extreme = (past - past.mean()).abs() > 3 * past.std()
        kept = past[~extreme.any(axis=1)]
        line = LinearRegression().fit(kept.drop(columns="price"), kept["price"])
        guesses = line.predict(new.drop(columns="price"))
        errors.append(root_mean_squared_error(new["price"], guesses))
    return errors


exercise = Exercise(
    error_after_cleaning,
    title="Find the bug: a test error that is too low",
    statement="""
        `sales` is a DataFrame of numbers. One column is `price`, and the others are features.
        `splits` is a list of pairs. Each pair holds the *positions* of the training rows, and the
        positions of the test rows.

        We want a fair test of the 3σ rule. For each split:

        1. Compute the mean and the standard deviation of each column, including `price`, from the
           training rows. Compute them all once, before you drop any row. You may divide by n or by
           n - 1.
        2. Drop each training row that has a value more than 3 standard deviations from its column's
           mean. A constant column drops no row.
        3. Fit `LinearRegression` to the remaining training rows.
        4. Compute the RMSE on all the test rows.

        Return the RMSE of each split, shape `(len(splits),)`.

        The code below reports a much lower error than its model would have in real use.
    """,
    results=[Result("errors")],
    hints=[
        """Count the test rows that the code scores. Then ask which rows it uses to compute the
        limits.""",
        """Compute the limits and drop the rows inside the loop. Use only the training rows for
        both.""",
        """For each split, select the training rows and the test rows by position. Compute the means
        and standard deviations of the training rows. Drop the training rows that are beyond the
        limits in any column. Fit the model, and score it on all the test rows.""",
    ],
    reasoning="""
        A step in a pipeline cannot drop rows, so we write our own loop. The cleaning is part of the
        fitting. So it may use only the training rows.
    """,
    slow=True,
)


def _z(table: Table, of: Table) -> Array:
    reference = of.to_numpy(float)
    spread = reference.std(axis=0)
    return (table.to_numpy(float) - reference.mean(axis=0)) / np.where(spread == 0, 1, spread)


def _sales_and_splits(rng: Rng, rows: int, features: list[str], parts: int) -> tuple[Table, Any]:
    """With a giant that hides a lesser outlier, and no value for which the kind of σ matters."""
    while True:
        size, age = rng.integers(1200, 2000, rows), rng.integers(0, 60, rows)
        price = 40 + 0.1 * size - 0.5 * age + rng.normal(0, 8, rows)
        size[:2] = rng.integers(5000, 6000), rng.integers(2800, 3100)
        price[2] = rng.uniform(5, 15)
        table = pd.DataFrame({"price": price.round(1), "size": size, "age": age})
        sales, splits = shuffled(rng, table[["price", *features]]), folds(rng, rows, parts)
        own = np.vstack([_z(sales.iloc[train], sales.iloc[train]) for train, _ in splits])
        pooled = np.vstack([_z(sales.iloc[train], sales) for train, _ in splits])
        telling = (own < -3).any() and ((own > 3) != (pooled > 3)).any()
        needs_three = ((own > 2.1) & (own < 3)).any() and (own[own > 3] < 4).any()  # not 2 or 4
        if telling and needs_three and (abs(abs(own) - 3) > 0.1).all():
            return sales, splits


def _hidden_in_two_columns(rng: Rng) -> Table:
    """The first house hides one lesser outlier in each column, whichever is filtered first."""
    size = rng.integers(1200, 1600, 30)
    price = (40 + 0.1 * size + rng.normal(0, 8, 30)).round(1)
    size[0], price[0] = 9000, 2000
    size[1], price[2] = 3000, 450
    return pd.DataFrame({"size": size, "price": price})


@exercise.part("only training rows are cleaned, and every test row is scored", points=3)
def honest(rng: Rng) -> Cases:
    size = np.arange(1000, 2500, 100)
    price = np.where(size == 1500, 150_000, size // 10) + np.where(size == 2400, 100, 0)
    yield case(
        pd.DataFrame({"size": size, "price": price}),
        [(np.arange(13), np.array([13, 14]))],
        note="price is a tenth of size, but for a typo in training and a miss of 100 in the test",
    )
    yield case(*_sales_and_splits(rng, 45, ["size"], 3))
    yield case(*_sales_and_splits(rng, 70, ["size", "age"], 2))
    splits = [(np.arange(25), np.arange(25, 30))]
    yield case(_hidden_in_two_columns(rng), splits, note="only the first row is beyond the limits")
    yield case(_hidden_in_two_columns(rng).assign(floors=2), splits, note="`floors` is constant")


def _usual(table: Table, of: Table) -> Array:
    return np.asarray((abs(_z(table, of)) <= 3).all(axis=1))


def _errors(sales: Table, splits: Any, choose: Any) -> list[float]:
    """`choose` takes a split's two tables, and returns those to fit and to score."""
    errors = []
    for train, test in splits:
        past, new = choose(sales.iloc[train], sales.iloc[test])
        A, B = (table.assign(price=1).to_numpy(float) for table in (past, new))
        misses = B @ np.linalg.lstsq(A, past["price"].to_numpy(float))[0] - new["price"]
        errors.append(np.sqrt(np.mean(misses**2)))
    return errors


@exercise.right
def with_least_squares(sales: Table, splits: Any) -> list[float]:
    return _errors(sales, splits, lambda past, new: (past[_usual(past, past)], new))


@exercise.right
def by_cleaning_the_splits(sales: Table, splits: Any) -> Array:
    cleaned = [(a[_usual(sales.iloc[a], sales.iloc[a])], b) for a, b in splits]
    X, scoring = sales.drop(columns="price"), "neg_root_mean_squared_error"
    return -cross_val_score(LinearRegression(), X, sales["price"], cv=cleaned, scoring=scoring)


SECTION = "Dropping rows"


@exercise.show_bug
@exercise.mistake(
    """You apply the rule to the whole table. So the difficult houses are missing from the test, and
    the test rows affect the limits.""",
    section=SECTION,
)
def cleaned_before_the_split(sales: Table, splits: Any) -> list[float]:
    usual = ((sales - sales.mean()).abs() <= 3 * sales.std()).all(axis=1).to_numpy()
    X, y = sales.drop(columns="price").to_numpy(), sales["price"].to_numpy()
    errors = []
    for train, test in splits:
        train, test = train[usual[train]], test[usual[test]]
        model = LinearRegression().fit(X[train], y[train])
        errors.append(root_mean_squared_error(y[test], model.predict(X[test])))
    return errors


@exercise.mistake(
    """Your limits are right, but you also drop extreme test rows. In real use, every house needs a
    prediction.""",
    section=SECTION,
)
def test_rows_cleaned(sales: Table, splits: Any) -> list[float]:
    return _errors(sales, splits, lambda a, b: (a[_usual(a, a)], b[_usual(b, a)]))


@exercise.mistake(
    """You score every test row, but your limits come from the whole table. A huge test house then
    makes the limits wider, and changes which training rows you keep.""",
    section=SECTION,
)
def limits_from_all_rows(sales: Table, splits: Any) -> list[float]:
    return _errors(sales, splits, lambda past, new: (past[_usual(past, sales)], new))


@exercise.mistake(
    """You drop no training row. One extreme value is enough to drop a row. It does not have to be
    extreme in every column.""",
    section=SECTION,
)
def nothing_dropped(sales: Table, splits: Any) -> list[float]:
    return _errors(sales, splits, lambda past, new: (past, new))


@exercise.mistake(
    "You drop only the values far above the mean. Also drop the values far below it.",
    section=SECTION,
)
def upper_tail_only(sales: Table, splits: Any) -> list[float]:
    return _errors(sales, splits, lambda a, b: (a[(_z(a, a) <= 3).all(axis=1)], b))


@exercise.mistake(
    "You apply the rule only to the features. In the training rows, apply it to the price too.",
    section=SECTION,
)
def price_not_checked(sales: Table, splits: Any) -> list[float]:
    X = sales.columns.drop("price")
    return _errors(sales, splits, lambda a, b: (a[_usual(a[X], a[X])], b))


@exercise.mistake(
    "You apply the rule only to the price. Apply it to every column.", section=SECTION
)
def only_price_checked(sales: Table, splits: Any) -> list[float]:
    return _errors(sales, splits, lambda a, b: (a[_usual(a[["price"]], a[["price"]])], b))


@exercise.mistake(
    """You drop too many training rows. The usual cause is computing the limits again after you have
    dropped some rows, for example one column after another. Compute all the limits first.""",
    section=SECTION,
)
def limits_recomputed(sales: Table, splits: Any) -> list[float]:
    def column_after_column(past: Table, new: Table) -> tuple[Table, Table]:
        for name in past:
            past = past[_usual(past[[name]], past[[name]])]
        return past, new

    return _errors(sales, splits, column_after_column)


@exercise.mistake(
    """Your function fails only when a column is constant. Do you divide by its standard deviation,
    which is 0? That gives NaN, and every comparison with NaN is false.""",
    section=SECTION,
)
def constant_column_drops_all(sales: Table, splits: Any) -> list[float]:
    errors = []
    for train, test in splits:
        past, new = sales.iloc[train], sales.iloc[test]
        kept = past[(((past - past.mean()) / past.std()).abs() <= 3).all(axis=1)]
        line = LinearRegression().fit(kept.drop(columns="price"), kept["price"])
        errors.append(
            root_mean_squared_error(new["price"], line.predict(new.drop(columns="price")))
        )
    return errors
