"""The slides as a room sees them: from disk, with no network."""

from dataclasses import replace

import pytest
from nbformat.v4 import new_code_cell, new_output
from support import REPOSITORY

from autograder.publishing.lecture.parts import SlidePart
from autograder.publishing.lecture.slides import Slide, make_slides, read_lesson

# Slides that spill over, or whose type is below the least size, in pixels of 720.
FAULTY = """(least) => [...document.querySelectorAll(".slides > section")].flatMap((section) => {
  section.style.display = "block";
  const body = section.querySelector(".body");
  const spills = [section.querySelector(".page"), body, ...body.querySelectorAll("pre, .picture")]
    .some((e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1);
  const sizes = [...body.querySelectorAll("p, li, pre, td")]
    .map((e) => parseFloat(getComputedStyle(e).fontSize));
  const text = section.querySelector(".page").innerText.slice(0, 80);
  section.style.display = "none";
  return spills || Math.min(...sizes) < least ? [text] : [];
})"""


@pytest.fixture
def show(browser, reveal, tmp_path):
    """Opens slides. The test fails if a script fails, or anything but a file is asked for."""
    from autograder.publishing.lecture.deck import deck_page

    context, faults = browser.new_context(viewport={"width": 800, "height": 600}), []
    context.set_default_timeout(120_000)  # the other tests may have the cores

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    context.route(lambda url: not url.startswith("file:"), refuse)
    context.on("weberror", lambda problem: faults.append(problem.error.message))

    def open_slides(slides):
        (tmp_path / "slides.html").write_bytes(deck_page("Lecture", slides))
        page = context.new_page()
        page.goto((tmp_path / "slides.html").as_uri())
        page.wait_for_function("Reveal.isReady()")
        return page

    yield open_slides
    context.close()
    assert faults == []


def slides_of(course, name):
    return make_slides(*read_lesson(course, name), {})


def has_explorer(slide):
    return slide.layout == "figure" and slide.content.explorer


def test_every_slide_of_every_lesson_fits_in_large_type(show):
    slides = [
        replace(slide, notes=[], code="")
        for name in REPOSITORY.lesson_names()
        for slide in slides_of(REPOSITORY, name)
    ]
    for slide in filter(has_explorer, slides):
        slide.content.explorer = None  # its still picture takes the same room
    page = show(slides)
    assert page.evaluate(FAULTY, 20) == []
    assert page.locator(".page math").count() > 50
    assert page.locator(".page math", has_text="\\").count() == 0  # a command that is not known


def test_too_much_is_shrunk_and_a_slide_that_spills_is_noticed(show):
    much = Slide("parts", "Much", [SlidePart("text", "Many words. " * 150)])
    page = show([much, Slide("title", "End")])
    assert page.evaluate(FAULTY, 0) == []
    assert len(page.evaluate(FAULTY, 30)) == 1
    page.evaluate("document.querySelector('.body').style.fontSize = ''")
    assert len(page.evaluate(FAULTY, 0)) == 1


def test_an_instructors_wild_lesson_fits_and_fetches_nothing(show, own_lesson):
    import pandas as pd

    table = pd.DataFrame([[1234.5] * 20] * 40).to_html() + "<script>throw 'ran'</script>"
    outputs = [
        new_output("display_data", {"text/html": table}),
        new_output("stream", name="stdout", text="x" * 400 + "\nline" * 40),
    ]
    wild = "![A chart](https://example.invalid/a.png) <script>throw 'ran'</script>"
    text = f"## S\n\n<!-- slide -->\n{wild}\n\n<!-- slide: {wild} -->"
    course = own_lesson(f"# {'A long title ' * 12}", text, new_code_cell("f()", outputs=outputs))
    page = show(slides_of(course, "20_own"))
    assert page.evaluate(FAULTY, 0) == []
    assert page.locator(".page tbody tr").count() == 40


def test_an_answer_and_each_verdict_wait_for_a_key(show):
    slides = {slide.layout: slide for slide in slides_of(REPOSITORY, "02_leakage")}
    page = show([slides["question"], slides["beliefs"]])
    colours = "items => new Set(items.map((e) => getComputedStyle(e).backgroundColor)).size"
    assert page.locator(".choices li").evaluate_all(colours) == 1
    assert not page.locator(".reason").is_visible()
    page.keyboard.press("Space")
    page.locator(".reason").wait_for()
    assert page.locator(".choices li").evaluate_all(colours) == 2

    page.keyboard.press("Space")
    page.locator(".claim").first.wait_for()
    assert page.locator(".verdict:visible").count() == 0
    page.keyboard.press("Space")
    page.locator(".verdict").first.wait_for()
    assert page.locator(".verdict:visible").count() == 1


def test_a_lecturer_can_move_an_explorer_show_the_code_and_read_the_notes(show):
    slide = next(filter(has_explorer, slides_of(REPOSITORY, "02_leakage")))
    slide.mistakes = {"scale": ["You refitted on the test rows."]}
    page = show([slide, Slide("title", "End")])
    figure = page.locator(".explorer svg")
    before = figure.text_content()
    assert int(figure.get_attribute("width")) > int(figure.get_attribute("height"))
    page.locator(".explorer input[type=checkbox]").last.click()
    page.wait_for_function(
        "t => document.querySelector('.explorer svg').textContent != t", arg=before
    )

    assert not page.locator(".behind").is_visible()
    page.keyboard.press("c")
    assert page.locator(".behind").is_visible()

    assert not page.locator("aside").first.is_visible()
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.get_by_text("You refitted on the test rows.").wait_for()
    page.keyboard.press("ArrowRight")
    page.wait_for_function("Reveal.isLastSlide()")
