"""The checks, hints and solutions. Their code is in autograder/checking."""

from autograder.checking.api import CheckFailed, check, ready
from autograder.checking.guidance import hint, solution

__all__ = ["CheckFailed", "check", "hint", "ready", "solution"]
