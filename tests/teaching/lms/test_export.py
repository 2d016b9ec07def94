import csv
import zipfile

import openpyxl
import pytest

from autograder.core.folder import CourseError
from autograder.reports.pages import write_reports
from autograder.teaching.lms.export_files import export_feedback

from .records import (
    as_grades,
    export_gradebook,
    record,
    set_roster,
)


def last_cells(content):
    return [row[-1] for row in csv.reader(content.decode().splitlines()[1:])]


def zip_feedback(course, records):
    write_reports(course, "01_lab", records)
    return export_feedback(course, as_grades(course, records))


# Each download, and its gradebook with {0} where Tove's score goes and {1} where Jo's does.
SYSTEMS = {
    "Canvas": (
        ["lindqvisttove_512_9001_a.ipynb", "müllerjo_LATE_513_9002_a.ipynb"],
        "\ufeffStudent,ID,SIS Login ID,Section,Quiz (70),01 Lab (71),Current Score\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,5.00,10.00,(read only)\n"
        '"Müller, Jo",513,jmuller,A,4.50,{1},90.00\n'
        '"Bello, Idris",514,ibello,A,EX,,\n'
        '"Lindqvist, Tove",512,tlind,A,3.00,{0},60.00\n'
        '"Student, Test",599,5e1f,A,,,\n',
    ),
    "Moodle": (
        [
            "Tove Lindqvist_61_assignsubmission_file/a.ipynb",
            "Jo Müller_62_assignsubmission_file_a.ipynb",
        ],
        '\ufeffIdentifier,"Full name",Grade,"Maximum grade","Last modified (grade)",Feedback\r\n'
        '"Participant 62","Jo Müller",{1},10.00,-,"Two\nlines, ""quoted"""\r\n'
        '"Participant 63","Idris Bello",,10.00,-,\r\n'
        '"Participant 61","Tove Lindqvist",{0},10.00,-,\r\n',
    ),
    "Blackboard": (
        [f"Week 1_{user}_attempt_2026-03-02-17-15-44_a.ipynb" for user in ("tlind", "jmuller")],
        '"Last Name","First Name","Username","Quiz [Total Pts: 5 Score] |80",'
        '"Week 1 [Total Pts: 10 Score] |81"\n'
        '"Müller","Jo","jmuller","4.50","{1}"\n'
        '"Bello","Idris","ibello","",""\n'
        '"Lindqvist","Tove","tlind","3.00","{0}"',
    ),
    "Brightspace": (
        [
            "801-55 - Tove Lindqvist - Mar 2, 2026 515 PM/a.ipynb",
            "802-55 - Jo Müller - Mar 2, 2026 515 PM - a.ipynb",
        ],
        "OrgDefinedId,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:10>,"
        "End-of-Line Indicator\r\n"
        "#0043,Müller,Jo,{1},#\r\n"
        "#0044,Bello,Idris,,#\r\n"
        "#0042,Lindqvist,Tove,{0},#\r\n",
    ),
}
UPLOADS = {
    "Canvas": "Student,ID,SIS Login ID,Section,01 Lab (71)\n"
    '"Müller, Jo",513,jmuller,A,0\n"Lindqvist, Tove",512,tlind,A,7.5\n',
    "Moodle": "Identifier,Full name,Grade,Maximum grade,Last modified (grade)\r\n"
    "Participant 62,Jo Müller,0,10.00,-\r\nParticipant 61,Tove Lindqvist,7.5,10.00,-\r\n",
    "Blackboard": '"Last Name","First Name","Username","Week 1 [Total Pts: 10 Score] |81"\n'
    '"Müller","Jo","jmuller","0"\n"Lindqvist","Tove","tlind","7.5"\n',
    "Brightspace": SYSTEMS["Brightspace"][1].format(7.5, 0).replace("#0044,Bello,Idris,,#\r\n", ""),
}
CANVAS_FILES, CANVAS = SYSTEMS["Canvas"]
NAMESAKES = "Username,Last Name,First Name,Lab Points Grade\n#jli1,Li,Jo,{}\n#jli2,Li,Jo,{}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_upload_holds_only_the_rows_and_the_column_that_get_a_score(
    system, encoding, graded, export
):
    files, gradebook = SYSTEMS[system]
    gradebook = gradebook if encoding == "utf-8" else gradebook.lstrip("\ufeff")
    content, told = export(graded(files, 7.5, 0), gradebook.format("", "").encode(encoding))
    kept = encoding if system in ("Blackboard", "Brightspace") else "utf-8"
    assert content.decode(kept).lstrip("\ufeff") == UPLOADS[system]
    assert f"for {system}" in told and "2 of 3 students" in told
    assert [line[:26] for line in told.splitlines() if "(" in line] == [
        "No submission: Idris Bello"
    ]


