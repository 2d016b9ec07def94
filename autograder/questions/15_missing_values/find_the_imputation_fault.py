from autograder.authoring import Family, Form, Problem, Rng
from autograder.questions._flaws import Step, flaw_problem

family = Family(
    title="Find the fault in an imputation",
    form=Form.FLAW,
    section="Imputers that use the other columns",
    text="""
    This program tests a model that must price every new house. `features` lists numeric columns
    in very different units, and some of their values are missing. The table also has `rooms` and
    the target, `price`, which are not in that list.

    {{code}}

    At most one line has a fault. A fault is a leak, a test that is unlike real use, or a step that
    works badly because of the units. Which line?
    """,
)

ROWS = Step(
    sound={
        "train = train.dropna(subset=features, how='all')": (
            "It drops only training rows, and only those with no known feature."
        ),
        "test = test.sort_values('size')": "It changes the order, and keeps every test house.",
    },
    faulty={
        "test = test.dropna(subset=features)": (
            "It removes the test houses with a missing value. In real use they need a price too."
        ),
        "test = test[test['size'].notna()]": (
            "It removes the test houses with no size. In real use they need a price too."
        ),
    },
    section="Dropping rows",
)
COLUMNS = Step(
    sound={
        "columns = features + ['rooms']": "The number of rooms is known before the sale.",
        "columns = sorted(features)": "It only changes the order of the columns.",
    },
    faulty={
        "columns = features + ['price']": (
            "The imputer and the model get the target, which new houses do not have."
        )
    },
)


@family.draws
def draw(rng: Rng) -> Problem:
    imputer = f"KNNImputer(n_neighbors={rng.integers(3, 21)})"
    steps = Step(
        sound={
            f"steps = [{scaler}(), {imputer}]": (
                "The scaler accepts missing values, so the neighbours are chosen in scaled units."
            )
            for scaler in ("StandardScaler", "RobustScaler")
        },
        faulty={
            f"steps = [{imputer}, {scaler}()]": (
                "The scaler comes too late. The column with the largest spread chooses the "
                "neighbours."
            )
            for scaler in ("StandardScaler", "RobustScaler")
        },
    )
    program: list[str | Step] = [
        f"train, test = train_test_split(houses, test_size={rng.choice([0.2, 0.25, 0.3])})",
        ROWS,
        COLUMNS,
        steps,
        "model = make_pipeline(*steps, Ridge())",
        "model.fit(train[columns], train['price'])",
        "print(model.score(test[columns], test['price']))",
    ]
    return flaw_problem(rng, program)
