"""Write autograder/core/notebook/released_text.txt from the releases in git's history.

    python scripts/record_released_text.py 1773e5b fbc2ea5

Give the commit of every release that students may still hold.
"""

import subprocess
import sys
import textwrap

import nbformat

from autograder.core.notebook.authorship import RELEASED_TEXT, fingerprint
from autograder.core.notebook.stamps import digest

HEADER = """\
# Hashes of each cell and each line of the assignments as released at {commits}.
# They tell our old text from a student's, in a notebook whose stamp is missing or too old to say.
# Written by scripts/record_released_text.py.
"""


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], encoding="utf-8")


def hashes_at(commit: str) -> set[str]:
    found = set()
    for path in git("ls-tree", "-r", "--name-only", commit, "release").splitlines():
        if path.endswith(".ipynb"):
            for cell in nbformat.reads(git("show", f"{commit}:{path}"), as_version=4).cells:
                found |= {digest([cell]), *map(fingerprint, cell.source.splitlines())}
    return found


if __name__ == "__main__":
    commits = sys.argv[1:] or sys.exit(__doc__)
    hashes = " ".join(sorted(set().union(*map(hashes_at, commits))))
    text = HEADER.format(commits=", ".join(commits)) + textwrap.fill(hashes, 100) + "\n"
    RELEASED_TEXT.write_text(text, encoding="utf-8")
