"""Second computations of the keys. Where they can, they run what the question describes."""

from io import StringIO
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import precision_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.tree import DecisionTreeClassifier


def precision_at_new_prevalence(q):
    counts, share = q.table.set_index("People").to_numpy(), q.after("used where") / 100
    weights = counts / counts.sum(axis=1, keepdims=True) * [[1 - share], [share]]
    return precision_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=weights.ravel())


def threshold_with_lowest_cost(q):
    ill, miss, alarm = q.numbers[:3]
    table = q.table.set_index("Threshold")
    return (miss * (ill - table["Ill and flagged"]) + alarm * table["Healthy and flagged"]).idxmin()


def threshold_from_curves(q):
    (recall,) = [curve for curve in q.plots[0].curves if curve.y[0] == 1]
    target = q.after("at least") / 100
    return max(o for o in q.options if np.interp(float(o), recall.x, recall.y) >= target)


def posterior_with_smoothing(q):
    table = q.table
    levels, flu = np.tile([0, 1, 2], 2)[:, None], np.repeat([1, 0], 3)
    model = CategoricalNB(alpha=q.after("α ="))
    model.fit(levels, flu, sample_weight=[*table["Flu"], *table["Not flu"]])
    return model.predict_proba([[list(table["Cough"]).index(q.find(r"\*\*(\w+)"))]])[0, 1]


def posterior_at_new_prior(q):
    old, posterior, new = q.numbers[:3]
    flu, not_flu = posterior / old * new, (1 - posterior) / (1 - old) * (1 - new)
    return flu / (flu + not_flu)


def clue_counted_again(q):
    rows = ["fever", "cough"] + [q.find(r"column for (\w+)")] * int(q.after("appears") - 1)
    prior = q.after("prior of")
    scores = q.table.set_index("Clue").loc[rows].prod().to_numpy() * [prior, 1 - prior]
    return scores[0] / scores.sum()


def gini_gain_of_split(q):
    counts = q.table.set_index("Child").to_numpy().ravel()
    model = DecisionTreeClassifier().fit([[0], [0], [1], [1]], [0, 1, 0, 1], sample_weight=counts)
    return model.tree_.compute_feature_importances(normalize=False).item()


def depth_from_curves(q):
    curves = q.plots[0].curves
    sign = 1 if "accuracy" in q.text else -1
    held_out = min((sign * curve.y for curve in curves), key=sum)
    return curves[0].x[held_out.argmax()]


def threshold_after_transform(q):
    table = q.table
    values = table[["Weight"]].apply("sqrt" if "square root" in q.text else "log")
    return DecisionTreeClassifier().fit(values, table["Class"]).tree_.threshold[0]


def cause_from_residuals(q):
    residuals = q.plots[0].curves[0].y
    has_step = np.abs(np.diff(residuals)).max() > 30
    predicts_too_low = residuals[-10:].mean() > 0
    if has_step:
        word = "smaller" if predicts_too_low == ("**positive**" in q.text) else "larger"
    else:
        word = "risen" if predicts_too_low else "fallen"
    return next(option for option in q.options if word in option)


def column_that_shifted(q):
    table = q.table.set_index("Column")
    return ((table["New mean"] - table["Training mean"]) / table["Training σ"]).abs().idxmax()


def houses_without_price(q):
    houses, rows, twice, thrice = map(int, q.numbers[:4])
    repeated = [*range(twice)] * 2 + [*range(twice, twice + thrice)] * 3
    ids = repeated + [twice + thrice + n for n in range(rows - len(repeated))]
    return len(set(range(houses)) - set(ids))


def rows_after_join(q):
    each = np.repeat(*q.table.to_numpy().T)
    sales = pd.DataFrame({"sale_id": range(len(each))})
    ids = [*np.repeat(sales["sale_id"], each), *[-1] * int(q.after("also has"))]
    return len(sales.merge(pd.DataFrame({"sale_id": ids}), how=q.find(r'how="(\w+)')))


def mean_without_sentinel(q):
    rows, unknown, sentinel, mean = q.numbers[:4]
    return sentinel + (mean - sentinel) / (1 - unknown / rows)


def why_values_are_missing(q):
    """Simulates the cause, and measures each method's bias."""
    rng = np.random.default_rng(0)
    other = rng.normal(size=20_000)
    value = other + rng.normal(size=len(other))
    cause = rng.normal(size=len(other))
    if "lottery" not in q.text:
        is_itself = q.find(r"when the ([\w ]+?) was") == q.find(r", the ([\w ]+?) is missing")
        cause += value if is_itself else other
    known = cause < 1
    filled = np.where(known, value, np.polyval(np.polyfit(other[known], value[known], 1), other))
    unbiased = tuple(abs(kept.mean() - value.mean()) < 0.05 for kept in (value[known], filled))
    return {(True, True): "Both", (False, True): "Only filling", (False, False): "Neither"}[
        unbiased
    ]


def find_the_misreading(q):
    """Runs the listing, and sees which column comes out wrong."""
    file, read_csv = q.text.split("```")[1], pd.read_csv
    names = {"pd": pd}
    with patch("pandas.read_csv", lambda _, **options: read_csv(StringIO(file), **options)):
        try:
            exec("\n".join(q.code), names)
        except ValueError:
            return q.line_with("to_datetime")
    sales = names["sales"]
    symptoms = {
        "decimal": sales["price"].dtype != float,
        "dtype": len(str(sales["postcode"][0])) != 5,
        "na_values": sales.isna().sum().tolist() != [0, 0, 0, 1, 0],
    }
    return q.line_with("|".join(word for word in symptoms if symptoms[word]) or "^$")


def robust_score_of_outlier(q):
    prices = q.list_after("prices:")
    return (max(prices) - np.median(prices)) / (1.4826 * stats.median_abs_deviation(prices))


def prediction_from_log_target(q):
    return stats.gmean(q.list_after("the prices"))


def find_the_outlier_fault(q):
    not_in_dollars = r"^errors.*np\.log"
    return q.line_with(rf"^train = houses|^test =.*limit|test\[columns\]\.quant|{not_in_dollars}")


def transform_from_figure(q):
    before, after = q.plots[0].curves[0].x, q.plots[0].curves[0].y
    results = {
        "Z-scores": stats.zscore(before),
        "Min-max": np.interp(before, [before.min(), before.max()], [0, 1]),
        "Clipping": np.clip(before, after.min(), after.max()),
        "A natural logarithm": np.log(before),
        "A quantile": (stats.rankdata(before) - 1) / (len(before) - 1),
    }
    (name,) = [name for name in results if np.allclose(results[name], after)]
    return name


def gain_beyond_noise(q):
    splits, train, test = q.numbers[:3]
    table = q.table.set_index("Model")
    variances = table["Standard deviation of its gains"] ** 2 * (1 / splits + test / train)
    (model,) = list(table.index[table["Mean gain"] ** 2 > 4 * variances]) or [None]
    return f"Only that of model {model}" if model else "None"


def folds_for_real_use(q):
    if "next year" in q.text:
        return "`TimeSeriesSplit`"
    return "`GroupKFold`" if "not in the table" in q.text else "`KFold`"


def find_the_tuning_fault(q):
    copies_test_rows = r"oversample\((patients|rows|test)\)"
    return q.line_with(rf"{copies_test_rows}|^best.*test|^print.*validation")
