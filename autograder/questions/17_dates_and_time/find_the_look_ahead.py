from autograder.authoring import Family, Form, Problem, Rng
from autograder.questions._flaws import Step, flaw_problem

family = Family(
    title="Find the line that uses the future",
    form=Form.FLAW,
    section="Lags and rolling means",
    text="""
    Each morning, a shop predicts that day's `sales`. `days` has one row for every date, in order.
    The temperature of a day is known only in the evening, and a few temperatures are missing.

    {{code}}

    At most one line lets a feature or the model use something that is not known on the morning of
    the forecast. Which line?
    """,
)

FILLING = Step(
    sound={
        'filled = days["temperature"].ffill()': "It fills from earlier days only.",
        'filled = days["temperature"].ffill(limit=3)': "It fills from earlier days only.",
    },
    faulty={
        'filled = days["temperature"].interpolate()': "It fills a day from the next known day.",
        'filled = days["temperature"].bfill(limit=3)': "It fills a day from a later day.",
    },
    section="Filling a series",
)


@family.draws
def draw(rng: Rng) -> Problem:
    window, folds = rng.integers(3, 15), rng.integers(3, 9)
    recent = 'X["recent"] = days["sales"]'
    rolling = Step(
        sound={
            f"{recent}.shift(1).rolling({window}).mean()": "The window ends yesterday.",
            f"{recent}.rolling({window}).mean().shift(1)": (
                "Shifting after the mean also makes the window end yesterday."
            ),
        },
        faulty={
            f"{recent}.rolling({window}).mean()": "The window includes the day that we predict.",
            f"{recent}.shift(-1).rolling({window}).mean()": (
                "A negative shift brings in tomorrow, so the window holds today and tomorrow."
            ),
        },
    )
    splitter = Step(
        sound={
            f"folds = TimeSeriesSplit({folds})": "Each fold trains on earlier days only.",
            f"folds = TimeSeriesSplit({folds}, gap=2)": "Each fold trains on earlier days only.",
        },
        faulty={
            f"folds = KFold({folds}, shuffle=True)": "It trains on days after the test days.",
            f"folds = KFold({folds}, shuffle=False)": (
                "Even without shuffling, every fold but the last trains on later days."
            ),
        },
        section="Test on later rows",
    )
    program: list[str | Step] = [
        'X = pd.DataFrame({"weekday": days["date"].dt.day_of_week})',
        FILLING,
        'X["temperature"] = filled.shift(1)',
        rolling,
        splitter,
        "model = HistGradientBoostingRegressor()",
        'print(cross_val_score(model, X, days["sales"], cv=folds))',
    ]
    return flaw_problem(rng, program)
