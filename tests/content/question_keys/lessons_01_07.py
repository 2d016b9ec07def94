"""Second computations of the keys. Where they can, they run what the question describes."""

import re
from functools import cache

import numpy as np
from scipy.spatial.distance import seuclidean
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor


def column(values):
    return np.array(values, dtype=float).reshape(-1, 1)


def scaled(scaler, train, value):
    return scaler.fit(column(train)).transform([[value]]).item()


def rate_at_which_descent_diverges(curvatures):
    """By bisection: does a step take some direction further from the bottom?"""
    safe, unsafe = 0, 1e4
    for _ in range(50):
        rate = (safe + unsafe) / 2
        if any(abs(1 - rate * curvature) > 1 for curvature in curvatures):
            unsafe = rate
        else:
            safe = rate
    return safe


def z_score_of_new_value(q):
    return scaled(StandardScaler(), q.list_after("training values"), q.after("has the value"))


def largest_safe_rate(q):
    return rate_at_which_descent_diverges(q.list_after("Hessian"))


def rate_from_path(q):
    first, second = q.plots[0].curves[0].y[:2]
    rate = (first - second) / (q.after("λ =") * (first - q.after("at w =")))
    return f"α = {round(rate, 6):g}"


def find_the_leak(q):
    return q.line_with(r'houses\["price"\]|frac=2|houses, houses|houses\.groupby|s\(houses')


def scaler_refitted_on_batch(q):
    z = scaled(StandardScaler(), q.list_after("the sizes"), q.after("house of size"))
    return q.after("price =") + q.after("+") * z


def target_code_without_leak(q):
    table = q.table.set_index("House")
    means = table.query("Set == 'training'").groupby("Agent")["Price"].mean()
    house = table.loc[q.after("agent of house")]
    assert house["Set"] == "test"
    return means[house["Agent"]]


def constant_column_changes(q):
    old, weight, new = q.after("`fee` is"), q.after("starts at"), q.numbers[4]
    return weight * scaled(StandardScaler(), [old] * 9, new)


def rare_flag_z_score(q):
    flags = np.arange(q.after("set of")) < q.after("is 1 for")
    return scaled(StandardScaler(), flags, 1)


def epsilon_misjudges(q):
    table = q.table
    wrong = (table["Smallest"] == table["Largest"]) != (table["Computed σ"] < q.after("below"))
    (name,) = list(table["Column"][wrong]) or ["It is right"]
    return name


def nearest_after_scaling(q):
    new, past = q.numbers[:2], q.table.set_index("Customer")
    variances = np.square([q.after("deviation is"), q.after("for spending and")])
    return past.apply(lambda row: seuclidean(row, new, variances), axis=1).idxmin()


@cache
def depends_on_units(description):
    models = {
        "tree|forest": DecisionTreeRegressor(max_depth=3, random_state=0),
        "least squares": LinearRegression(),
        "k-n": KNeighborsRegressor(),
        "ridge": Ridge(),
        "lasso": Lasso(0.1),
        "support vector": SVR(),
    }
    scalers = {
        "z-scores": StandardScaler(),
        "min-max": MinMaxScaler(),
        "centring": StandardScaler(with_std=False),
    }
    steps = [s for words, s in (scalers | models).items() if re.search(words, description.lower())]
    X = np.random.default_rng(0).normal(size=(60, 3))
    before, after = (
        make_pipeline(*steps).fit(table[:40], X[:40].sum(axis=1)).predict(table[40:])
        for table in (X, X * [1000, 1, 1])
    )
    return not np.allclose(before, after)


def model_that_notices_units(q):
    (option,) = [o for o in q.options if depends_on_units(o) == ("**change**" in q.text)]
    return option


def intercept_in_real_units(q):
    table, z = q.table, np.array([[0, 0], [1, 0], [0, 1]])
    raw = z * table["σ"].to_numpy() + table["Mean"].to_numpy()
    prices = q.after("intercept is") + z @ table["Weight on z-score"]
    return LinearRegression().fit(raw, prices).intercept_


def slope_from_costs(q):
    along = q.find(r"along (w.)")
    other = {"w₁": "w₂", "w₂": "w₁"}[along]
    table = q.table
    line = table[table[other] == q.after(f"{other} =")].sort_values(along)
    return np.gradient(line["J"], line[along])[1]


def errors_of_exact_fit(q):
    # Any program's errors are some line minus the targets, so fitting them leaves the exact ones.
    table = q.table
    x, errors = table.pop("x"), table["Program 1"]
    exact = errors - np.polyval(np.polyfit(x, errors, 1), x)
    (name,) = [name for name in table if np.allclose(table[name], exact)]
    return name


def weight_of_copied_column(q):
    weight, factor, kept = q.numbers[:3]
    x = np.arange(1, 5)
    return np.linalg.lstsq(column(factor * x), weight * x - kept * x)[0].item()


def rate_after_unit_change(q):
    x = np.sqrt(2 / q.after("learning rate"))
    if "**feature**" in q.text:
        x = x * q.after(" by ") if "multiplied" in q.text else x / q.after(" by ")
    return rate_at_which_descent_diverges([x * x])


def step_that_stops(q):
    slopes = q.table.set_index("Steps")
    return slopes.index[(slopes.abs() < q.after("tolerance")).all(axis=1)][0]


def min_max_with_outlier(q):
    smallest, largest, value, outlier = q.numbers[:4]
    size = MinMaxScaler().fit(column([smallest, largest])).inverse_transform([[value]]).item()
    return scaled(MinMaxScaler(), [smallest, largest, outlier], size)


def impute_then_scale(q):
    train = q.find(r"column: (.*?)\.").replace("missing", "nan").split(", ")
    return scaled(make_pipeline(SimpleImputer(strategy="median"), MinMaxScaler()), train, np.nan)


def second_encoder(q):
    train, test = (
        OneHotEncoder().fit([[street] for street in streets.split(", ")])
        for streets in re.findall(r"rows: (.*)", q.text)
    )
    return train.inverse_transform(test.transform([[q.find(r"house is in (\w+)")]])).item()


def find_the_preparation_fault(q):
    no_imputer, encoded_numbers = r"^numbers(?!.*Imputer)", "^numbers.*OneHot"
    false_order = r'^ranks(?!.*("Poor", "Fair", "Good"|"Good", "Fair", "Poor"))'
    faults = [no_imputer, encoded_numbers, false_order, "^places(?!.*ignore)", r"fit\w*\(new"]
    return q.line_with("|".join(faults))
