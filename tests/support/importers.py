"""Stand-ins for the quiz importers. No live Canvas or Moodle is involved.

The Canvas reader follows QTI 1.2's content models, and Canvas's `Qti::AssessmentTestConverter`,
`ChoiceInteraction`, `NumericInteraction`, `HtmlHelper` and `QuizMetadataConverter`. The Moodle
reader follows `qformat_xml`'s `import_multichoice`, `import_numerical` and `import_files_as_draft`.

Both return a list of pools, of which a student gets one question each.
"""

import re
from base64 import b64decode
from dataclasses import dataclass, field
from decimal import Decimal
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

# The DTD's content models, less the optional elements that these quizzes have no use for.
CHILDREN = {
    "questestinterop": "assessment ",
    "assessment": "(qtimetadata )?(section )+",
    "section": "(selection_ordering )?(item |section )*",
    "selection_ordering": "selection ",
    "selection": "selection_number selection_extension ",
    "selection_extension": "points_per_item ",
    "item": "(itemmetadata )?(presentation )?(resprocessing )*(itemfeedback )*",
    "itemmetadata": "(qtimetadata )*",
    "qtimetadata": "(qtimetadatafield )+",
    "qtimetadatafield": "fieldlabel fieldentry ",
    "presentation": "(material |response_lid |response_str )+",
    "response_lid": "render_choice ",
    "response_str": "render_fib ",
    "render_choice": "(response_label )*",
    "render_fib": "(response_label )*",
    "response_label": "(material )*",
    "material": "(mattext )+",
    "resprocessing": "outcomes (respcondition )+",
    "outcomes": "(decvar )+",
    "respcondition": "conditionvar (setvar )*(displayfeedback )*",
    "conditionvar": "(varequal |or )+",
    "or": "(varequal |and )+",
    "and": "(vargte |varlte )+",
    "itemfeedback": "(flow_mat )+",
    "flow_mat": "(material )+",
}
IMAGE = re.compile(r'<img src="([^"]*)"')


@dataclass
class Imported:
    text: str  # HTML, without the addresses of its images
    points: float
    images: list  # the content of each
    options: list = field(default_factory=list)  # each option's HTML, score and feedback
    numbers: list = field(default_factory=list)  # each right number, and its margin


def _imported(html, points, files):
    assert "<svg" not in html  # Canvas would remove it
    images = [files[address] for address in IMAGE.findall(html)]
    return Imported(IMAGE.sub("<img", html), float(points), images)


def read_canvas(package):
    """Also returns the quiz's settings."""
    archive = ZipFile(BytesIO(package))
    files = {}
    for resource in ElementTree.fromstring(archive.read("imsmanifest.xml")).iterfind(
        ".//{*}file/.."
    ):
        path = resource.find("{*}file").get("href")
        files.setdefault(resource.get("type").rpartition("/")[2], {})[path] = archive.read(path)
    (quiz,) = files["imsqti_xmlv1p2"].values()
    root = _without_namespace(quiz)
    for element in root.iter():
        children = "".join(f"{child.tag} " for child in element)
        assert re.fullmatch(CHILDREN.get(element.tag, ""), children), element.tag
    assert {text.get("texttype") for text in root.iter("mattext")} == {"text/html"}
    _require_own_idents([*root.iter("item"), *root.iter("section")])
    pools = []
    for entry in root.find("assessment/section"):
        pool = [_canvas_question(item, files.get("webcontent")) for item in entry.iter("item")]
        if entry.tag == "section":
            assert entry.findtext(".//selection_number") == "1"
            assert {q.points for q in pool} == {float(entry.findtext(".//points_per_item"))}
        pools.append(pool)
    # Canvas reads settings only from this place.
    place = f"{root.find('assessment').get('ident')}/assessment_meta.xml"
    settings = files.get("learning-application-resource", {}).get(place, "<quiz/>")
    return pools, {setting.tag: setting.text for setting in _without_namespace(settings)}


def _without_namespace(xml):
    root = ElementTree.fromstring(xml)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _require_own_idents(elements):
    idents = [element.get("ident") for element in elements]
    assert len(set(idents)) == len(idents)


def _canvas_question(item, files):
    _require_own_idents(item.iter("itemfeedback"))
    fields = {field[0].text: field[1].text for field in item.iter("qtimetadatafield")}
    html = item.findtext("presentation/material/mattext")
    question = _imported(html, fields["points_possible"], files)
    if fields["question_type"] == "numerical_question":
        assert item.find(".//render_fib").get("fibtype") == "Decimal"
        # Canvas gives full marks for each of these, whatever score the condition sets.
        for condition in item.iter("conditionvar"):
            exact, low, high = (
                Decimal(condition.findtext(f"or/{path}"))
                for path in ("varequal", "and/vargte", "and/varlte")
            )
            assert exact - low == high - exact
            question.numbers.append((exact, high - exact))
    else:
        assert fields["question_type"] == "multiple_choice_question"
        question.options = [
            (label.findtext(".//mattext"), *_respond(item, label.get("ident")))
            for label in item.iter("response_label")
        ]
    return question


def _respond(item, chosen):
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
    """A subcategory is a pool. A question in the quiz's own category is a pool of one."""
    pools, category = {}, None
    for position, entry in enumerate(ElementTree.fromstring(file).findall("question")):
        if entry.get("type") == "category":
            name = r"(?:[^/]|//)+"
            category = re.fullmatch(rf"\$course\$/top/{name}(/{name})?", entry.findtext(".//text"))
        else:
            pools.setdefault(category[1] or position, []).append(_moodle_question(entry))
    return list(pools.values())


def _moodle_question(entry):
    assert entry.findtext("name/text")
    assert {part.get("format") for part in entry.findall(".//*[@format]")} == {"html"}
    files = {
        f"@@PLUGINFILE@@{file.get('path')}{file.get('name')}": b64decode(file.text)
        for file in entry.findall("questiontext/file")
    }
    question = _imported(entry.findtext("questiontext/text"), entry.findtext("defaultgrade"), files)
    answers = [(answer, float(answer.get("fraction")) / 100) for answer in entry.findall("answer")]
    if entry.get("type") == "numerical":
        ranges = [
            (Decimal(a.findtext("text")), Decimal(a.findtext("tolerance"))) for a, _ in answers
        ]
        question.numbers = [pair for pair, (_, score) in zip(ranges, answers) if score]
        # Moodle takes the first answer that matches, so no wrong one may overlap a right one.
        for value, margin in question.numbers:
            assert sum(abs(other - value) <= margin + width for other, width in ranges) == 1
    else:
        assert entry.get("type") == "multichoice" and entry.findtext("single") == "true"
        question.options = [
            (a.findtext("text"), s, a.findtext("feedback/text")) for a, s in answers
        ]
    return question
