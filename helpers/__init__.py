"""What the course's notebooks import: data, plots, exact references, checks and hints."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from helpers.datasets import (
    HOUSE_FEATURES,
    load_ames,
    load_concrete,
    load_houses,
    load_spect,
    load_thyroid,
)

if TYPE_CHECKING:
    from helpers.checks import CheckFailed, check, hint, ready, solution

# Loaded on first use, so that `import helpers` does not wait for pandas or IPython, and a lesson
# that never checks an answer does not depend on the checker.
_LAZY = {
    "CheckFailed": "checks",
    "audit": "auditing",
    "check": "checks",
    "explore": "exploring",
    "hint": "checks",
    "leak_test": "leaks",
    "ready": "checks",
    "solution": "checks",
}

__all__ = [
    "HOUSE_FEATURES",
    "CheckFailed",
    "audit",
    "check",
    "explore",
    "hint",
    "leak_test",
    "load_ames",
    "load_concrete",
    "load_houses",
    "load_spect",
    "load_thyroid",
    "ready",
    "solution",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    return getattr(import_module(f"helpers.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
