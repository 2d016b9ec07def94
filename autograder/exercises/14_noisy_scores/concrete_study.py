from autograder.authoring import Written

exercise = Written(
    title="Your report",
    question="""
        Write a report for the laboratory, in 250 to 400 words. Use the five headings below. Give
        the numbers that you measured. At the end, paste the code that produced them, so that the
        report is complete without the rest of this notebook.

        Your mark depends on your method, and on how honestly you report it. It does not depend on
        how low your error is.

        1. **The table.** What did you find in the table? What did you do about it?
        2. **The test.** How did you split the rows? Why does this resemble real use?
        3. **A belief.** Choose one belief about preprocessing. What did you predict? What did you
           measure?
        4. **The choice.** Which models did you compare, and with which baseline? Is the gain of the
           best model larger than the noise?
        5. **The promise.** What error should the laboratory expect? When should it not trust the
           model?
    """,
    rubric=[
        (
            2,
            """The table: finds that some rows are repeated (1). Finds that one mix appears in
            several rows, at different ages (1). The report does not have to notice the mixes that
            differ only by rounding. There are 427 exact mixes, 355 with amounts rounded to the
            kilogram, and 315 if those within 1 kg in every ingredient are merged.""",
        ),
        (
            2,
            """The test: keeps all rows of a mix on the same side of each split, because the model
            will be used on new mixes (1). Fits every step on training rows only, and drops no
            difficult test row (1).""",
        ),
        (
            2,
            """A belief: states a prediction (1). Tests it by changing one thing, on the same
            several splits, and gives a verdict that the numbers support (1). A wrong prediction
            loses no points.""",
        ),
        (
            2,
            """The choice: compares a baseline and at least two models on the same splits (1).
            Compares the paired difference with its standard error or spread, and says so if there
            is no clear winner (1). Reports may have different winners, because a forest gains most
            from mixes that are nearly copies. On four shuffles of five grouped folds, the model
            answer's forest scores 6.30 and its splines 6.37 with the 427 exact mixes as groups, but
            6.66 and 6.55 with the 315 merged ones.""",
        ),
        (
            2,
            """The promise: gives an error in MPa from rows that were not used to choose the model,
            by a separate test set or by nested cross-validation (1). Names a limit that is specific
            to this table or this use (1).""",
        ),
    ],
    model_answer="""
        **The table.** There are no missing values. I dropped the exact repeats, which left 1,005
        rows. Many mixes were crushed at several ages, and some appear again with their amounts
        rounded. With amounts rounded to the kilogram there are only 355 mixes. Age has a long tail,
        but old samples are real, so I kept them.

        **The test.** The laboratory will ask about new mixes, so each split keeps a mix's rows
        together. I kept a fifth of the mixes for a final test, and compared models on 20 grouped
        splits of the rest. Every step is inside a pipeline. I use RMSE, because large errors matter
        most.

        **A belief.** "A logarithm helps a long-tailed feature." I predicted that it would, because
        concrete hardens quickly at first and then slowly. The logarithm of age lowered a ridge
        line's RMSE from 10.6 to 7.3 MPa. The belief held here, where the logarithm straightens the
        relationship.

        **The choice.** Guessing the mean scores 16.2. Splines on top of the logarithm score 6.6,
        and beat the line with that logarithm by 0.7, with a corrected standard error of 0.2. A
        small forest scores 6.8. The splines' lead of 0.2 over it has a standard error of 0.3, so
        there is no clear winner. I chose the splines because their curves can be drawn and checked.
        Shuffled splits would have chosen the forest, at 5.4 against 5.9: they let it look up the
        same mix at another age.

        **The promise.** On the final test mixes, used once, the RMSE was 6.0 MPa. Such a score
        moves by about 0.6 between splits, so expect 6 to 7. For one sample in twenty the concrete
        was weaker than predicted by 9.6 MPa or more, which is the dangerous direction. Use the
        model to choose which mixes to crush, never in place of crushing them. Do not trust it
        beyond the amounts and ages in the table, or with other materials or curing, which the table
        does not record.

        ```python
        from sklearn.dummy import DummyRegressor
        from sklearn.ensemble import RandomForestRegressor
        from sklearn.model_selection import GroupShuffleSplit, ShuffleSplit

        samples = helpers.load_concrete().drop_duplicates()
        mix = samples.round().groupby(list(samples.columns[:7])).ngroup()
        X, y = samples.drop(columns="strength"), samples["strength"]
        past, final = next(GroupShuffleSplit(test_size=0.2, random_state=0).split(X, y, mix))

        age_route = (FunctionTransformer(np.log), ["age"])
        log_age = make_column_transformer(age_route, remainder="passthrough")
        models = {
            "mean": DummyRegressor(),
            "line": make_pipeline(StandardScaler(), Ridge()),
            "log age": make_pipeline(log_age, StandardScaler(), Ridge()),
            "splines": make_pipeline(log_age, SplineTransformer(), Ridge(0.1)),
            "forest": RandomForestRegressor(20, random_state=0),
        }

        def errors(splitter, groups=None):
            cv = list(splitter(20, test_size=0.2, random_state=0).split(past, groups=groups))
            options = {"cv": cv, "scoring": "neg_root_mean_squared_error"}
            rows = X.iloc[past], y.iloc[past]
            scores = {name: cross_val_score(m, *rows, **options) for name, m in models.items()}
            return -pd.DataFrame(scores)

        grouped, shuffled = errors(GroupShuffleSplit, mix.iloc[past]), errors(ShuffleSplit)
        leads = grouped.drop(columns="splines").sub(grouped["splines"], axis=0)
        print(len(samples), mix.nunique())
        print(grouped.mean(), shuffled.mean(), grouped["splines"].std())
        print(leads.mean(), leads.std() * np.sqrt(1 / 20 + 0.25))
        chosen = models["splines"].fit(X.iloc[past], y.iloc[past])
        misses = y.iloc[final] - chosen.predict(X.iloc[final])
        print(np.sqrt(np.mean(misses**2)), misses.quantile(0.05))
        ```
    """,
)
