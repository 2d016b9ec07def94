from autograder.authoring import Written

exercise = Written(
    title="A table that looks clean",
    question="""
        A colleague predicts which of a clinic's 5,000 patients will be admitted to hospital. She
        writes:

        "The data is clean. `isna()` finds nothing, and every column is numeric. About a fifth of
        the body weights are 0, mostly for patients who were too ill to be weighed. So I dropped
        those rows. Then I joined the table of prescriptions, which gave me 14,000 rows. On a
        shuffled split, the forest's score became much higher."

        Answer these questions in five to seven sentences. What is wrong with each step? What would
        you do instead? Which check would you add, so that a problem in next month's file raises an
        error?
    """,
    rubric=[
        (
            1,
            """The 0 is a sentinel value, which `isna()` and the dtype do not show. Converts it to
            NaN.""",
        ),
        (
            1,
            """The missing values are not MCAR, so dropping those rows removes the sickest patients.
            Keeps the rows, and adds a missing indicator or uses the missing value in another
            way.""",
        ),
        (
            1,
            """The join repeats patients, so they are on both sides of the split. Reduces the
            prescriptions to one row for each patient, or splits by patient.""",
        ),
        (1, "Gives a check that would raise an error, such as `validate` or a range of weights."),
    ],
    model_answer="""
        Nobody weighs 0, so 0 is a sentinel value for "not weighed", and I would read it as NaN in
        that column only. These values are not missing completely at random: they belong to the
        sickest patients, who are exactly the people that the model must find. So I would keep those
        rows, fill the weight with a value from the training rows, and add a missing indicator. The
        join gave each patient one row for each prescription. The same patient is now in the
        training rows and the test rows, so the forest gets a high score by remembering people. I
        would first reduce the prescriptions to one row for each patient, such as a count, and then
        left-join that table, with 0 for patients who have none. Each month, the code should raise
        an error if the join fails `validate="one_to_one"`, or if a known weight is outside 1 to 400
        kg.
    """,
)
