"""The cells that we add to a learner's copy: one unpacks `helpers`, one says whether it is ready.

They are never graded. Copies in use hold these very lines, so when you change one, add its old
form to `_EARLIER_LINES`.
"""

import json
import re

from nbformat import NotebookNode

from autograder.core.notebook.parser import new_cell

MARK = "# @title Before You Fit"
FIRST_CELL = """\
{mark}: run this cell first
# It unpacks the course's checks, hints and data into a temporary folder. It installs nothing.
def _unpack(archive):
    import atexit, base64, io, os, shutil, sys, tempfile, zipfile

    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        return  # a grader has its own
    folder = tempfile.mkdtemp(prefix="before-you-fit-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    zipfile.ZipFile(io.BytesIO(base64.b64decode(archive))).extractall(folder)
    sys.path.insert(0, folder)
    for name in list(sys.modules):
        if name.split(".")[0] in ("autograder", "helpers"):
            del sys.modules[name]
    import helpers.portable

    globals()["helpers"] = helpers
    helpers.portable.{start}()


_unpack("{archive}")"""
LAST_CELL = """\
{mark}: is this ready to hand in?
try:
    from helpers.readiness import report as _report
except ImportError:
    print("Run the first cell of this notebook, and then all the others.")
else:
    _report(globals(), {exercises}, {questions})"""
# How Colab, JupyterLab and VS Code, and Kaggle are told to fold a cell's code away.
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}, "_kg_hide-input": True}

_TITLE = r"# ?@title Before You Fit"  # Colab may drop the space
# From the title to the call that ends the cell; or to the cell's end, if that call is gone.
_OUR_CODE = re.compile(rf"(?ms)^{_TITLE}.*?(?:^(?:_unpack|    _report)\([^\n]*|\Z)")
_EARLIER_LINES = [
    '    for name in [name for name in sys.modules if name.split(".")[0] == "helpers"]:',
    "        del sys.modules[name]",
]
_FIXED_LINES = {*FIRST_CELL.splitlines(), *LAST_CELL.splitlines(), *_EARLIER_LINES}
_VARYING_LINE = re.compile(rf"{_TITLE}|_unpack\(|    (_report\(|(from )?helpers\.\w+[. ])")


def first_cell(archive: str, start: str) -> NotebookNode:
    return _folded(FIRST_CELL.format(mark=MARK, start=start, archive=archive), "portable-first")


def last_cell(exercises: list[str], questions: list[str]) -> NotebookNode:
    source = LAST_CELL.format(mark=MARK, exercises=json.dumps(exercises), questions=questions)
    return _folded(source, "is-it-ready")


def _folded(source: str, cell_id: str) -> NotebookNode:
    metadata = FOLDED | {"editable": False, "deletable": False}
    return new_cell("code", source, id=cell_id, metadata=metadata)


def is_machinery(cell: NotebookNode) -> bool:
    return bool(_OUR_CODE.search(cell.source))


def is_portable(cells: list[NotebookNode]) -> bool:
    return any(is_machinery(cell) and "_unpack(" in cell.source for cell in cells)


def without_machinery(cells: list[NotebookNode]) -> list[NotebookNode]:
    """What a student typed into one of these cells stays, as an ordinary cell."""
    kept = []
    for cell in cells:
        if not is_machinery(cell):
            kept.append(cell)
        elif typed := _OUR_CODE.sub(_lines_added, cell.source).strip():
            kept.append(new_cell(cell.cell_type, typed, id=""))
    return kept


def _lines_added(ours: re.Match[str]) -> str:
    lines = ours[0].splitlines()
    return "\n".join(x for x in lines if x not in _FIXED_LINES and not _VARYING_LINE.match(x))
