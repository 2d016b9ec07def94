from autograder.authoring import Family, Form, Problem, Rng
from autograder.questions._flaws import Step, flaw_problem

family = Family(
    title="Find the fault in the preparation",
    form=Form.FLAW,
    section="One object for everything",
    text="""
    This program prepares houses for a linear model. `size` is a number with some missing values.
    `heating` is Poor, Fair, Good or Excellent, and better heating raises the price. `postcode` is
    written in digits, and new postcodes can appear in `new_houses`. Every new house must get a
    sensible price.

    {{code}}

    The program should raise no error, and each column should reach the model with its real
    meaning. At most one line must be changed for that. Which line?
    """,
)

NUMBERS = Step(
    sound={
        'numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())': (
            "It fills the missing values, and then scales."
        ),
        "numbers = make_pipeline(SimpleImputer(add_indicator=True), MinMaxScaler())": (
            "It fills the missing values, records where they were, and then scales."
        ),
    },
    faulty={
        "numbers = make_pipeline(StandardScaler())": (
            "Nothing fills the missing sizes, so `Ridge` gets NaN and raises an error."
        ),
        "numbers = make_pipeline(SimpleImputer(), StandardScaler(), OneHotEncoder())": (
            "The encoder makes each distinct size a category. A new size then raises an error."
        ),
    },
)
RANKS = Step(
    sound={
        'ranks = OrdinalEncoder(categories=[["Poor", "Fair", "Good", "Excellent"]])': (
            "The ranks follow the real order."
        ),
    },
    faulty={
        "ranks = OrdinalEncoder()": "It sorts alphabetically: Excellent, Fair, Good, Poor.",
        'ranks = OrdinalEncoder(categories=[["Excellent", "Fair", "Good", "Poor"]])': (
            "This is the alphabetical order. Fair and Good are in the wrong places."
        ),
    },
    section="Turning words into numbers",
)
PLACES = Step(
    sound={
        'places = OneHotEncoder(handle_unknown="ignore")': (
            "A postcode is a category, and a new one gets a row of zeros."
        )
    },
    faulty={
        'places = OneHotEncoder(handle_unknown="error")': "A new postcode raises an error.",
        "places = StandardScaler()": "A postcode is a category, and not an amount.",
    },
    section="Unseen categories",
)
NEW_ROWS = Step(
    sound={"X_new = prepare.transform(new_houses)": "It applies what was learnt in training."},
    faulty={
        "X_new = prepare.fit_transform(new_houses)": (
            "It learns new scales and categories, which do not match the model's weights."
        )
    },
    section="Look for leaks",
)


@family.draws
def draw(rng: Rng) -> Problem:
    program: list[str | Step] = [
        NUMBERS,
        RANKS,
        PLACES,
        "prepare = make_column_transformer(",
        '    (numbers, ["size"]), (ranks, ["heating"]), (places, ["postcode"]))',
        "X = prepare.fit_transform(train)",
        f'model = Ridge(alpha={rng.integers(1, 40) / 10}).fit(X, train["price"])',
        NEW_ROWS,
        "prices = model.predict(X_new)",
    ]
    return flaw_problem(rng, program)
