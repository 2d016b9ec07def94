from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="A second encoder for the test rows",
    form=Form.CHANGE,
    section="Unseen categories",
    minutes=2,
    text="""
    A linear model is trained on one-hot columns for the street. The encoder makes one column for
    each street that it sees, in alphabetical order. By mistake, a new encoder is fitted on the
    test rows. The model gets its output as a plain array, with no column names.

    - Streets in the training rows: {{train}}
    - Streets in the test rows: {{test}}

    A test house is in {{street}}. Which street's weight does the model use for it?
    """,
)

STREETS = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Holly", "Lime", "Maple", "Oak", "Pine", "Willow"]


@family.draws
def draw(rng: Rng) -> Problem:
    streets = rng.choice(STREETS, size=6, replace=False).tolist()
    train, test = sorted(streets[:5]), sorted(streets[1:])
    place = rng.integers(5)
    street = test[place]
    # Most draws should show the harm, but not all: a street can keep its column by luck.
    require(street != train[place] or rng.random() < 0.25)
    options = [
        Option(
            name,
            f"{name} has column {at + 1} in training. The new encoder puts {street} in column "
            f"{place + 1}, and the model knows only the positions.",
            right=at == place,
        )
        for at, name in enumerate(train)
    ]
    given = {"train": rng.permutation(train), "test": rng.permutation(test), "street": street}
    return Problem(given, options)
