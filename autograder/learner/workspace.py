"""The learner's own copies of the lessons and assignments, in work/.

All that a learner types is there, so new course files can replace everything else.
"""

import os
import re
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote

import nbformat
from nbformat import NotebookNode

from autograder.core.folder import Course, is_litter, write_atomically
from autograder.core.notebook.cells import cell_id
from autograder.core.notebook.links import replace_links
from autograder.core.notebook.stamps import (
    STAMP,
    built_digests,
    digest,
    read_built,
    stamp_for,
)
from autograder.publishing.portable.notebooks import last_cell_for

OLD_VERSIONS = "old_versions"


def is_lesson_file(course: Course, original: Path) -> bool:
    return original.is_relative_to(course.root / "notebooks")


def originals(course: Course) -> list[Path]:
    """The files that a learner gets a copy of: lessons, assignments, and the data beside them."""
    lessons = course.root / "notebooks"
    beside_lessons = (p for p in lessons.glob("**/*") if not p.is_relative_to(lessons / "text"))
    return [
        path
        for path in sorted([*beside_lessons, *course.root.glob("release/*/**/*")])
        if path.is_file() and not any(map(is_litter, path.relative_to(course.root).parts))
    ]


def copy_in_work(course: Course, original: Path) -> Path:
    if not is_lesson_file(course, original):
        return course.root / "work" / original.relative_to(course.root / "release")
    copy = course.root / "work" / "lessons" / original.relative_to(course.root / "notebooks")
    # JupyterLab's tabs show only the file's name, which an assignment shares with its lesson.
    return copy.with_name(f"lesson_{copy.name}") if copy.suffix == ".ipynb" else copy


def title_of(course: Course, original: Path) -> str:
    return f"lesson {original.stem}" if is_lesson_file(course, original) else original.parent.name


def fresh_copy(course: Course, original: Path) -> NotebookNode:
    """Its links lead to the other copies in work/, and an assignment gets its last cell."""
    notebook = read_built(original)
    built = digest(notebook.cells)
    notebook.nbformat_minor = 5  # every cell will have an id
    for position, cell in enumerate(notebook.cells):
        cell.setdefault("id", cell_id(cell, position))
    replace_links(notebook.cells, lambda link: _link_in_work(course, original, link))
    notebook.metadata[STAMP] = stamp_for([notebook], []) | {"built": [built]}
    if not is_lesson_file(course, original) and (last := last_cell_for(course, notebook)):
        notebook.cells.append(last)
    return notebook


def _link_in_work(course: Course, original: Path, link: re.Match[str]) -> str:
    place, mark, section = link["target"].partition("#")
    target = Path(os.path.normpath(original.parent / unquote(place)))
    if is_lesson_file(course, target) or target.is_relative_to(course.root / "release"):
        target = copy_in_work(course, target)
    relative = Path(os.path.relpath(target, copy_in_work(course, original).parent)).as_posix()
    return f"{link['picture']}[{link['text']}]({quote(relative)}{mark}{section})"


def as_file(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def copy_new_files(course: Course) -> list[str]:
    """Copy each file that work/ lacks, and return the folders there that gained one."""
    gained = []
    for original in originals(course):
        copy = copy_in_work(course, original)
        if copy.exists() or copy.is_symlink():
            continue
        content = original.read_bytes()
        if original.suffix == ".ipynb" and (notebook := fresh_copy(course, original)).cells:
            content = as_file(notebook)
        write_atomically(copy, content)
        gained.append(copy.relative_to(course.root).parts[1])
    return sorted(set(gained))


def has_notes(course: Course, original: Path) -> bool:
    """Whether someone has typed in a lesson in notebooks/, and not in their copy of it."""
    if not is_lesson_file(course, original):
        return False
    lesson = read_built(original)
    return bool(built := built_digests(lesson)) and digest(lesson.cells) not in built


def keep_old_version(copy: Path, content: bytes) -> tuple[Path, bool]:
    """Where `content` is kept, and whether it is new there. No earlier version is replaced."""
    for number in count(1):
        kept = copy.parent / OLD_VERSIONS / f"old_{number}_{copy.name}"
        if not kept.exists():
            write_atomically(kept, content)
            return kept, True
        if kept.read_bytes() == content:
            break
    return kept, False


def prepare_work(course: Course) -> list[str]:
    """What `start` and `update` do first. Returns what to tell the learner."""
    lines = []
    if copied := copy_new_files(course):
        lines.append(f"Copied to work/: {', '.join(copied)}.")
    for lesson in map(course.lesson, course.lesson_names()):
        if has_notes(course, lesson):
            kept, is_new = keep_old_version(copy_in_work(course, lesson), lesson.read_bytes())
            if is_new:
                lines.append(
                    f"You wrote in notebooks/{lesson.name}, which new course files will replace. "
                    f"Your version is now safe in {kept.relative_to(course.root)}. "
                    "From now on, write in work/lessons/."
                )
    return lines
