from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="The critical rate in another unit",
    form=Form.CHANGE,
    section="Units",
    minutes=2,
    text="""
    A least-squares model has one feature and no intercept. Gradient descent diverges above the
    learning rate {{rate}}.

    You change a unit, so that every value of the **{{column}}** is {{operation}} by {{factor}}.
    You use no scaler. Above which learning rate does descent diverge now?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    rate, factor = round(rng.uniform(0.2, 1.9), 2), rng.choice([2, 3, 4, 5, 10])
    operation, scale = ("multiplied", factor) if rng.random() < 0.5 else ("divided", 1 / factor)
    column = rng.choice(["feature", "target"], p=[0.92, 0.08])  # rare: its answer can be copied
    if column == "feature":
        working = (
            f"The curvature is the mean of x², so it is {operation} by {factor**2}. "
            "The critical rate is 2 divided by the curvature."
        )
        options = [
            Option(rate / scale**2, working, right=True),
            Option(rate / scale, "The curvature follows the square of the feature's values."),
            Option(rate * scale**2, "Larger values make a steeper bowl, and so a lower limit."),
            Option(rate, "Without a scaler, the feature's unit changes the curvature."),
        ]
    else:
        only_features = "The target is not in the Hessian. Only the features set the curvature."
        options = [
            Option(rate, f"It does not change. {only_features}", right=True),
            Option(rate / scale**2, f"This would be right for the feature. {only_features}"),
            Option(
                rate / scale, f"The gradient changes, but so does the distance. {only_features}"
            ),
        ]
    given = {"rate": rate, "column": column, "operation": operation, "factor": factor}
    return Problem(given, options, decimals=3)
