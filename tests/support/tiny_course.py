"""A course of tiny assignments, driven through the real commands in this process.

Only the running of notebooks is replaced: `x = 6` in the answer cell earns 6 points.
"""

import csv
import io
import json
import re
import shutil
import sqlite3
import zipfile
from contextlib import chdir, closing, redirect_stdout
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from unittest.mock import patch

import nbformat
import typer
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.cli import app
from autograder.core.folder import Course, CourseError
from autograder.core.notebook.cells import marked
from autograder.core.scoring.master import load_master
from autograder.core.scoring.results import Graded, NotebookResult, PartResult, SubmissionResult

ONE, TWO = "01_lab", "02_lab"  # each has a test of 6 points and a written answer of 4
COMMAND = typer.main.get_command(app)


def master(written_points=4):
    half = written_points / 2
    solution = "### BEGIN SOLUTION\n{}\n### END SOLUTION".format
    rubric = f"Because.\n\n- {half:g}: Gives the cause.\n- {half:g}: Gives a remedy."
    cells = [
        marked(new_code_cell(solution("x = 6")), "x", solution=True),
        marked(new_code_cell("assert x == 6"), "test", grade=True, locked=True, points=6),
        new_markdown_cell("Why?"),
        marked(
            new_markdown_cell(solution(rubric)),
            "why",
            grade=True,
            solution=True,
            points=written_points,
        ),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel}))


_master, _version, _loaded = cache(master), cache(version), {}


def _load_once(course, name):
    """Reading a master takes longer than all the rest of a command."""
    key = name, course.master(name).read_bytes()
    if key not in _loaded:
        _loaded[key] = load_master(course, name)
    return replace(_loaded[key], files={f"{name}.ipynb": course.master(name)})


def work(points, text="", remark=""):
    """A notebook that earns `points` in the test, and has `text` as its written answer."""
    cells = [("code", "x", f"x = {points}"), ("markdown", "why", text), ("markdown", "", remark)]
    return json.dumps(
        {
            "cells": [
                {
                    "cell_type": kind,
                    "source": source,
                    "metadata": {"nbgrader": {"grade_id": label, "solution": bool(label)}},
                }
                for kind, label, source in cells
            ]
        }
    )


class Killed(BaseException):
    """Stands in for the end of the process: no handler of the course's catches it."""


class StandIn:
    """In place of the executor. `kills_after` is how many it grades before it is killed."""

    kills_after = None

    def __init__(self, processes):
        pass

    def risks(self, allow):
        return []

    def close(self):
        pass

    def grade(self, criteria, jobs, run_all, is_own_code):
        [template] = criteria.templates
        for count, (label, files) in enumerate(jobs):
            if count == self.kills_after:
                raise Killed
            yield label, self.graded(template.name, files)

    def graded(self, name, files):
        try:
            notebook = json.loads(next(v for k, v in files.items() if k.endswith(".ipynb")))
            code, text = (cell["source"] for cell in notebook["cells"][:2])
        except (StopIteration, ValueError, KeyError):
            return Graded(SubmissionResult("unreadable", notes=["It is no notebook."]))
        part = PartResult("test", "test", float(code.removeprefix("x = ")), 6)
        result = NotebookResult({"x": code, "why": text}, {"test": part})
        return Graded(SubmissionResult("graded", {name: result}), {name: notebook})


