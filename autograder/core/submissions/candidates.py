"""Among the files that a student handed in, find each of the assignment's notebooks by content."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from nbformat import NotebookNode

from autograder.core.notebook.cells import (
    grade_id,
    is_answer,
    is_as_released,
    is_blank,
    marks,
    squeezed,
)
from autograder.core.notebook.parser import Unreadable, read_notebook
from autograder.core.notebook.stamps import built_digests, digest
from autograder.core.submissions.repairs import Rebuilt, rebuild

# What a notebook turns into when it is exported, printed or zipped.
MEANT_AS_NOTEBOOK = (".ipynb", ".html", ".htm", ".pdf", ".zip", ".docx")


@dataclass
class Candidate:
    file: str
    rebuilt: Rebuilt
    attempts: dict[str, str]  # the answers that are not blank, by grade id
    is_master: bool = False


@dataclass
class Found:
    chosen: dict[str, Candidate] = field(default_factory=dict)  # by the notebook's own name
    causes: dict[str, str] = field(default_factory=dict)  # why a file could not count
    rivals: list[str] = field(default_factory=list)  # files with other answers, which did not count
    masters: list[str] = field(default_factory=list)


def find_notebooks(
    files: Mapping[str, bytes],
    templates: Mapping[str, NotebookNode],
    megabytes: float = math.inf,
    master_digests: Collection[str] = (),
) -> Found:
    found, notebooks = Found(), {}
    for file, data in sorted(_without_the_courses_tests(files).items()):
        try:
            if len(data) > megabytes * 2**20:
                raise Unreadable(f"the file is larger than the limit of {megabytes} MB")
            notebooks[file] = read_notebook(data)
        except Unreadable as cause:
            if file.lower().endswith(MEANT_AS_NOTEBOOK):
                found.causes[file] = str(cause)

    pairs = [
        (name, _candidate(file, notebook, template, master_digests))
        for name, template in templates.items()
        for file, notebook in notebooks.items()
    ]
    pairs = [(name, one) for name, one in pairs if _fits(name, one, templates)]
    for name, one in sorted(pairs, key=lambda pair: _rank(*pair), reverse=True):
        if all(one.file != taken.file for taken in found.chosen.values()):
            found.chosen.setdefault(name, one)
    used = {one.file for one in found.chosen.values()}
    for name, one in pairs:
        best = found.chosen.get(name)
        if one.is_master:
            found.masters.append(one.file)
        elif best and one.file not in used and one.attempts.items() - best.attempts.items():
            found.rivals.append(one.file)
    homes = {PurePosixPath(file).parent for file in used}
    for file in sorted(notebooks.keys() - {one.file for _, one in pairs}):
        # Other weeks and lessons, in a copy of the whole course, are no sign of a wrong file.
        if not homes or PurePosixPath(file).parent in homes:
            found.causes[file] = "the notebook holds none of this assignment's exercises"
    return found


def _without_the_courses_tests(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A student may zip a whole clone, whose tests/ holds solved examples."""
    paths = {file: PurePosixPath(file) for file in files}
    roots = {f.parent for p in paths.values() for f in p.parents if f.name in ("release", "source")}
    return {
        file: files[file]
        for file, path in paths.items()
        if not any(path.is_relative_to(root / "tests") for root in roots)
    }


def _candidate(
    file: str, notebook: NotebookNode, template: NotebookNode, masters: Collection[str]
) -> Candidate:
    rebuilt = rebuild(notebook, template)
    # Not a cell of release/ that someone has typed an answer into.
    stubs = {
        grade_id(c): squeezed(c.source)
        for c in filter(is_answer, template.cells)
        if is_as_released(c)
    }
    attempts = {
        label: text
        for label, text in rebuilt.answers.items()
        if not is_blank(text) and squeezed(text) != stubs.get(label)
    }
    # nbgrader puts a checksum on each marked cell when it makes the release.
    marked = [marks(cell) for cell in notebook.cells if grade_id(cell)]
    is_unreleased = bool(marked) and not any("checksum" in each for each in marked)
    is_ours = "source" in PurePosixPath(file).parts or built_digests(notebook)
    is_master = is_unreleased and (bool(is_ours) or digest(notebook.cells) in masters)
    return Candidate(file, rebuilt, attempts, is_master)


def _fits(name: str, one: Candidate, templates: Mapping[str, NotebookNode]) -> bool:
    stem = PurePosixPath(one.file).stem
    if stem != name and stem in templates:  # the notebooks of an assignment may share cell ids
        return False
    has_cells_to_find = any(map(is_answer, templates[name].cells))
    return one.rebuilt.recognised > 0 or (stem == name and not has_cells_to_find)


def _rank(name: str, one: Candidate) -> tuple[object, ...]:
    """No master; the most answers; the proper name; the highest number, as in "NAME (2)"."""
    path = PurePosixPath(one.file)
    numbers = [int(digits) for digits in re.findall(r"\d{1,9}", path.stem.replace(name, ""))]
    is_proper = path.name == f"{name}.ipynb"
    place = "release" not in path.parts, -len(path.parts)
    return not one.is_master, len(one.attempts), is_proper, one.rebuilt.recognised, place, numbers
