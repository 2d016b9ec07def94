import numpy as np

from autograder.authoring import Curve, Family, Form, Option, Plot, Problem, Rng, require

family = Family(
    title="Which transform made this column?",
    form=Form.FIGURE,
    section="Changing the shape of a column",
    minutes=2,
    text="""
    One step is fitted on a column of training values, and then applied to the same values.
    Each dot in the figure is one row.

    Which step was it?
    """,
)

LOOKS = {
    "Z-scores": "Z-scores lie on one straight line, and their mean is 0.",
    "Min-max scaling": "Min-max scaling gives one straight line from 0 to 1.",
    "Clipping": "Clipping gives a straight line that turns flat at both ends.",
    "A natural logarithm": "A logarithm bends smoothly. It takes 100 to 4.6.",
    "A quantile transform": "Ranks run from 0 to 1, and rise fastest where the rows are crowded.",
}
ROWS = 40


@family.draws
def draw(rng: Rng) -> Problem:
    values = np.sort(rng.lognormal(np.log(rng.uniform(60, 150)), 0.7, size=ROWS))
    require(3 < values[-1] / np.median(values) < 5)  # a tail that is clear, and fits the figure
    results = [
        (values - values.mean()) / values.std(),
        (values - values[0]) / np.ptp(values),
        values.clip(values[ROWS // 4], values[-ROWS // 6]),
        np.log(values),
        np.linspace(0, 1, ROWS),
    ]
    used = rng.integers(len(results))
    options = [Option(*look, right=at == used) for at, look in enumerate(LOOKS.items())]
    plot = Plot("value before", "value after", [Curve(values, results[used], dots=True)])
    return Problem({}, options, plots=[plot])
