import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="A scaler that is refitted on new rows",
    form=Form.CHANGE,
    section="Refitting on the test rows",
    text="""
    A model predicts price = {{intercept}} + {{weight}} × z, where z is the z-score of a house's
    size. In the training rows, size has the mean {{mean}} and the standard deviation {{sigma}}.

    Three new houses arrive together, with the sizes {{sizes}}. By mistake, the code calls the
    `StandardScaler`'s `fit_transform` on these three houses, in place of `transform`.
    (That scaler divides by n, not by n − 1, when it computes the variance.)

    What price does this code predict for the house of size {{size}}?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    intercept, weight = 10 * rng.integers(15, 30), 5 * rng.integers(6, 15)
    mean, sigma = 10 * int(rng.integers(10, 14)), 5 * int(rng.integers(5, 9))
    sizes = 10 * rng.choice(np.arange(15, 28), size=3, replace=False)
    size, centre, spread = sizes[rng.integers(3)], sizes.mean(), sizes.std()
    require(sizes.sum() % 3 == 0)

    def price(mu: float, divisor: float) -> float:
        return intercept + weight * (size - mu) / divisor

    working = (
        f"The scaler now learns the mean {centre:g} and σ = {spread:.2f} from the three houses, "
        f"so z = {(size - centre) / spread:.3f}."
    )
    options = [
        Option(price(centre, spread), working, right=True),
        Option(price(mean, sigma), "`transform` would give this. `fit_transform` learns again."),
        Option(price(centre, sigma), "`fit_transform` replaces σ too, and not only the mean."),
        Option(price(centre, sizes.std(ddof=1)), "`StandardScaler` divides by n, not by n − 1."),
    ]
    given = {"intercept": intercept, "weight": weight, "mean": mean, "sigma": sigma}
    return Problem(given | {"sizes": sizes, "size": size}, options, decimals=0, tolerance=1)
