import re

from support import REPOSITORY, run_course


def test_the_version_is_the_newest_in_the_changelog():
    newest = re.search(r"(?m)^## (.+)", (REPOSITORY.root / "CHANGELOG.md").read_text("utf-8"))[1]
    assert run_course(REPOSITORY, "--version").strip() == f"Before You Fit {newest}"
