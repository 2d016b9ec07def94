from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, agreement, score_case
from autograder.inputs.batches import shuffled


def rehearse_new_buildings(flats: Table) -> Array:
    """Predict each flat's rent with a model that has seen no rent from its building."""
    buildings = flats.groupby(["street", "number"]).ngroup()
    prepare = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["street"]), ("passthrough", ["size"])
    )
    model = make_pipeline(prepare, Ridge())
    return cross_val_predict(model, flats, flats["rent"], cv=GroupKFold(), groups=buildings)


exercise = Exercise(
    rehearse_new_buildings,
    title="Cross-validation for new buildings",
    statement="""
        `flats` is a DataFrame of about 130 invented flats (apartments). Its columns are `street`,
        `number`, `size` and `rent`. `number` is the number of the building in its street.

        An agency wants to predict the rents of flats in buildings that are new to it. These
        buildings are in streets that it already knows. Use cross-validation to test a model for
        this situation.

        For each flat, return the rent that is predicted when the flat is in the test fold, shape
        `(len(flats),)`. You may use any model and any folds. Your function must meet two
        requirements:

        - **It predicts well.** Its RMSE is at most 60% of the standard deviation of the rents. The
          size affects the rent. The street may affect it too.
        - **It tests on new buildings.** If we change the rents in one building, the predictions for
          that building do not change. If you use anything random, fix its seed.
    """,
    results=[Result("rents")],
    hints=[
        "What will be new in real use? No single column of the table identifies it.",
        """A street and a number together identify a building. All flats of a building must be in
        the same fold. Each street must be in several folds.""",
        """Make one label for each pair of street and number. Build a pipeline with the one-hot
        encoded street, the size and a linear model. Get cross-validated predictions with a grouped
        splitter, and pass your labels as the groups.""",
    ],
    reasoning="""
        If the groups are smaller than a building, the rents of that building leak into its
        predictions. If the groups are whole streets, the model cannot learn about the street. The
        agency does know the street, so that test would be too difficult.
    """,
    slow=True,
)

STREETS = ["Canal Street", "Hill Road", "Mill Lane", "Park Row"]
BUILDINGS, SHARE = 8, 0.6


def _flats(rng: Rng, premium: float) -> Table:
    buildings = len(STREETS) * BUILDINGS
    numbers = [rng.choice(np.arange(1, 13), BUILDINGS, replace=False) for _ in STREETS]
    building = np.repeat(np.arange(buildings), rng.integers(3, 6, buildings))
    street, size = building // BUILDINGS, rng.integers(400, 1100, len(building))
    worth = (
        rng.permutation([-1, -1, 1, 1])[street] * premium + rng.normal(0, 35, buildings)[building]
    )
    rent = (700 + 1.1 * size + worth + rng.normal(0, 20, len(size))).round()
    address = {"street": np.array(STREETS)[street], "number": np.ravel(numbers)[building]}
    return shuffled(rng, address | {"size": size, "rent": rent})


def _predicted_well(flats: Table, note: str) -> Cases:
    yield score_case(flats, truth=flats["rent"], limit=SHARE * flats["rent"].std(), note=note)


@exercise.part("the size affects the rent")
def by_size(rng: Rng) -> Cases:
    return _predicted_well(_flats(rng, premium=0), "all streets cost the same")


@exercise.part("the street affects the rent")
def by_street(rng: Rng) -> Cases:
    return _predicted_well(_flats(rng, premium=350), "two streets are much more expensive")


@exercise.part("a building's own rents are not used", points=2)
def unseen(rng: Rng) -> Cases:
    flats = _flats(rng, premium=0)
    address = flats.groupby(["street", "number"]).size().idxmax()
    inside = (flats["street"] == address[0]) & (flats["number"] == address[1])
    flats = pd.concat([flats[inside][:1], flats[~inside], flats[inside][1:]])
    inside = inside.loc[flats.index]
    yield from _predicted_well(flats, "all streets cost the same")
    yield agreement(
        [flats],
        [flats.assign(rent=flats["rent"] + 2000 * inside)],
        rows=np.flatnonzero(inside),
        second_rows=np.flatnonzero(inside),
        note=f"the flats of {address[1]} {address[0]}, before and after their rents rise",
    )


def _columns(flats: Table) -> Array:
    return pd.get_dummies(flats[["size", "street"]]).to_numpy(float)


def _predict(flats: Table, cv: Any, groups: Table = None, X: Any = None) -> Array:
    X = _columns(flats) if X is None else X
    return cross_val_predict(Ridge(), X, flats["rent"].to_numpy(), cv=cv, groups=groups)


def _addresses(flats: Table) -> Table:
    return flats["number"].astype(str) + " " + flats["street"]


@exercise.right
def one_building_at_a_time(flats: Table) -> Array:
    X, rents, addresses = _columns(flats), flats["rent"].to_numpy(), _addresses(flats).to_numpy()
    predictions = np.zeros(len(flats))
    for address in set(addresses):
        new = addresses == address
        predictions[new] = X[new] @ np.linalg.lstsq(X[~new], rents[~new])[0]
    return predictions


@exercise.right
def neighbours_in_shuffled_groups(flats: Table) -> Array:
    X, cv = _columns(flats) / [300, 1, 1, 1, 1], GroupKFold(shuffle=True, random_state=1)
    return cross_val_predict(
        KNeighborsRegressor(), X, flats["rent"], cv=cv, groups=_addresses(flats)
    )


SECTION = "Folds that resemble real use"


@exercise.mistake(
    """The predictions for a building change when its own rents change. Are its flats in different
    folds? You need both a grouped splitter and `groups`. With `cv=5`, the groups are ignored.
    (Folds or a model with no seed can also cause this.)""",
    section=SECTION,
    by_symptom=True,
)
def ungrouped_folds(flats: Table) -> Array:
    return _predict(flats, KFold())


@exercise.mistake(
    """Do you hold out whole streets? The agency knows the streets, so that test is more difficult
    than real use. Hold out buildings.""",
    section=SECTION,
)
def grouped_by_street(flats: Table) -> Array:
    return _predict(flats, GroupKFold(len(STREETS)), flats["street"])


@exercise.variant(of=grouped_by_street)
def more_folds_than_streets(flats: Table) -> Array:
    return _predict(flats, GroupKFold(), flats["street"])


@exercise.mistake(
    """Your predictions are poor when the street affects the rent. Your model needs the street as a
    feature. It also needs other buildings of that street in its training rows. Check both.""",
    section="Turning words into numbers",
    lesson="07",
)
def street_ignored(flats: Table) -> Array:
    return _predict(flats, GroupKFold(), _addresses(flats), flats[["size"]])


@exercise.mistake(
    """The predictions for a building change when its own rents change. Is a feature computed from
    all the rents, such as the mean rent of each street? Compute it inside each fold.""",
    section="Target encoding",
    lesson="02",
)
def street_means_from_all_rows(flats: Table) -> Array:
    X = flats[["size"]].assign(mean=flats.groupby("street")["rent"].transform("mean"))
    return _predict(flats, GroupKFold(), _addresses(flats), X)


@exercise.mistake(
    """Does your model predict the same rows that it was fitted on? Each flat must be predicted by a
    model that did not see its building.""",
    section="Overfitting and underfitting",
)
def no_folds(flats: Table) -> Array:
    return LinearRegression().fit(_columns(flats), flats["rent"]).predict(_columns(flats))


@exercise.mistake(
    "A grouped splitter cannot find the groups by itself. Pass them as `groups`.", section=SECTION
)
def groups_not_passed(flats: Table) -> Array:
    return _predict(flats, GroupKFold())
