"""The text of the rules for macOS, read as Seatbelt is said to read it. This runs no sandbox."""

import ctypes
import json
import re
from pathlib import Path
from types import SimpleNamespace

import numpy
import pytest
from support import REPOSITORY

from autograder.core.sandbox import seatbelt
from autograder.core.sandbox.paths import hidden_paths

PATH_RULE = re.compile(r'(?m)^\((allow|deny) ([\w* -]+) \((subpath|literal) (".*")\)\)$')
SCRATCH = Path('/scratch/Zoë "1"')


def permits(operation, path):
    """The last rule that fits decides, and the default is to refuse."""
    rules, verdict = seatbelt.profile(SCRATCH, (), hidden_paths([str(REPOSITORY.root)])), "deny"
    for action, operations, kind, quoted in PATH_RULE.findall(rules):
        place = Path(json.loads(quoted))
        fits = path.resolve().is_relative_to(place) if kind == "subpath" else path == place
        if fits and operation in operations:
            verdict = action
    return verdict == "allow"


def test_only_libraries_and_data_can_be_read_and_only_the_scratch_folder_written():
    root = REPOSITORY.root
    for path in (Path(numpy.__file__), Path(json.__file__), root / "helpers/data/ames.csv"):
        assert permits("file-read-data", path) and not permits("file-write", path)
    for name in ("source/a", ".course-seed", "autograder/hidden.py", "helpers/references/a.json"):
        assert not permits("file-read-data", root / name)
    assert not permits("file-read-data", Path.home() / "notes.txt")
    assert permits("file-read-data", SCRATCH / "a") and permits("file-write", SCRATCH / "a")


@pytest.mark.parametrize("allow", [(), ("network",), ("processes",)])
def test_an_opening_is_there_only_when_allowed(allow):
    rules = seatbelt.profile(SCRATCH, allow, [])
    assert "(deny default)" in rules and rules.count("(") == rules.count(")")
    assert ("(allow network" in rules) == ("network" in allow)
    assert ("process-fork" in rules) == ("processes" in allow)


def test_rules_that_the_system_refuses_are_an_error(monkeypatch):
    monkeypatch.setattr(ctypes, "CDLL", lambda _: SimpleNamespace(sandbox_init=lambda *_: -1))
    with pytest.raises(PermissionError, match="macOS refused"):
        seatbelt.apply("(version 1)")
