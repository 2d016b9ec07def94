from typing import Any

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table
from autograder.inputs.batches import predicted_well, shuffled


def predict_delivery(train: Table, test: Table) -> Array:
    """Learn from train, and return the predicted minutes for each row of test."""
    # This fixes the encoder's folds, in any version of scikit-learn.
    np.random.seed(0)  # noqa: NPY002
    encoder = TargetEncoder(target_type="continuous")
    prepare = make_column_transformer((encoder, ["driver", "customer"]), remainder="passthrough")
    model = make_pipeline(prepare, LinearRegression())
    model.fit(train.drop(columns="minutes"), train["minutes"])
    return model.predict(test)


exercise = Exercise(
    predict_delivery,
    title="Find the bug: perfect in training, poor in use",
    statement="""
        `train` is a DataFrame of 300 invented deliveries. Its columns are `distance`, `driver`,
        `customer` and `minutes`, which is a whole number. `test` has the same columns without
        `minutes`. Return the predicted minutes for each row of `test`, shape `(len(test),)`.

        `driver` and `customer` are ids, stored as text. In each check, one of them affects the time
        and has about ten rows for each id. The other has no effect, and each of its ids appears
        only once. Your function is not told which is which. Both columns can have new ids in
        `test`.

        Use any encoding and any model. The checks look only at how well it predicts: on each batch,
        the RMSE must be at most 50% of the standard deviation of the true minutes.

        The code below never fits anything on `test`, and it fits the training rows
        perfectly. But its predictions for new rows are poor.
    """,
    results=[Result("minutes")],
    hints=[
        """Fit the code's model on a small table, and look at its three weights. What is the code of
        an id that has only one training row?""",
        """The training codes contain each row's own target. `TargetEncoder` avoids this in only one
        of its methods.""",
        """Get the training codes from the method that cross-fits, and the test codes from the one
        that only looks up the means. Or put the encoder in a pipeline, which does both for you.""",
    ],
    reasoning="""
        With fit and then transform, the code of an id with one row is that row's target, so the
        model relies on the useless column. A pipeline calls fit_transform, which cross-fits, and
        the model then sees which column really helps.
    """,
    slow=True,
)

SHARE, ROWS, REGULARS = 0.5, 300, 30
IDS = ["driver", "customer"]


def _tables(rng: Rng, matters: str) -> tuple[Table, Table]:
    effects = rng.permutation(np.linspace(0, 40, REGULARS))

    def deliveries(rows: int, first_id: int) -> Table:
        regular = np.arange(rows) % REGULARS
        distance = rng.permutation(np.linspace(1, 20, rows)).round(1)
        minutes = 10 + 2 * distance + effects[regular] + rng.normal(0, 2, rows)
        columns: dict[str, Any] = {"distance": distance}
        for name in IDS:
            numbers = regular if name == matters else first_id + rng.permutation(rows)
            columns[name] = [f"{name[0]}{number}" for number in numbers]
        return shuffled(rng, columns | {"minutes": minutes.round().astype(int)})

    return deliveries(ROWS, 0), deliveries(2 * REGULARS, ROWS)


@exercise.part("the driver matters", points=2)
def driver_matters(rng: Rng) -> Cases:
    return predicted_well(*_tables(rng, "driver"), "minutes", SHARE, "every customer is new")


@exercise.part("the customer matters", points=2)
def customer_matters(rng: Rng) -> Cases:
    train, test = _tables(rng, "customer")
    test.iloc[0, test.columns.get_loc("customer")] = "c999"
    return predicted_well(train, test, "minutes", SHARE, "every driver and one customer are new")


def _predict(train: Table, test: Table, encoder: Any, model: Any, ids: list[str] = IDS) -> Array:
    prepare = make_column_transformer((encoder, ids), ("passthrough", ["distance"]))
    return make_pipeline(prepare, model).fit(train, train["minutes"]).predict(test)


@exercise.right
def one_hot_and_ridge(train: Table, test: Table) -> Array:
    return _predict(train, test, OneHotEncoder(handle_unknown="ignore"), Ridge())


@exercise.right
def without_the_rare_ids(train: Table, test: Table) -> Array:
    useful = min(IDS, key=lambda name: train[name].nunique())
    means = train.groupby(useful)["minutes"].mean()
    X, X_test = (
        np.column_stack([rows["distance"], rows[useful].map(means).fillna(means.mean())])
        for rows in (train, test)
    )
    return LinearRegression().fit(X, train["minutes"]).predict(X_test)


ENCODINGS = "Encodings that do not use the target"


@exercise.show_bug
@exercise.mistake(
    """Every delivery gets the same prediction. This happens when each training code contains its
    own target: the model then relies only on the ids that appear once, and in `test` they are all
    new. Smoothing does not repair it. The training codes must be cross-fitted.""",
    section="Cross-fitting",
)
def not_cross_fitted(train: Table, test: Table) -> Array:
    ids = ["driver", "customer"]
    encoder = TargetEncoder(target_type="continuous")
    encoder.fit(train[ids], train["minutes"])
    X = np.column_stack([train["distance"], encoder.transform(train[ids])])
    X_test = np.column_stack([test["distance"], encoder.transform(test[ids])])
    return LinearRegression().fit(X, train["minutes"]).predict(X_test)


@exercise.mistake(
    """Your model does not seem to use `customer`. Dropping it helps in one check, but in another
    check it is the column that matters.""",
    section="Does the column help?",
    by_symptom=True,
)
def customer_dropped(train: Table, test: Table) -> Array:
    return _predict(train, test, OneHotEncoder(handle_unknown="ignore"), Ridge(), ["driver"])


@exercise.mistake(
    "You use only the distance. One of the id columns holds about half of the information.",
    section="Does the column help?",
)
def both_dropped(train: Table, test: Table) -> Array:
    return _predict(train, test, "drop", LinearRegression())


@exercise.mistake(
    """The ids reach a linear model as ordinal codes. Their order means nothing, so the model
    cannot use them.""",
    section=ENCODINGS,
)
def ordinal_codes(train: Table, test: Table) -> Array:
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    return _predict(train, test, encoder, LinearRegression())


@exercise.mistake(
    "Your encoder raises an error for an id that it has not seen. Tell it how to handle new ids.",
    section="Most categories are rare",
)
def new_ids_refused(train: Table, test: Table) -> Array:
    return _predict(train, test, OneHotEncoder(), Ridge())
