from typing import Any

from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table
from autograder.inputs import pricing, pricing_answers, sales


def predict_any_table(train: Table, test: Table, target: str) -> Array:
    """Learn the column `target` from train's other columns, and predict it for test."""
    X = train.drop(columns=target)
    numbers = list(X.select_dtypes("number"))
    text = list(X.select_dtypes(exclude="number"))
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers),
        (OneHotEncoder(handle_unknown="ignore"), text),
    )
    return make_pipeline(prepare, Ridge()).fit(X, train[target]).predict(test)


exercise = Exercise(
    predict_any_table,
    title="A first model for any table",
    statement="""
        Write a function that gives a first model for any new table. `train` is a DataFrame of
        about 150 rows. `target` is the name of the numeric column to predict. `test` has the
        same columns, except the target. Return a prediction for each row of `test`, with shape
        `(len(test),)`.

        You do not know the columns in advance. Each column holds numbers or text. Text is a
        category with no order. A table may have no text columns, and a column may be constant.
        `table.select_dtypes("number")` selects the numeric columns, and `exclude="number"`
        selects the others.

        You may use any method that meets these three requirements:

        - **It predicts well.** On each batch, its root mean squared error is at most 75% of the
          error of always predicting the training mean. For this, you need both the numbers and
          the text.
        - **It handles messy rows.** In both tables, any column except the target may have
          missing values. `test` may have categories that are not in `train`.
        - **It is repeatable.** A row gets the same prediction alone and in any batch. Set the
          seed of anything that is random.
    """,
    results=[Result("predictions")],
    hints=[
        """Start from the last exercise. Which lines name a column? Can you get these names from
        the table?""",
        """A DataFrame can select its columns by dtype. Use the training table for this, after
        you remove the target. A single test row with a missing value may have different dtypes.""",
        """Separate the target. List the numeric columns and the other columns. Fill and scale
        the numeric columns. One-hot encode the others, with an encoder that accepts unseen
        categories. Then fit a model on the result, and predict.""",
    ],
    reasoning="""
        The dtypes of the training table decide the steps for each column. An empty list of
        columns is skipped. The encoder treats a missing value as one more category, so the text
        needs no imputer.
    """,
    slow=True,
)

NAMES = [
    {"price": "price", "size": "size", "age": "age", "neighborhood": "neighborhood"},
    {"price": "value", "size": "floor_area", "age": "age", "neighborhood": "area"},
    {"price": "y", "size": "sq_ft", "age": "age", "neighborhood": "suburb"},
]


def _trial(market: sales.Market, train: Table, names: dict[str, str]) -> sales.Trial:
    def arrange(train: Table, test: Table) -> list[Any]:
        train, test = (table[list(names)].rename(columns=names) for table in (train, test))
        return [train, test.drop(columns=names["price"]), names["price"]]

    return sales.Trial(market, train, arrange)


@exercise.part("tables with different columns", points=2)
def predicts(rng: Rng) -> Cases:
    market = sales.Market(rng)
    yield from _trial(market, market.sales(150), NAMES[0] | {"central_air": "air"}).ordinary()
    train = market.sales(150, among=market.premiums == 0).assign(floors=1)
    trial = _trial(market, train, {"size": "x1", "price": "cost", "floors": "x2"})
    test = market.of_extreme_size(13).assign(floors=1)
    yield from trial.scored(test, "no text, and a constant column")


@exercise.part("unseen categories and missing values", points=2)
def copes(rng: Rng) -> Cases:
    market = sales.Market(rng)
    train = market.sales(150)
    yield from _trial(market, train, NAMES[1]).messy(["age", "neighborhood"])
    trial = _trial(market, sales.with_gaps(rng, train, ["age", "neighborhood"], 5), NAMES[1])
    yield from trial.scored(market.dear(16), "missing values in the training rows")


@exercise.part("the same prediction alone and in any batch")
def independent(rng: Rng) -> Cases:
    market = sales.Market(rng)
    return _trial(market, market.sales(150), NAMES[2]).independent()


pricing_answers.declare(
    exercise, lambda train, test, target: (train.drop(columns=target), train[target], test)
)


@exercise.mistake(
    """The target is one of your features, so the model also needs it in the test rows. Remove
    the target before you list the columns.""",
    section="One object for everything",
)
def target_among_features(train: Table, test: Table, target: str) -> Array:
    return pricing.through(Ridge(), train, train[target], test)


@exercise.mistake(
    """A step that needs numbers has received text. In a pipeline, every step gets every column.
    Give the text columns and the numeric columns separate steps.""",
    section="One object for everything",
)
def scaler_then_encoder(train: Table, test: Table, target: str) -> Array:
    model = make_pipeline(StandardScaler(), OneHotEncoder(handle_unknown="ignore"), Ridge())
    return model.fit(train.drop(columns=target), train[target]).predict(test)


@exercise.mistake(
    """Your linear model gets each category as an integer code. It then assumes that the target
    follows the alphabetical order. A category with no order needs one column for each value.""",
    section="Turning words into numbers",
)
def categories_as_ranks(train: Table, test: Table, target: str) -> Array:
    return pricing.categories_as_ranks(train.drop(columns=target), train[target], test)
