"""Every lesson runs, says only what its cells compute, and keeps to one shape."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from support import REPOSITORY
from support.quoted_figures import unsupported_figures

from autograder.publishing.builder.lessons import LessonTarget
from autograder.publishing.site.answers import lesson_boxes

LESSONS = sorted(path.stem for path in REPOSITORY.root.glob("notebooks/text/*.md"))
# Printed by a fresh run, as the lesson's worked examples.
PINNED = {
    "08_imbalanced_metrics": ["0.2308", "0.75", "0.3529"],
    "09_naive_bayes": ["0.170625", "0.000173"],
    "10_decision_trees": ["0.61"],
}
ENDING = ["Summary", "Beliefs we tested", "Recall", "Further reading", "Next"]
OPTION = re.compile(
    r"<details><summary>([A-D])\. (.+?)</summary>\n\n\*\*(Yes|No)\.\*\*\s(.+?)\n\n</details>",
    re.DOTALL,
)
GLOSSARY = REPOSITORY.root / "docs" / "glossary.md"
TERMS = re.findall(r"(?m)^### (.+)", GLOSSARY.read_text(encoding="utf-8"))
# JupyterLab keeps a heading's capitals and punctuation in its anchor. GitHub and the site do not.
PORTABLE_ANCHORS = {term.replace(" ", "-") for term in TERMS if re.fullmatch(r"[a-z -]+", term)}
WIDEST_PICTURE = 800  # pixels, at 100 to the inch: type on a wider one is unreadable on a phone

every_lesson = pytest.mark.parametrize("name", LESSONS)


def prose_of(name):
    """What a reader sees, without the code. Slide marks are comments, so they are left out."""
    text = (REPOSITORY.root / "notebooks" / "text" / f"{name}.md").read_text(encoding="utf-8")
    return re.sub(r"(?ms)^```.*?^```$|^<!--.*?-->\n?", "", text)


def section(name, heading):
    return prose_of(name).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def options_of(question):
    """A well-formed question's options (letter, label, Yes or No, reason), and the right one."""
    options = OPTION.findall(question)
    assert len(options) == question.count("<details>"), question
    assert "".join(option[0] for option in options) in ("ABC", "ABCD"), question
    right = [option for option in options if option[2] == "Yes"]
    assert len(right) == 1, question
    return options, right[0]


def link_targets(text):
    return re.findall(r"\]\((?!https://)([^)\s]+)\)", text)


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@every_lesson
@pytest.mark.slow
def test_a_fresh_run_supports_the_prose(name):
    notebook = LessonTarget(REPOSITORY, name).executed()
    outputs = outputs_of(notebook)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert unsupported_figures(notebook) == []
    printed = " ".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)
    for figure in PINNED.get(name, []):
        assert re.search(rf"(?<!\d){re.escape(figure)}0*(?!\d)", printed), figure


@every_lesson
def test_the_committed_lesson_reads_on_its_own(name):
    path = REPOSITORY.lesson(name)
    notebook = nbformat.read(path, as_version=4)
    assert path.stat().st_size < 2_000_000
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert unsupported_figures(notebook) == []
    pictures = [output for output in outputs_of(notebook) if "image/png" in output.get("data", {})]
    assert len(pictures) >= (1 if name.startswith("00") else 4)
    assert all(len(picture.metadata["image/png"]["alt"]) > 30 for picture in pictures)
    assert all(p.metadata["image/png"].get("width", 0) <= WIDEST_PICTURE for p in pictures)
    assert str(REPOSITORY.root) not in path.read_text(encoding="utf-8")


@every_lesson
def test_a_lesson_opens_with_its_time_and_ends_like_the_others(name):
    opening, *sections = prose_of(name).split("\n## ")
    time = re.search(r"(?m)^Time: about (\d+) minutes to read, (\d+) to work through\.", opening)
    assert time and int(time[1]) < int(time[2])
    assert [text.splitlines()[0] for text in sections[-len(ENDING) :]] == ENDING
    assert section(name, "Further reading").strip()
    if not name.startswith("00"):
        assert f"../work/{name}/{name}.ipynb" in link_targets(section(name, "Next"))


