import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from support import no_warnings
from support.column_types import EVERY_TYPE, FLAGS, ORDERED, WORDS

import helpers

pytestmark = no_warnings


def columns_by_kind(table, target):
    return {found.kind: set(found.columns) for found in helpers.audit(table, target).findings}


@pytest.fixture
def tidy():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(400, 2)), columns=["a", "b"])
    return table.assign(y=table["a"] + table["b"] + rng.normal(size=400))


def test_a_tidy_table_has_no_findings_and_the_report_states_its_limits(tidy):
    report = helpers.audit(tidy, "y")
    assert report.findings == ()
    assert "Nothing was found" in str(report)
    assert "Limits" in str(report)


def test_ames():
    assert columns_by_kind(helpers.load_ames(), "price") | {"repeated_rows": None} == {
        "near_constant": {"pool_area", "utilities"},
        "spreads": {"lot_area", "floors"},
        "missing": {"lot_frontage", "garage_finish"},
        "time_order": {"year_sold"},
        "repeated_rows": None,
    }


def test_thyroid():
    report = helpers.audit(helpers.load_thyroid(), "hypothyroid")
    texts = {finding.kind: finding.text for finding in report.findings}
    assert "77" in texts["repeated_rows"]
    assert "4.8%" in texts["imbalance"]
    assert "(Lesson 08)" in " ".join(str(report).split())


def test_leaks_of_any_type_and_shape_are_suspicious(tidy):
    y = tidy["y"]
    table = tidy.assign(
        bent=np.exp(-3 * y),
        band=pd.qcut(y, 8, labels=list("hcafdgbe")).astype(str),
        paid=pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta(y * 100, "D"),
    )
    assert columns_by_kind(table, "y")["suspicious"] == {"bent", "band", "paid"}


def test_a_gap_that_gives_a_rare_class_away_is_suspicious_and_an_id_is_not():
    rng = np.random.default_rng(0)
    ill = np.arange(2000) < 30
    table = pd.DataFrame(
        {
            "id": [f"p{row}" for row in range(2000)],
            "dose": np.where(ill, rng.uniform(size=2000), np.nan),
            "ill": np.where(ill, "yes", "no"),
        }
    )
    assert columns_by_kind(table, "ill")["suspicious"] == {"dose"}


def test_awkward_dtypes_are_read_and_left_unchanged(tidy):
    table = tidy.assign(
        tenth=0.1,
        blank=np.nan,
        count=pd.array([1, None, 3, 4] * 100, "Int64"),
        flag=pd.array([True, None, False, False] * 100, "boolean"),
        rare=[True] + [False] * 399,
        kind=pd.Categorical(["x", "y", None, "x"] * 100),
        mixed=[1, "one", None, [1]] * 100,
        wait=pd.to_timedelta([1, 2, None, 4] * 100, "D"),
        ratio=[np.inf, 1.0, 2.0, 3.0] * 100,
    ).rename(columns={"a": 0})
    table.index = [7] * 400
    before = table.copy()
    assert columns_by_kind(table, "y") == {
        "constant": {"tenth"},
        "near_constant": {"rare"},
        "infinite": {"ratio"},
        "missing": {"blank", "count", "flag", "kind", "mixed", "wait"},
    }
    pd.testing.assert_frame_equal(table, before)


def test_the_target_may_be_given_as_values():
    X, y = helpers.load_houses()
    assert columns_by_kind(X, y)["spreads"] == {0, 2}


def test_tiny_and_text_only_tables():
    assert columns_by_kind(pd.DataFrame({"t": ["a", "a"], "y": ["u", "v"]}), "y") == {
        "constant": {"t"}
    }
    assert columns_by_kind(pd.DataFrame({"x": [1, 2], "y": [None, None]}), "y") == {
        "missing_target": {"y"}
    }


@pytest.mark.parametrize(
    ("table", "target", "cause"),
    [
        (pd.DataFrame({"a": [1]}), "price", "no column 'price'"),
        (pd.DataFrame({"a": []}), "a", "empty"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "a", "more than once"),
        (pd.DataFrame({"a": [1]}), [1, 2], "2 values for 1 rows"),
    ],
)
def test_bad_input_names_its_cause(table, target, cause):
    with pytest.raises(ValueError, match=cause):
        helpers.audit(table, target)


def suspicious(table, target):
    return columns_by_kind(table, target).get("suspicious", set())


SEEDED = settings(max_examples=15, derandomize=True, deadline=None, database=None)


@SEEDED
@given(
    target_kind=st.sampled_from(list(EVERY_TYPE)),
    rows=st.sampled_from([20, 60, 5000]),
    classes=st.just(2) | st.integers(3, 10),
    rare=st.booleans(),
    seed=st.integers(0, 999),
)
def test_a_copy_of_the_classes_is_found_in_every_type(target_kind, rows, classes, rare, seed):
    rng = np.random.default_rng(seed)
    classes = 2 if target_kind in FLAGS else classes
    codes = np.arange(rows).clip(max=classes - 1) if rare else np.arange(rows) % classes
    codes, renamed = rng.permutation(codes), pd.Series(rng.permutation(classes))
    kinds = EVERY_TYPE if classes == 2 else ORDERED | WORDS
    table = pd.DataFrame({kind: store(renamed) for kind, store in kinds.items()}).iloc[codes]
    target = EVERY_TYPE[target_kind](pd.Series(codes))
    assert suspicious(table.reset_index(drop=True), target) == set(kinds)


