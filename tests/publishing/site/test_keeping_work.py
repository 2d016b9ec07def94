"""Nothing that a reader does on a page loses what they typed. These pages are opened from disk."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell

pytestmark = pytest.mark.slow

NAME = "06_five_exercises"
WRITTEN = "choosing_a_scaler_for_descent"
MINMAX = "def minmax_scale(X):\n    return X / 2"
ALPHA = "def critical_alpha(X):\n    return 0.5"
ESSAY = 'It is <b>"slow"</b> & κ is large.'


@pytest.fixture
def page(tab, site, served):
    page = tab(width=390)
    page.goto((site / "release" / NAME / f"{NAME}.html").as_uri())
    return page


def write(page, name, text):
    page.locator(f"#answer-{name} .CodeMirror").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def text_of(page, name):
    return page.locator(f"#answer-{name} .CodeMirror").evaluate("box => box.CodeMirror.getValue()")


def load(page, path):
    page.evaluate("document.querySelector('.load-report').replaceChildren()")
    with page.expect_file_chooser() as chooser:
        page.locator(".load-notebook").first.press("Enter")
    chooser.value.set_files(path)
    return page.locator(".load-report:not(:empty)").inner_text()


def download(page):
    with page.expect_download() as saved:
        page.locator("a.download-notebook").first.click()
    return nbformat.read(saved.value.path(), as_version=4)


def test_a_reload_keeps_the_hints_and_undo_cannot_then_erase_the_answer(page):
    write(page, "minmax_scale", MINMAX)
    page.locator("#answer-minmax_scale .hint").click()
    hints = page.locator("#answer-minmax_scale .hints").inner_text()
    page.reload()
    assert page.locator("#answer-minmax_scale .hints").inner_text() == hints != ""
    page.locator("#answer-minmax_scale .CodeMirror").click()
    page.keyboard.type("#")
    assert text_of(page, "minmax_scale") != MINMAX
    for _ in range(3):
        page.keyboard.press("Control+z")
    assert text_of(page, "minmax_scale") == MINMAX


def test_tab_passes_through_editors_both_ways_and_indents_only_while_editing(page):
    write(page, "minmax_scale", "x")
    page.keyboard.press("Home")
    page.keyboard.press("Tab")
    assert text_of(page, "minmax_scale") == "    x"
    page.keyboard.press("Escape")
    stored = page.evaluate("JSON.stringify(localStorage)")
    ends = page.locator("article .check-all")
    ends.first.focus()
    for key, end in [("Tab", ends.last), ("Shift+Tab", ends.first)]:
        for _ in range(150):
            page.keyboard.press(key)
            if page.evaluate("document.activeElement.matches('.check-all')"):
                break
        assert end.evaluate("button => button === document.activeElement"), key
    assert page.evaluate("JSON.stringify(localStorage)") == stored


def test_a_download_loads_back_and_what_it_replaces_or_leaves_out_is_shown(page, tmp_path):
    assert "Safari" in page.locator(".page-note").first.inner_text()
    write(page, "minmax_scale", MINMAX)
    page.locator(f"#answer-{WRITTEN} textarea").fill(ESSAY)
    notebook = download(page)
    notebook.cells += [new_code_cell(ALPHA), new_code_cell("my_helper = '<b>'")]
    nbformat.write(notebook, tmp_path / "mine.ipynb")  # each source becomes a list of lines
    page.evaluate("localStorage.clear()")
    page.reload()
    write(page, "minmax_scale", "# newer")
    write(page, "condition_number", "# only on the page")

    report = load(page, tmp_path / "mine.ipynb")
    assert "Loaded 3 of" in report and "other text for minmax_scale." in report
    assert page.locator(".load-report pre").all_inner_texts() == ["my_helper = '<b>'"]
    page.reload()
    names = ("minmax_scale", "critical_alpha", "condition_number")
    assert [text_of(page, name) for name in names] == [MINMAX, ALPHA, "# only on the page"]
    assert page.locator(f"#answer-{WRITTEN} textarea").input_value() == ESSAY

    earlier = page.locator("#answer-minmax_scale .earlier")
    earlier.locator("summary").click()
    earlier.locator("button").click()
    assert text_of(page, "minmax_scale") == "# newer"
    page.locator("#answer-minmax_scale .reset").click()
    assert "YOUR CODE HERE" in text_of(page, "minmax_scale")
    assert earlier.locator("pre").all_inner_texts() == ["# newer", MINMAX]


def test_a_file_that_is_not_this_notebook_changes_nothing(page, site, tmp_path):
    write(page, "minmax_scale", MINMAX)
    for content in ["", "print(1)", "null", '{"cells": 3}', json.dumps({"cells": [None]})]:
        (tmp_path / "odd.ipynb").write_text(content)
        assert "is not a notebook" in load(page, tmp_path / "odd.ipynb")
    assert "no answers for this page" in load(page, site / "downloads/01_scaling_basics.ipynb")
    assert "Loaded 0 of" in load(page, site / f"downloads/{NAME}.ipynb")
    assert text_of(page, "minmax_scale") == MINMAX


def test_the_exercise_in_a_lesson_loads_back_too(page, site, tmp_path):
    page.goto((site / "notebooks/00_start_here.html").as_uri())
    answer = "def zscore_fit(X):\n    return 0, 1"
    write(page, "zscore_fit", answer)
    nbformat.write(download(page), tmp_path / "lesson.ipynb")
    page.evaluate("localStorage.clear()")
    page.reload()
    assert load(page, tmp_path / "lesson.ipynb") == "Loaded 1 of 1 answers from lesson.ipynb."
    assert text_of(page, "zscore_fit") == answer
    page.goto((site / "index.html").as_uri())
    assert "0 of" in page.locator('[data-progress-of="lessons/00_start_here"]').inner_text()
