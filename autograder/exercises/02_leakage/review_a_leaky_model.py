from autograder.authoring import Written

exercise = Written(
    title="Review a colleague's model",
    question="""
        A colleague wants to predict the price of a house on the day when it is first advertised.
        They report a cross-validated R² of 0.97, from shuffled folds. They describe their work:

        1. They turned all 3,000 rows into z-scores before they made the folds.
        2. One feature is the agent's commission (the fee for selling the house). It is a percentage
           of the sale price, and each agent has a different percentage. Its correlation with price
           is only 0.7, so they kept it.
        3. A house that was advertised on several websites has one row for each website.

        They offer to move the scaler into a `Pipeline`, "which will remove any leakage". Reply in
        about 150 words.

        - How much do you expect each of the three points to raise the score, and why?
        - What will the `Pipeline` fix, and what will it not fix?
        - What would you do about the other problems?
    """,
    rubric=[
        (1, "Scaling first is a small leak: the scaler sees no target, and there are many rows."),
        (
            1,
            """The commission is calculated from the price and is not known on that day, so it must
            be removed. A moderate correlation does not show that it is safe.""",
        ),
        (
            1,
            """Copies of a house are on both sides of a split, so a model can score well by
            memorising. Remove the copies, or keep each house's rows in one fold.""",
        ),
        (1, "The Pipeline fixes only the scaling, so the score will change very little."),
    ],
    model_answer="""
        The scaler matters least. It never sees a price. The mean and the standard deviation of
        3,000 rows are almost the same as those of the training rows. So I expect a change in the
        third or fourth decimal place, up or down.

        The commission is probably the worst leak. It is calculated from the sale price, so it does
        not exist on the day of the advertisement. Its correlation does not show that it is safe.
        With any information about the agent's percentage, the model can calculate the price. I
        would drop it.

        The repeated houses may also matter a lot, especially for a flexible model. Shuffled folds
        put one copy in the training rows and another in the test fold, so the model can score well
        by memorising. I would keep one row for each house, or use folds that are grouped by house.

        The Pipeline fits its own steps again in each fold, so it fixes only the scaling. It is
        useful, but the score will stay near 0.97 until the other two leaks are fixed.
    """,
)
