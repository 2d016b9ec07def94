from autograder.authoring import Written

exercise = Written(
    title="Explain a slow fit",
    question=r"""
        A friend uses gradient descent on the raw features of the houses, and writes: "At
        $\alpha = 10^{-6}$ the cost grows without limit. At $7 \times 10^{-7}$ it falls for about
        ten steps, and then the curve is flat. So that must be the best that a linear model can do.
        I could scale the features, but then I would be fitting a different model."

        Reply in about 150 words. Use numbers from your own experiments.

        - Explain why the cost grows at the first learning rate.
        - Explain why the curve becomes flat at the second learning rate.
        - Say whether scaling changes the model.
        - Recommend a scaler.
    """,
    rubric=[
        (
            1,
            """Explains the divergence. Size has large values, so one direction is very steep. A
            rate above 2 divided by that curvature (about 8e-7) overshoots more at every step.""",
        ),
        (
            1,
            """The flat curve is not the minimum. A rate that is small enough for the steep
            direction moves very slowly in the flat directions. Gives a cost (well above 918), a
            number of steps or kappa.""",
        ),
        (
            1,
            """Scaling does not change the model. The weights and the intercept can undo it, so the
            best predictions and the lowest cost are the same.""",
        ),
        (1, "Recommends a scaler that centres, such as z-scores, with a measured reason."),
    ],
    model_answer="""
        Both problems come from the shape of the cost. Sizes are in the thousands, so the cost is
        very steep in one direction. Its curvature there is about 2.5 million. The critical rate is
        2 divided by that curvature, about 8e-7. Any larger rate overshoots more at each step, so
        your first run diverges.

        Just below the critical rate, the steep direction finishes in about ten steps. The curvature
        of the flattest direction is about 47 million times smaller, so the same rate makes almost
        no progress there. The curve looks flat, but after 1,000 steps my raw run was still above
        1,300. The minimum is 918.

        Scaling only subtracts a number from each column and divides it by another. The weights and
        the intercept can undo that. The best predictions stay the same, and gradient descent
        reaches them sooner.

        I would use z-scores. They centre the columns and give them equal spreads. With z-scores, my
        run reached 918 in a few dozen steps.
    """,
)
