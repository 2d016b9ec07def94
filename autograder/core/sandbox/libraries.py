"""The libraries that are slow to load, and that a notebook may not need."""

import importlib
import inspect
import sys
from enum import Enum
from functools import lru_cache


class Library(Enum):
    """The value is the byte that asks the zygote for it."""

    PYPLOT = b"p"
    SCIKIT_LEARN = b"s"

    def load(self) -> None:
        {Library.PYPLOT: _load_pyplot, Library.SCIKIT_LEARN: _load_scikit_learn}[self]()


def _load_pyplot() -> None:
    import matplotlib.pyplot as plt

    from autograder.core.sandbox.shell import Shell

    importlib.import_module("helpers.plots")
    plt.switch_backend("agg")
    plt.show = lambda *_, **__: Shell.instance().show_figures()


def _load_scikit_learn() -> None:
    """A first fit also searches the disk for plug-ins, which every fork would do again."""
    import pandas as pd
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    for name in ("decomposition", "ensemble", "impute", "naive_bayes"):
        importlib.import_module(f"sklearn.{name}")
    prepare = make_column_transformer((OneHotEncoder(), ["text"]))
    make_pipeline(prepare, Ridge()).fit(pd.DataFrame({"text": ["a", "b"]}), [1, 2])
    _remember_signatures()


def _remember_signatures() -> None:
    """Or scikit-learn works a constructor's signature out again whenever it copies a model."""
    from sklearn.base import BaseEstimator

    estimators = [BaseEstimator]
    for estimator in estimators:
        estimators += estimator.__subclasses__()
        if inspect.isfunction(constructor := vars(estimator).get("__init__")):
            vars(constructor)["__signature__"] = inspect.signature(constructor)


def speed_up_inspect() -> None:
    """Give Python 3.11 a cache that later versions have. It saves a tenth of each small fit."""
    if sys.version_info < (3, 12):
        vars(inspect)["_shadowed_dict"] = lru_cache(vars(inspect)["_shadowed_dict"])
