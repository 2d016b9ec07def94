"""The finished site, as a reader meets it."""

import json
import re
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from support import REPOSITORY

from helpers.exploring import FOLDER

LESSONS = REPOSITORY.lesson_names()
EXPLORERS = sorted(path.stem for path in FOLDER.glob("*.json"))
# Whatever sticks out of the window, unless it is in a box that scrolls.
STICKING_OUT = """() => [...document.querySelectorAll(".bd-article *")]
    .filter(e => e.getBoundingClientRect().right > innerWidth)
    .filter(e => !e.closest("pre, .maths, table.dataframe, .pst-scrollable-table-container"))
    .filter(e => !e.closest(".CodeMirror"))
    .map(e => e.outerHTML.slice(0, 80))"""


def article(path):
    return BeautifulSoup(path.read_bytes(), "html.parser").select_one("article")


def lesson_text(name):
    return (REPOSITORY.root / "notebooks" / "text" / f"{name}.md").read_text(encoding="utf-8")


def open_page(page, path):
    page.goto(path.as_uri())
    page.wait_for_function("!document.querySelector('.explorer > img')")


def find_explorer(page, site, name):
    lesson = next(lesson for lesson in LESSONS if f'explore("{name}")' in lesson_text(lesson))
    page.goto((site / "notebooks" / f"{lesson}.html").as_uri())
    position = re.findall(r'explore\("(\w+)"\)', lesson_text(lesson)).index(name)
    return page.locator(".explorer").nth(position)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_keeps_its_alt_texts_and_folded_answers(site, name):
    page = article(site / "notebooks" / f"{name}.html")
    cells = nbformat.read(REPOSITORY.lesson(name), as_version=4).cells
    outputs = [
        o for cell in cells for o in cell.get("outputs", []) if "image/png" in o.get("data", {})
    ]
    assert [img["alt"] for img in page("img")] == [o.metadata["image/png"].alt for o in outputs]
    folded = page.select("details:not([open], .earlier, .page-note details)")
    assert len(folded) == lesson_text(name).count("<details>")
    for code in page.select("pre, code, math, script, textarea, .cell_output"):
        code.extract()
    assert re.findall(r"\*\*|\$\$|\\[a-z]{3,}|\]\(|`", page.text) == []


@pytest.mark.parametrize("name", REPOSITORY.released_assignments())
def test_a_lesson_leads_to_its_blank_assignment(site, name):
    assert article(site / "notebooks" / f"{name}.html").select(
        f'[href="../release/{name}/{name}.html"]'
    )
    page = site / "release" / name / f"{name}.html"
    download = page.parent / article(page).select_one("a.download-notebook")["href"]
    portable = site.parent / "portable" / f"{name}.ipynb"
    assert json.loads(download.read_bytes()) == json.loads(portable.read_bytes())


def test_the_course_folder_can_be_downloaded_and_has_no_solutions(site):
    link = article(site / "index.html").select_one("a[href$='.zip']")
    with ZipFile(site / link["href"]) as archive:
        names = {name.removeprefix("before-you-fit/") for name in archive.namelist()}
    assert {"course.py", *(f"notebooks/{name}.ipynb" for name in LESSONS)} <= names
    assert not any(name.startswith(("source/", "autograder/exercises/", "work/")) for name in names)


def test_every_belief_is_listed_with_its_verdict_and_lesson(site):
    listed = {
        section.select_one("h2 a")["href"]: [v.text for v in section.select(".verdict")]
        for section in article(site / "notebooks" / "beliefs.html").select("section section")
    }
    tables = {name: lesson_text(name).partition("## Beliefs we tested")[2] for name in LESSONS}
    assert listed == {
        f"{name}.html": re.findall(r"\| ((?:True|False|Half true)[^|]{0,12}) \|", table)
        for name, table in tables.items()
        if table
    }


def test_every_page_loads_offline_and_fits_a_phone(site, tab):
    page = tab(width=360)
    for path in [site / "index.html", site / "review.html", *site.glob("[!_]*/**/*.html")]:
        open_page(page, path)
        page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
        assert page.evaluate(STICKING_OUT) == [], path.name


def test_the_menu_opens_on_a_phone(site, tab):
    page = tab(width=360)
    open_page(page, site / "index.html")
    page.locator(".primary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Beliefs, tested").click()
    page.wait_for_url("**/beliefs.html")


def test_search_finds_a_lesson(site, tab):
    page = tab()
    open_page(page, site / "index.html")
    page.locator(".search-button-field:visible").click()
    page.keyboard.type("Laplace\n")
    page.locator('#search-hits a[href*="notebooks/09_naive_bayes"]').first.click()
    page.wait_for_url("**/09_naive_bayes.html*")


def test_a_fraction_is_drawn_as_one_even_without_scripts(site, tab):
    page = tab(java_script_enabled=False)
    page.goto((site / "notebooks" / "09_naive_bayes.html").as_uri())
    parts = page.locator("div.maths mfrac").first.locator("> *").all()
    above, below = (part.bounding_box() for part in parts)
    assert above["y"] + above["height"] <= below["y"]


@pytest.mark.parametrize("name", EXPLORERS)
def test_each_control_changes_the_figure(site, tab, name):
    explorer = find_explorer(tab(), site, name)
    explorer.locator("img").wait_for(state="detached")
    signals = json.loads((FOLDER / f"{name}.json").read_bytes())["signals"]
    controls = explorer.locator("input, select").all()
    assert len(controls) == sum("bind" in signal for signal in signals) > 0
    figure = explorer.locator("svg").element_handle()
    for control in controls:
        before = figure.inner_html()
        if control.get_attribute("type") == "checkbox":
            control.click()
        else:
            at_the_end = "c => c.value == (c.max || c.lastChild.value)"
            control.press("Home" if control.evaluate(at_the_end) else "End")
        explorer.page.wait_for_function("([f, old]) => f.innerHTML != old", arg=[figure, before])
        assert "NaN" not in figure.inner_html()


def test_without_scripts_an_explorer_is_a_still_picture(site, tab):
    explorer = find_explorer(tab(java_script_enabled=False), site, "threshold")
    box = explorer.get_by_alt_text("confusion matrix").bounding_box()
    assert box["width"] > 600 and box["height"] > 250
    assert explorer.locator("input").count() == 0
