"""What `audit` says of lesson 12's traps, and that it is silent on their sound lookalikes."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from support import no_warnings

import helpers
from helpers import agency, raw_files

pytestmark = no_warnings
STYLE = {"sep": ";", "decimal": ",", "thousands": "."}
ROWS = 300
RNG = np.random.default_rng(0)
WEIGHTS = pd.Series(RNG.normal(75, 12, ROWS).round(1))
DAYS = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(RNG.integers(0, 900, ROWS), "D"))
SOME = np.arange(ROWS) % 7 == 0
OTHER = pd.DataFrame({"source": np.where(SOME, "us", "uk"), "y": RNG.normal(size=ROWS)})


def traps(table, target):
    findings = helpers.audit(table, target).findings
    return {found.kind: set(found.columns) for found in findings if found.lesson == "12"}


def cycle(*values):
    return pd.Series(values * ROWS)[:ROWS]


@pytest.mark.parametrize(
    ("column", "kinds"),
    [
        (WEIGHTS.astype(str), "numbers_as_text"),
        (WEIGHTS.astype(str).str.replace(".", ","), "numbers_as_text"),
        ((WEIGHTS * 100).map("${:,.2f}".format), "numbers_as_text"),
        (cycle("1 234,5 €", "99 €"), "numbers_as_text"),
        (cycle("12%", "7.5 %").astype("category"), "numbers_as_text"),
        (WEIGHTS.astype(object).mask(SOME, "?"), "numbers_as_text sentinels"),
        (cycle("70 kg", "154 lbs"), "numbers_as_text mixed_units"),
        (cycle("$70", "€65"), "numbers_as_text mixed_units"),
        (DAYS.astype(str), "dates_as_text"),
        (DAYS.dt.strftime("%d.%m.%Y"), "dates_as_text"),
        (DAYS.dt.strftime("%m/%d/%y %H:%M"), "dates_as_text"),
        (DAYS.dt.strftime("%b %d, %Y"), "dates_as_text"),
        (DAYS.astype(str).mask(SOME, "1900-01-01"), "dates_as_text sentinels"),
        (DAYS.mask(SOME, pd.Timestamp("1970-01-01")), "sentinels"),
        *((WEIGHTS.mask(SOME, code), "sentinels") for code in (0, -1, -999, 999.9, 9999)),
        (WEIGHTS.astype("float32").mask(SOME, np.float32(-99.9)), "sentinels"),
        (cycle(1, 2, 3, 4, 5, 99).astype("Int64"), "sentinels"),
        (cycle(*range(40)).mask(SOME, -1), "sentinels"),
        (cycle("red", "blue", "N/A", " "), "sentinels"),
        (cycle("Leeds", "leeds", "York"), "spellings"),
        (cycle("Old Town", "Old_Town", "Old Town ").astype("category"), "spellings"),
        (WEIGHTS.mask(SOME, WEIGHTS * 2.2046), "mixed_units"),
        (WEIGHTS.mask(np.arange(ROWS) % 5 == 0, WEIGHTS * 1000), "mixed_units"),
        (WEIGHTS, ""),
        (DAYS, ""),
        (np.exp(WEIGHTS / 4), ""),
        (cycle("02134", "90210"), ""),
        (cycle("12 Mill Lane", "3 Elm Road"), ""),
        (cycle("1.2.3", "2.10.1"), ""),
        (cycle("A", "A-", "A+", "NA", "None"), ""),
        (cycle(-1, 0, 1), ""),
        (cycle(-1, 1), ""),
        (WEIGHTS.mask(WEIGHTS > 80, 90).mask(SOME, 0), ""),
        (WEIGHTS.clip(lower=60).mask(SOME, 0), ""),
        (cycle(*range(100)), ""),
        ((WEIGHTS - 70).clip(lower=0), ""),
    ],
)
def test_one_column(column, kinds):
    assert traps(OTHER.assign(x=column), "y") == {kind: {"x"} for kind in kinds.split()}


def test_the_files_of_the_lesson():
    assert traps(pd.read_csv(raw_files.SALES, sep=";"), "price") == {
        "numbers_as_text": {"price"},
        "dates_as_text": {"sold_on"},
        "sentinels": {"frontage"},
        "spellings": {"neighborhood"},
        "mixed_units": {"size"},
    }
    sales = pd.read_csv(raw_files.SALES, **STYLE)
    assert "where office is west" in " ".join(str(helpers.audit(sales, "price")).split())
    joined = sales.merge(pd.read_csv(raw_files.PORCHES))
    assert traps(joined, "price")["repeated_keys"] == {"sale_id"}
    thyroid = traps(pd.read_csv(raw_files.THYROID, header=None), 0)
    assert thyroid["numbers_as_text"] == {1, 15, 17, 19, 21, 23, 25}


def test_the_export_of_the_assignment():
    export = pd.read_csv(raw_files.AGENCY_EXPORT, skiprows=4, **STYLE)
    report = " ".join(str(helpers.audit(export, "price")).split())
    assert "but month first in" in report
    assert traps(export, "price")["mixed_units"] == {"size"}


def test_the_damage_of_lesson_11():
    found = traps(pd.concat(agency.load_incident()), "price")
    assert found == {"spellings": {"neighborhood"}, "mixed_units": {"size"}}


def test_the_sound_tables_raise_no_alarm():
    assert traps(helpers.load_ames(), "price") == {}
    assert traps(helpers.load_thyroid(), "hypothyroid") == {}
    assert traps(helpers.load_spect(), "abnormal") == {}
    for name in ("wine", "breast_cancer", "digits", "iris", "diabetes"):
        assert traps(*getattr(datasets, f"load_{name}")(return_X_y=True)) == {}, name
