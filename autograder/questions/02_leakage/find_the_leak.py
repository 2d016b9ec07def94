from autograder.authoring import Family, Form, Problem, Rng
from autograder.questions._flaws import Step, flaw_problem

family = Family(
    title="Find the leak",
    form=Form.FLAW,
    section="The leaks ranked",
    text="""
    This program tests a model that will price houses before they are sold. The file has one row
    for each house. `best_columns(table, k)` returns the `k` numeric columns, other than `price`,
    that correlate most with `price` in that table.

    {{code}}

    At most one line lets the prices of the test houses leak into the model or its inputs.
    Which line?
    """,
)

NEW_COLUMN = Step(
    sound={
        'houses["ratio"] = houses["size"] / houses["floors"]': (
            "It comes before the split, but each row uses only its own size and floors."
        ),
        'houses["ratio"] = houses["size"] / houses["size"].max()': (
            "The largest size may come from a test house, but it says nothing about any price."
        ),
    },
    faulty={
        'houses["ratio"] = houses["price"] / houses["size"]': (
            "The column is made from the target. Nobody knows it before the sale."
        )
    },
    section="A column made from the target",
)
ROWS = Step(
    sound={
        "houses = houses.sample(frac=1, replace=False)": "It only shuffles the rows.",
        "houses = pd.concat([houses[100:], houses[:100]])": (
            "It only changes the order. Each house still appears once."
        ),
    },
    faulty={
        "houses = houses.sample(frac=2, replace=True)": (
            "It repeats rows before the split, so many test houses are also training houses."
        ),
        "houses = pd.concat([houses, houses])": (
            "Every house now appears twice, so most test houses are also training houses."
        ),
    },
    section="Repeated rows",
)
ENCODING = Step(
    sound={'means = train.groupby("street")["price"].mean()': "It uses only the training prices."},
    faulty={
        'means = houses.groupby("street")["price"].mean()': (
            "`houses` includes the test rows, so a test house's own price is in its street's mean."
        )
    },
    section="Target encoding",
)


@family.draws
def draw(rng: Rng) -> Problem:
    k, share = rng.integers(5, 31), rng.choice([0.2, 0.25, 0.3])
    selection = Step(
        sound={f"columns = best_columns(train, k={k})": "It uses only the training prices."},
        faulty={
            f"columns = best_columns(houses, k={k})": (
                "`houses` includes the test rows, so their prices help to choose the columns."
            )
        },
        section="Selecting features",
    )
    program: list[str | Step] = [
        'houses = pd.read_csv("sales.csv")',
        NEW_COLUMN,
        ROWS,
        f"train, test = train_test_split(houses, test_size={share})",
        ENCODING,
        "for part in (train, test):",
        '    part["street_price"] = part["street"].map(means).fillna(means.mean())',
        selection,
        'model = RandomForestRegressor().fit(train[columns], train["price"])',
        'print(model.score(test[columns], test["price"]))',
    ]
    return flaw_problem(rng, program)
