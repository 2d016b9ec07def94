import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from support.column_types import EVERY_TYPE, FLAGS
from support.column_types import NUMBERS as NUMBER_TYPES

import helpers

NUMBERS = ["size", "lot_frontage"]
SALES = helpers.load_ames()[[*NUMBERS, "neighborhood", "price"]].sample(400, random_state=0)
TRAIN, TEST = SALES[:300], SALES[300:]


def pipeline(train, test):
    steps = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler(), PCA()), NUMBERS),
        (OneHotEncoder(handle_unknown="ignore"), ["neighborhood"]),
    )
    return steps.fit_transform(train), steps.transform(test)


def drops_and_sorts(train, test):
    return [t.dropna().sort_values("size").reset_index(drop=True) for t in (train, test)]


def fills_in_place(train, test):
    for table in (train, test):
        table["lot_frontage"] = table["lot_frontage"].fillna(train["lot_frontage"].median())
    return train, test


def scales_together(train, test):
    scaler = MinMaxScaler().fit(pd.concat([train, test])[["size"]])
    return scaler.transform(train[["size"]]), scaler.transform(test[["size"]])


def refits(train, test):
    return [MinMaxScaler().fit_transform(table[["size"]]) for table in (train, test)]


def fills_forward(train, test):
    return train.ffill(), test.ffill()


def encodes_twice(train, test):
    return pd.get_dummies(train), pd.get_dummies(test)


def encodes_together(train, test):
    both = pd.get_dummies(pd.concat([train, test]))
    return both[: len(train)], both[len(train) :]


def target_means_of_all_rows(train, test):
    means = pd.concat([train, test]).groupby("neighborhood")["price"].mean()
    return train["neighborhood"].map(means), test["neighborhood"].map(means)


@pytest.mark.parametrize(
    ("prepare", "affects_train", "affect_each_other"),
    [
        (pipeline, False, False),
        (drops_and_sorts, False, False),
        (fills_in_place, False, False),
        (scales_together, True, True),
        (refits, False, True),
        (fills_forward, False, True),
        (encodes_twice, False, True),
        (encodes_together, True, True),
        (target_means_of_all_rows, True, True),
    ],
)
def test_verdicts(prepare, affects_train, affect_each_other):
    train, test = TRAIN.copy(), TEST.copy()
    report = helpers.leak_test(prepare, train, test)
    assert report.test_affects_train is affects_train
    assert report.test_rows_affect_each_other is affect_each_other
    assert ("LEAK" in str(report)) is report.leaks is (affects_train or affect_each_other)
    assert train.equals(TRAIN) and test.equals(TEST)


@pytest.mark.parametrize("test_rows", [2, 3, 50])
def test_arrays_of_integers(test_rows):
    X = helpers.load_houses()[0].astype(int)
    train, test = X[:200], X[200 : 200 + test_rows]
    assert not helpers.leak_test(lambda a, b: (a - a.mean(0), b - a.mean(0)), train, test).leaks
    report = helpers.leak_test(lambda a, b: (a / np.vstack([a, b]).max(0), b), train, test)
    assert report.test_affects_train


def test_a_change_that_prepare_refuses_is_reported_and_is_no_leak():
    def strict(train, test):
        encoder = OneHotEncoder().fit(train[["neighborhood"]])
        return [encoder.transform(table[["neighborhood"]]) for table in (train, test)]

    report = helpers.leak_test(strict, TRAIN, TRAIN[:20])
    assert not report.leaks
    assert "Not tested: an unseen category" in str(report) and "OK" not in str(report)


def test_a_random_or_misshapen_prepare_is_refused():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="seed"):
        helpers.leak_test(lambda a, b: (a.sample(frac=1, random_state=rng), b), TRAIN, TEST)
    with pytest.raises(TypeError, match="train_output, test_output"):
        helpers.leak_test(lambda a, b: a, TRAIN, TEST)


def drawn(kinds, seed, rows, gaps):
    """A train and a test table with a column of each kind. Names and index labels repeat."""
    rng = np.random.default_rng(seed)
    columns = []
    for kind in kinds:
        codes = rng.permutation(np.resize([0, 1], 20 + rows))
        codes = codes if kind in FLAGS else codes + rng.integers(0, 9, len(codes))
        column = EVERY_TYPE[kind](pd.Series(codes))
        holds_gaps = column.dtype.kind not in "biu" or not isinstance(column.dtype, np.dtype)
        columns.append(column.mask(rng.random(len(codes)) < gaps * holds_gaps))
    table = pd.concat(columns, axis=1).set_axis(["x"] * len(kinds), axis=1)
    table.index = rng.integers(0, 9, len(table))
    return table.iloc[:20], table.iloc[20:]


def as_text(table):
    return [[str(value) for value in column] for _, column in table.items()]


def shares_in(reference, table):
    """How common each entry is in its column of `reference`."""
    pairs = zip(as_text(reference), as_text(table))
    return np.array([[known.count(each) / len(known) for each in new] for known, new in pairs]).T


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


TABLES = {
    "seed": st.integers(0, 999),
    "rows": st.integers(2, 12),
    "gaps": st.sampled_from([0, 0.2]),
}


@pytest.mark.slow
@seeded(4)
@given(**TABLES)
def test_a_sound_step_never_leaks_and_is_given_the_types_it_expects(seed, rows, gaps):
    def sound(train, test):
        pairs = zip(test.dtypes, train.dtypes)
        # Integers become floats where a missing value is planted.
        assert all(a == b or {a.kind, b.kind} in ({"f", "i"}, {"f", "u"}) for a, b in pairs)
        return [
            pd.concat([t.reset_index(drop=True), pd.DataFrame(shares_in(train, t))], axis=1)
            for t in (train, test)
        ]

    report = helpers.leak_test(sound, *drawn(EVERY_TYPE, seed, rows, gaps))
    assert not report.leaks
    assert report.notes == ()


