"""What goes on the slides and into their notes."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from support import REPOSITORY

from autograder.core.catalogue.exercises import load_assignment
from autograder.publishing.lecture.blocks import Paragraph, Picture
from autograder.publishing.lecture.excerpts import dealt, sentences
from autograder.publishing.lecture.frames import frame_pages
from autograder.publishing.lecture.mistakes import mistakes_by_heading
from autograder.publishing.lecture.slides import make_slides, read_lesson

OPTIONS = """<details><summary>A. Up</summary>

**No.** It cannot.

</details>
<details><summary>B. Down</summary>

**Yes.** It must.

</details>"""


def slides_of(course, name="20_own", mistakes=None):
    return make_slides(*read_lesson(course, name), mistakes or {})


def printing(code, text):
    return new_code_cell(code, outputs=[new_output("stream", name="stdout", text=text)])


@pytest.mark.parametrize("name", REPOSITORY.lesson_names())
def test_a_lecture_has_all_the_prose_figures_questions_and_beliefs(name):
    lesson, blocks = read_lesson(REPOSITORY, name)
    slides, stored = make_slides(lesson, blocks, {}), REPOSITORY.lesson(name).read_text("utf-8")
    layouts = [slide.layout for slide in slides]
    notes = {note for slide in slides for note in slide.notes}
    assert [b.text for b in blocks if isinstance(b, Paragraph) and b.text not in notes] == []
    assert layouts.count("figure") == stored.count('"image/png": "') > 0
    assert layouts.count("question") == lesson.text.count("<summary>A. ") > 0
    assert layouts.count("belief") == len(lesson.beliefs) > 0
    assert all(layouts[at + 1] == "answer" for at, kind in enumerate(layouts) if kind == "question")


def test_each_mistake_is_in_the_notes_of_the_section_that_it_cites():
    name = "02_leakage"
    slides = slides_of(REPOSITORY, name, mistakes_by_heading(REPOSITORY, name))
    exercises = [each for each in load_assignment(REPOSITORY, name) if hasattr(each, "mistakes")]
    assert exercises
    for exercise in exercises:
        for mistake in exercise.mistakes:
            heading = mistake.section if mistake.lesson in ("", "02") else slides[-1].heading
            listed = [
                message
                for slide in slides
                if slide.heading == heading
                for message in slide.mistakes.get(exercise.name, [])
            ]
            assert any(" ".join(mistake.message.split()) in message for message in listed)
            assert len(set(listed)) == len(listed)


def test_a_mistake_whose_heading_is_gone_moves_to_the_last_slide(own_lesson):
    slides = slides_of(own_lesson("# T\n\nText."), mistakes={"Gone": {"f": ["Wrong axis."]}})
    assert slides[-1].mistakes == {"f": ["Wrong axis."]}


def test_a_result_stands_between_its_lead_in_and_its_conclusion(own_lesson):
    cells = ["## S\n\nWe count.", printing("print(n)", "7\n"), "That is few. Now on to others."]
    (result,) = [slide for slide in slides_of(own_lesson(*cells)) if slide.layout == "printout"]
    assert (result.above, result.content, result.below) == ("We count.", "7", "That is few.")
    assert result.code == "print(n)"


def test_a_prediction_is_put_after_the_paragraph_that_sets_it_up(own_lesson):
    cells = ["## S\n\nFirst.\n\nAn aside.\n\nA rival rule.", new_code_cell("plt.plot(x)")]
    slides = slides_of(own_lesson(*cells, f"**Predict.** Does it stop?\n\n{OPTIONS}"))
    assert [slide.content for slide in slides[1:3]] == [["First."], ["A rival rule."]]
    assert "An aside." in slides[2].notes and slides[3].layout == "question"


def test_a_question_keeps_its_own_code_and_formula(own_lesson):
    text = f"## S\n\n**Predict:** Look.\n\n```py\nx = 1\n```\n\n$$x^2$$\n\nWhich way?\n\n{OPTIONS}"
    asked = slides_of(own_lesson(text.replace("\n", "\r\n")))[1].content
    assert all(piece in asked.text for piece in ("Look.", "x = 1", "$$x^2$$", "Which way?"))
    assert [(choice.text, choice.is_right) for choice in asked.choices] == [
        ("Up", False),
        ("Down", True),
    ]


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


@pytest.mark.parametrize(
    "expected",
    [
        ["It is 0.5, e.g. here.", "Then `a. b` and $x. y$ follow."],
        ["Ask: **is it so?**", "See [lesson 01. Basics](01.ipynb).", "(Or not.)", "Done"],
        [r"It costs \$5.", r"That is \$2 more."],
        ["**One. Two.**", "A **term** here.", "And **another**.", "Three."],
        ['It says: "Odd. Why?"', '"Which one?" is a question.', "End."],
    ],
)
def test_sentences_end_only_where_a_reader_would_end_them(expected):
    assert sentences("\n".join(expected)) == expected


def test_items_are_dealt_evenly():
    assert list(map(len, dealt(range(12), lambda _: 1, 11))) == [6, 6]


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
