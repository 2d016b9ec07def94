from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="What an outlier does to min-max scaling",
    form=Form.CHANGE,
    section="Min-max against z-score",
    text="""
    The training houses have sizes from {{smallest}} to {{largest}}. After min-max scaling, one
    house has the value {{scaled}}.

    You add a very large house, of size {{outlier}}, to the training rows, and fit the scaler again.
    What is the scaled value of the first house now?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    smallest, largest = 10 * rng.integers(4, 10), 10 * rng.integers(20, 36)
    outlier, scaled = 50 * rng.integers(12, 40), round(0.05 * rng.integers(4, 20), 2)
    above = scaled * (largest - smallest)
    working = f"The house is {above:g} above the minimum. The range is now {outlier - smallest}."
    options = [
        Option(above / (outlier - smallest), working, right=True),
        Option(scaled, "The maximum has changed, so every scaled value except 0 changes."),
        Option(scaled * largest / outlier, "This compares the maximums. Compare the ranges."),
        Option((smallest + above) / (outlier - smallest), "Subtract the minimum from the size."),
    ]
    given = {"smallest": smallest, "largest": largest, "scaled": scaled, "outlier": outlier}
    return Problem(given, options, decimals=3)
