import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="Which categories become the same?",
    form=Form.CHANGE,
    section="Encodings that do not use the target",
    minutes=2,
    text="""
    A training table has five cities. "Hash" is the number that a hash function gives for the name.

    {{table}}

    You replace one-hot encoding with {{encoding}}. Which city can the model then no longer tell
    apart from {{city}}?
    """,
)

CITIES = ["Accra", "Bern", "Cairo", "Delhi", "Hanoi", "Lagos", "Lima", "Oslo", "Quito", "Seoul"]


@family.draws
def draw(rng: Rng) -> Problem:
    # City 0 shares its count with city 1, its hashed column with 2, and its mean price with 3.
    cities, width = rng.choice(CITIES, size=5, replace=False), rng.choice([8, 16, 20])
    counts = (10 * rng.choice(np.arange(2, 12), size=4, replace=False))[[0, 0, 1, 2, 3]]
    places = rng.choice(width, size=4, replace=False)[[0, 1, 0, 2, 3]]
    hashes = places + width * rng.choice(np.arange(2, 12), size=5, replace=False)
    prices = (10 * rng.choice(np.arange(10, 40), size=4, replace=False))[[0, 1, 2, 0, 3]]
    encodings = [
        "frequency encoding",
        f"hashing into {width} columns (a city's column number is the remainder when its hash is "
        f"divided by {width})",
        "the mean price of each city, with no smoothing",
        "ordinal codes in alphabetical order, for a deep decision tree",
    ]
    chosen = rng.integers(4)
    reasons = [
        "It has the same number of rows, which matters only for frequency encoding.",
        "Its hash has the same remainder, which matters only for hashing.",
        "It has the same mean price, which matters only for target encoding.",
    ]
    options = [Option(cities[at + 1], reasons[at], right=at == chosen) for at in range(3)]
    apart = "Only ordinal codes keep all these cities apart, and a deep tree can split them."
    options.append(Option("No city", apart, right=chosen == 3))
    order = rng.permutation(5)
    table = {
        "City": cities[order],
        "Rows": counts[order],
        "Hash": hashes[order],
        "Mean price": prices[order],
    }
    return Problem({"table": table, "encoding": encodings[chosen], "city": cities[0]}, options)
