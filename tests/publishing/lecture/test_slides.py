"""What goes on the slides and into their notes."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from support import REPOSITORY, need

from autograder.core.catalogue.exercises import load_assignment
from autograder.publishing.lecture.blocks import PARSER, Heading, Paragraph, Picture
from autograder.publishing.lecture.mistakes import mistakes_by_heading
from autograder.publishing.lecture.parts import frame_pages, split_evenly
from autograder.publishing.lecture.slide_marks import SlideMarkError
from autograder.publishing.lecture.slides import make_slides, read_lesson

OPTIONS = """<details><summary>A. Up</summary>

**No.** It cannot.

</details>
<details><summary>B. Down</summary>

**Yes.** It must.

</details>"""
QUESTION = f"**Predict.** Which way?\n\n{OPTIONS}"
BELIEFS = "| Belief | Verdict | Evidence |\n|---|---|---|\n| Up | False | Down |"
STILL = new_output("display_data", {"image/png": "AAAA"})
FIGURE = new_code_cell("draw()", outputs=[new_output("stream", text="7"), STILL])


def slides_of(course, name="20_own", mistakes=None):
    return make_slides(*read_lesson(course, name), mistakes or {})


def printing(code, text):
    return new_code_cell(code, outputs=[new_output("stream", name="stdout", text=text)])


def section_slides(own_lesson, *cells):
    """Without the title, the outline and the closing slide."""
    return slides_of(own_lesson("## S", *cells))[2:-1]


def shown(slide):
    if slide.layout != "parts":
        return f"{slide.layout} {slide.caption}".strip()
    return [part.content for part in slide.content]


@pytest.mark.parametrize("name", REPOSITORY.lesson_names())
def test_a_lecture_has_all_the_prose_headings_figures_questions_and_beliefs(name):
    lesson, blocks = read_lesson(REPOSITORY, name)
    slides, stored = make_slides(lesson, blocks, {}), REPOSITORY.lesson(name).read_text("utf-8")
    layouts = [slide.layout for slide in slides]
    notes = {note for slide in slides for note in slide.notes}
    assert [b.text for b in blocks if isinstance(b, Paragraph) and b.text not in notes] == []
    (outline,) = [slide.content for slide in slides if slide.layout == "outline"]
    left_out = [b.text for b in blocks if isinstance(b, Heading) and b not in outline]
    assert left_out == [lesson.title, "Further reading", "Next"]
    assert layouts.count("figure") == stored.count('"image/png": "') > 0
    assert layouts.count("question") == lesson.text.count("<summary>A. ") > 0
    beliefs = [row for slide in slides if slide.layout == "beliefs" for row in slide.content]
    assert beliefs == lesson.beliefs != []


def test_each_lesson_has_20_to_35_slides():
    counts = {}
    for name in REPOSITORY.lesson_names():
        lesson, blocks = read_lesson(REPOSITORY, name)
        counts[name] = len(make_slides(lesson, blocks, {}))
    assert {name: count for name, count in counts.items() if not 20 <= count <= 35} == {}


def test_each_mistake_is_in_the_notes_of_the_section_that_it_cites():
    name = "02_leakage"
    lesson, blocks = read_lesson(REPOSITORY, name)
    slides = make_slides(lesson, blocks, mistakes_by_heading(REPOSITORY, name))
    exercises = [each for each in load_assignment(REPOSITORY, name) if hasattr(each, "mistakes")]
    assert exercises
    for exercise in exercises:
        for mistake in exercise.mistakes:
            heading = mistake.section if mistake.lesson in ("", "02") else slides[-1].heading
            listed = [
                message
                for slide in slides
                if slide.heading == heading or f"#### {heading}" in slide.notes
                for message in slide.mistakes.get(exercise.name, [])
            ]
            assert any(" ".join(mistake.message.split()) in message for message in listed)
            assert len(set(listed)) == len(listed)


def test_a_mistake_whose_heading_is_gone_moves_to_the_last_slide(own_lesson):
    slides = slides_of(own_lesson("# T\n\nText."), mistakes={"Gone": {"f": ["Wrong axis."]}})
    assert slides[-1].mistakes == {"f": ["Wrong axis."]}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["**Bold** prose.\n\n- A list\n\n$$x$$", printing("f()", "7"), new_code_cell("g")], []),
        (["<!-- slide -->\nThis.\n\nNot this."], [["This."]]),
        (["Not this.\r\n<!--Slide-->\r\n\r\n- a\r\n- b"], [["- a\n- b"]]),
        (["<!-- slide: Short. -->\nLong."], [["Short."]]),
        (["<!-- slide: Two:\n\n- $a$\n- \\$5\n-->\nLong."], [["Two:\n\n- $a$\n- \\$5"]]),
        (["<!-- slide: So: -->\n$$x$$"], [["So:", "$$x$$"]]),
        ([f"<!-- slide: See: -->\n{BELIEFS}"], [["See:", BELIEFS]]),
        (["<!-- slide -->", printing("import os\nf()", "7")], [["f()", "7"]]),
        (["<!-- slide: We count. -->", printing("f()", "7")], [["We count.", "7"]]),
        (["<!-- slide: A rule. -->", new_code_cell("x = 1")], [["A rule.", "x = 1"]]),
        ([FIGURE], ["figure"]),
        (["<!-- slide: It falls. -->", FIGURE], ["figure It falls."]),
        (["<!-- slide -->", FIGURE], [["draw()"], "figure"]),
        ([f"<!-- slide: First. -->\n{QUESTION}"], [["First."], "question"]),
        (["<!-- slide: A -->\n<!-- slide: B -->\n\n## T\n\nProse."], [["A"], ["B"]]),
        ([f"## Beliefs we tested\n\n<!-- slide: A -->\n{BELIEFS}"], [["A"], "beliefs"]),
        (["<!-- slider -->\nUse `<!-- slide -->`.\n\n```\n<!-- slide -->\n```"], []),
    ],
)
def test_the_marks_decide_what_is_shown(own_lesson, cells, expected):
    assert list(map(shown, section_slides(own_lesson, *cells))) == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("<!-- slide Short. -->\nText.", "is not understood"),
        ("<!-- slides -->\nText.", "is not understood"),
        ("<!--- slide --->\nText.", "is not understood"),
        ("<!-- slide: -->\nText.", "has no text"),
        ("<!-- slide: Short. ->\nText.", "is not closed"),
        ("<!-- slide: Short.\nText.\n\n<!-- slide -->\nMore.", "is not closed"),
        ("<!-- slide --> Text.", "has text after"),
        ("<!-- slide: It costs $5. -->\nSo $x$ grows.", "no partner"),
        ("Text. <!-- slide -->", "inside other text"),
        ("Text. <!-- slide: Short.", "inside other text"),
        ("- a\n  <!-- slide -->\n- b", "inside other text"),
        ("Text.\n\n    <!-- slide -->\nMore.", "is indented"),
        (QUESTION.replace("way?", "way?\n\n<!-- slide -->\n$$x$$"), "inside a question"),
        (QUESTION.replace("**No.**", "<!-- slide -->\n**No.**"), "inside a question"),
        (QUESTION.replace("</details>\n", "</details>\n<!-- slide: A -->\n"), "inside a question"),
        ("Text.\n\n<!-- slide -->", 'under "S" marks nothing'),
        ("<!-- slide -->\n\n## T\n\nText.", "marks nothing"),
        ("<!-- slide -->\n<!-- slide -->\nText.", "marks nothing"),
        ("<!-- slide -->\n![A map](data:image/png;base64,AAAA)", "marks nothing"),
        (f"<!-- slide -->\n{QUESTION}", "marks nothing"),
        (f"## Beliefs we tested\n\n<!-- slide -->\n{BELIEFS}", "marks nothing"),
    ],
)
def test_a_wrong_mark_is_quoted_with_its_problem(own_lesson, text, problem):
    with pytest.raises(SlideMarkError, match=f"The mark `<!--.*{problem}"):
        section_slides(own_lesson, text)


def test_the_notes_keep_the_prose_in_order_and_without_marks(own_lesson):
    cells = ["One.\n\n<!-- slide: A -->\nTwo.\n\nThree.", FIGURE, "Four.\n\n## T\n\nFive."]
    text, figure = section_slides(own_lesson, *cells)
    assert text.notes == ["One.", "Two.", "Three."]
    assert figure.notes == ["~~~~\n7\n~~~~", "Four.", "#### T", "Five."]
    assert figure.code == "draw()"


def test_the_sites_search_does_not_find_a_mark():
    need("sphinx")
    from autograder.publishing.site.search_index import index_page

    html = PARSER.render("<!-- slide: Short.\n\n- More\n-->\nLong.")
    assert [passage["text"] for passage in index_page(html)[1]] == ["Long."]


def test_a_long_result_continues_on_the_next_slide(own_lesson):
    lines = [f"line {number}" for number in range(14)]
    slides = section_slides(own_lesson, "<!-- slide: A -->", printing("f()", "\n".join(lines)))
    assert list(map(shown, slides)) == [["A", "\n".join(lines[:7])], ["\n".join(lines[7:])]]


def test_a_question_keeps_its_own_code_and_formula(own_lesson):
    text = f"## S\n\n**Predict:** Look.\n\n```py\nx = 1\n```\n\n$$x^2$$\n\nWhich way?\n\n{OPTIONS}"
    asked = slides_of(own_lesson(text.replace("\n", "\r\n")))[2].content
    assert all(piece in asked.text for piece in ("Look.", "x = 1", "$$x^2$$", "Which way?"))
    assert [(choice.text, choice.is_right) for choice in asked.choices] == [
        ("Up", False),
        ("Down", True),
    ]
    assert asked.choices[1].explanation == "It must."


def test_pictures_on_disk_and_pasted_ones_are_carried_along(own_lesson):
    pasted = new_markdown_cell("![Pasted](attachment:p.png)")
    pasted.attachments = {"p.png": {"image/png": "AAAA"}}
    course = own_lesson(
        '## S\n\n![A map](my%20map.svg)\n\n<img src="my map.svg" alt="Too">', pasted
    )
    (course.root / "notebooks" / "my map.svg").write_text("<svg/>")
    on_disk = "data:image/svg+xml;base64,PHN2Zy8+"
    assert [slide.content for slide in slides_of(course) if slide.layout == "figure"] == [
        Picture(on_disk, "A map"),
        Picture(on_disk, "Too"),
        Picture("data:image/png;base64,AAAA", "Pasted"),
    ]


def test_items_are_split_evenly():
    assert list(map(len, split_evenly(range(12), 11))) == [6, 6]
    assert list(map(len, split_evenly(range(4), 3))) == [2, 2]


def test_a_long_table_repeats_its_head_and_its_spanning_labels():
    import pandas as pd
    from bs4 import BeautifulSoup

    index = pd.MultiIndex.from_product([["a", "b"], ["x", "y"], range(5)])
    pages = frame_pages(pd.DataFrame({"value": range(20)}, index).to_html())
    rows = [
        [tuple(row.stripped_strings) for row in BeautifulSoup(page, "html.parser").select("tr")]
        for page in pages
    ]
    assert len(rows) > 1 and {page[0] for page in rows} == {("value",)}
    expected = [(*map(str, labels), str(value)) for value, labels in enumerate(index)]
    assert [row for page in rows for row in page[1:]] == expected
