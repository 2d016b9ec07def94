import numpy as np

from autograder.authoring import Curve, Family, Form, Option, Plot, Problem, Rng

family = Family(
    title="Read the cause from the residuals",
    form=Form.FIGURE,
    section="Find where the errors are",
    minutes=2,
    text="""
    A linear model prices houses. Its feature `{{feature}}` has a **{{sign}}** weight, and its
    values are all above zero. The model has not been refitted. The figure shows each sale's
    residual, which is the true price minus the prediction.

    Which explanation fits the figure best?
    """,
)

FEATURES = {
    "positive": ["size", "lot_area", "garage_area"],
    "negative": ["age", "distance_to_centre", "traffic_noise"],
}
WEEKS = np.linspace(1, 50, 70)
SUDDEN = "A change of unit makes a sudden step."
GRADUAL = "A steady change in the market makes a slope with no step."


@family.draws
def draw(rng: Rng) -> Problem:
    sign = rng.choice(list(FEATURES))
    feature, effect = rng.choice(FEATURES[sign]), 1 if sign == "positive" else -1
    step, slope = np.where(rng.integers(18, 34) < WEEKS, 1, 0), WEEKS / WEEKS.max()
    switch = f"From a certain week on, `{feature}` is recorded in a unit that gives"
    market = "Over the whole period, the prices that buyers pay have"
    causes = [
        (f"{switch} larger numbers", -effect * step, SUDDEN),
        (f"{switch} smaller numbers", effect * step, SUDDEN),
        (f"{market} risen steadily", slope, GRADUAL),
        (f"{market} fallen steadily", -slope, GRADUAL),
    ]
    true = rng.integers(len(causes))
    options = []
    for at, (cause, shape, kind) in enumerate(causes):
        low, side = ("low", "above") if shape[-1] > 0 else ("high", "below")
        reason = f"{kind} This one makes the predictions too {low}, so residuals go {side} zero."
        options.append(Option(cause, reason, right=at == true))
    residuals = rng.uniform(50, 80) * causes[true][1] + rng.normal(0, 5, size=len(WEEKS))
    plot = Plot("week", "residual", [Curve(WEEKS, residuals, dots=True)], y_limits=(-100, 100))
    return Problem({"feature": feature, "sign": sign}, options, plots=[plot])
