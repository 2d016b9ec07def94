"""Put a notebook between a cell that unpacks its helpers and one that says whether it is ready."""

import base64
import json
import mimetypes
import re
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from autograder.checking.course_folder import PORTABLE_RUNTIME
from autograder.core.folder import Course, CourseError, is_litter
from autograder.core.notebook.cells import PORTABLE_MARK, grade_id, is_answer, is_hand_marked
from autograder.core.notebook.parser import new_cell
from autograder.core.notebook.stamps import STAMP, stamp_for
from autograder.core.zips import zipped
from autograder.publishing.portable.needs import files_needed, notebook_modules

MOST_BYTES = 2_000_000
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
    from helpers.portable import report as _report
except ImportError:
    print("Run the first cell of this notebook, and then all the others.")
else:
    _report(globals(), {exercises}, {questions})"""
# How Colab, JupyterLab and VS Code, and Kaggle are told to fold a cell's code away.
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}, "_kg_hide-input": True}

CODE = r"(?s:```.*?```)|`[^`\n]*`"
LOCAL_LINK = re.compile(
    rf"{CODE}|(?<![\w\]])(?P<picture>!?)\[(?P<text>[^\[\]]*)\]\((?!#|\w+:)(?P<target>[^)\s]+)\)"
)
COMMAND = re.compile(r"`(python course\.py|course) check\b")


def portable_lesson(course: Course, name: str) -> NotebookNode:
    path = course.lesson(name)
    notebook = nbformat.read(path, as_version=4)
    first = _first_cell(_helpers_for(course, notebook), "start_lesson")
    return _finished(notebook, path, [first, *notebook.cells])


def portable_assignment(course: Course, name: str) -> NotebookNode:
    path = course.release(name)
    notebook = nbformat.read(path, as_version=4)
    files = _helpers_for(course, notebook)
    for file in sorted(path.parent.rglob("*"), key=Path.as_posix):
        place = file.relative_to(path.parent)
        if file.is_file() and file.suffix != ".ipynb" and not any(map(is_litter, place.parts)):
            files[f"given/{place.as_posix()}"] = file
    cells = list(notebook.cells)
    if cells and not grade_id(cells[-1]) and COMMAND.search(cells[-1].source):
        cells.pop()  # how to hand in from an installed course
    answers = [grade_id(cell) for cell in cells if is_answer(cell)]
    exercises = [answer for answer in answers if f"helpers/references/{answer}.json" in files]
    last = LAST_CELL.format(
        mark=PORTABLE_MARK, exercises=json.dumps(exercises), questions=_questions(cells)
    )
    first = _first_cell(files, "start_assignment")
    return _finished(notebook, path, [first, *cells, _folded(last, "portable-last")])


def _helpers_for(course: Course, notebook: NotebookNode) -> dict[str, Path]:
    needed = {p.relative_to(course.root).as_posix(): p for p in files_needed(course, notebook)}
    runtime = {PORTABLE_RUNTIME: Path(__file__).with_name("in_notebook.py")}
    return notebook_modules(course) | needed | runtime


def _first_cell(files: dict[str, Path], start: str) -> NotebookNode:
    packed = base64.b64encode(
        zipped({name: path.read_bytes() for name, path in files.items()})
    ).decode()
    source = FIRST_CELL.format(mark=PORTABLE_MARK, start=start, archive=packed)
    return _folded(source, "portable-first")


def _folded(source: str, cell_id: str) -> NotebookNode:
    metadata = FOLDED | {"editable": False, "deletable": False}
    return new_cell("code", source, id=cell_id, metadata=metadata)


def _questions(cells: list[NotebookNode]) -> list[str]:
    """The heading above each answer that a person marks."""
    questions, heading = [], ""
    for cell in cells:
        if is_answer(cell) and is_hand_marked(cell):
            questions.append(heading or grade_id(cell))
        elif cell.cell_type == "markdown":
            heading = [heading, *re.findall(r"(?m)^#+ (.+)", cell.source)][-1]
    return questions


def _finished(notebook: NotebookNode, path: Path, cells: list[NotebookNode]) -> NotebookNode:
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"cell-{number:03}")
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        elif not grade_id(cell):
            cell.source = LOCAL_LINK.sub(lambda link: _standing_alone(link, path), cell.source)
    notebook.cells, notebook.nbformat_minor = cells, 5
    if STAMP in notebook.metadata:  # without its links, a cell is no longer the release's
        notebook.metadata[STAMP]["cells"] = stamp_for([notebook], [])["cells"]
    if (size := len(json.dumps(notebook, indent=1))) > MOST_BYTES:
        raise CourseError(
            f"As one portable file, {path.name} would take {size / 1e6:.1f} MB, and the limit is "
            f"{MOST_BYTES / 1e6:g} MB: give it less data."
        )
    return notebook


def _standing_alone(link: re.Match[str], notebook: Path) -> str:
    """No other file is at hand, so a picture moves in and a link becomes its text."""
    if link["target"] is None:
        return link[0]
    file = notebook.parent / unquote(link["target"])
    if link["picture"] and file.is_file():
        data = base64.b64encode(file.read_bytes()).decode()
        return f"![{link['text']}](data:{mimetypes.guess_type(file)[0]};base64,{data})"
    return link["text"]
