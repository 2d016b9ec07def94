from autograder.authoring import Written

exercise = Written(
    title="Answer a colleague",
    question=r"""
        A colleague writes: "I used min-max scaling on the houses, and ran gradient descent with
        $\alpha = 0.1$. After 1,000 steps the cost was hardly changing, so it has converged.
        Z-scores got a lower cost, so they must give a better model. To make min-max faster, I
        will raise $\alpha$ to 2."

        Reply in about 150 words. Answer each of the three claims, with a number from your own
        experiments. Then say what you would do instead.
    """,
    rubric=[
        (
            1,
            """Not converged: the cost falls slowly in a flat direction.
            Gives the cost (about 1,282, against 918) or the condition number (about 366).""",
        ),
        (
            1,
            """Says that both scalers allow the same models and have the same minimum. Only the
            speed of gradient descent differs.""",
        ),
        (1, "A rate of 2 is above the critical rate (about 1.35), so the run would diverge."),
        (
            1,
            """Gives a good solution with a reason: z-scores for a smaller condition number, or
            a learning rate just below the limit with a stopping test on the gradient.""",
        ),
    ],
    model_answer="""
        It has not converged. After 1,000 steps the min-max run has a cost of about 1,282, and
        the minimum is 918. Its condition number is about 366, so the cost has a nearly flat
        direction. In that direction, each step lowers the cost very little, although the
        minimum is far away.

        Z-scores do not give a better model. Either scaling can be undone by changing the
        weights and the intercept, so both have the same best predictions and the same minimum
        cost. The run on z-scores has a condition number of about 5, so it has already reached
        the minimum.

        A rate of 2 would diverge. The steepest direction sets the limit, which is 1.35 for the
        min-max table. At only 1.1 times that limit, my run diverged.

        I would use z-scores, and choose a rate safely below their limit of 1.03. I would stop
        when every entry of the gradient is small, or after a maximum number of steps.
    """,
)
