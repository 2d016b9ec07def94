from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, score_case
from autograder.inputs.batches import shuffled

Pair = tuple[float, float]


def oversampled_report(patients: Table, k: int) -> Pair:
    """Return the cross-validated (precision, recall) of k-NN fitted to oversampled rows."""
    X, y = patients.drop(columns="ill").to_numpy(), patients["ill"].to_numpy()
    called = np.empty_like(y)
    for train, test in StratifiedKFold(shuffle=True, random_state=0).split(X, y):
        well, ill = train[y[train] == 0], train[y[train] == 1]
        level = np.concatenate([well, np.resize(ill, len(well))])
        called[test] = KNeighborsClassifier(k).fit(X[level], y[level]).predict(X[test])
    return precision_score(y, called), recall_score(y, called)


exercise = Exercise(
    oversampled_report,
    title="Find the bug: a medical test that looks too good",
    statement="""
        `patients` is a DataFrame of invented patients, in random order. The last column, `ill`, is
        1 for a tenth of them and 0 for the others. The other columns are test results, all on the
        same scale.

        A clinic plans to copy its ill patients until both classes have the same size. Then it will
        fit `KNeighborsClassifier(k)`. Use cross-validation to estimate the `precision` and the
        `recall` of this plan on new patients. A tenth of the new patients will be ill.

        Choose your own folds (five or more), and your own way of copying. A fold may contain no ill
        patient. So collect the predictions of all folds, and score them together. Each estimate
        must be within 0.2 of the true value.

        The code below reports a good precision and recall even when the test results are only
        noise.
    """,
    results=[Result("precision"), Result("recall")],
    hints=[
        "Think of one ill patient in a test fold. Who are the nearest neighbours of that patient?",
        """Split first. Copy only training rows, and leave the test rows unchanged. A pipeline
        cannot add rows, so write the loop yourself.""",
        """In each fold, repeat the ill training rows until there are as many as healthy training
        rows. Fit the model, and predict the test rows. At the end, score all the predictions
        together.""",
    ],
    reasoning="""
        We make the copies after the split, so no copy of a test row is in the training rows. The
        test rows keep the real prevalence. `np.resize` repeats the ill rows in order. Drawing them
        at random is equally good.
    """,
    slow=True,
)

ROWS, LIMIT = 600, 0.2


