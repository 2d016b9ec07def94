from autograder.authoring import Family, Form, Problem, Rng
from autograder.questions._flaws import Step, flaw_problem

family = Family(
    title="Find the fault in the handling of outliers",
    form=Form.FLAW,
    section="Dropping rows",
    text="""
    This program should report the mean absolute error, in dollars, that a model will have on all
    new houses. New houses arrive one at a time. `columns` names the features.

    {{code}}

    At most one line makes the reported error misleading. Which line?
    """,
)

TRAINING_ROWS = Step(
    sound={
        'train = train[train["price"] < limit]': (
            "Cleaning the training rows may help or harm the model, but the score stays honest."
        )
    },
    faulty={
        'train = houses[houses["price"] < limit]': (
            "`houses` includes the test rows, so the model is trained on them."
        )
    },
)
TEST_ROWS = Step(
    sound={
        'test = test.sort_values("price")': "It only changes the order. Every test row counts.",
        "test = test.reset_index(drop=True)": "It only numbers the rows again. It drops none.",
    },
    faulty={
        'test = test[test["price"] < limit]': (
            "It removes the hardest test houses by their price, which is unknown in real use."
        )
    },
)
CLIPPING = Step(
    sound={
        "X_test = test[columns].clip(low, high, axis=1)": (
            "It uses the training limits and keeps every row, as real use can."
        )
    },
    faulty={
        "X_test = test[columns].clip(*test[columns].quantile([0.1, 0.9]).values, axis=1)": (
            "It learns other limits from the test rows. That is impossible for one new house."
        )
    },
    section="Clipping",
)
UNIT = Step(
    sound={
        'errors = np.exp(model.predict(X_test)) - test["price"]': (
            "It undoes the logarithm, so the errors are in dollars."
        ),
        'errors = test["price"] - np.exp(model.predict(X_test))': (
            "It undoes the logarithm. The sign does not matter for an absolute error."
        ),
    },
    faulty={
        'errors = model.predict(X_test) - np.log(test["price"])': (
            "These errors are differences of logarithms, not dollars."
        ),
        'errors = np.exp(model.predict(X_test) - np.log(test["price"]))': (
            "This is the ratio of the prediction to the price, not an error in dollars."
        ),
    },
    section="A logarithm of the target",
)


@family.draws
def draw(rng: Rng) -> Problem:
    tail = rng.integers(1, 5) / 100
    program: list[str | Step] = [
        f"train, test = train_test_split(houses, random_state={rng.integers(100)})",
        'limit = train["price"].mean() + 3 * train["price"].std()',
        TRAINING_ROWS,
        TEST_ROWS,
        f"low, high = train[columns].quantile([{tail}, {1 - tail:g}]).values",
        "X_train = train[columns].clip(low, high, axis=1)",
        CLIPPING,
        'model = LinearRegression().fit(X_train, np.log(train["price"]))',
        UNIT,
        "print(errors.abs().mean())",
    ]
    return flaw_problem(rng, program)
