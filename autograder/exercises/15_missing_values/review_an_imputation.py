from autograder.authoring import Written

exercise = Written(
    title="Review a colleague's imputation",
    question="""
        A clinic predicts the length of a hospital stay. One blood test is missing for 35% of the
        patients, because doctors order it only when they are worried. A colleague writes:

        "I ran `KNNImputer` on the whole table as it came, with all the columns, including the
        length of stay. Then I cross-validated the model on the filled table. The error is much
        lower than with the median. Now that the column is complete, I will also publish its
        standard deviation."

        In five to seven sentences, explain why you do not trust the lower error or the standard
        deviation. Then say how you would prepare this column, and how you would decide between
        the neighbours and the median.
    """,
    rubric=[
        (1, "The imputer saw the target, so the filled values leak it and the error is too low."),
        (
            1,
            """The standard deviation is unreliable: filled values vary too little, or the tested
            patients are not typical of all patients.""",
        ),
        (
            1,
            """Adds a missing indicator, because the doctor's decision is information, and scales
            before the neighbours are chosen.""",
        ),
        (
            1,
            """Fits each imputer inside the pipeline, scores both on the same folds, and compares
            the gain with its noise.""",
        ),
    ],
    model_answer="""
        The imputer used the length of stay to choose neighbours, so the filled test results
        contain the target. A new patient has no length of stay yet, so the lower error will not
        hold in real use. The standard deviation is not reliable either: a third of the values are
        means of neighbours, which vary less than real results, and all of them come from patients
        who worried a doctor. I would remove the target from the table, and put a scaler and then
        the imputer inside the pipeline. I would add a missing indicator, because a missing test
        tells us that the doctor was not worried. Then I would score this pipeline and one with the
        median on the same folds. I would keep the neighbours only if their gain is more than twice
        its standard error.
    """,
)
