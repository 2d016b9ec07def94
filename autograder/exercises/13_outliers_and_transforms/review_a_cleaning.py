from autograder.authoring import Written

exercise = Written(
    title="Review two improvements",
    question="""
        A hospital predicts the cost of each patient's stay. It adds up the predictions to set next
        year's budget. Most stays are cheap, and a few are very expensive.

        An analyst writes: "I removed the stays whose cost is beyond 3σ, and the cross-validated
        RMSE fell by 40%. Then I modelled the logarithm of the cost, and the RMSE fell to 0.6. We
        can trust the budget."

        Answer these questions in five to seven sentences. What is wrong with each of the two
        results? Will the budget be too high or too low? What would you do?
    """,
    rubric=[
        (1, "The expensive stays were removed from the test rows too, so the test became easier."),
        (1, "The RMSE of 0.6 is in logarithms. It cannot be compared with an RMSE in money."),
        (
            1,
            """The budget will be too low, for two reasons. Real expensive stays were removed. And a
            model of the logarithm predicts a typical cost, which is below the mean.""",
        ),
        (
            1,
            """Proposes three things: keep the real extreme stays; predict the mean (or use
            smearing); and score in money on all held-out stays, for example predicted total against
            true total.""",
        ),
    ],
    model_answer="""
        The 3σ rule also removed the most difficult stays from the test folds, so the error would
        have fallen even with the same model. The 0.6 is measured in logarithms, so we cannot
        compare it with an error in money. Both steps make the budget too low. The hospital must
        still pay for the expensive stays, and a model of the logarithm predicts a typical stay,
        which costs less than the mean. I would look at the extreme stays, correct those that are
        recording errors, and keep the others. If I kept the logarithm, I would multiply the
        predictions by a smearing factor from the training rows. Then I would compare the models on
        the same splits, in money and on every held-out stay, mainly by predicted total against true
        total.
    """,
)
