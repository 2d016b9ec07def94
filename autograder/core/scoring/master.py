"""An assignment as it is scored: its notebooks, their tests, and any model answers."""

import logging
import re
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from traitlets.config import Config

from autograder.core.folder import Course, CourseError
from autograder.core.notebook.cells import (
    grade_id,
    is_answer,
    is_hand_marked,
    is_test,
    points,
)
from autograder.core.notebook.check_calls import Check, split_checks
from autograder.core.notebook.stamps import MALFORMED, digest
from autograder.core.scoring.experiments import variables_of
from autograder.core.scoring.settings import nbgrader_config
from autograder.core.submissions.folders import assignment_files

HEADING = re.compile(r"#+ (.*) \([\d.]+ points?\)")
QUIET = logging.Logger(__name__, logging.CRITICAL)
# The steps of generate_assignment, before and after it saves the cells to the gradebook.
BLANKING = "IncludeHeaderFooter InstantiateTests LockCells ClearSolutions ClearOutput"
HIDING = "ClearHiddenTests ClearMarkScheme"


@dataclass
class Test:
    grade_id: str
    points: float
    answer: str  # the id of the answer cell that it tests, or else its own
    checks: list[Check]
    asserts: str  # the rest of the cell, which has to run in the student's process
    visible: str  # the cell as students have it


@dataclass
class Template:
    """One notebook of an assignment."""

    name: str
    released: NotebookNode  # as students get it
    notebook: NotebookNode  # the same, with any hidden tests
    models: dict[str, str] = field(default_factory=dict)  # model answers, by the cell's id
    master_digest: str = ""
    tests: dict[str, Test] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)  # by the id of an answer cell
    guides: dict[str, str] = field(default_factory=dict)  # for whoever marks that cell by hand

    def __post_init__(self) -> None:
        answer = title = ""
        for cell, released in zip(self.notebook.cells, self.released.cells, strict=True):
            label, is_code = grade_id(cell), cell.cell_type == "code"
            if not is_code and (heading := HEADING.match(cell.source)):
                title = heading[1]
            if is_answer(cell) or is_hand_marked(cell):
                self.titles[label], title = title or label, ""
            if is_answer(cell) and is_code:
                answer = label
            if is_answer(cell) and is_hand_marked(cell):
                model = self.models.get(label, "").strip()
                self.guides[label] = f"```python\n{model}\n```" if is_code else model
            if is_test(cell):
                self.tests[label] = _test(cell, released.source, answer or label)

    def _students_code(self) -> list[str]:
        """With the model answers in, if this copy has them."""
        cells = [c for c in self.notebook.cells if is_answer(c) or not grade_id(c)]
        return [self.models.get(grade_id(c), c.source) for c in cells if c.cell_type == "code"]

    @cached_property
    def answer_names(self) -> set[str]:
        """All that a student's cells are meant to set."""
        sources = self._students_code()
        return set().union(*(variables_of(s).bound for s in sources))

    @cached_property
    def constants(self) -> set[str]:
        """The names in read-only cells that no answer has reason to touch."""
        code = "\n".join(cell.source for cell in self.notebook.cells if cell.cell_type == "code")
        touched = " ".join([*self._students_code(), *re.findall(r"global (.*)", code)])
        untouched = set(re.findall(r"\w+", code)) - set(re.findall(r"\w+", touched))
        return untouched if self.models else set()


@dataclass
class Master:
    assignment: str
    templates: list[Template]
    files: dict[str, Path]  # all that its folder holds
    config: Config

    @property
    def checks(self) -> list[Check]:
        return [c for each in self.templates for test in each.tests.values() for c in test.checks]


def load_master(course: Course, assignment: str) -> Master:
    """From source/, with the hidden tests and the model answers."""
    config = nbgrader_config(course)
    files = assignment_files(course.master(assignment).parent, config)
    return Master(assignment, [_from_source(p, config) for p in _notebooks(files)], files, config)


def load_release(course: Course, assignment: str) -> Master:
    """From release/, which is all that a student has."""
    config = nbgrader_config(course)
    files = assignment_files(course.release(assignment).parent, config)
    read = {path.stem: _read(path) for path in _notebooks(files)}
    return Master(assignment, [Template(name, n, n) for name, n in read.items()], files, config)


def _notebooks(files: dict[str, Path]) -> list[Path]:
    return [path for name, path in files.items() if re.fullmatch(r"[^/]+\.ipynb", name)]


def _read(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.read(path, as_version=4)
    except MALFORMED:
        raise CourseError(
            f"{path} is not a readable notebook. Restore it from a good copy."
        ) from None
    if (language := notebook.metadata.get("kernelspec", {}).get("language", "python")) != "python":
        raise CourseError(
            f"{path} is in {language}, not Python. Only nbgrader itself can grade it."
        )
    return notebook


def _from_source(path: Path, config: Config) -> Template:
    from nbgrader import preprocessors

    def after(steps: str, notebook: NotebookNode) -> NotebookNode:
        notebook, resources = deepcopy(notebook), {"metadata": {"path": str(path.parent)}}
        for step in [*steps.split(), "CheckCellMetadata", "ComputeChecksums"]:
            preprocessor = getattr(preprocessors, step)(config=config, log=QUIET)
            notebook, resources = preprocessor(notebook, resources)
        return notebook

    solved, solutions = _read(path), preprocessors.ClearSolutions(config=config)
    try:
        released = after(HIDING, notebook := after(BLANKING, solved))
    except (ValueError, RuntimeError, OSError, nbformat.ValidationError) as error:
        cause = str(error.__context__ or error).partition("\n")[0]
        raise CourseError(f"nbgrader cannot use {path}: {cause}") from None
    ends = map(re.escape, (solutions.begin_solution_delimeter, solutions.end_solution_delimeter))
    delimiter = re.compile(rf"(?m)^.*({'|'.join(ends)}|(BEGIN|END) MARK SCHEME).*\n?")
    models = {grade_id(c): delimiter.sub("", c.source) for c in filter(is_answer, solved.cells)}
    return Template(path.stem, released, notebook, models, digest(solved.cells))


def _test(cell: NotebookNode, visible: str, answer: str) -> Test:
    checks, asserts = split_checks(cell.source)
    if re.search(r"(?m)^[^#\n]*\b(helpers\.check|check_hidden)\(", asserts):
        raise CourseError(
            f"The test cell {grade_id(cell)} calls a check in a way that cannot be judged from "
            'outside. Write it as a statement of its own: helpers.check("name", name).'
        )
    return Test(grade_id(cell), points(cell), answer, checks, asserts, visible)
