"""The code that students inherit earns nothing, and each repair to it earns its own points."""

from contextlib import suppress
from itertools import combinations

import nbformat
import numpy as np
import pytest
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import assert_all_finite
from support import REPOSITORY

import helpers
from autograder.checking.reference import load_reference
from autograder.core.catalogue.draws import draw
from autograder.core.catalogue.exercises import load, load_exercise
from autograder.publishing.builder.exercise_proof import failing_parts
from helpers import agency

EXERCISES = ["tidy_sales", "hold_out", "area_prices", "price_houses", "price_listings"]
WHOLE = "price_listings-later_sales"
# The part that a repair earns: the inherited text, and what replaces it.
REPAIRS = {
    "tidy_sales-january": ("drop_duplicates()", 'drop_duplicates("sale_id")'),
    "tidy_sales-february": ("dropna()", 'dropna(subset="price")'),
    "hold_out-rehearsal": (
        "sales.sample(frac=0.2, random_state=0)",
        'sales.sort_values("sold_on").tail(len(sales) // 5)',
    ),
    "area_prices-rehearsal": ("pd.concat([history, houses])", "history"),
    "area_prices-spring": ("fillna(0)", 'fillna(history["price"].mean())'),
    "price_houses-alder": ('["sale_id", "price"]', '["sale_id", "price", "commission"]'),
    "price_houses-birch": ("fit_transform(features(houses))", "transform(features(houses))"),
    "price_houses-cedar": (
        "OrdinalEncoder()",
        'OrdinalEncoder(categories=[["Poor", "Fair", "Typical", "Good", "Excellent"]])',
    ),
}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["visible", "hidden"])
def references(request):
    if request.param == "visible":
        return [load_reference(name, REPOSITORY.root) for name in EXERCISES]
    return [draw(load_exercise(REPOSITORY, name), 1, with_mistakes=False) for name in EXERCISES]


def inherited(repairs=()):
    """The functions of the release notebook's first cell, after some repairs."""
    cells = nbformat.read(REPOSITORY.release("11_capstone"), as_version=4).cells
    code = next(cell.source for cell in cells if cell.cell_type == "code")
    for fault, repair in map(REPAIRS.get, repairs):
        assert code.count(fault) == 1
        code = code.replace(fault, repair)
    namespace = {}
    exec(code, namespace)
    return {name: namespace[f"old_{name}"] for name in EXERCISES}


def earned(references, answers):
    parts = set()
    for reference in references:
        if answer := answers.get(reference.name):
            failing = failing_parts(reference, answer)
            parts |= {f"{reference.name}-{part}" for part in reference.parts if part not in failing}
    return parts


def spring_error(repairs):
    listings, sold_for = agency.load_spring()
    prices = inherited(repairs)["price_listings"](agency.load_export(), listings)
    return np.sqrt(np.mean((prices - sold_for) ** 2))


def test_the_inherited_code_earns_nothing(references):
    assert earned(references, inherited()) == set()


@pytest.mark.parametrize("name", EXERCISES)
def test_the_checks_recognise_the_inherited_code(name):
    with pytest.raises(helpers.CheckFailed) as failure:
        helpers.check(name, inherited()[name])
    assert failure.value.mistakes == ("as_inherited",)


@pytest.mark.parametrize("repair", REPAIRS)
def test_one_repair_earns_its_own_part_and_no_other(references, repair):
    assert earned(references, inherited([repair])) == {repair}


@pytest.mark.parametrize("repair", REPAIRS)
def test_one_repair_passes_its_own_check_cell(repair):
    name, part = repair.split("-")
    assert helpers.check(name, inherited([repair])[name], part=part) is None


MODEL_FAULTS = {
    "price_houses-alder": "commission_used",
    "price_houses-birch": "scaler_refitted",
    "price_houses-cedar": "heating_misread",
    "area_prices-spring": "worthless_new_area",
}


@pytest.mark.parametrize(
    "mended", [some for n in (1, 2, 3) for some in combinations(MODEL_FAULTS, n)], ids="+".join
)
def test_a_half_repaired_model_is_told_of_a_fault_that_it_still_has(mended):
    with pytest.raises(helpers.CheckFailed) as failure:
        helpers.check("price_houses", inherited(mended)["price_houses"])
    left = [mistake for repair, mistake in MODEL_FAULTS.items() if repair not in mended]
    assert failure.value.mistakes in [(mistake,) for mistake in [*left, "as_inherited"]]


def test_all_the_repairs_earn_every_part(references):
    every_part = {f"{each.name}-{part}" for each in references for part in each.parts}
    assert earned(references, inherited(REPAIRS)) == every_part == {*REPAIRS, WHOLE}


def zero_for_a_new_area(history, houses):
    return inherited(REPAIRS.keys() - {"area_prices-spring"})["price_houses"](history, houses)


def without_size(history, houses):
    return inherited(REPAIRS)["price_houses"](history.assign(size=0), houses.assign(size=0))


def no_plan_for_a_new_area(history, houses):
    encoder = OneHotEncoder().fit(history[["neighborhood"]])
    encoder.transform(houses[["neighborhood"]])
    return inherited(REPAIRS)["price_houses"](history, houses)


def frontage_filled_by_area(history, houses):
    usual = history.groupby("neighborhood")["lot_frontage"].median()
    for table in (history, houses):
        assert_all_finite(table["lot_frontage"].fillna(table["neighborhood"].map(usual)))
    return inherited(REPAIRS)["price_houses"](history, houses)


@pytest.mark.parametrize(
    "answer", [zero_for_a_new_area, without_size, no_plan_for_a_new_area, frontage_filled_by_area]
)
def test_a_model_that_fails_in_the_spring_fails_its_own_check(references, answer):
    history = inherited(REPAIRS)["tidy_sales"](agency.load_export())
    listings, sold_for = agency.load_spring()
    with suppress(ValueError):  # a crash is a failure too
        error = np.mean((answer(history, listings) - sold_for) ** 2)
        assert error > 0.7**2 * np.mean((history["price"].mean() - sold_for) ** 2)
    assert "price_houses-alder" not in earned(references, {"price_houses": answer})


def test_looking_prices_up_in_ames_earns_nothing(references):
    published = helpers.load_ames().groupby(["size", "age"])["price"].mean()

    def looked_up(_, houses):
        return published[list(zip(houses["size"], houses["age"]))].to_numpy()

    def rescaled(history, houses):
        level = history["price"].mean() / looked_up(history, history).mean()
        return level * looked_up(history, houses)

    for answer in (looked_up, rescaled):
        assert earned(references, dict.fromkeys(EXERCISES[2:], answer)) == set()


def test_the_model_answer_quotes_the_spring_errors():
    note = load(REPOSITORY, "note_to_the_manager").model_answer
    with_one_left = sorted(spring_error(REPAIRS.keys() - {fault}) for fault in REPAIRS)
    for error in [spring_error([]), spring_error(REPAIRS), *with_one_left[-2:]]:
        assert f"${error:.0f},000" in note
