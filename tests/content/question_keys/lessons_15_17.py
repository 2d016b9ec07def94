"""Second computations of the keys. Where they can, they run what the question describes."""

from itertools import product

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import TargetEncoder


def rows_left_by_dropna(q):
    """Over every pattern of present and missing values."""
    missing = q.table.set_index("Column")["Missing (%)"] / 100
    needed = missing.index != q.find(r"column `(\w+)`")
    chance = sum(
        np.where(present, 1 - missing, missing).prod()
        for present in product([True, False], repeat=4)
        if np.array(present)[needed].all()
    )
    return q.numbers[0] * chance


def spread_after_filling(q):
    known, missing, mean, sigma = q.numbers[:4]
    values = [mean - sigma, mean + sigma] * int(known / 2) + [np.nan] * int(missing)
    return SimpleImputer().fit_transform(np.reshape(values, (-1, 1))).std()


def find_the_imputation_fault(q):
    return q.line_with(r"^test = .*(dropna|notna)|\+ \['price'\]|\[KNNImputer")


def code_after_smoothing(q):
    rows = [
        (shop, int(order < returned))
        for shop, orders, returned in q.table.to_numpy()
        for order in range(orders)
    ]
    shops, targets = zip(*rows)
    encoder = TargetEncoder(smooth=q.after("adds")).fit(np.reshape(shops, (-1, 1)), targets)
    return encoder.transform([[q.find(r"code of shop (\w)")]]).item()


def code_from_other_folds(q):
    table = q.table.set_index("Row")
    row = table.loc[q.after("give to row")]
    others = table[table["Fold"] != row["Fold"]]
    return others.groupby("Driver")["Minutes"].mean()[row["Driver"]]


def categories_that_merge(q):
    table, city = q.table.set_index("City"), q.find(r"apart from (\w+)")
    kind = q.find(r"one-hot encoding with (\w+)")
    if kind == "hashing":
        codes = table["Hash"] % q.after("hashing into")
    else:
        ranks = table.index.to_series().rank()
        codes = {"frequency": table["Rows"], "the": table["Mean price"], "ordinal": ranks}[kind]
    (same,) = list(codes.index[codes == codes[city]].drop(city)) or ["No city"]
    return same


def newest_usable_mean(q):
    ahead, window = map(int, q.numbers[:2])
    sales = q.table.set_index("Day")["Sales"]
    return sales.shift(ahead).rolling(window).mean()[q.after("target is the sales of day")]


def distance_on_the_clock(q):
    hours = pd.Series([*q.list_after("have the hours"), q.after("with the hour")])
    waves = [wave for wave in (np.sin, np.cos) if f"\\{wave.__name__}" in q.text]
    X = np.column_stack([wave(2 * np.pi * hours / 24) for wave in waves] or [hours])
    return hours[np.linalg.norm(X[:-1] - X[-1], axis=1).argmin()]


def find_the_look_ahead(q):
    return q.line_with(r"interpolate|bfill|shift\(-|\]\.rolling\(\d+\)\.mean\(\)$|KFold")
