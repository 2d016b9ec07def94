"""Our upload, read as the LMS would read it, after the gradebook there has moved on."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from .importers import Canvas, Moodle

CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Notes", "Quiz (70)", "Lab (71)"],
    ["", "", "", "", "", "", "", "Manual Posting"],
    ["    Points Possible", "", "", "", "", "", "5", "10"],
    ["Müller, Jo", "513", "S3", "jmuller", "A", "", "", ""],
    ["Bello, Idris", "514", "S4", "ibello", "A", "old", "1", ""],
    ["Lindqvist, Tove", "512", "S2", "tlind", "A", "", "2", "3"],
]
CANVAS_FILES = ["müllerjo_513_9002_a.ipynb", "lindqvisttove_512_9001_a.ipynb"]
WORKSHEET = [
    [
        *("Identifier", "Full name", "Status", "Grade", "Maximum grade", "Grade can be changed"),
        *("Last modified (grade)", "Feedback comments"),
    ],
    ["Participant 1", "Jo Müller", "Submitted for grading", "", "10.00", "Yes", "-", ""],
    ["Participant 2", "Al Ek", "Submitted for grading", "", "10.00", "No", "-", ""],
    ["Participant 3", "Bo Wu", "Draft (not submitted)", "", "10.00", "Yes", "-", ""],
    ["Participant 4", "Cy Oh", "Submitted for grading", "", "10.00", "Yes", "-", ""],
    ["Participant 5", "Di Ng", "No submission", "2.00", "10.00", "Yes", "-", ""],
]
MOODLE_FILES = [f"{r[1]}_{r[0][-1]}_assignsubmission_file/a.ipynb" for r in WORKSHEET[1:5]]
FORMS = [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16"), ("xlsx", "")]


@pytest.fixture
def saved_as(workbook):
    def saved_as(rows, separator, encoding, quoting=csv.QUOTE_MINIMAL):
        if separator == "xlsx":
            return workbook(rows)
        text = io.StringIO()
        csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
        return text.getvalue().encode(encoding)

    return saved_as


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("names", [["Student"], ["LastName", "FirstName"]])
def test_canvas_keeps_all_that_was_entered_since_the_export(form, names, graded, export, saved_as):
    rows = [(row[0].split(", ") + [""])[:2] + row[1:] for row in CANVAS] if names[1:] else CANVAS
    rows = [names + CANVAS[0][1:], *rows[1:]]
    since = {("513", "70"): 4, ("514", "70"): 5, ("514", "71"): "EX", ("512", "71"): 6}
    canvas = Canvas(dict(since), {"70": 6, "71": 12}, {"514": "new"})
    canvas.take(export(graded(CANVAS_FILES, 7.5, None), saved_as(rows, *form))[0])
    assert canvas == Canvas(since | {("513", "71"): 7.5}, {"70": 6, "71": 12}, {"514": "new"})


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("override", [False, True])
def test_moodle_takes_as_many_grades_as_we_say(form, override, graded, export, saved_as):
    moodle = Moodle(10, {5: 6}, {1: "Written since."}, locked={2}, graded_since={5})
    upload, told = export(graded(MOODLE_FILES, 7.5, 8, 9, 10.5), saved_as(WORKSHEET, *form))
    assert moodle.take(upload, override) == 2 and "for 2 of 5 students" in told
    assert (moodle.grades, moodle.comments) == ({1: 7.5, 3: 9, 5: 6}, {1: "Written since."})
    assert "Left out: Al Ek (2): the grade is locked" in told
    assert 'Note: Bo Wu (3): filled in, although the status in Moodle is "Draft' in told
    assert "Left out: Cy Oh (4): Moodle would skip 10.5" in told
    assert "set to English" in told and "graded since the worksheet" in told


@pytest.mark.parametrize(("mark", "maximum"), [(",", "10,00"), (",", "10"), (".", "10")])
def test_moodle_reads_the_decimals_in_any_language(mark, maximum, graded, export, saved_as):
    rows = [
        [cell.replace("10.00", maximum).replace("2.00", "2,5") for cell in r] for r in WORKSHEET
    ]
    moodle = Moodle(10, decimal_mark=mark)
    moodle.take(export(graded(MOODLE_FILES[:1], 7.5), saved_as(rows, ";", "utf-8"))[0])
    assert moodle.grades == {1: 7.5}


TEXT = st.text(st.sampled_from("ab ,;\t\"'\n|=é0"), max_size=6).map(str.strip)
SCORE = st.none() | st.integers(0, 1000).map(lambda hundredths: hundredths / 100)
SEEDED = settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@SEEDED
@given(
    st.lists(TEXT, min_size=6, max_size=6),
    st.tuples(SCORE, SCORE),
    st.sampled_from(FORMS[:3]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_else_a_gradebook_holds_only_the_scores_change(
    graded, export, saved_as, others, scores, form, quoting
):
    records = graded(CANVAS_FILES, *scores)
    known = {who: score for who, score in zip(("513", "512"), scores) if score is not None}

    rows = [
        *CANVAS[:3],
        *(r[:4] + [others[n], others[n + 3]] + r[6:] for n, r in enumerate(CANVAS[3:])),
    ]
    canvas = Canvas({}, {})
    canvas.take(export(records, saved_as(rows, *form, quoting))[0])
    assert canvas == Canvas({(who, "71"): score for who, score in known.items()}, {})

    rows = [["id", "remark", "01_lab", "more"]]
    rows += [[who, others[n], "", others[n + 3]] for n, who in enumerate(("513", "514", "512"))]
    text = export(records, saved_as(rows, *form, quoting))[0].decode(form[1])
    after = list(csv.reader(io.StringIO(text, newline=""), delimiter=form[0]))
    assert [row[:2] + row[3:] for row in after] == [row[:2] + row[3:] for row in rows]
    assert {row[0]: Canvas.number(row[2]) for row in after[1:] if row[2]} == known
