"""What students get holds no solution, model answer or hidden test."""

import base64
import io
import json
import re
import zipfile
from functools import cache

import pytest
from support import REPOSITORY, run_course

import helpers
from autograder.authoring import Exercise
from autograder.core.catalogue.exercises import load
from autograder.core.catalogue.source_text import plain_source

pytestmark = pytest.mark.slow


@cache
def every_exercise():
    return [load(REPOSITORY, path.stem) for path in sorted(REPOSITORY.exercises.glob("*/*.py"))]


def squeezed(text):
    return re.sub(r"\s+", "", text)


def text_of(path):
    text = path.read_bytes().decode(errors="replace")
    if path.suffix == ".ipynb":
        text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    for packed in re.findall(r'_unpack\("([\w+/=]+)"\)', text):  # a portable notebook's files
        archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
        text = text.replace(
            packed, b"".join(map(archive.read, archive.namelist())).decode("latin1")
        )
    return squeezed(text)


def given_away(texts):
    """The exercises of which one text holds nearly the whole solution or model answer."""
    found = []
    for item in every_exercise():
        if isinstance(item, Exercise):
            lines = plain_source(item.solution, item.name)[1].splitlines()
            # A find-the-bug exercise shows all but the lines that matter.
            shown = plain_source(item.shown_bug, item.name)[1] if item.shown_bug else ""
            lines = [line for line in lines if line not in shown and "import " not in line]
        else:
            lines = item.model_answer.splitlines()
        lines = [squeezed(line) for line in lines if len(squeezed(line)) > 8]
        if any(sum(line in text for line in lines) >= 0.8 * len(lines) for text in texts):
            found.append(item.name)
    return found


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout") / "course"
    run_course(REPOSITORY, "init", folder, "--students")
    return folder


def test_the_search_finds_every_solution_in_the_masters():
    masters = [text_of(path) for path in REPOSITORY.root.glob("source/*/*.ipynb")]
    assert given_away(masters) == [item.name for item in every_exercise()]


def test_the_students_folder_holds_none(handout):
    assert {"helpers", "release", "notebooks", "portable"} <= {
        path.name for path in handout.iterdir()
    }
    texts = [text_of(path) for path in handout.rglob("*") if path.is_file()]
    assert given_away(texts) == []
    # These two read test cells, so they spell the markers. They hold no test.
    for reader in ("core/scoring/master.py", "core/notebook/check_calls.py"):
        texts.remove(text_of(handout / "autograder" / reader))
    for marker in ("###BEGINSOLUTION", "###BEGINHIDDENTESTS", "check_hidden", "@exercise.part"):
        assert not any(marker in text for text in texts), marker
    assert not list(handout.glob(".course-seed*"))


def test_solution_says_that_a_students_copy_has_none(handout, monkeypatch, capsys):
    monkeypatch.chdir(handout / "notebooks")
    helpers.solution("zscore_fit")
    assert "has no solution" in capsys.readouterr().out
