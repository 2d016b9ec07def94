from typing import Any

from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table
from autograder.inputs import pricing, pricing_answers, sales


def price_by_district(train: Table, test: Table) -> Array:
    """Learn from train, and return a predicted price for each row of test."""
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ["size", "age"]),
        (OneHotEncoder(handle_unknown="ignore"), ["district"]),
    )
    model = make_pipeline(prepare, Ridge())
    model.fit(train.drop(columns="price"), train["price"])
    return model.predict(test)


exercise = Exercise(
    price_by_district,
    title="Find the bug: a model that ignores size",
    statement="""
        `train` is a DataFrame of about 150 sales, with the columns `size`, `age`, `district`
        and `price`. `test` has the same columns, except `price`. A district is a whole number,
        like a postcode. Return a predicted price for each row of `test`, with shape
        `(len(test),)`.

        You may use any model and any preprocessing that meet these three requirements:

        - **It predicts well.** On each batch, its root mean squared error is at most 75% of the
          error of always predicting the mean training price. Size and district both matter.
        - **It handles messy rows.** `test` may have missing values in `size` and `age`. It may
          also have districts that are not in `train`.
        - **It is repeatable.** A house gets the same price alone and in any batch. Set the seed
          of anything that is random.

        The code below has all the right steps, and raises no error. But it predicts nearly the
        same price for a small house and a large house in the same district.
    """,
    results=[Result("prices")],
    hints=[
        """Fit the pipeline in the code. It gets three columns. How many columns does the model
        receive?""",
        """In a pipeline, every step gets every column. So each different size became a
        category. Which columns are quantities? Which column is a name that is written in
        digits?""",
        """Give the columns separate steps. Fill and scale size and age. One-hot encode the
        district, with an encoder that accepts unseen districts. Put the model after both, and
        fit on the training rows.""",
    ],
    reasoning="""
        Choose the steps by the meaning of a column, not by its dtype. District 7 is not more
        than district 3. The training rows have no missing values, but later rows may have some,
        so the imputer is needed.
    """,
    slow=True,
)


def _arrange(train: Table, test: Table) -> list[Any]:
    codes = {name: 10 + rank for rank, name in enumerate(sorted(set(train["neighborhood"])))}
    train, test = (
        table.assign(district=[codes.get(name, 27) for name in table["neighborhood"]])
        for table in (train, test)
    )
    columns = ["size", "age", "district"]
    return [train[[*columns, "price"]], test[columns]]


def _trial(rng: Rng) -> sales.Trial:
    market = sales.Market(rng)
    return sales.Trial(market, market.sales(150), _arrange)


@exercise.part("size and district both matter", points=2)
def predicts(rng: Rng) -> Cases:
    return _trial(rng).ordinary()


@exercise.part("unseen districts and missing values")
def copes(rng: Rng) -> Cases:
    return _trial(rng).messy(["age"])


@exercise.part("the same price alone and in any batch")
def independent(rng: Rng) -> Cases:
    return _trial(rng).independent()


def _unpack(train: Table, test: Table) -> tuple[Table, Table, Table]:
    X, new = (table.astype({"district": str}) for table in (train.drop(columns="price"), test))
    return X, train["price"], new


pricing_answers.declare(exercise, _unpack)


@exercise.show_bug
@exercise.mistake(
    """Size has almost no effect on your prices. In a pipeline, the one-hot encoder gets every
    column. So each training size becomes a category, and a new size matches none of them.""",
    section="One object for everything",
)
def everything_one_hot(train: Table, test: Table) -> Array:
    model = make_pipeline(
        SimpleImputer(), StandardScaler(), OneHotEncoder(handle_unknown="ignore"), Ridge()
    )
    model.fit(train.drop(columns="price"), train["price"])
    return model.predict(test)


@exercise.mistake(
    """Your linear model gets the district as a quantity. It then assumes that price changes
    steadily with the number of the district. A district is a name, so it needs one column for
    each value.""",
    section="Turning words into numbers",
)
def district_as_a_quantity(train: Table, test: Table) -> Array:
    return pricing.through(Ridge(), train.drop(columns="price"), train["price"], test)


@exercise.variant(of=district_as_a_quantity)
def district_in_least_squares(train: Table, test: Table) -> Array:
    X = train.drop(columns="price")
    return LinearRegression().fit(X, train["price"]).predict(test.fillna(X.mean()))
