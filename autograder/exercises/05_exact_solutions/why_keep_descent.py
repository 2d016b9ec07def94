from autograder.authoring import Written

exercise = Written(
    title="A code review",
    question="""
        A colleague writes: "Gradient descent only gets close to the answer. I have replaced it
        everywhere with `inv(X.T @ X) @ X.T @ y`, which is exact. So scaling no longer matters, and
        there is nothing left to test."

        Reply in five to eight sentences.

        - What can go wrong with that line of code? What would you use instead?
        - Give two situations in which you would keep gradient descent.
        - Describe one test that you would run on the fitting code.
    """,
    rubric=[
        (
            1,
            """Explains one way in which the inverse fails: calculating X.T @ X squares the
            condition number, or a duplicated column makes the matrix singular.""",
        ),
        (
            1,
            "Recommends lstsq or a similar solver, and notes that extreme scales can still matter.",
        ),
        (
            1,
            """Gives two reasons to keep gradient descent, such as very many columns and no closed
            form.""",
        ),
        (
            1,
            """Describes a test that could fail. For example, compares the gradient with finite
            differences, or compares costs or predictions with an exact solver on a small
            problem.""",
        ),
    ],
    model_answer="""
        The formula is exact only in theory. Calculating `X.T @ X` squares the condition number of
        `X`, so with very similar columns you lose twice as many digits as necessary. With a
        duplicated column, there is no inverse at all. I would use `np.linalg.lstsq`. I would still
        scale first, because solvers ignore directions that are tiny compared with the largest one.

        I would keep gradient descent for tables with very many columns, because the work of an
        exact solver grows with the cube of their number. I would also keep it for models with no
        closed form, such as logistic regression. To test it, I would compare its gradient with
        central differences at a random point, and its predictions with those of `lstsq` on a small
        least-squares problem.
    """,
)