@pytest.mark.parametrize("kind", EVERY_TYPE)
@seeded(2)
@given(seed=TABLES["seed"], rows=st.integers(4, 12))
def test_a_leak_is_found_in_every_type(kind, seed, rows):
    train, test = drawn([kind], seed, rows, 0)

    def pooled(train, test):
        return [shares_in(pd.concat([train, test]), table) for table in (train, test)]

    def refitted(train, test):
        return shares_in(train, train), shares_in(test, test)

    assert helpers.leak_test(pooled, train, test).test_affects_train
    report = helpers.leak_test(refitted, train, test)
    assert report.test_rows_affect_each_other and not report.test_affects_train


@pytest.mark.slow
@seeded(20)
@given(
    kind=st.sampled_from(["float32", "Float32", "float64", *NUMBER_TYPES]),
    steps=st.sampled_from([[StandardScaler], [MinMaxScaler], [PCA], [StandardScaler, PCA]]),
    seed=TABLES["seed"],
    as_array=st.booleans(),
)
def test_rounding_is_no_leak_and_hides_none(kind, steps, seed, as_array):
    values = np.random.default_rng(seed).uniform(50, 100, (60, 3))
    table = pd.DataFrame(values if "loat" in kind else values.round())
    table = table.astype(kind).iloc[:, [0, 1, 2, 2]].set_axis(range(4), axis=1)
    if as_array or "Sparse" in kind:
        table = table.to_numpy()

    def fitted_on(choose):
        def prepare(train, test):
            model = make_pipeline(*(step() for step in steps)).fit(choose(train, test))
            return model.transform(train), model.transform(test)

        return helpers.leak_test(prepare, table[:40], table[40:])

    assert not fitted_on(lambda train, _: train).leaks
    assert fitted_on(lambda *both: np.vstack(both).astype(float)).test_affects_train


@pytest.mark.parametrize("kind", ["date", "date in a zone", "duration", "period", "bool", "Int8"])
def test_a_leak_that_needs_an_extreme_test_row_is_found(kind):
    column = EVERY_TYPE[kind](
        pd.Series([0, 0, 0, 0, 0, 0] if kind in FLAGS else [1, 9, 4, 5, 6, 5])
    )

    def below_the_top(train, test):
        top = pd.concat([train, test]).max()
        return train < top, test < top

    assert helpers.leak_test(below_the_top, column[:2], column[2:]).test_affects_train


def test_choosing_columns_by_their_gaps_in_all_rows_is_a_leak():
    def complete_columns(train, test):
        kept = pd.concat([train, test]).dropna(axis=1).columns
        return train[kept], test[kept]

    assert helpers.leak_test(complete_columns, TRAIN, TEST).test_affects_train


def test_a_step_that_drops_a_row_may_fail_on_that_row_alone():
    def complete_rows(train, test):
        scaler = StandardScaler().fit(train.dropna())
        return scaler.transform(train.dropna()), scaler.transform(test.dropna())

    assert not helpers.leak_test(complete_rows, TRAIN[NUMBERS], TEST[NUMBERS]).leaks


@pytest.mark.parametrize("form", [sparse.csr_matrix, np.float32, pd.DataFrame])
def test_prepare_gets_the_test_rows_in_the_form_that_was_given(form):
    X = form(helpers.load_houses()[0][:30])

    def unchanged(train, test):
        assert type(test) is type(train)
        return train, test

    report = helpers.leak_test(unchanged, X[:20], X[20:])
    assert (report.leaks, report.notes) == (False, ())


COMPLETE = SALES[["size", "price"]]
FILLS = {
    "from training": (lambda a, b: (a.fillna(a.mean()), b.fillna(a.mean())), False, False),
    "from the test rows": (lambda a, b: (a, b.fillna(b.mean())), False, True),
    "from all rows": (lambda a, b: (a.fillna(pd.concat([a, b]).mean()), b), True, False),
    "forward": (lambda a, b: (a, b.ffill()), False, True),
    "backward": (lambda a, b: (a, b.bfill()), False, True),
}


@pytest.mark.parametrize("name", FILLS)
@pytest.mark.parametrize("dtype", [int, float])
def test_filling_is_tested_in_a_table_with_no_missing_value(name, dtype):
    prepare, *expected = FILLS[name]
    table = COMPLETE.astype(dtype)
    report = helpers.leak_test(prepare, table[:300], table[300:])
    assert [report.test_affects_train, report.test_rows_affect_each_other] == expected
    assert report.notes == ()


@pytest.mark.parametrize("other", [lambda t: t.astype({"price": int}), pd.DataFrame.dropna])
def test_a_column_that_takes_no_missing_value_hides_no_leak_in_another(other):
    def prepare(train, test):
        return other(train), other(test.fillna({"size": test["size"].mean()}))

    assert helpers.leak_test(prepare, COMPLETE[:300], COMPLETE[300:]).test_rows_affect_each_other


@pytest.mark.parametrize(
    ("prepare", "said"),
    [
        (lambda a, b: (a.astype(int), b.astype(int)), "missing test values in size, price"),
        (lambda a, b: (a, b[:0]), "no rows"),
    ],
)
def test_what_could_not_be_tested_is_not_called_ok(prepare, said):
    report = " ".join(str(helpers.leak_test(prepare, COMPLETE[:300], COMPLETE[300:])).split())
    assert said in report and "OK" not in report
