from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="The critical learning rate",
    form=Form.NUMBER,
    section="Steep and flat directions",
    minutes=2,
    text="""
    The cost of a least-squares model is a bowl with three directions. Their curvatures (the
    eigenvalues of the Hessian) are {{curvatures}}.

    Above which learning rate α does gradient descent diverge?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    curvatures = rng.uniform([0.1, 0.5, 2], [0.5, 2, 12]).round(2)
    flattest, steepest = curvatures.min(), curvatures.max()
    options = [
        Option(
            2 / steepest, f"The steepest direction sets the limit: 2 / {steepest:g}.", right=True
        ),
        Option(
            1 / steepest,
            "At 1 / λ the steps begin to overshoot, but the distance still shrinks until 2 / λ.",
        ),
        Option(2 / flattest, "This uses the flattest direction. The steepest one diverges first."),
        Option(
            2 / curvatures.mean(), "This uses the mean curvature. Every direction must be safe."
        ),
        Option(2 * flattest / steepest, "This is 2 / κ. It describes the speed, not the limit."),
    ]
    return Problem({"curvatures": rng.permutation(curvatures)}, options, decimals=3)
