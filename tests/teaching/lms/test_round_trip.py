import zipfile

import nbformat
from nbgrader.api import Gradebook
from support import answered, run_course
from typer.testing import CliRunner

from autograder.cli import app

ASSIGNMENT = "01_scaling_basics"
WORKSHEET = """\
Identifier,Full name,Grade,Maximum grade,Last modified (grade)
Participant 61,Tove Lindqvist,{},100.00,-
Participant 62,Jo Müller,{},100.00,-
Participant 63,Idris Bello,,100.00,-
"""
TOVE, JO = WORKSHEET.format(100, 0).splitlines()[1:3]


def test_from_a_download_through_marking_to_the_files_to_upload(course, saved, zipped, monkeypatch):
    solved = nbformat.writes(answered(course, ASSIGNMENT))
    blank = course.release(ASSIGNMENT).read_bytes()
    files = {
        "Tove Lindqvist_61_assignsubmission_file/work.zip": zipped({"mine.ipynb": solved}),
        f"Jo Müller_62_assignsubmission_file/{ASSIGNMENT}.ipynb": blank,
    }
    grades = course.root / "grades" / ASSIGNMENT
    monkeypatch.chdir(course.root)

    def export():
        arguments = ["export", "01", "--into", str(saved(WORKSHEET.format("", ""))), "--scale"]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).output

    run_course(course, "grade", "01", saved(zipped(files), "download.zip"), "--jobs", 1)
    assert "Left blank: Tove Lindqvist" in export()
    assert (grades / "upload.csv").read_text("utf-8").splitlines()[1:] == [JO]

    with Gradebook(f"sqlite:///{course.root / 'gradebook.db'}") as book:
        [notebook] = book.find_submission(ASSIGNMENT, "tove-lindqvist").notebooks
        for grade in (grade for grade in notebook.grades if grade.needs_manual_grade):
            grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        for comment in notebook.comments:
            comment.manual_comment = "Clearly argued."
        book.db.commit()

    assert "No submission: Idris Bello" in export()
    assert (grades / "upload.csv").read_text("utf-8").splitlines()[1:] == [TOVE, JO]
    with zipfile.ZipFile(grades / "feedback.zip") as archive:
        page = archive.read("Tove Lindqvist_61_assignsubmission_file_/feedback.html")
    assert b"Clearly argued." in page
