"""What each explorer prints after its controls move, against NumPy or scikit-learn."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn import metrics, preprocessing
from sklearn.datasets import load_wine
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import (
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
    train_test_split,
)
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from support import need

import helpers
from autograder.explorers import leakage
from helpers.exploring import FIT_JUPYTERLAB, FOLDER
from helpers.new_york import load_flights

X, y = helpers.load_houses()
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
# One control at a time, as a reader moves them: a value that fails to follow then shows.
MOVE = """async ([spec, settings]) => {
    const {view} = await vegaEmbed("div", spec, {mode: "vega"});
    for (const [name, value] of settings) await view.signal(name, value).runAsync();
    return [...document.querySelectorAll("svg text")].map(text => text.textContent);
}"""


@pytest.fixture(scope="module")
def shown(browser):
    page = browser.new_page()
    page.set_content("<div></div>")
    page.add_script_tag(content=need("vl_convert").javascript_bundle())

    def lines(name, **settings):
        spec = json.loads((FOLDER / f"{name}.json").read_bytes())
        texts = page.evaluate(MOVE, [spec, [list(item) for item in settings.items()]])
        return "\n".join(texts).replace("−", "-")

    return lines


@pytest.mark.parametrize(("alpha", "spread"), [(0.2, 3), (1, 1), (0.02, 4.5), (0.23, 3)])
def test_learning_rate(shown, alpha, spread):
    Z, price = preprocessing.scale(X[:, [0, 3]]) * [spread, 1], y - y.mean()
    hessian = Z.T @ Z / len(Z)
    least = np.mean((LinearRegression().fit(Z, price).predict(Z) - price) ** 2)
    w, costs = np.zeros(2), []
    for _ in range(200):
        costs.append(np.mean((Z @ w - price) ** 2))
        w -= alpha * Z.T @ (Z @ w - price) / len(Z)
    steps = np.argmax(np.array(costs) <= 1.01 * least)

    text = shown("learning_rate", alpha=alpha, spread=spread)
    assert f"κ = {np.linalg.cond(hessian):.1f}" in text
    assert f"Critical α = {2 / np.linalg.eigvalsh(hessian).max():.3f}" in text
    assert ("Diverges" if costs[-1] > costs[0] else f"lowest cost: {steps}\n") in f"{text}\n"


@pytest.mark.parametrize(("added", "houses"), [(20_000, 2930), (7000, 30)])
def test_outlier(shown, added, houses):
    before = X[:houses, 0]
    after = np.append(before, added)

    def iqr(sizes):
        return np.ptp(np.percentile(sizes, [25, 75]))

    text = shown("outlier", added=added, houses=houses)
    kept = [spread(before) / spread(after) for spread in (np.ptp, np.std, iqr)]
    assert "min-max {:.0%}, z-score {:.0%}, robust {:.0%}".format(*kept) in text
    z, robust = (added - after.mean()) / after.std(), (added - np.median(after)) / iqr(after)
    assert f"min-max 1.0, z-score {z:.1f}, robust {robust:.1f}" in text


@pytest.mark.parametrize("power", [1.25, 2.5])
def test_knn_units(shown, power):
    wines = load_wine(as_frame=True)
    seen = wines.data[["proline", "flavanoids"]] / [10**power, 1]
    accuracy = cross_val_score(KNeighborsClassifier(5), seen, wines.target, cv=FOLDS).mean()
    assert f"accuracy: {accuracy:.1%}" in shown("knn_units", power=power)


@pytest.mark.parametrize(("model", "power"), [(Ridge, 2.75), (Lasso, 0.25)])
def test_penalty(shown, model, power):
    text = shown("penalty", power=power, kind=model.__name__.lower())
    expected = []
    for table in (X, preprocessing.scale(X)):
        kept = model(10**power, tol=1e-10).fit(table, y).coef_
        kept /= LinearRegression().fit(table, y).coef_
        expected.append("size {:.0%}, bedrooms {:.0%}, floors {:.0%}, age {:.0%}".format(*kept))
    assert re.findall(r"size .*%", text) == expected


@pytest.mark.parametrize(("power", "panels"), [(-1, 0), (3.5, 1), (4.5, 2), (11, 0)])
def test_a_share_outside_0_to_100_percent_is_explained(shown, power, panels):
    text = shown("penalty", power=power)
    shares = [re.findall(r"(-?\d+)%", line) for line in re.findall(r"size .*%", text)]
    assert sum(any(not 0 <= int(share) <= 100 for share in row) for row in shares) == panels
    assert text.count("to replace a correlated feature") == panels


def test_the_leakage_experiment_is_the_one_that_scikit_learn_would_run():
    rng = np.random.default_rng(1)
    ames = helpers.load_ames().sample(180, random_state=1).reset_index(drop=True)
    price, usual = ames["price"], ames[helpers.HOUSE_FEATURES].to_numpy(float)
    frontage, place = ames[["lot_frontage"]].to_numpy(), ames["neighborhood"]
    noise = rng.normal(size=(180, 200))
    sales = {"price": price.to_numpy(), "usual": usual, "frontage": frontage.ravel()}
    errors = leakage.errors(sales | {"place": pd.factorize(place)[0], "noise": noise}, 80)

    for leaks, result in enumerate(errors):
        scaler, imputer, encoder, selector = (slice(60 + 20 * int(d)) for d in f"{leaks:04b}")
        means = price[encoder].groupby(place[encoder]).mean()
        table = np.column_stack([
            usual,
            SimpleImputer().fit(frontage[imputer]).transform(frontage),
            place.map(means).fillna(price[encoder].mean()),
            SelectKBest(f_regression, k=5).fit(noise[selector], price[selector]).transform(noise),
        ])  # fmt: skip
        Z = preprocessing.StandardScaler().fit(table[scaler]).transform(table)
        misses = abs(Ridge().fit(Z[:60], price[:60]).predict(Z) - price)
        assert result == pytest.approx([misses[60:80].mean(), misses[80:].mean()])


@pytest.mark.parametrize(
    ("step", "flatters"),
    [("scaler", False), ("imputer", False), ("encoder", True), ("selector", True)],
)
def test_only_the_leaks_that_see_the_price_flatter(shown, step, flatters):
    text = shown("leakage", **{"size": 40, "scaler": False} | {step: True})
    reported, true = (int(n.replace(",", "")) for n in re.findall(r": \$([\d,]+)", text))
    assert true - reported > 3000 if flatters else abs(true - reported) < 500


def test_threshold(shown):
    records = helpers.load_thyroid().drop_duplicates()
    ill = records.pop("hypothyroid") == 1
    steps = SimpleImputer(strategy="median"), preprocessing.StandardScaler()
    model = make_pipeline(*steps, LogisticRegression(max_iter=1000))
    scores = cross_val_predict(model, records, ill, cv=FOLDS, method="predict_proba")[:, 1]
    for threshold, prevalence in [(0.5, 30), (0.2, 0.4)]:
        weights = np.where(ill, prevalence / ill.sum(), (100 - prevalence) / (~ill).sum()) * 100
        text = shown("threshold", threshold=threshold, prevalence=prevalence)
        for name in ("Accuracy", "Precision", "Recall"):
            score = getattr(metrics, f"{name.lower()}_score")
            assert f"{name} {score(ill, scores >= threshold, sample_weight=weights):.1%}" in text
        matrix = metrics.confusion_matrix(ill, scores >= threshold, sample_weight=weights)
        assert re.findall(r"([\d,]+)\n.*\([TF][NP]\)", text) == [f"{n:,.0f}" for n in matrix.flat]
        assert "rounded to whole people" in text


@pytest.mark.parametrize(("alpha", "prior"), [(1, 0.65), (0.3, 0.1), (6, 0.9)])
def test_smoothing(shown, alpha, prior):
    # Lesson 09's tally: for each finding, the patients at each level with flu, then without.
    tally = [([0, 8, 5], [7, 0, 0]), ([0, 4, 9], [4, 3, 0]), ([0, 13], [6, 1]), ([2, 11], [6, 1])]
    patients = np.column_stack(
        [np.concatenate([np.repeat(range(len(n)), n) for n in finding]) for finding in tally]
    )
    model = CategoricalNB(alpha=alpha, class_prior=[1 - prior, prior])
    flu = model.fit(patients, [1] * 13 + [0] * 7).predict_proba([[2, 1, 0, 1]])[0, 1]
    findings = {"temperature": "high", "cough": "mild", "headache": "no"}
    assert f"flu: {flu:.5f}" in shown("smoothing", alpha=alpha, prior=prior, **findings)


def test_without_smoothing_a_patient_can_be_impossible(shown):
    assert "both scores are 0" in shown("smoothing", alpha=0, temperature="normal")


@pytest.mark.parametrize("threshold", [500, 1300, 2225])
def test_split(shown, threshold):
    left, two_floors = X[:, 0] <= threshold, X[:, 2] == 2
    text = shown("split", threshold=threshold)
    gain = metrics.mutual_info_score(left, two_floors) / np.log(2)
    assert f"Information gain: {gain:.3f} bits" in text
    # The Gini impurity of two classes is twice the variance of the label.
    after = sum(side.mean() * two_floors[side].var() for side in (left, ~left))
    assert f"Gini gain: {2 * (two_floors.var() - after):.3f}" in text
    assert f"so entropy {entropy(np.bincount(two_floors[left]), base=2):.3f} bits" in text


def test_it_fits_a_narrow_cell_and_keeps_the_arrow_keys(browser):
    """In a stand-in for JupyterLab, which has these classes and takes the keys at the document."""
    page = browser.new_page(viewport={"width": 1024, "height": 800})
    page.set_content(
        f'<p style="width: 560px" class="jp-RenderedVega5"><span></span></p>{FIT_JUPYTERLAB}'
        "<script>document.onkeydown = event => event.preventDefault()</script>"
    )
    page.add_script_tag(content=need("vl_convert").javascript_bundle())
    spec = json.loads((FOLDER / "threshold.json").read_bytes())
    page.evaluate("async spec => { await vegaEmbed('span', spec, {mode: 'vega'}) }", spec)
    assert page.locator("svg.marks").bounding_box()["width"] == 560
    slider = page.locator("input[name=threshold]")
    slider.press("ArrowRight")
    assert slider.input_value() == "0.51"


def test_an_unknown_explorer_lists_the_known_ones():
    with pytest.raises(ValueError, match="no explorer 'outliers'.*outlier, penalty"):
        helpers.explore("outliers")


def test_an_explorer_built_in_the_course_folder_is_found(tmp_path, monkeypatch, capsys):
    (tmp_path / "course.py").touch()
    for folder in ("references", "explorers"):
        (tmp_path / "helpers" / folder).mkdir(parents=True)
    for name in ("mine", "outlier"):
        (tmp_path / f"helpers/explorers/{name}.json").write_text(f'{{"description": "my {name}"}}')
        (tmp_path / f"helpers/explorers/{name}.png").touch()
    monkeypatch.chdir(tmp_path)
    helpers.explore("mine")
    helpers.explore("outlier")
    printed = capsys.readouterr().out
    assert "my mine" in printed and "my outlier" in printed


@pytest.mark.parametrize(
    ("column", "target", "step", "m"), [("aircraft", "late", 5, 30), ("flight", "minutes", 1, 0.3)]
)
def test_target_encoding(shown, column, target, step, m):
    train, test = train_test_split(load_flights(), test_size=0.25, random_state=0)
    encoder = preprocessing.TargetEncoder(smooth=m, target_type="continuous")
    codes = encoder.fit(train[[column]], train[target]).transform(test[[column]])
    rmse = metrics.root_mean_squared_error(test[target], codes)

    text = shown("target_encoding", step=step, column=column, target=target)
    assert f"m = {m}: RMSE {rmse:#.3g}" in text
    assert f"1 row {1 / (1 + m):.0%}" in text
