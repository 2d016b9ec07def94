"""Reading the site from disk on a phone, in each browser."""

import re

import pytest

DRAWN = "return !document.querySelector('.explorer > img')"


@pytest.fixture
def visit(reader, site):
    def open_page(page, query="", width=390):
        reader.open(next(site.glob(page)).as_uri() + query, width)
        reader.wait(lambda: reader.run(DRAWN))

    return open_page


def test_after_back_an_explorer_agrees_with_its_controls(reader, visit):
    visit("notebooks/02_*.html", width=1280)
    box = ".explorer input[name=encoder]"
    unticked = reader.text(".explorer svg")
    reader.click(box)
    ticked = reader.wait(lambda: (text := reader.text(".explorer svg")) != unticked and text)
    reader.click("a.right-next")
    reader.wait(lambda: "/release/02_" in reader.driver.current_url)
    reader.driver.back()
    reader.wait(lambda: "/notebooks/02_" in reader.driver.current_url and reader.run(DRAWN))
    assert reader.text(".explorer svg") == (ticked if reader.find(box).is_selected() else unticked)


@pytest.mark.parametrize("lesson", ["02", "09"])
def test_the_last_control_is_uncovered_and_its_numbers_are_in_view(reader, visit, lesson):
    visit(f"notebooks/{lesson}_*.html")
    explorer = reader.find(".explorer")
    controls = explorer.find_elements("css selector", "input, select")
    numbers = explorer.find_element("css selector", ".explorer-numbers")
    # Upwards, which is when a theme shows its "Back to top".
    reader.run("scrollTo(0, 1e6)")
    reader.run("arguments[0].scrollIntoView({block: 'end'}); scrollBy(0, 70)", controls[-1])
    assert all(map(reader.is_in_view, [*controls, numbers]))
    before = numbers.text
    reader.focus(".explorer input[type=range]")
    reader.press("ARROW_RIGHT")
    assert reader.wait(lambda: numbers.text != before)


def test_a_shrunken_figure_opens_at_its_full_size(reader, visit):
    visit("notebooks/10_*.html")
    shrunken = """return [...document.querySelectorAll(".cell_output img")]
        .filter(img => img.width < 0.7 * img.getAttribute("width"))"""
    pictures = reader.run(shrunken)
    assert len(pictures) == len([b for b in reader.all(".enlarge") if b.is_displayed()]) > 0
    reader.focus(".enlarge")
    reader.press("ENTER")
    full = reader.find(".figure-viewer img")
    assert full.size["width"] == int(pictures[0].get_dom_attribute("width"))
    reader.press("ESCAPE")
    assert reader.wait(lambda: not full.is_displayed())


def test_on_this_page_closes_and_leads_to_the_section(reader, visit):
    visit("notebooks/02_*.html")
    reader.click(".secondary-toggle")
    reader.click('dialog[open] a[href="#summary"]')
    assert reader.wait(lambda: not reader.all("dialog[open]"))
    assert reader.wait(lambda: reader.is_in_view(reader.find("#summary h2")))


def test_a_fraction_is_drawn_as_one(reader, visit):
    visit("notebooks/09_*.html")
    above, below = (part.rect for part in reader.all("div.maths mfrac > *")[:2])
    assert above["y"] + above["height"] <= below["y"] + 1


@pytest.mark.parametrize(
    ("query", "word", "lesson"),
    [
        ("critical learning rate", "critical", "06"),
        ("imbalanced", "imbalance", "08"),
        ("standardization", "standardis", "01"),
    ],
)
def test_search_finds_the_lesson_and_quotes_it(reader, visit, query, word, lesson):
    visit("search.html", f"?q={query}")
    assert reader.find(f'#search-hits section:nth-child(-n+3) h2 a[href^="notebooks/{lesson}"]')
    assert word in reader.text(f'#search-hits li:has(a[href^="notebooks/{lesson}"]) span').lower()


def test_a_hit_leads_to_its_sentence(reader, visit):
    visit("search.html", "?q=leakage")
    hit = '#search-hits section:first-child li:last-child:has(a[href^="notebooks/02"])'
    sentence = reader.text(f"{hit} span").replace(" · ", " ")  # between the cells of a row
    reader.click(f"{hit} a")
    passage = reader.find(":target")
    assert sentence in re.sub(r"\s+", " ", reader.text(":target"))
    assert reader.wait(lambda: reader.is_in_view(passage))


def test_a_query_is_only_text(reader, visit):
    visit("search.html", "?q=<img src=x>(zzzz")
    assert reader.text("#search-count") == "No pages hold “<img src=x>(zzzz”."
