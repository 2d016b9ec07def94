"""Lesson 12's files hold the real data that docs/data.md says they do."""

import numpy as np
import pandas as pd
import pytest

import helpers
from autograder.explorers import missingness
from helpers import raw_files


def test_the_sales_are_ames_once_the_staging_is_undone():
    sales, ames = (
        pd.read_csv(raw_files.SALES, sep=";", decimal=",", thousands="."),
        helpers.load_ames(),
    )
    size = sales["size"].mask(sales["office"] == "west", sales["size"] * 10.7639)
    dates = pd.to_datetime(sales["sold_on"], format="%d/%m/%Y")
    assert np.allclose(size, ames["size"], atol=5.4)  # half a square metre
    assert np.allclose(sales[["lot_area", "price"]], ames[["lot_area", "price"]])
    assert (sales["frontage"] == ames["lot_frontage"].fillna(0)).all()
    assert (dates.dt.year == ames["year_sold"]).all()
    assert (dates.dt.month == ames["month_sold"]).all()


def test_the_thyroid_file_is_the_one_behind_the_tidy_table():
    raw, tidy = pd.read_csv(raw_files.THYROID, header=None, na_values="?"), helpers.load_thyroid()
    assert np.array_equal(raw.iloc[:, 1:].isna(), tidy.iloc[:, :-1].isna())
    assert raw[1].equals(tidy["age"].rename(1))


def test_the_explorer_agrees_with_hiding_frontages_at_random():
    known = helpers.load_ames().dropna(subset="lot_frontage")
    frontage, area = known["lot_frontage"], known["lot_area"]
    errors = missingness.outcomes()[0].query("percent == 80").set_index("kind")
    rng, bands = np.random.default_rng(0), pd.qcut(area, 10, labels=False)
    uppers = [rng.random(len(known)) < 0.5, area > area.median(), frontage > frontage.median()]
    for kind, upper in zip(missingness.KINDS, uppers):
        trials = []
        for _ in range(30):
            seen = frontage.mask(rng.random(len(known)) < np.where(upper, 0.8, 0.1))
            trials.append([seen.mean(), seen.groupby(bands).transform("mean").mean()])
        shown = errors.loc[kind, ["dropped", "filled"]].tolist()
        assert shown == pytest.approx(np.mean(trials, axis=0) - frontage.mean(), abs=0.6)
