"""The files that a page hands over: notebooks to the reader, and the checks to its Python."""

import json
from collections.abc import Iterable
from pathlib import Path

import nbformat

from autograder.core.folder import Course
from autograder.core.zips import zipped
from autograder.publishing.portable import portable_assignment, portable_lesson
from autograder.publishing.portable.needs import notebook_modules
from autograder.publishing.site.notebook_pages import NotebookPage


def data_script(value: object) -> bytes:
    """Data that a page can load even from disk: see loadData in elements.js."""
    return f"document.currentScript.data = {json.dumps(value)};\n".encode()


def notebook_files(course: Course, page: NotebookPage) -> dict[str, bytes]:
    """The portable notebook, as a file and as data for the page."""
    notebook = (portable_assignment if page.is_assignment else portable_lesson)(course, page.name)
    return {
        page.download: nbformat.writes(notebook).encode(),
        page.download.removesuffix("ipynb") + "js": data_script(notebook),
    }


def checks_archive(course: Course, pages: Iterable[NotebookPage]) -> bytes:
    """`helpers` and the checker, with the visible checks of the exercises that pages can run."""
    checked = [course.reference(box.name) for page in pages for box in page.boxes if box.parts]
    files = notebook_modules(course) | {p.relative_to(course.root).as_posix(): p for p in checked}
    files["page_checks.py"] = Path(__file__).with_name("page_checks.py")
    return zipped({name: path.read_bytes() for name, path in files.items()})
