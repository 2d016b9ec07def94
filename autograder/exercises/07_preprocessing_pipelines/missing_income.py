from autograder.authoring import Written

exercise = Written(
    title="Missing for a reason",
    question="""
        A bank predicts who will repay a loan. `income` is missing in 45% of past applications,
        mostly from self-employed people. A colleague writes: "That is over 40%, so we should
        drop the column. If you want to keep it, I will fill the missing values with the mean
        income of each day's batch of applications. Then the value stays up to date."

        Answer in four to six sentences. Say what is wrong with each proposal, and what you
        would do instead. Then say how you would test your method.
    """,
    rubric=[
        (
            1,
            """Says that dropping loses the known incomes, or the information that an income is
            missing.""",
        ),
        (
            1,
            """Says that with the mean of a batch, a decision depends on other applicants, or
            fails for a single applicant.""",
        ),
        (1, "Fills with a value learned from the training rows, and adds a missing indicator."),
        (
            1,
            """Gives a test that could fail: one row alone against the same row in a batch
            (`leak_test`), or held-out error with and without the column or its indicator.""",
        ),
    ],
    model_answer="""
        Dropping the column loses the 55% of incomes that we know. It also loses the fact that
        an income is missing, which here means "probably self-employed". With the mean of the
        day's batch, one person's result depends on who else applied that day, and a single
        application with no income has no mean at all. I would fill with the median of the
        training rows and add a missing indicator, both inside the pipeline. To keep it up to
        date, I would fit the whole pipeline again on newer data. I would check with `leak_test`
        that a row gets the same result alone and in a batch, and compare the held-out error
        with and without the column.
    """,
)
