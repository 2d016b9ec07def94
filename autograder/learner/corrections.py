"""Notice that an assignment has been corrected, and bring the learner's copy up to date."""

import json
import textwrap
from itertools import count
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.core.folder import COURSE, Course, CourseError, write_atomically
from autograder.core.notebook.cells import (
    cell_id,
    grade_id,
    is_answer,
    is_portable_machinery,
    marks,
)
from autograder.core.notebook.parser import Unreadable, read_notebook
from autograder.core.notebook.stamps import STAMP, digest, read_built, stamp_for
from autograder.learner.merge import Merged, merge
from autograder.learner.workspace import copy_in_work, released_files
from autograder.publishing.portable import portable_assignment


def correction_notice(course: Course, path: Path, release: Path) -> str:
    """A sentence if the learner's file is behind its release, and otherwise nothing."""
    is_in_work = path.resolve() == copy_in_work(course, release).resolve()
    try:
        if not _is_behind(path, release) and not (is_in_work and _changed_data(course, release)):
            return ""
    except (OSError, Unreadable):  # missing or damaged: there is no work to move
        return ""
    command = f"{COURSE} update" if is_in_work else f'{COURSE} update "{path}"'
    return (
        f"{release.parent.name} has been corrected since you began it. "
        f"`{command}` moves your answers onto the new version."
    )


def notebooks_in_work(course: Course) -> dict[Path, Path]:
    """Each notebook that the learner has in work/, and its release."""
    releases = [path for path in released_files(course) if path.suffix == ".ipynb"]
    return {
        copy_in_work(course, path): path
        for path in releases
        if copy_in_work(course, path).is_file()
    }


def update_notebook(course: Course, path: Path, release: Path) -> list[str]:
    """Returns what to tell the learner, which is nothing if the notebook was current."""
    try:
        lines = _move_answers(course, path, release) if _is_behind(path, release) else []
    except Unreadable as cause:
        raise CourseError(f"{path} was left as it is, because {cause}.") from None
    if path.resolve() == copy_in_work(course, release).resolve():
        for file in _changed_data(course, release):
            kept = _replace(copy_in_work(course, file), file.read_bytes())
            lines.append(f"Updated {release.parent.name}/{file.name}. Yours is now {kept.name}.")
    return lines


def _changed_data(course: Course, release: Path) -> list[Path]:
    copies = {
        file: copy_in_work(course, file)
        for file in released_files(course)
        if file.is_relative_to(release.parent) and file.suffix != ".ipynb"
    }
    return [
        f for f, copy in copies.items() if copy.is_file() and copy.read_bytes() != f.read_bytes()
    ]


def _read(path: Path) -> tuple[list[NotebookNode], dict[str, Any]]:
    """The learner's cells, well formed but with nothing cut, and the stamp of their release."""
    data = path.read_bytes()
    cells, content = read_notebook(data).cells, json.loads(data)
    for cell, saved in zip(cells, (c for c in content.get("cells") or [] if isinstance(c, dict))):
        for key, kind in {"metadata": dict, "outputs": list, "attachments": dict}.items():
            if isinstance(saved.get(key), kind) and (key != "outputs" or key in cell):
                cell[key] = nbformat.from_dict(saved[key])
    metadata = content.get("metadata")
    stamp = metadata.get(STAMP) if isinstance(metadata, dict) else None
    return cells, stamp if isinstance(stamp, dict) else {}


def _is_behind(path: Path, release: Path) -> bool:
    (cells, stamp), released = _read(path), read_built(release).cells
    if not released:
        return False
    if "built" in stamp:
        return digest(released) not in stamp["built"]
    # An instructor's own notebook has no stamp, and some editors drop it.
    now = {grade_id(cell): marks(cell).get("checksum") for cell in released if grade_id(cell)}
    then = {grade_id(cell): marks(cell).get("checksum") for cell in cells if grade_id(cell)}
    return bool(then) and then != now


def _move_answers(course: Course, path: Path, release: Path) -> list[str]:
    cells, stamp = _read(path)
    notebook = read_built(release)
    version = digest(notebook.cells)
    if any(map(is_portable_machinery, cells)):
        notebook = portable_assignment(course, release.parent.name)
    notebook.nbformat_minor = 5  # every cell will have an id
    for position, cell in enumerate(notebook.cells):
        cell.setdefault("id", cell_id(cell, position))
    merged = merge(cells, notebook.cells, stamp.get("cells", {}))
    if 0 < len(merged.new_answers) == sum(map(is_answer, notebook.cells)):
        raise Unreadable(f"it holds none of the exercises of {release.parent.name}")
    notebook.metadata[STAMP] = stamp_for([notebook], []) | {"built": [version]}
    notebook.cells = merged.cells
    kept = _replace(path, f"{nbformat.writes(notebook)}\n".encode())
    return [f"Updated {path.name}. The old file is beside it, as {kept.name}.", *_remarks(merged)]


def _remarks(merged: Merged) -> list[str]:
    lines = []
    if merged.new_answers:
        lines.append(f"New, and still to do: {', '.join(merged.new_answers)}.")
    for name, stub in merged.new_beginnings.items():
        lines.append(f"Your answer to {name} is as you left it, but its points or start changed:")
        lines.append(textwrap.indent(stub, "    "))
    if merged.unsure:
        lines.append(
            f"Cells of text or experiments that were replaced: {merged.unsure}. "
            "If you had typed in one, copy that from the old file."
        )
    return [textwrap.indent(line, "  ") for line in lines]


def _replace(path: Path, content: bytes) -> Path:
    """The old file is safe under its new name before the new one takes its place."""
    old = path.read_bytes()
    names = (f"{path.stem}.before-update{f'-{n}' * (n > 1)}{path.suffix}" for n in count(1))
    copies = map(path.with_name, names)
    kept = next(copy for copy in copies if not copy.exists() or copy.read_bytes() == old)
    write_atomically(kept, old)
    write_atomically(path.resolve(), content)
    return kept
