import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, printed

family = Family(
    title="Target encoding without a leak",
    form=Form.NUMBER,
    section="Target encoding",
    minutes=2,
    text="""
    Target encoding replaces each house's agent by a plain mean of prices, with no smoothing.

    {{table}}

    You encode the agents without a leak. Which number replaces the agent of house {{house}}?
    """,
)

AGENTS = ["Ali", "Bea", "Chen", "Dara", "Emil", "Femi"]


@family.draws
def draw(rng: Rng) -> Problem:
    ours, other = rng.choice(AGENTS, size=2, replace=False)
    order = rng.permutation(8)
    agents = np.array([ours] * 5 + [other] * 3)[order]
    parts = np.array(["test", "test", *["training"] * 5, "test"])[order]
    prices = 5 * rng.integers(20, 70, size=8)
    house = int(np.flatnonzero(order == 0)[0])
    same, training, is_other_house = agents == ours, parts == "training", np.arange(8) != house
    used = prices[same & training]
    options = [
        Option(used.mean(), f"It is the mean of {ours}'s training prices: {printed(used)}.", True),
        Option(prices[same].mean(), "This includes test prices, even the house's own price."),
        Option(
            prices[same & is_other_house].mean(),
            "This leaves out the house's own price, but it still uses another test price.",
        ),
        Option(prices[same & ~training].mean(), "This uses the test prices, which are unknown."),
        Option(prices[training].mean(), "This mixes both agents. Each agent gets their own mean."),
    ]
    table = {"House": range(1, 9), "Set": parts, "Agent": agents, "Price": prices}
    return Problem({"table": table, "house": house + 1}, options, decimals=1)
