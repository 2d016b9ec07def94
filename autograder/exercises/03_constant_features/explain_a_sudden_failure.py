from autograder.authoring import Written

exercise = Written(
    title="Explain a sudden failure",
    question="""
        A team makes z-scores by dividing by `sigma + 1e-8`. They train a model with gradient
        descent, starting from small random weights. One feature is a tax rate, which was 0.25 in
        every training row.

        The model gets a good test score, and works for a year. Then the tax rate rises to 0.26, and
        the predictions become extremely wrong. No prediction is NaN, and the code raises no error.

        Answer in about 150 words.

        - About how large did the scaled tax rate become?
        - Why did testing not show the problem? Why does this column affect the predictions at all?
        - What would you change?
        - Which problem remains even after your change?
    """,
    rubric=[
        (
            1,
            """The scaled value is about 0.01 / 1e-8, which is a million. In training it was always
            0.""",
        ),
        (
            1,
            """The test rows had the same rate, so the scaled column was 0 there too. Its gradient
            was 0, so its weight kept its random starting value.""",
        ),
        (
            1,
            """Gives a good fix: find the constant columns by comparing their training values. Then
            give them a sigma of 1, or drop them.""",
        ),
        (
            1,
            """No guard lets the model learn the effect of a rate that never varied. That needs new
            data, or at least a warning when the value changes.""",
        ),
    ],
    model_answer="""
        The column's standard deviation was 0, so the team divided by 1e-8. The new rate is 0.01
        above the mean. Its scaled value is 0.01 / 1e-8, which is a million.

        The scaled column was 0 in the training rows and in the test rows. So its weight had no
        effect on any score. For the same reason, the gradient for that weight was always 0, and the
        weight kept its random starting value. Even a weight of 0.01 now adds 10,000 to every
        prediction.

        I would find constant columns in the training rows by comparing their largest and smallest
        values. I would set their sigma to 1, so that the new rate is scaled to 0.01. A change then
        still reaches the model in raw units. So for this model it is safer to drop the column.

        Neither fix tells the model what a higher tax rate does, because it has never seen one. I
        would show a warning when a constant column changes, and train again on rows with both
        rates.
    """,
)