def _patients(rng: Rng, rows: int, shift: float) -> Table:
    """`shift` is how far the ill patients' first result lies from the others', in σ."""
    ill = (np.arange(rows) < rows // 10).astype(int)
    results = (rng.normal(10, 1, (rows, 3)) + np.outer(ill, [shift, 0, 0])).round(2)
    return shuffled(rng, pd.DataFrame(results, columns=["iron", "salt", "sugar"]).assign(ill=ill))


def _level(rows: Array, y: Array, rng: Rng) -> Array:
    ill = rows[y[rows] == 1]
    return np.concatenate([rows, rng.choice(ill, len(rows) - 2 * len(ill))])


def _report(patients: Table, k: int, choose: Any, splitter: Any = None) -> Pair:
    """`choose` takes a split's positions, the labels and a generator: the rows to fit and score."""
    X, y = patients.drop(columns="ill").to_numpy(), patients["ill"].to_numpy()
    rng, pairs = np.random.default_rng(0), []
    for split in (splitter or StratifiedKFold()).split(X, y):
        train, test = choose(*split, y, rng)
        pairs.append([y[test], KNeighborsClassifier(k).fit(X[train], y[train]).predict(X[test])])
    truth, called = np.hstack(pairs)
    return (truth & called).sum() / max(called.sum(), 1), (truth & called).sum() / truth.sum()


def _soundly(train: Array, test: Array, y: Array, rng: Rng) -> tuple[Array, Array]:
    return _level(train, y, rng), test


def _delivered(patients: Table, k: int) -> Array:
    """The mean of several sound estimates, which any one of them is close to."""
    splitters = [StratifiedKFold(shuffle=True, random_state=seed) for seed in (1, 2, 3)]
    return np.mean([_report(patients, k, _soundly, splitter) for splitter in splitters], axis=0)


@exercise.part("ill patients who are easy to find")
def clear_cut(rng: Rng) -> Cases:
    patients, note = (
        _patients(rng, ROWS, shift=20),
        "ill patients have far more iron than the others",
    )
    for result in (0, 1):
        yield score_case(patients, 5, truth=1, limit=LIMIT, result=result, note=note)


@exercise.part("precision at the real prevalence")
def precision(rng: Rng) -> Cases:
    patients = _patients(rng, ROWS, shift=2.4)
    truth = _delivered(patients, 45)[0]
    yield score_case(
        patients, 45, truth=truth, limit=LIMIT, note="iron is a strong sign of illness"
    )


@exercise.part("recall on new patients", points=2)
def recall(rng: Rng) -> Cases:
    for shift, k, note in [(0, 3, "the results are only noise"), (1.3, 45, "iron is a weak sign")]:
        patients = _patients(rng, ROWS, shift)
        truth = _delivered(patients, k)[1]
        yield score_case(patients, k, truth=truth, limit=LIMIT, result=1, note=note)
    # The ill keep their places, so that the same folds are empty in the visible and hidden tests.
    few = _patients(np.random.default_rng(1), 100, shift=20)
    few["salt"] = rng.normal(10, 1, len(few)).round(2)
    note = "only ten are ill, and they are easy to find"
    yield score_case(few, 5, truth=1, limit=LIMIT, result=1, note=note)


@exercise.right
def random_copies_in_plain_folds(patients: Table, k: int) -> Pair:
    return _report(patients, k, _soundly, KFold(6))


@exercise.right
def by_rewriting_the_splits(patients: Table, k: int) -> Pair:
    X, y = patients.drop(columns="ill").to_numpy(), patients["ill"].to_numpy()
    splits = [(np.repeat(a, 1 + 8 * y[a]), b) for a, b in StratifiedKFold().split(X, y)]
    called = cross_val_predict(KNeighborsClassifier(k), X, y, cv=splits)
    return y[called == 1].mean(), called[y == 1].mean()


def _mean_of_folds(patients: Table, k: int, splitter: Any) -> Pair:
    X, y = patients.drop(columns="ill").to_numpy(), patients["ill"].to_numpy()
    rng, scores = np.random.default_rng(0), []
    for train, test in splitter.split(X, y):
        level = _level(train, y, rng)
        called = KNeighborsClassifier(k).fit(X[level], y[level]).predict(X[test])
        found = (called & y[test]).sum()
        scores.append([found / max(called.sum(), 1), found / max(y[test].sum(), 1)])
    return tuple(np.mean(scores, axis=0))


@exercise.right
def mean_of_stratified_folds(patients: Table, k: int) -> Pair:
    return _mean_of_folds(patients, k, StratifiedKFold())


SECTION = "Oversampling"


@exercise.show_bug
@exercise.mistake(
    """Your estimates are not what new patients would give. Do you copy the ill patients before you
    split? Then the training rows contain copies of the ill test patients, and half of the test
    patients are ill.""",
    section=SECTION,
)
def copied_before_the_split(patients: Table, k: int) -> Pair:
    well, ill = patients[patients["ill"] == 0], patients[patients["ill"] == 1]
    level = pd.concat([well, ill.sample(len(well), replace=True, random_state=0)])
    X, y = level.drop(columns="ill").to_numpy(), level["ill"].to_numpy()
    called = cross_val_predict(KNeighborsClassifier(k), X, y, cv=5)
    return precision_score(y, called), recall_score(y, called)


@exercise.mistake(
    """Your precision is not what new patients would give. Do you copy ill patients in the test rows
    too? Precision depends on the prevalence, and only a tenth of new patients are ill.""",
    section=SECTION,
)
def test_rows_copied(patients: Table, k: int) -> Pair:
    return _report(patients, k, lambda a, b, y, rng: (_level(a, y, rng), _level(b, y, rng)))


@exercise.mistake(
    """Your estimates do not match the clinic's plan. Do both classes have the same size in your
    training rows? Copy the ill training rows in each fold.""",
    section=SECTION,
)
def not_oversampled(patients: Table, k: int) -> Pair:
    return _report(patients, k, lambda a, b, y, rng: (a, b))


@exercise.mistake(
    """Your recall is not what new patients would give. If it is too high, the training rows
    probably contain ill test patients. Make the copies only from the training rows of the fold.""",
    section=SECTION,
)
def copies_from_all_rows(patients: Table, k: int) -> Pair:
    return _report(patients, k, lambda a, b, y, rng: (_level(np.arange(len(y)), y, rng), b))


@exercise.mistake(
    "Are your two results in the right order? The precision comes first.",
    section="Precision and recall",
    lesson="08",
)
def swapped(patients: Table, k: int) -> Pair:
    return _report(patients, k, _soundly)[::-1]


@exercise.mistake(
    """Your recall is wrong only when few patients are ill. Usually the cause is a mean of the
    scores of the folds: a fold with no ill patient counts as 0. Collect the predictions of all
    folds, and score them together.""",
    section=SECTION,
)
def folds_averaged(patients: Table, k: int) -> Pair:
    return _mean_of_folds(patients, k, KFold(10, shuffle=True, random_state=0))
