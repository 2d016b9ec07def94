from autograder.authoring import Written

exercise = Written(
    title="Review a forecast",
    question="""
        A bakery orders its ingredients **three days ahead**, so it needs each day's forecast three
        days early. A colleague has two years of daily sales, and writes:

        "I filled the missing days with `interpolate()`. My features are the weekday, yesterday's
        sales and `sales.rolling(7).mean()`. With shuffled 5-fold cross-validation, the error is
        only 4%."

        In five to seven sentences, explain why the error will be larger in real use. Name each
        problem and its repair. Then describe a test that would show whether a feature uses
        information that is not available in time.
    """,
    rubric=[
        (
            1,
            """The rolling mean includes the target, and yesterday's sales are not known three days
            early. Both must be shifted by at least three days.""",
        ),
        (1, "Interpolation uses later days. Proposes a fill from earlier days only."),
        (1, "Shuffled folds train on later days. Proposes forward folds, ideally with a gap."),
        (
            1,
            """Gives a test that could fail: change or remove the sales after the moment of the
            forecast, and check that the features stay the same.""",
        ),
    ],
    model_answer="""
        The rolling mean includes the day that we predict, so it contains the target. Yesterday's
        sales are not available either, because we order three days early. I would shift the sales
        by at least three days before making either feature. Interpolation fills a day from later
        days, so I would fill from earlier days, for example from the same weekday a week before.
        Shuffled folds train on days after the test days, so I would use `TimeSeriesSplit` on the
        sorted rows, with a gap for the days that are not known yet. To test the features, I would
        choose a day and change all the sales that are unknown when we order for it. If any feature
        of that day changes, it uses information that we will not have.
    """,
)
