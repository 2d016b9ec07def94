"""For tests of the sandbox."""

import pytest

from autograder.core.sandbox.confinement import has_landlock, has_seccomp

guarded = pytest.mark.skipif(
    not (has_landlock() and has_seccomp()), reason="needs Landlock and seccomp"
)


def hide_guards(folder):
    """A Python that imports from `folder` first finds neither Landlock nor seccomp."""
    for name in ("landlock", "pyseccomp"):
        (folder / f"{name}.py").write_text("raise ImportError")
