"""The numbers stored in the explorers of lessons 13 and 14, against scikit-learn."""

import json
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score, root_mean_squared_error
from sklearn.model_selection import KFold

import helpers
from autograder.explorers import clipping, winners_curse
from helpers.exploring import FOLDER


def stored(explorer, table, index):
    tables = json.loads((FOLDER / f"{explorer}.json").read_bytes())["data"]
    text = next(entry["values"] for entry in tables if entry["name"] == table)
    return pd.read_csv(StringIO(text), index_col=index)


@pytest.mark.parametrize(("percent", "logged"), [(0, 1), (1, 1), (20, 0)])
def test_clipping(percent, logged):
    sales = helpers.load_ames()
    X, y = sales[clipping.FEATURES].astype(float), sales["price"]
    transform = {"func": np.log, "inverse_func": np.exp} if logged else {}
    model, predicted = TransformedTargetRegressor(LinearRegression(), **transform), np.zeros(len(y))
    for train, test in KFold(5, shuffle=True, random_state=0).split(X):
        low, high = (X.iloc[train].quantile(q / 100) for q in (percent, 100 - percent))
        Z = X.clip(low, high, axis=1) if percent else X
        predicted[test] = model.fit(Z.iloc[train], y.iloc[train]).predict(Z.iloc[test])

    row = stored("clipping", "errors", ["percent", "logged"]).loc[percent, logged]
    expected = [root_mean_squared_error(y, predicted), np.median(abs(y - predicted))]
    assert [row["rmse"], row["median"]] == pytest.approx(expected, rel=1e-4)


def test_the_checklists_are_scored_by_roc_auc():
    ratings, ill = np.random.default_rng(0).integers(0, 6, (40, 3)), np.arange(40) < 30
    expected = [roc_auc_score(ill, column) for column in ratings.T]
    assert winners_curse.aucs(ratings[ill], ratings[~ill]) == pytest.approx(expected)


def test_the_curse_grows_with_candidates_and_shrinks_with_patients():
    means = stored("winners_curse", "means", ["candidates", "patients"])
    gap = (means["promised"] - means["delivered"]).unstack()
    assert gap.loc[1].abs().max() < 0.015
    assert gap[60].is_monotonic_increasing
    assert gap.loc[200].is_monotonic_decreasing
