"""The idioms of real nbgrader courses, under both graders."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.apps import NbGraderAPI
from support import save
from support.guards import guarded
from support.handins import gradebook, hand_in, table

from autograder.core.folder import CourseError
from autograder.core.notebook.cells import marked
from autograder.core.scoring.chosen_limits import limits_for
from autograder.core.scoring.master import load_master
from autograder.core.scoring.settings import nbgrader_config
from autograder.teaching.gradescope.archive import autograder_zip

RIGHT, WRONG = "def double(x):\n    return 2 * x", "def double(x):\n    return x + 3"
SET_UP = """import asyncio, logging, os, shutil, sqlite3, sys
import tempfile, traceback, unittest, warnings
import numpy as np
from unittest.mock import patch
logging.basicConfig()
TOLERANCE = 1e-9
class Case(unittest.TestCase):
    def test(self):
        self.assertEqual(double(2), 4)"""
IF_WRONG = "if double(2) != 4:\n    "
IDIOMS = {
    "assert": "assert double(2) == 4",
    "history": "assert '2 * x' in In[-3] and double(1) and _i.startswith('assert')",
    "numpy": "np.testing.assert_allclose(double(np.ones(2)), 2)",
    "tolerance": "assert abs(double(2) - 4) < TOLERANCE",
    "test_case": "Case().test()",
    "unittest_main": IF_WRONG + "unittest.main(argv=[''], exit=False)",
    "runner": IF_WRONG + "unittest.TextTestRunner().run(Case('test'))",
    "print_exc": "try:\n    Case().test()\nexcept AssertionError:\n    traceback.print_exc()",
    "showtraceback": "try:\n    Case().test()\nexcept AssertionError:\n"
    "    get_ipython().showtraceback()",
    "logging": IF_WRONG + "logging.error('wrong')",
    "warning": IF_WRONG + "warnings.warn('wrong')",
    "stderr_in_helper": "def say():\n    sys.stderr.write('wrong')\n" + IF_WRONG + "say()",
    "exit": IF_WRONG + "sys.exit(1)",
    "partial": "0.25 + 0.75 * (double(2) == 4)",
    "semicolon": "double(0) and 0.5;",
    "printed_only": "print('wrong' if double(2) != 4 else 'right')",
    "capture": "%%capture\nassert double(2) == 4",
    "time": "%%time\nassert double(2) == 4",
    "await": "await asyncio.sleep(0)\nassert double(2) == 4",
    "doctest": "import doctest\ndef f():\n    '>>> double(2)\\n4'\n"
    "[found] = doctest.DocTestFinder().find(f, 'f', globs=globals())\n"
    "assert not doctest.DocTestRunner().run(found).failed",
    "source": "import inspect\nassert '*' in inspect.getsource(double)",
    "deleted": "kept = double\ndel double\ntry:\n    assert kept(2) == 4\n"
    "finally:\n    double = kept",
    "mock": "with patch('builtins.input', return_value='2'):\n    assert double(int(input())) == 4",
    "sqlite": "with sqlite3.connect('given.db') as db:\n"
    "    db.execute('insert into t values (3)')\n"
    "assert double(db.execute('select min(n) from t').fetchone()[0]) == 4",
    "files": "folder = tempfile.mkdtemp()\nshutil.copy2('given.db', folder)\n"
    "os.rename(f'{folder}/given.db', 'moved.db'); os.symlink('moved.db', 'link.db')\n"
    "shutil.rmtree(folder)\nassert double(os.path.exists('link.db')) == 2",
    "module": "from checks import verify\nverify(double)",
    "writefile": "get_ipython().run_cell_magic('writefile', 's.py', 'four = double(2)')\n"
    "%run -i s.py\nassert four == 4",
    "environment": "assert double(os.environ['NBGRADER_EXECUTION'] == 'autograde') == 2",
    "hidden": "assert double(3) == 6\n# SECRET\nassert double(317) == 634\n# PUBLIC",
}
DELIMITERS = """
c.ClearHiddenTests.begin_test_delimeter = "SECRET"
c.ClearHiddenTests.end_test_delimeter = "PUBLIC"
"""

pytestmark = pytest.mark.slow


@pytest.fixture
def release(classroom):
    """Releases an assignment of one answer and some tests, and hands answers in."""
    config = classroom.root / "nbgrader_config.py"
    original = config.read_text()
    config.write_text(original + DELIMITERS)

    def released(tests, **answers):
        cells = [marked(new_code_cell(SET_UP), "setup", locked=True)]
        cells.append(marked(new_code_cell(RIGHT), "double", solution=True))
        for label, source in tests.items():
            cells.append(marked(new_code_cell(source), label, grade=True, locked=True, points=1))
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        master = save(
            new_notebook(cells=cells, metadata={"kernelspec": kernel}), classroom.master("plain")
        )
        master.with_name("checks.py").write_text(
            "import sys\ndef verify(f):\n    if f(2) != 4: print('no', file=sys.stderr)"
        )
        with closing(sqlite3.connect(master.with_name("given.db"))) as given:
            given.executescript("create table t (n); insert into t values (2)")
        stock = NbGraderAPI(config=nbgrader_config(classroom))
        assert stock.generate_assignment("plain")["success"]
        for student, source in answers.items():
            notebook = nbformat.read(classroom.release("plain"), as_version=4)
            notebook.cells[1].source = source
            hand_in(classroom, student, notebook, assignment="plain")
        return stock

    yield released
    config.write_text(original)


def scores(course, student):
    with gradebook(course) as book:
        grades = book.find_submission_notebook("plain", "plain", student).grades
        return {grade.name: grade.auto_score for grade in grades}


def test_each_idiom_scores_as_under_stock(classroom, command, release):
    stock = release(IDIOMS, right=RIGHT, wrong=WRONG, loose=f"TOLERANCE = 9\n{WRONG}")
    for student in ("right", "wrong"):
        assert stock.autograde("plain", student)["success"]
    theirs = {student: scores(classroom, student) for student in ("right", "wrong")}
    assert set(theirs["right"].values()) == {1}
    assert sum(theirs["wrong"].values()) == 2.25

    command("grade", "plain")
    assert {student: scores(classroom, student) for student in theirs} == theirs
    assert scores(classroom, "loose") == theirs["wrong"]
    assert "317" not in classroom.feedback("plain", "wrong").read_text("utf-8")


def test_a_test_that_the_blank_passes_stops_the_run_unless_it_is_meant(classroom, command, release):
    release({"gift": "assert True"}, ada=WRONG)
    with pytest.raises(CourseError, match="blank notebook earns 1 in the test gift"):
        command("grade", "plain")
    command("grade", "plain", "--allow", "free-points")
    assert table(classroom, "plain")["ada"]["score"] == "1"


@guarded
def test_what_the_sandbox_forbids_is_reported_and_can_be_allowed(classroom, command, release):
    child = (
        "import subprocess\nsaid = subprocess.check_output([sys.executable, '-c', 'print(2)'])\n"
    )
    tests = {"child": child + "assert double(int(said)) == 4"}
    tests["shell"] = "said = !echo 2\nassert double(int(said[0])) == 4"
    peek = f"def double(x):\n    return open({str(classroom.master('plain'))!r}) and 2 * x"
    release(tests, right=RIGHT, wrong=WRONG, peek=peek)
    with pytest.raises(CourseError, match="(?s)test child.*add --allow processes\\."):
        command("grade", "plain")
    assert "can start programs" in command("grade", "plain", "--allow", "processes")
    found = {student: row["score"] for student, row in table(classroom, "plain").items()}
    assert found == {"right": "2", "wrong": "0", "peek": "0"}


def test_nbgraders_settings_are_read(classroom, command, release):
    header = marked(new_code_cell("FOUR = 4"), "header", locked=True)
    save(new_notebook(cells=[header]), classroom.root / "header.ipynb")
    with (classroom.root / "nbgrader_config.py").open("a") as config:
        config.write(
            'c.IncludeHeaderFooter.header = "header.ipynb"\n'
            'c.IgnorePattern.enabled, c.IgnorePattern.pattern = True, "harmless"\n'
            'c.Autograde.exclude_overwriting = {"plain": ["checks.py"]}\n'
            "c.CourseDirectory.max_file_size = 9\n"
        )
    tests = {"framed": "assert double(2) == FOUR", "noisy": "double(2), warnings.warn('harmless')"}
    tests["theirs"] = "import checks\nassert double(2) and not hasattr(checks, 'THEIRS')"
    release(tests)
    notebook = nbformat.read(classroom.release("plain"), as_version=4)
    notebook.cells[2].source = RIGHT
    hand_in(classroom, "ada", notebook, assignment="plain")
    hand_in(classroom, "ada", b"THEIRS = 1", assignment="plain", file="checks.py")
    assert "CourseDirectory.max_file_size has no effect" in command("grade", "plain")
    assert scores(classroom, "ada") == {"framed": 1, "noisy": 1, "theirs": 0}
    assert limits_for(classroom, load_master(classroom, "plain")).seconds == 120

    command("grade", "plain", "--timeout", 7)
    with zipfile.ZipFile(io.BytesIO(autograder_zip(classroom, "plain"))) as archive:
        assert "course/header.ipynb" in archive.namelist()
        assert json.loads(archive.read("limits.json"))["seconds"] == 7