@SEEDED
@given(
    target_kind=st.sampled_from(list(ORDERED)), rows=st.integers(20, 99), seed=st.integers(0, 999)
)
def test_a_copy_of_a_quantity_is_found_in_every_type(target_kind, rows, seed):
    rng = np.random.default_rng(seed)
    codes, unrelated = (pd.Series(rng.choice(100, rows, replace=False)) for _ in range(2))
    table = pd.DataFrame({kind: store(codes) for kind, store in ORDERED.items()})
    table["unrelated"] = ORDERED[target_kind](unrelated)
    assert suspicious(table, ORDERED[target_kind](codes)) == set(ORDERED)


@pytest.mark.parametrize("rows", [4, 100])
def test_a_copy_of_labels_that_never_repeat_is_found_and_an_id_is_not(rows):
    labels = WORDS["text"](pd.Series(range(rows)))
    table = pd.DataFrame({"id": labels + "!", "copy": labels.astype("category")})
    assert suspicious(table, labels) == {"copy"}


@pytest.mark.parametrize("values", [2, 50, 5000])
def test_a_copy_with_gaps_is_found(values):
    y = pd.Series(np.arange(5000) % values)
    assert suspicious(pd.DataFrame({"copy": y.mask(y.index % 7 < 3)}), y) == {"copy"}


def test_many_numbered_classes_are_found_under_other_names():
    y = np.arange(5000) % 50
    assert suspicious(pd.DataFrame({"copy": y * 7 % 50}), y) == {"copy"}


def test_a_near_copy_among_discrete_columns_is_found():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 2, (5000, 3)), columns=["a", "b", "y"])
    assert suspicious(table.assign(near=table["y"] ^ (rng.random(5000) < 0.02)), "y") == {"near"}


def test_repeated_rows_do_not_make_a_column_suspicious(tidy):
    assert suspicious(pd.concat([tidy.head(40)] * 10), "y") == set()


@pytest.mark.parametrize(
    "form",
    [
        lambda y: y.sample(frac=1, random_state=0),
        lambda y: y.sort_values().to_frame(),
        lambda y: pd.concat([y, pd.Series([1], [-1])]),
        lambda y: y.astype("category"),
        lambda y: y.to_numpy()[:, None],
        lambda y: y.astype("Int64").array,
        lambda y: np.column_stack([np.arange(len(y)) % 2, y]),
        lambda y: sparse.csr_matrix(pd.get_dummies(y)),
        pd.Categorical,
        pd.Index,
        tuple,
        list,
    ],
)
def test_any_form_of_target_is_matched_with_its_rows(tidy, form):
    y = (tidy.pop("y") > 0).astype(int).set_axis(range(800, 0, -2))
    table = tidy.set_axis(y.index).assign(copy=y)
    assert columns_by_kind(table, form(y)) == {"suspicious": {"copy"}}


def test_a_target_whose_labels_do_not_match_is_paired_by_position_and_says_so(tidy):
    y = tidy.pop("y")
    found = columns_by_kind(tidy.assign(copy=y).set_axis(range(1, 401)), y)
    assert found == {"unaligned": set(), "suspicious": {"copy"}}


def test_a_target_hides_no_column_of_the_same_name(tidy):
    assert suspicious(tidy, np.exp(tidy["y"])) == {"y"}
    assert columns_by_kind(tidy, tidy["y"]) == {}
    numbered = tidy.set_axis(range(3), axis=1)
    assert columns_by_kind(numbered, numbered[2]) == {}


@pytest.fixture
def firms():
    rng = np.random.default_rng(0)
    firm, year = np.divmod(np.arange(200), 20)
    table = pd.DataFrame({"firm": firm, "year": 1990 + year, "staff": rng.integers(20, 40, 200)})
    return table.assign(y=rng.normal(size=10)[firm] + rng.normal(size=200))


def test_firms_by_year_call_for_both_splits(firms):
    assert columns_by_kind(firms, "y") == {"groups": {"firm"}, "time_order": {"year"}}
    report = str(helpers.audit(firms, "y"))
    assert "GroupKFold" in report and "TimeSeriesSplit" in report


def test_an_id_names_groups_only_if_their_targets_are_alike(firms):
    table = firms[["firm", "y"]].rename(columns={"firm": "patient_id"})
    assert columns_by_kind(table, "y") == {"groups": {"patient_id"}}
    assert "groups" not in columns_by_kind(table.assign(y=firms["staff"]), "y")


@pytest.mark.parametrize(
    "form", [pd.Series, lambda days: days.astype(str), lambda days: days.to_period()]
)
def test_dates_in_any_form_call_for_a_split_by_time(tidy, form):
    table = tidy.assign(seen=form(pd.date_range("2020-01-01", periods=len(tidy))))
    assert columns_by_kind(table, "y")["time_order"] == {"seen"}


def test_a_missing_target_is_never_to_be_filled(tidy):
    found = columns_by_kind(tidy.mask(np.eye(400, 3, dtype=bool)), "y")
    assert found == {"missing": {"a", "b"}, "missing_target": {"y"}}


def test_a_rare_class_is_counted_and_not_rounded_to_nothing():
    table = pd.DataFrame({"x": range(3000), "y": ["a"] * 2999 + ["b"]})
    report = " ".join(str(helpers.audit(table, "y")).split())
    assert "in only 1 row (under 0.1%)" in report and "over 99.9%" in report
