"""A whole question family, to copy into autograder/questions/NN_topic/.

The folder has the name of the lesson. The file's name is the family's name.
"""

from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="Min-max scaling of a new value",
    form=Form.NUMBER,  # or CHANGE, FLAW, FIGURE, DECISION
    section="Five ways to scale",  # a heading of the lesson
    minutes=2,
    # Markdown, with maths between $ signs. Each {{name}} is filled from the problem's `given`.
    text="""
    A min-max scaler is fitted on these training values: {{train}}.

    A new row has the value {{new}}. What is its scaled value?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    # Take all randomness from `rng`. Round each number first, and then compute with it.
    train = rng.uniform(10, 50, size=4).round(1)
    new = rng.integers(5, 70)
    low, high = train.min(), train.max()
    require(high - low > 10)  # if this is false, the draw is rejected and another is made

    # Exactly one option is right. Each of the others is what a known mistake gives.
    options = [
        Option((new - low) / (high - low), f"({new} − {low}) / ({high} − {low}).", right=True),
        Option((new - low) / high, "This divides by the maximum. Divide by the range."),
        Option(new / (high - low), "This does not subtract the minimum first."),
    ]
    # With `decimals`, the student writes a number. Without it, the student chooses an option,
    # and an option's answer can be any text.
    return Problem({"train": train, "new": new}, options, decimals=2)
