"""The quizzes, read by stand-ins for the importers. No live Canvas or Moodle is involved.

The Canvas reader follows QTI 1.2's content models and Canvas's `Qti::ChoiceInteraction`. The
Moodle reader follows `qformat_xml::import_multichoice`.
"""

import re
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from support import REPOSITORY

from autograder.core.folder import CourseError
from autograder.publishing.lecture.quizzes import quiz_files, recall_questions
from autograder.publishing.lecture.slides import read_lesson

# The DTD's content models, less the optional elements that these quizzes have no use for.
CHILDREN = {
    "questestinterop": "assessment ",
    "assessment": "(section )+",
    "section": "(item )*",
    "item": "(itemmetadata )?(presentation )?(resprocessing )*(itemfeedback )*",
    "itemmetadata": "(qtimetadata )*",
    "qtimetadata": "(qtimetadatafield )+",
    "qtimetadatafield": "fieldlabel fieldentry ",
    "presentation": "(material |response_lid )+",
    "response_lid": "render_choice ",
    "render_choice": "(response_label )*",
    "response_label": "(material )*",
    "material": "(mattext )+",
    "resprocessing": "outcomes (respcondition )+",
    "outcomes": "(decvar )+",
    "respcondition": "conditionvar (setvar )*(displayfeedback )*",
    "conditionvar": "(varequal )+",
    "itemfeedback": "(flow_mat )+",
    "flow_mat": "(material )+",
}


def read_canvas(package):
    """Each question's HTML, with each option's HTML, score and feedback."""
    archive = ZipFile(BytesIO(package))
    (resource,) = ElementTree.fromstring(archive.read("imsmanifest.xml")).findall(".//{*}resource")
    assert resource.get("type") == "imsqti_xmlv1p2"
    root = ElementTree.fromstring(archive.read(resource.find("{*}file").get("href")))
    for element in root.iter():
        element.tag = element.tag.removeprefix("{http://www.imsglobal.org/xsd/ims_qtiasiv1p2}")
    for element in root.iter():
        children = "".join(f"{child.tag} " for child in element)
        assert re.fullmatch(CHILDREN.get(element.tag, ""), children), element.tag
    assert {text.get("texttype") for text in root.iter("mattext")} == {"text/html"}
    idents = [element.get("ident") for element in (*root.iter("item"), *root.iter("itemfeedback"))]
    assert len(set(idents)) == len(idents)
    questions = []
    for item in root.iter("item"):
        fields = {field[0].text: field[1].text for field in item.iter("qtimetadatafield")}
        assert fields == {"question_type": "multiple_choice_question", "points_possible": "1"}
        options = [
            (label.findtext(".//mattext"), *respond(item, label.get("ident")))
            for label in item.iter("response_label")
        ]
        questions.append((item.findtext("presentation/material/mattext"), options))
    return questions


def respond(item, chosen):
    response = item.find(".//response_lid").get("ident")
    met = [
        condition
        for condition in item.iter("respcondition")
        if condition.findtext(f"conditionvar/varequal[@respident='{response}']") == chosen
    ]
    assert all(condition.get("continue") == "Yes" for condition in met[:-1])
    # Canvas takes the feedback from the first condition, and the weight from the last.
    link = met[0].find("displayfeedback").get("linkrefid")
    score = float(met[-1].findtext("setvar[@varname='SCORE'][@action='Set']", "0"))
    return score / 100, item.findtext(f"itemfeedback[@ident='{link}']//mattext")


def read_moodle(file):
    category, *rest = ElementTree.fromstring(file).findall("question")
    assert category.get("type") == "category"
    assert re.fullmatch(r"\$course\$/top/([^/]|//)+", category.findtext("category/text"))
    questions = []
    for question in rest:
        assert question.get("type") == "multichoice" and question.findtext("single") == "true"
        assert question.findtext("name/text")
        assert {part.get("format") for part in question.findall(".//*[@format]")} == {"html"}
        options = [
            (a.findtext("text"), float(a.get("fraction")) / 100, a.findtext("feedback/text"))
            for a in question.findall("answer")
        ]
        questions.append((question.findtext("questiontext/text"), options))
    return questions


def imported(course, name):
    lesson, blocks = read_lesson(course, name)
    files = quiz_files(lesson, recall_questions(blocks))
    questions = read_canvas(files["quiz_canvas.zip"])
    assert read_moodle(files["quiz_moodle.xml"]) == questions
    return questions


def shown(html):
    return BeautifulSoup(f"<div>{html}</div>", "html.parser").get_text().strip()


def question(text, *options):
    folded = (
        f"<details><summary>{letter}. {option}</summary>\n\n{reason}\n\n</details>"
        for letter, (option, reason) in zip("ABCD", options)
    )
    return f"## Recall\n\n**Question 1.** {text}\n\n" + "\n".join(folded)


@pytest.mark.parametrize("name", REPOSITORY.lesson_names())
def test_each_option_scores_and_answers_as_in_the_lesson(name):
    recall = read_lesson(REPOSITORY, name)[0].text.partition("## Recall")[2]
    expected = [re.findall(r"\*\*(Yes|No)\.\*\*", part) for part in recall.split("**Question ")[1:]]
    questions = imported(REPOSITORY, name)
    assert expected and len(questions) == len(expected)
    for (text, options), verdicts in zip(questions, expected):
        assert shown(text) and all(shown(option) for option, _, _ in options)
        assert [score for _, score, _ in options] == [verdict == "Yes" for verdict in verdicts]
        assert [shown(feedback).split(".")[0] for _, _, feedback in options] == verdicts


def test_awkward_text_arrives_as_it_was_typed(own_lesson):
    options = [("-2", r"**No.** It is \$5 & `]]>`."), ("1. σ", "**Yes.** <script>x</script>")]
    course = own_lesson('# A/B "tests" & <more>', question("Is `a < b`, if $x^2$?", *options))
    ((text, (first, second)),) = imported(course, "20_own")
    assert "<code>a &lt; b</code>" in text and "<msup>" in text
    assert (shown(first[0]), shown(first[2])) == ("-2", "No. It is $5 & ]]>.")
    assert (shown(second[0]), shown(second[2])) == ("1. σ", "Yes. <script>x</script>")


@pytest.mark.parametrize("reasons", [["**No.**"] * 2, ["**Yes.**"] * 2, ["**Yes.**"]])
def test_a_question_with_no_single_right_option_is_refused(own_lesson, reasons):
    course = own_lesson(question("Which?", *(("This", reason) for reason in reasons)))
    with pytest.raises(CourseError, match="lesson 20_own, Question 1 needs"):
        imported(course, "20_own")


def test_a_question_whose_options_cannot_be_read_is_not_dropped_in_silence(own_lesson):
    course = own_lesson("## Recall\n\n**Question 1.** Which?\n\n- This\n- That")
    with pytest.raises(CourseError, match="Question 1 needs"):
        imported(course, "20_own")