@pytest.mark.parametrize(
    ("held", "score", "after", "remark"),
    [
        ("", None, None, "Left blank: Tove Lindqvist (tlind): a written answer awaits its mark"),
        ("4.00", None, None, "Left at 4.00: Tove Lindqvist"),
        ("EX", 7, None, "Left excused: Tove Lindqvist"),
        ("4.00", 20 / 3, "6.67", "Changed: Tove Lindqvist (tlind): from 4.00 to 6.67"),
        ("10.00", 10, "10", "2 of 3"),
        ("Needs Grading", 10, "10", "from Needs Grading to 10"),
        ("N/A", 10, "10", "Changed: Tove Lindqvist (tlind): from N/A to 10"),
        ("", 11, "11", "Above the maximum, by extra credit: Tove Lindqvist"),
    ],
)
def test_what_the_cell_held_before(held, score, after, remark, graded, export):
    content, told = export(graded(CANVAS_FILES, score, 1), CANVAS.format(held, ""))
    assert last_cells(content) == ["1", *filter(None, [after])]
    assert remark in told


def test_another_maximum_is_flagged_or_scaled_to_in_the_files_own_decimals(graded, export):
    gradebook = "Student;ID;Section;Lab (71)\nMögliche Punkte;;;1.000,00\nLindqvist, Tove;512;A;"
    records = graded(CANVAS_FILES[:1], 7.125)
    content, told = export(records, gradebook)
    assert content.endswith(b";A;7,12\n")
    assert "out of 10, and the LMS counts out of 1000" in told
    content, told = export(records, gradebook, scale=True)
    assert content.endswith(b";A;712,5\n")
    assert "Warning" not in told


@pytest.mark.parametrize("submitters", [(801,), (801, 802)])
def test_namesakes_get_nothing_until_a_roster_tells_them_apart(
    submitters, bare, graded, export, saved
):
    records = graded([f"{n}-55 - Jo Li - Mar 2, 2026 515 PM/a.ipynb" for n in submitters], 3, 9)
    content, told = export(records, NAMESAKES.format("", ""))
    assert last_cells(content) == []
    assert "Not matched: Jo Li (801) could be Jo Li (jli1) or Jo Li (jli2)" in told

    set_roster(bare, saved("id,name,username\n802,Jo Li,jli1\n801,Jo Li,jli2\n", "roster.csv"))
    content, _ = export(records, NAMESAKES.format("", ""))
    assert content.endswith(b"#jli2,Li,Jo,3\n")
    assert (b"#jli1,Li,Jo,9" in content) == (802 in submitters)


def test_a_namesake_in_another_section_does_not_get_the_score(bare, graded, export, saved):
    set_roster(bare, saved(NAMESAKES.format("", ""), "roster.csv"))
    section = NAMESAKES.format("", "").removesuffix("#jli2,Li,Jo,\n")
    content, told = export(graded(["801-55 - Jo Li - Mar 2, 2026 515 PM/a.ipynb"], 3), section)
    assert last_cells(content) == []
    assert "Not matched" in told


def test_a_username_is_not_the_lms_number_that_it_happens_to_equal(graded, export):
    with pytest.raises(CourseError, match="No student .* matches"):
        export(graded(SYSTEMS["Brightspace"][0], 3, 9), "Username,Lab Points Grade\n#801,\n")


def test_a_team_shares_its_score_and_a_stranger_is_reported(graded, export):
    files = [f"{who}_assignsubmission_file/a.ipynb" for who in ("Red_2", "Al Ek_7")]
    gradebook = "Identifier,Full name,Group,Grade\n" + "".join(
        f"Participant {row}\n" for row in ("1,Jo Li,Red,{0}", "2,Bo Wu,Blue,", "3,Cy Oh,Red,{0}")
    )
    content, told = export(graded(files, 8, 4), gradebook.format(""))
    assert content.decode().split("\n")[1:-1] == ["Participant 1,Jo Li,8", "Participant 3,Cy Oh,8"]
    assert "Not matched: Al Ek (al-ek) is not in the gradebook" in told