@every_lesson
def test_each_prediction_has_one_right_option_and_a_reason_for_all(name):
    questions = prose_of(name).split("**Predict.**")[1:]
    assert questions
    for question in questions:
        options_of(re.split(r"(?<=</details>)\s*(?!\s|<details>)", question)[0])


@every_lesson
def test_recall_cannot_be_passed_by_a_pattern_and_looks_back(name):
    numbered = re.split(r"\*\*Question (\d+)\.\*\*", section(name, "Recall"))
    assert numbered[1::2] in (list("1234"), list("12345"))
    letters = set()
    for question in numbered[2::2]:
        options, right = options_of(question)
        letters.add(right[0])
        assert any(len(other[1]) >= len(right[1]) for other in options if other != right), right
    assert len(letters) > 1
    cited = re.findall(r"(?i)lesson\s+(\d\d)", section(name, "Recall"))
    assert name.startswith("00") or any(number < name[:2] for number in cited)


@every_lesson
def test_verdicts_follow_their_definitions(name):
    rows = re.findall(r"(?m)^\| (.+?) \| (.+?) \| .+ \|$", section(name, "Beliefs we tested"))
    assert rows[0] == ("Belief", "Verdict") and rows[1:]
    for belief, verdict in rows[1:]:
        assert verdict in ("True", "False", "Half true"), belief
        if re.search(r"(?i)\b(always|never|every\w*|any|whenever)\b", belief):
            assert verdict != "Half true", f"one counter-example refutes: {belief}"


@every_lesson
def test_links_lead_somewhere_and_never_into_release(name):
    targets = link_targets(prose_of(name))
    assert any(target.startswith("../docs/glossary.md#") for target in targets)
    for target in targets:
        path, _, anchor = target.partition("#")
        assert "release/" not in path
        # work/ is made from release/ when a learner starts.
        assert (REPOSITORY.root / "notebooks" / path.replace("/work/", "/release/")).exists(), (
            target
        )
        if path.endswith("glossary.md") and anchor:
            assert anchor in PORTABLE_ANCHORS


def test_a_newcomer_can_check_an_answer_in_the_first_section_of_the_site():
    notebook = nbformat.read(REPOSITORY.lesson("00_start_here"), as_version=4)
    headings = [place for place, cell in enumerate(notebook.cells) if cell.source.startswith("## ")]
    notebook.cells = notebook.cells[: headings[1]]
    assert [box.name for box in lesson_boxes(REPOSITORY, notebook)] == ["zscore_fit"]


def test_the_glossary_is_in_order_and_its_links_resolve():
    assert sorted(set(TERMS), key=lambda term: term.lower().replace("-", " ")) == TERMS
    text = GLOSSARY.read_text(encoding="utf-8")
    for target in link_targets(text):
        if target.startswith("#"):
            assert target[1:] in PORTABLE_ANCHORS
        else:
            assert (GLOSSARY.parent / target).exists(), target


@pytest.mark.parametrize(
    ("prose", "supported"),
    [
        ("The cost is 918.13.", True),
        ("The cost is 918.14.", False),
        ("It takes 48 million steps.", True),
        ("It takes 49 million steps.", False),
        ("Recall is 75%.", True),
        ("Recall is 76%.", False),
        (r"The limit is $7.98 \times 10^{-7}$.", True),
        (r"The limit is $7.98 \times 10^{-6}$.", False),
        ("About 2,600 steps.", True),
        ("About 3,000 steps.", False),
        ("Time: about 20 minutes to read, 45 to work through.", True),
        ("See lessons 13 and 14, in scikit-learn 1.6.", True),
        ("The lesson has 14 houses.", False),
        ("<!-- slide: The cost is 918.13. -->", True),
        ("<!-- slide: The cost is\n\n- 918.14 -->", False),
    ],
)
def test_quoted_figures_are_held_to_the_cells(prose, supported):
    printed = new_output("stream", text="918.128 48012345 0.75 7.982e-07 2637")
    notebook = new_notebook(cells=[new_markdown_cell(prose), new_code_cell(outputs=[printed])])
    assert (unsupported_figures(notebook) == []) is supported
