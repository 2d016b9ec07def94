"""The record of a tiny course, reached without grading anything."""

from dataclasses import replace

from autograder.core.scorecard.records import StudentRecord, WrittenRecord
from autograder.teaching.lms import download, export_files
from autograder.teaching.lms.class_lists import read_class_list
from autograder.teaching.lms.grade_columns import choose_column
from autograder.teaching.lms.intake import ClassOptions
from autograder.teaching.record.folders import place_incoming
from autograder.teaching.term.access import open_term


def record(student, score, name=""):
    written = [WrittenRecord("why", "Why?", "Because.", None if score is None else 1, 1)]
    made = StudentRecord(student, name, "graded", 5, None, 0, score, 10, written=written)
    made.unknown = "a written answer awaits its mark" if score is None else ""
    return made


def week(course, assignment="01_lab"):
    with open_term(course) as term:
        term.catch_up(assignment)
        return term.week(assignment)


def known_people(course, assignment="01_lab"):
    return {
        key: student.person for key, student in week(course, assignment).grades.students.items()
    }


def as_grades(course, records):
    return replace(week(course).grades, records=records)


def tell(course, assignment="01_lab", **options):
    with open_term(course) as term:
        return ClassOptions(**options).take_in(term, assignment)


def set_roster(course, path):
    tell(course, "", roster=path)


def import_download(course, assignment, path, most_mb):
    with open_term(course) as term:
        term.catch_up(assignment)
        summary = download.import_download(term, assignment, path, most_mb)
        term.record.save()
        place_incoming(course, term.record)
        return summary


def export_gradebook(course, grades, gradebook, output=None, column=None, scale=False):
    book, name = read_class_list(gradebook), grades.assignment
    with open_term(course) as term:
        titles = export_files.titles_in_downloads(term.record, name)
    columns = [(grades, choose_column(book, name, column, titles))]
    return export_files.write_upload(book, columns, scale, output, course.grades(name))[1]
