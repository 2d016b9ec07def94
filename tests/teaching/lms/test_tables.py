import io
from datetime import datetime

import openpyxl
import pytest

from autograder.core.folder import CourseError
from autograder.teaching.roster import workbooks
from autograder.teaching.roster.tables import parse_number, read_table, titled

COLUMNS = titled({"student": "student id", "mark": "mark"})


def values(path):
    table = read_table(path, COLUMNS)
    return [(row[table.columns["student"]], row[table.columns["mark"]]) for row in table.rows]


def as_bytes(book):
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("text", "comma", "number"),
    [
        ("3,5", False, 3.5),
        ("3.5", True, 3.5),
        ("0,125", False, 0.125),
        ("1,000", False, 1000),
        ("1,000", True, 1),
        ("1.000,50", True, 1000.5),
        ("1.000,50", False, 1000.5),
        ("2.2E+01", False, 22),
        ("1 000", False, 1000),
        *((text, False, None) for text in ("", "nan", "inf", "1,2,3", "3/4", "1 2", "1e999")),
    ],
)
def test_numbers(text, comma, number):
    assert parse_number(text, comma) == number


def test_padding_beside_quotation_marks_is_no_part_of_a_value(saved):
    assert values(saved('"A" title\nid , mark\n"Li, Jo" , "3,5" \n')) == [("Li, Jo", "3,5")]


def test_a_workbooks_cells_are_read_as_they_show(saved):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Marks")
    when = datetime(2026, 3, 2, 17, 15)
    for row in (["Spring"], [], ["ID", "Mark"], [42, 3.0], [123456789012, when], ["x", 0.5], ["y"]):
        sheet.append(row)
    sheet["A4"].number_format, sheet["B6"].number_format = "00000", "0%"
    sheet.merge_cells("B6:B7")
    expected = [("00042", "3"), ("123456789012", str(when)), ("x", "50%"), ("y", "50%")]
    assert values(saved(as_bytes(book), "marks.xlsx")) == expected

    copy = book.copy_worksheet(sheet)
    with pytest.raises(CourseError, match=r"on 2 sheets \(Marks, Marks Copy\)"):
        values(saved(as_bytes(book), "marks.xlsx"))
    copy.sheet_state = "hidden"
    assert values(saved(as_bytes(book), "marks.xlsx")) == expected


def test_a_workbook_past_a_limit_or_damaged_is_refused(saved, workbook, monkeypatch):
    book = openpyxl.Workbook()
    book.active["XFD1048576"] = 1
    with pytest.raises(CourseError, match="past the limit of 1,000,000 cells"):
        values(saved(as_bytes(book)))
    with pytest.raises(CourseError, match="is damaged"):
        values(saved(workbook([["id"]])[:-99]))
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_MEGABYTES", 0)
    with pytest.raises(CourseError, match="MB unpacked"):
        values(saved(workbook([["id"]])))
