from autograder.authoring import Written

exercise = Written(
    title="A column of 40,000 sellers",
    question="""
        A marketplace predicts which orders will be returned. It has 200,000 training orders from
        40,000 sellers, and new sellers join every day. A colleague replaced `seller` with each
        seller's share of returns in the training rows. The training AUC rose from 0.70 to 0.88, and
        the test AUC fell from 0.69 to 0.62. The colleague writes:

        "I used only training rows, so there is no leak. The seller must be useless. Let's drop it."

        In five to seven sentences, explain the two scores. Say whether the conclusion follows, how
        you would encode the column, and how you would decide whether to keep it.
    """,
    rubric=[
        (
            1,
            """With about five orders for each seller, a training row's code contains much of its
            own target. The model trusts the code too much, and test codes do not have this.""",
        ),
        (
            1,
            "The conclusion does not follow: the encoding is bad, and the column may be useful.",
        ),
        (
            1,
            """Proposes a sound encoding, such as cross-fitted and smoothed means or penalised
            one-hot columns, and says what a new seller gets.""",
        ),
        (
            1,
            """Compares held-out scores with and without the column on the same splits, and
            compares the gain with its noise.""",
        ),
    ],
    model_answer="""
        A seller has only five orders on average, so a large part of each training row's code is
        that row's own target. The model learns to trust the code, which raises the training score.
        A test row's code does not contain its target, so that trust makes the test score fall. This
        shows that the encoding is bad, and it does not tell us whether the seller is useful. I
        would put `TargetEncoder` in the pipeline, so that the training codes are cross-fitted and
        smoothed, and a new seller gets the overall share of returns. Then I would score the model
        with and without the column on the same splits. I would keep the column if the gain is more
        than twice its standard error, and large enough to matter.
    """,
)
