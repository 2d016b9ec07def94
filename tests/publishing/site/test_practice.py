"""Practice, review and progress, from disk on a phone."""

import json

import pytest
from bs4 import BeautifulSoup
from support import REPOSITORY

from autograder.core.catalogue.practice import practice_families

pytestmark = pytest.mark.slow

FIRST, SECOND = "01_scaling_basics", "06_five_exercises"
FAMILIES = {f["name"]: f for name in (FIRST, SECOND) for f in practice_families(REPOSITORY, name)}


def answer(form, draw, right):
    """With the keyboard. Returns the option that was given."""
    number, option = next((n, o) for n, o in enumerate(draw["options"]) if o["right"] == right)
    if draw["tolerance"] is None:
        form.locator("input").nth(number).press("Space")
    else:
        form.locator("input").fill(option["answer"].replace("-", "−"))
    form.page.keyboard.press("Enter")
    return option


def plain(html):
    return " ".join(BeautifulSoup(html, "html.parser").text.split())


def test_a_lesson_asks_each_family_explains_every_option_and_has_another_one(tab, site):
    page = tab(width=360)
    page.goto((site / f"notebooks/{FIRST}.html").as_uri())
    for family in practice_families(REPOSITORY, FIRST):
        form = page.locator(f"[data-family={family['name']}]")
        for draw, right in zip(family["draws"], [False, True]):
            assert plain(draw["text"]) in plain(form.inner_html())
            assert not any(plain(o["reason"]) in plain(form.inner_html()) for o in draw["options"])
            form.locator(".submit").click()  # with no answer, which counts for nothing
            assert form.get_attribute("data-state") is None
            given = answer(form, draw, right)
            assert form.get_attribute("data-state") == ("right" if right else "wrong")
            assert all(plain(o["reason"]) in plain(form.inner_html()) for o in draw["options"])
            yours = form.locator("li", has_text="(your answer)").inner_html()
            assert plain(given["reason"]) in plain(yours)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            form.get_by_text("Another one").press("Enter")

    page.goto((site / "index.html").as_uri())
    assert page.locator(f'.done[data-practice-of="{FIRST}"]').inner_text().endswith(" right")
    assert "1 of " in page.locator(".course-progress").inner_text()
    assert page.locator("[data-read-of].done").get_attribute("data-read-of") == FIRST
    assert f"/release/{FIRST}/" in page.locator(".course-progress a").get_attribute("href")


def test_the_review_mixes_the_lessons_read_and_brings_back_a_wrong_answer(tab, site):
    page = tab(width=360)
    page.goto((site / "review.html").as_uri())
    page.get_by_text("There are no questions yet").wait_for()
    for lesson in (FIRST, SECOND):
        page.locator(f'[data-read="{lesson}"]').check()
    page.get_by_text(f"Kinds of question: {len(FAMILIES)}.").wait_for()
    form, asked = page.locator("form.question"), []

    def answer_next(right):
        name = form.get_attribute("data-family")
        answer(form, FAMILIES[name]["draws"][asked.count(name)], right)
        asked.append(name)
        form.locator(".onward").click()
        return name

    missed = answer_next(False)
    assert [answer_next(True) == missed for _ in range(2)] == [False, False]
    assert "wrong last time" in form.inner_text() and answer_next(False) == missed
    page.reload()
    assert answer_next(True) == missed
    assert "To try again: 0" in page.locator(".review-status").inner_text()
    for _ in FAMILIES:
        answer_next(True)
    assert set(asked) == set(FAMILIES)

    numbers = {"0,197": 0.197, " −1.5 ": -1.5, "1 200": 1200, "1,200.5": 1200.5, "2e-3": 0.002}
    for typed in [*numbers, "", "1,200", "12 dollars", "1.2.3", "0x10"]:
        assert page.evaluate("t => questions.readNumber(t).number", typed) == numbers.get(typed)


def test_every_option_links_to_a_heading_of_its_lesson(site):
    scripts = sorted(site.glob("_static/practice/*.js"))
    assert scripts
    for script in scripts:
        families = json.loads(script.read_text(encoding="utf-8").partition(" = ")[2].rstrip(";\n"))
        anchors = {o["anchor"] for f in families for draw in f["draws"] for o in draw["options"]}
        lesson = (site / f"notebooks/{script.stem}.html").read_text(encoding="utf-8")
        assert [anchor for anchor in anchors if f' id="{anchor}"' not in lesson] == []


def test_an_assignment_that_needs_the_notebook_can_be_done(tab, site):
    name, page = "12_raw_files", tab(width=360)
    page.goto((site / f"release/{name}/{name}.html").as_uri())
    assert page.locator(".answer .check").count() == 0
    for tick in page.locator(".passed-elsewhere input").all():
        tick.check()
    assert "will not include it" in page.locator(".not-on-page:visible").first.inner_text()
    page.locator(".answer > textarea:not(.code)").fill("My answer.")
    page.goto((site / "index.html").as_uri())
    summary = page.locator(f'.done[data-progress-of="{name}"]').inner_text()
    assert "ticked as passing" in summary and "points" not in summary


def test_next_goes_from_a_lesson_to_its_assignment_and_then_to_the_next_lesson(site):
    lessons = sorted(site.glob("notebooks/[0-9]*.html"))
    route = [
        page
        for lesson in lessons
        for page in (lesson, site / "release" / lesson.stem / lesson.name)
        if page.exists()
    ]
    for page, following in zip(route, [*route[1:], site / "review.html"]):
        link = BeautifulSoup(page.read_bytes(), "html.parser").select_one("a.right-next")
        assert (page.parent / link["href"]).resolve() == following.resolve()