def test_any_table_of_the_class_can_be_filled_even_with_short_and_repeated_rows(graded, export):
    gradebook = "email,Quiz,Assignment: 01_lab (10 %)\ntlind@example.org{0}\ntlind@example.org{0}\n"
    content, told = export(graded(["tlind/a.ipynb"], 8), gradebook.format(""))
    assert content.decode() == gradebook.format(",,8")
    assert "out of 10: check" in told


@pytest.mark.parametrize(
    ("titles", "cells", "options", "expected"),
    [
        ("Week 1 (1),Week 2 (2)", ",", {"column": "week 2"}, "Week 2 (2)"),
        ("Week (1),Week (2)", ",", {"column": "Week (1)"}, "Week (1)"),
        ("Week 1 (1),Final Score", ",50", {}, "no column"),
        ("01. Lab: recall (1),Homework 1 (2)", ",", {}, "no column"),
        ("01 Lab (quiz) (1)", "", {}, "no column"),
        ("Week 1 (1),Week 2 (2)", ",", {}, r"no column .* --column .*\n  Week 1 \(1\)\n  Week 2"),
        ("Lab (1),Lab (2)", ",", {}, "2 columns"),
        ("Week 5 (1)", "", {}, "no column"),
        ("Lab (1),Final Score", ",", {"column": "Final Score"}, "does not take points"),
        ("Midterm (1)", "61", {}, "no column"),
        ("Lab (1)", "", {"column": "ID"}, 'no column called "ID"'),
        ("Lab (1)", "", {"scale": True}, "does not say what"),
    ],
)
def test_the_column_is_certain_or_asked_for(titles, cells, options, expected, graded, export, bare):
    start = f"Student,ID,Section,{titles}\nTove Lindqvist,512,A,"
    records = graded(CANVAS_FILES[:1], 8)
    if expected in titles.split(","):
        assert export(records, start + cells, **options)[0].decode().splitlines() == [
            f"Student,ID,Section,{expected}",
            "Tove Lindqvist,512,A,8",
        ]
    else:
        with pytest.raises(CourseError, match=expected):
            export(records, start + cells, **options)
        assert not list(bare.root.glob("grades/01_lab/upload*"))


@pytest.mark.parametrize("output", ["class.csv", "link.csv", "course/../class.csv", "gradebook.db"])
def test_neither_the_input_nor_the_marks_are_overwritten(output, bare, graded, saved, tmp_path):
    gradebook, marks = saved(CANVAS.format("", "")), saved("marks", "gradebook.db")
    (tmp_path / "link.csv").hardlink_to(gradebook)
    with pytest.raises(CourseError, match="--output"):
        export_gradebook(
            bare, as_grades(bare, graded(CANVAS_FILES, 1, 2)), gradebook, tmp_path / output
        )
    assert gradebook.read_bytes().decode() == CANVAS.format("", "")
    assert marks.read_text() == "marks"


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (
            ["müllerjo_LATE_513_9002_a.ipynb", "team_1_514_9003_a.ipynb", "anon_x7Qp_9004_a.ipynb"],
            [
                "müllerjo_513_9002_feedback.html",
                "team1_514_9003_feedback.html",
                "anon_x7Qp_9004_feedback.html",
            ],
        ),
        (
            SYSTEMS["Moodle"][0],
            [
                "Tove Lindqvist_61_assignsubmission_file_/feedback.html",
                "Jo Müller_62_assignsubmission_file_/feedback.html",
            ],
        ),
        (
            SYSTEMS["Brightspace"][0],
            [
                "801-55 - Tove Lindqvist - Mar 2, 2026 515 PM/feedback.html",
                "802-55 - Jo Müller - Mar 2, 2026 515 PM/feedback.html",
            ],
        ),
    ],
)
def test_each_page_in_the_zip_is_named_for_its_own_student(files, names, bare, graded):
    records = graded([*files, "by-hand/a.ipynb"], 1, 2, 3, 4)
    for position, each in enumerate(records):
        each.written[0].comment = f"Comment {position}"
    told = "\n".join(zip_feedback(bare, records))
    with zipfile.ZipFile(bare.root / "grades/01_lab/feedback.zip") as archive:
        assert sorted(archive.namelist()) == sorted(names)
        for position, name in enumerate(names):
            assert f"Comment {position}" in archive.read(name).decode()
    assert "Not in the zip" in told and "by-hand.html" in told


