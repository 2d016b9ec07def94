from autograder.authoring import Written

exercise = Written(
    title="Three models and a change of units",
    question="""
        An estate agent has three models for house prices: a random forest, k-nearest neighbours
        with 5 neighbours, and a lasso. All three are fitted to unscaled columns. The database will
        soon change `size` from square feet to *thousands* of square feet. Each model will then be
        fitted again with the same settings.

        Answer in five to eight sentences.

        - For each model, will its predictions change? Will size have more effect or less effect?
          Why?
        - Recommend one change that protects the models from any future change of units.
        - Say what that change does not guarantee.
    """,
    rubric=[
        (
            1,
            """Forest: no change apart from rounding, because its questions use only the order of
            the values.""",
        ),
        (
            1,
            """Neighbours: size has less effect. Its differences become small, so age decides the
            distance.""",
        ),
        (
            1,
            "Lasso: size has less effect. It needs a larger weight, which adds a larger penalty.",
        ),
        (
            1,
            """Recommends a scaler that is fitted on the training rows, for example in a pipeline.
            Notes that this does not guarantee a better score: equal importance is an assumption, or
            the penalty must be tuned again.""",
        ),
    ],
    model_answer="""
        The forest will not change, apart from rounding. Each question compares size with a
        threshold, and the same houses are on each side when both are divided by 1,000. The nearest
        neighbours will change a lot. Differences in size fall from hundreds to less than one, so
        age decides the distance and size has almost no effect. The lasso will also use size less.
        The same effect on price now needs a weight that is 1,000 times as large, and that weight
        adds a much larger penalty.

        I would put a `StandardScaler` in a pipeline before the neighbours and the lasso, because
        z-scores are the same in any unit. That does not guarantee a better score. It makes all
        columns equally important, even useless ones. So I would cross-validate, and tune the
        lasso's penalty again.
    """,
)
