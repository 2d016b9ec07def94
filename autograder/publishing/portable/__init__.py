"""A lesson or an assignment as one file, which runs wherever the usual libraries are installed."""

from autograder.publishing.portable.notebooks import portable_assignment, portable_lesson

__all__ = ["portable_assignment", "portable_lesson"]
