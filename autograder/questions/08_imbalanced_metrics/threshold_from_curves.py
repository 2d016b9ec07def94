import numpy as np

from autograder.authoring import Curve, Family, Form, Option, Plot, Problem, Rng, require

family = Family(
    title="A threshold for a recall target",
    form=Form.FIGURE,
    section="A recall target",
    minutes=2,
    text="""
    A model flags each patient whose score is at or above a threshold. One curve in the figure is
    its precision, and the other is its recall. You must work out which is which.

    The clinic wants to find at least {{target}}% of the ill patients, with as few false alarms as
    possible. Which of these thresholds should it use?
    """,
)

GRID = np.linspace(0, 0.99, 34)
CHOICES = np.array([0.2, 0.4, 0.6, 0.8])
VISIBLE = 0.065  # the least difference that can be read from the figure


@family.draws
def draw(rng: Rng) -> Problem:
    bend, share = rng.uniform(1.0, 1.3), rng.uniform(0.05, 0.25)
    recall, alarm_rate = 1 - GRID**bend, (1 - GRID) ** rng.uniform(2.5, 4)
    precision = share * recall / (share * recall + (1 - share) * alarm_rate)
    reached, best = 1 - CHOICES**bend, rng.integers(4)
    target = 5 * int((reached[best] - VISIBLE) * 20)
    require(np.abs(reached - target / 100).min() >= VISIBLE)
    best = np.flatnonzero(reached >= target / 100)[-1]
    options = []
    for at, threshold in enumerate(CHOICES):
        reason = f"Recall is the curve that falls. Here it is about {reached[at]:.2f}, "
        if at < best:
            reason += "but a higher threshold also reaches the target, with fewer false alarms."
        elif at == best:
            reason += "and no higher option reaches the target."
        else:
            reason += "which is below the target."
        options.append(Option(threshold, reason, right=at == best))
    values = rng.permutation([recall, precision])
    curves = [Curve(GRID, value, label) for value, label in zip(values, ["I", "II"])]
    plot = Plot("threshold", "precision or recall", curves, x_limits=(0, 1), y_limits=(0, 1))
    return Problem({"target": target}, options, plots=[plot], shuffle=False)
