"""Students' code runs only where the probe has shown that the sandbox holds."""

import os
import sys
from collections import defaultdict
from dataclasses import replace

import pytest
from support.guards import guarded, hide_guards
from support.handins import FULL, NAME, hand_in, solved, table, with_cell

from autograder.core.folder import CourseError
from autograder.core.sandbox import launcher, probe
from autograder.core.sandbox.limits import OPENINGS, Limits
from autograder.core.sandbox.process import Denied
from autograder.core.scoring import containment

EVERYTHING = "--allow files --allow network --allow processes"


@pytest.fixture(scope="module")
def bare_system(tmp_path_factory):
    hide_guards(folder := tmp_path_factory.mktemp("bare"))
    zygotes = {}
    yield folder, zygotes, defaultdict(list)
    for zygote in zygotes.values():
        zygote.control.close()
        zygote.process.kill()
        zygote.process.wait()


@pytest.fixture
def unguarded(bare_system, monkeypatch):
    """Notebooks really run with no sandbox, as on Windows."""
    folder, zygotes, idle = bare_system
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setattr(launcher, "_zygotes", zygotes)
    monkeypatch.setattr(launcher, "_idle", idle)
    os.register_at_fork(after_in_child=idle.clear)  # as the launcher does for its own


@guarded
@pytest.mark.parametrize("allow", [(), *((what,) for what in OPENINGS)])
def test_the_probe_finds_just_what_is_allowed(criteria, allow):
    assert probe.find_openings(Limits(allow=allow), criteria.private) == set(allow)


def test_a_probe_that_breaks_proves_nothing(criteria, monkeypatch):
    monkeypatch.setattr(probe, "CELL", "1 / 0")
    with pytest.raises(CourseError, match="test of the sandbox failed"):
        probe.find_openings(Limits(), criteria.private)


@pytest.mark.slow
def test_with_no_sandbox_nothing_runs_until_the_risk_is_accepted(
    unguarded, classroom, command, tmp_path
):
    trace = tmp_path / "ran.txt"
    hand_in(classroom, "sample-001", with_cell(solved(), f"open({str(trace)!r}, 'w')"))
    with pytest.raises(CourseError, match=f"(?s)could:.*solutions.*safely.*{EVERYTHING}"):
        command("grade", NAME, "--jobs", 1)
    with pytest.raises(CourseError, match=f"(?s)could:\n  - start programs\n\n.*{EVERYTHING}"):
        command("grade", NAME, "--jobs", 1, "--allow", "files,network")
    assert not trace.exists()
    command("grade", NAME, "--jobs", 1, *EVERYTHING.split())
    assert trace.exists() and table(classroom)["sample-001"]["auto_score"] == str(FULL)


@pytest.mark.slow
def test_with_no_sandbox_the_sample_class_is_graded_while_it_is_unchanged(
    unguarded, classroom, command
):
    command("sample-class", NAME, "--students", 2)
    command("grade", NAME, "--jobs", 1)
    assert table(classroom)["sample-001"]["auto_score"] == str(FULL)
    (changed,) = classroom.submission(NAME, "sample-002").glob("*.ipynb")
    changed.write_bytes(changed.read_bytes().replace(b"return ", b"return +", 1))
    with pytest.raises(CourseError, match="before any student's code ran"):
        command("grade", NAME, "--jobs", 1)


@pytest.mark.parametrize(
    ("platform", "advice"),
    [("win32", "wsl --install"), ("darwin", "virtual machine"), ("linux", "not /mnt/c")],
)
def test_where_the_rules_for_files_fail(criteria, monkeypatch, platform, advice):
    def find_openings(limits, private):
        if "files" not in limits.allow:
            raise Denied("the sandbox does not work here")
        return {"files"}

    monkeypatch.setattr(containment, "find_openings", find_openings)
    fresh = replace(criteria, identity=platform)
    with monkeypatch.context() as patch, pytest.raises(CourseError, match=advice):
        patch.setattr(sys, "platform", platform)
        containment.require_containment(fresh, is_own_code=lambda: False)
    assert fresh.limits.allow == ()
    containment.require_containment(fresh, is_own_code=lambda: True)
    assert fresh.limits.allow == ("files",)
