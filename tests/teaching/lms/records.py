"""Grades of 01_lab, made up without grading anything."""

from autograder.core.scorecard.records import StudentRecord, WrittenRecord
from autograder.teaching.gradebook.class_grades import ClassGrades
from autograder.teaching.roster.people import known_people


def record(student, score, name=""):
    written = [WrittenRecord("why", "Why?", "Because.", None if score is None else 1, 1)]
    return StudentRecord(student, name, "graded", 5, None, 0, score, 10, written=written)


def as_grades(course, records):
    return ClassGrades("01_lab", records, known_people(course, "01_lab"))
