"""Notice that a lesson or an assignment has been corrected, and update the learner's copy."""

import json
import textwrap
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.core.folder import COURSE, Course, CourseError, shown_path, write_atomically
from autograder.core.notebook.cells import grade_id, is_answer, marks
from autograder.core.notebook.machinery import is_portable
from autograder.core.notebook.parser import Unreadable, read_notebook
from autograder.core.notebook.stamps import STAMP, digest, read_built, stamp_for
from autograder.learner.merge import Merged, merge
from autograder.learner.open_notebooks import is_open_in_jupyter
from autograder.learner.workspace import (
    as_file,
    copy_in_work,
    fresh_copy,
    has_notes,
    keep_old_version,
    originals,
    title_of,
)
from autograder.publishing.portable import portable_assignment


def correction_notice(course: Course, notebooks: dict[Path, Path]) -> str:
    """Names those of the learner's notebooks that are behind their originals, if any are."""
    behind = [path for path, original in notebooks.items() if _needs_update(course, path, original)]
    if not behind:
        return ""
    titles = ", ".join(dict.fromkeys(title_of(course, notebooks[path]) for path in behind))
    elsewhere = [f'"{path}"' for path in behind if not _is_in_work(course, path, notebooks[path])]
    command = " ".join([COURSE, "update", *elsewhere])
    return (
        f"{titles} {'has' if len(behind) == 1 else 'have'} been corrected since you got your copy. "
        f"Run `{command}` to get the new version. It keeps all that you wrote."
    )


def notebooks_in_work(course: Course) -> dict[Path, Path]:
    """Each notebook that the learner has in work/, and its original."""
    copies = {copy_in_work(course, p): p for p in originals(course) if p.suffix == ".ipynb"}
    return {copy: original for copy, original in copies.items() if copy.is_file()}


def update_notebook(course: Course, path: Path, original: Path) -> list[str]:
    """Returns what to tell the learner, which is nothing if the notebook was current."""
    try:
        lines = _move_answers(course, path, original) if _is_behind(course, path, original) else []
    except Unreadable as cause:
        raise CourseError(f"{shown_path(path)} was not updated, because {cause}.") from None
    for file in _changed_data(course, path, original):
        lines.append(_replace(copy_in_work(course, file), file.read_bytes(), keeps_old=True))
    return lines


def _is_in_work(course: Course, path: Path, original: Path) -> bool:
    return path.resolve() == copy_in_work(course, original).resolve()


def _needs_update(course: Course, path: Path, original: Path) -> bool:
    try:
        return _is_behind(course, path, original) or bool(_changed_data(course, path, original))
    except (OSError, Unreadable):  # missing or damaged: there is no work to move
        return False


def _changed_data(course: Course, path: Path, original: Path) -> list[Path]:
    if not _is_in_work(course, path, original):
        return []
    copies = {
        file: copy_in_work(course, file)
        for file in originals(course)
        if file.is_relative_to(original.parent) and file.suffix != ".ipynb"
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


def _is_behind(course: Course, path: Path, original: Path) -> bool:
    (cells, stamp), released = _read(path), read_built(original).cells
    if not released:
        return False
    if "built" in stamp:
        return digest(released) not in stamp["built"] and not has_notes(course, original)
    # An instructor's own notebook has no stamp, and some editors drop it.
    now = {grade_id(cell): marks(cell).get("checksum") for cell in released if grade_id(cell)}
    then = {grade_id(cell): marks(cell).get("checksum") for cell in cells if grade_id(cell)}
    return bool(then) and then != now


def _move_answers(course: Course, path: Path, original: Path) -> list[str]:
    # The editor would go on showing the old version, and what is typed there would be in no file.
    if is_open_in_jupyter(path):
        raise CourseError(
            f"{shown_path(path)} was not updated, because it is open in JupyterLab. Save it there, "
            f"choose File > Close and Shut Down Notebook, and run `{COURSE} update` again."
        )
    cells, stamp = _read(path)
    notebook = fresh_copy(course, original)
    if is_portable(cells):
        built = notebook.metadata[STAMP]["built"]
        notebook = portable_assignment(course, original.parent.name)
        notebook.metadata[STAMP] = stamp_for([notebook], []) | {"built": built}
    began_as = stamp["cells"] if isinstance(stamp.get("cells"), dict) else {}
    merged = merge(cells, notebook.cells, {name: str(value) for name, value in began_as.items()})
    if 0 < len(merged.new_answers) == sum(map(is_answer, notebook.cells)):
        raise Unreadable(f"it holds none of the exercises of {original.parent.name}")
    notebook.cells = merged.cells
    return [_replace(path, as_file(notebook), merged.has_work), *_remarks(merged)]


def _remarks(merged: Merged) -> list[str]:
    lines = []
    if merged.new_answers:
        lines.append(f"New, and still to do: {', '.join(merged.new_answers)}.")
    for name, stub in merged.new_beginnings.items():
        lines.append(
            f"Your answer to {name} is unchanged. Its points or its starting code have changed. "
            "The starting code is now:"
        )
        lines.append(textwrap.indent(stub, "    "))
    return [textwrap.indent(line, "  ") for line in lines]


def _replace(path: Path, content: bytes, keeps_old: bool) -> str:
    """The old file is safe under its new name before the new one takes its place."""
    said = f"Updated {path.name}."
    if keeps_old:
        kept, _ = keep_old_version(path, path.read_bytes())
        said += f" Your old file is now {shown_path(kept)}."
    write_atomically(path.resolve(), content)
    return said