def test_no_zip_is_left_for_an_lms_that_takes_none(bare, graded):
    zip_feedback(bare, graded(CANVAS_FILES, 1, 2))
    [told] = zip_feedback(bare, graded(SYSTEMS["Blackboard"][0], 1, 2))
    assert "The feedback pages are in" in told
    assert not (bare.root / "grades/01_lab/feedback.zip").exists()


def test_a_gradescope_download_fills_blackboards_tab_separated_file(bare, take, saved):
    metadata = 's1:\n  :submitters:\n  - {":name": J. Müller, ":email": jmuller@example.org}\n'
    [student] = take({"submission_metadata.yml": metadata, "s1/a.ipynb": ""}).students
    text = SYSTEMS["Blackboard"][1].replace('","', '"\t"')
    gradebook = saved(text.format("", "").encode("utf-16"), "gc.xls")
    export_gradebook(bare, as_grades(bare, [record(student, 6)]), gradebook, column="Week 1")
    upload = bare.root / "grades/01_lab/upload.xls"
    assert upload.read_text("utf-16").splitlines()[1:] == ['"Müller"\t"Jo"\t"jmuller"\t"6"']


@pytest.mark.parametrize(
    ("title", "written"),
    [
        ("lab [Total Pts: 20 Score] |1001", "15"),
        ("01_lab [10%] [Total Pts: 20 Score] |1001", "15"),
        ("lab [Total Pts: 2.0E1] |1001", "15"),
        ("lab [Gesamtpunktzahl: 20 Punktzahl] |1001", "15"),
        ("lab Points Grade <Numeric MaxPoints:2E+01 Weight:5>", "15"),
        ("lab [Total Pts: 20 Percentage] |1001", None),
        ("lab [Total Pts: 20 Letter] |1001", None),
        ("lab [Total Pts: 20 Complete/Incomplete] |1001", None),
        ("lab [Total Pts: up to 20 Score] |1001", None),
        ("lab [Gesamtpunktzahl: 20 Prozentsatz] |1001", None),
        ("lab Points Grade <PassFail MaxPoints:20>", None),
        ("Assignment: 01_lab (Percentage)", None),
        ("01_lab (%)", None),
    ],
)
def test_a_score_goes_only_into_a_column_of_points(title, written, graded, export):
    arguments = graded(["tlind/a.ipynb"], 7.5), f"Username,{title}\ntlind,\n"
    if written:
        assert last_cells(export(*arguments, scale=True)[0]) == [written]
    else:
        with pytest.raises(CourseError, match="does not take points"):
            export(*arguments, scale=True)


@pytest.mark.parametrize(("quiz", "written"), [("4", "7,5"), ("4,5", "7,5"), ("4.5", "7.5")])
def test_semicolons_mean_a_decimal_comma_unless_the_file_shows_otherwise(
    quiz, written, graded, export
):
    content, told = export(graded(["tlind/a.ipynb"], 7.5), f"id;quiz;lab\ntlind;{quiz};\n")
    assert content.decode().endswith(f";{written}\n")
    assert ("decimal comma" in told) == (quiz == "4")


def test_ones_own_workbook_keeps_its_formulas_and_gets_numbers(bare, graded, saved, workbook):
    rows = [["My class"], ["id", "lab", "total"], ["tlind", "", "=2*B3"], ["jo", "1", "=2*B4"]]
    grades = as_grades(bare, graded(["tlind/a.ipynb"], 7.5))
    export_gradebook(bare, grades, saved(workbook(rows), "mine.xlsx"))
    sheet = openpyxl.load_workbook(bare.root / "grades/01_lab/upload.xlsx").active
    assert list(sheet.values)[2:] == [("tlind", 7.5, "=2*B3"), ("jo", 1, "=2*B4")]
