"""What `course check` says, and what it leaves alone."""

import json

import pytest
from support.handins import FILE, NAME, WRITTEN, as_bytes, blank, cell, solved, with_cell

from autograder.checking.reference import load_reference
from autograder.core.sandbox import launcher
from autograder.core.sandbox.process import Denied
from autograder.core.scoring import answers
from autograder.learner.progress import check_and_show


@pytest.fixture
def check(classroom, tmp_path, capsys):
    def printed(notebook, path=tmp_path / FILE, **limits):
        path.write_bytes(as_bytes(notebook))
        check_and_show(classroom, [str(path)], **limits)
        return " ".join(capsys.readouterr().out.split())

    return printed


def test_it_ends_with_what_is_left_and_the_file_to_upload(check, tmp_path):
    upload = f"The file to upload: {tmp_path / FILE}"
    printed = check(solved())
    assert "18 of 18 points from the checks. A person marks 4 more, of 22." in printed
    assert printed.endswith(f"Ready to hand in. {upload}")
    assert check(solved(**{WRITTEN: "YOUR ANSWER HERE"})).endswith(
        f"Not ready yet. Left to do: the written answer {WRITTEN}. {upload}"
    )


def test_text_in_another_cell_does_not_make_it_ready(check):
    printed = check(
        with_cell(solved(**{WRITTEN: "YOUR ANSWER HERE"}), "# Ask about this on Monday")
    )
    assert "the marker sees the text" in printed and "Left to do: the written answer" in printed


def test_a_notebook_runs_in_a_scratch_folder(check, classroom, tmp_path):
    assert "18 of 18" in check(with_cell(solved(), "open('left.txt', 'w').write('x')"))
    assert [*classroom.root.rglob("left.txt"), *tmp_path.rglob("left.txt")] == []


def test_an_answer_typed_into_the_release_is_scored(check, classroom):
    original, notebook = classroom.release(NAME).read_bytes(), blank()
    cell(notebook, "critical_alpha")["source"] = cell(solved(), "critical_alpha")["source"]
    try:
        assert "critical_alpha 4/4 passes" in check(notebook, classroom.release(NAME))
    finally:
        classroom.release(NAME).write_bytes(original)


def test_an_author_can_check_the_master(classroom):
    assert check_and_show(classroom, [str(classroom.master(NAME))])


def test_a_syntax_error_leads_with_its_line(check):
    printed = check(solved(critical_alpha="# Mine\ndef critical_alpha(X)\n    return 1"))
    assert (
        "critical_alpha: SyntaxError: expected ':' at line 2 of the cell: def critical" in printed
    )


def test_a_stray_raise_is_not_called_unattempted(check):
    printed = check(
        solved(
            critical_alpha="def critical_alpha(X):\n    raise NotImplementedError()\n    return 1"
        )
    )
    assert "critical_alpha 0/4 fails" in printed and "line 2" in printed.lower()
    assert printed.count('helpers.hint("critical_alpha")') == 1


def test_a_module_beside_the_notebook_is_pointed_out(check, tmp_path):
    (tmp_path / "mine.py").write_text(cell(solved(), "critical_alpha")["source"])
    printed = check(solved(critical_alpha="from mine import critical_alpha"))
    assert "14 of 18" in printed and "mine.py is not handed in" in printed


def test_a_lookup_of_the_visible_cases_gets_what_the_hidden_ones_would_give(check, classroom):
    parts = load_reference("critical_alpha", classroom.root).parts.values()
    known = {str(c.calls[0][0].tolist()): c.expected[0] for part in parts for c in part.cases}
    lookup = f"def critical_alpha(X):\n    return {json.dumps(known)}.get(str(X.tolist()), 1.0)"
    assert "critical_alpha 0/4" in check(solved(critical_alpha=lookup))


def test_loading_the_libraries_is_not_timed(check, monkeypatch):
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    assert "18 of 18" in check(solved(), seconds=0.5)


def test_it_works_where_landlock_does_not(check, monkeypatch):
    run = answers.Run

    def denied_unless_allowed(criteria, *rest):
        if "files" not in criteria.limits.allow:
            raise Denied("simulated")
        return run(criteria, *rest)

    monkeypatch.setattr(answers, "Run", denied_unless_allowed)
    assert "18 of 18" in check(solved())
