import numpy as np

from autograder.authoring import Curve, Family, Form, Option, Plot, Problem, Rng

family = Family(
    title="Choose a depth from two curves",
    form=Form.FIGURE,
    section="Depth and overfitting",
    minutes=2,
    text="""
    The figure shows the {{measure}} of decision trees of different depths, for an invented data
    set. One curve is measured on the training rows, and the other by cross-validation. You must
    work out which is which.

    Which of these depths should do best on new rows?
    """,
)

DEPTHS = np.arange(1, 19)


@family.draws
def draw(rng: Rng) -> Problem:
    choices = rng.integers(3, 5) + 3 * np.arange(4)
    best, start = rng.choice(choices), rng.uniform(0.55, 0.62)
    peak = rng.uniform(0.76, 0.84)
    rising = start + (peak - start) * (DEPTHS - 1) / (best - 1)
    falling = peak - rng.uniform(0.09, 0.13) * (1 - np.exp((best - DEPTHS) / 4))
    held_out = np.where(best >= DEPTHS, rising, falling)
    training = np.where(
        best >= DEPTHS,
        rising + 0.01 + 0.04 * DEPTHS / best,
        1 - (0.95 - peak) * np.exp((best - DEPTHS) / 4),
    )
    measure, values = "accuracy", np.array([training, held_out])
    if rng.random() < 0.5:
        measure, values = "error rate", 1 - values
    options = []
    for depth in choices:
        if depth < best:
            reason = "This tree underfits. A deeper one is better on both curves."
        elif depth == best:
            reason = "The cross-validated curve is the one that turns, and it is best here."
        else:
            reason = "This tree overfits. It is better only on the training rows."
        options.append(Option(depth, reason, right=depth == best))
    curves = [
        Curve(DEPTHS, value, label) for value, label in zip(rng.permutation(values), ["I", "II"])
    ]
    plot = Plot("depth", measure, curves, x_limits=(0, 18))
    return Problem({"measure": measure}, options, plots=[plot], shuffle=False)