class TinyCourse:
    empty_gradebook = b""  # making one takes longer than a whole command

    def __init__(self, root, assignments=(ONE, TWO)):
        self.root, self.course, self.inbox = (
            root / "course",
            Course(root / "course"),
            root / "inbox",
        )
        self.inbox.mkdir(parents=True)
        for folder in ("autograder/exercises", "helpers/references", "release"):
            (self.root / folder).mkdir(parents=True)
        for name in ("course.py", "nbgrader_config.py"):
            (self.root / name).touch()
        for name in assignments:
            self.course.master(name).parent.mkdir(parents=True)
            self.course.master(name).write_text(_master())
        if not TinyCourse.empty_gradebook:
            self.run("grade", "all")
            TinyCourse.empty_gradebook = self.course.gradebook.read_bytes()
        self.course.gradebook.write_bytes(TinyCourse.empty_gradebook)

    def run(self, *arguments, expect=0):
        """Returns what the command printed."""
        with (
            chdir(self.root),
            redirect_stdout(io.StringIO()) as printed,
            patch("autograder.core.scoring.executors.LocalExecutor", StandIn),
            patch("autograder.commands.teach.grade.warm_up", lambda *_: None),
            patch("autograder.teaching.term.access.load_master", _load_once),
            patch("autograder.core.scoring.criteria.version", _version),
        ):
            status = COMMAND.main(list(map(str, arguments)), standalone_mode=False)
        assert expect in (None, status or 0), printed.getvalue()
        return printed.getvalue()

    def refusal(self, *arguments):
        try:
            printed = self.run(*arguments)
        except CourseError as error:
            return str(error)
        raise AssertionError(f"It was not refused: {printed}")

    def file(self, content, name="table.csv"):
        (path := self.inbox / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return path

    def download(self, files):
        with zipfile.ZipFile(path := self.inbox / "download.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return path

    def grade(self, assignment, files, *options):
        return self.run("grade", assignment, self.download(files), *options)

    def by_hand(self, student, content, timestamp=None, assignment=ONE):
        folder = self.course.submission(assignment, student)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / "lab.ipynb").write_text(content)
        if timestamp:
            (folder / "timestamp.txt").write_text(timestamp)

    def column(self, title="score", file=f"{ONE}/grades.csv", key="student"):
        with self.course.grades(file).open(encoding="utf-8", newline="") as table:
            return {row[key]: row[title] for row in csv.DictReader(table)}

    def formgrader(self, student, assignment=ONE, cell="why", **value):
        """Sets one column, as the formgrader does. False if it does not offer this student."""
        [(column, new)] = value.items()
        is_comment = column == "manual_comment"
        with closing(sqlite3.connect(self.course.gradebook)) as db, db:
            return bool(
                db.execute(
                    f"""UPDATE {"comment" if is_comment else "grade"}
                    SET {column} = ? {"" if is_comment else ", needs_manual_grade = 0"}
                    WHERE cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (
                        SELECT n.id FROM submitted_notebook n
                        JOIN submitted_assignment s ON s.id = n.assignment_id
                        JOIN assignment a ON a.id = s.assignment_id
                        WHERE student_id = ? AND a.name = ?)""",
                    [new, cell, student, assignment],
                ).rowcount
            )

    def shown_to_the_marker(self, student, assignment=ONE):
        path = self.course.autograded(assignment, student) / f"{assignment}.ipynb"
        return json.loads(path.read_bytes())["cells"][1]["source"]

    def page(self, assignment=ONE, marker=1):
        """The data of a marking page, with each answer's text."""
        html = self.course.grades(f"{assignment}/marking/marker-{marker}.html").read_text("utf-8")
        data = json.loads(re.search(r'id="data">(.*?)</script>', html, re.S)[1])
        texts = re.findall(r'class="prose answer">(?:<p>)?(.*?)(?:</p>\s*)?</div>', html, re.S)
        return data | {"texts": [text.replace("&#x27;", "'") for text in texts]}

    def saved(self, page, marks, name=None, **heading):
        """The file that a page saves. `marks` maps an answer's text to its mark, or to more."""
        entries = [
            answer
            | page["questions"][answer["question"]]
            | {"ticks": [], "comment": ""}
            | (given if isinstance(given := marks[text], dict) else {"mark": given})
            for answer, text in zip(page["answers"], page["texts"], strict=True)
            if text in marks
        ]
        content = page["heading"] | {"marker": page["marker"], "marks": entries} | heading
        return self.file(json.dumps(content), name or f"marks-{page['marker']}.json")
