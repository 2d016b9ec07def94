"""Lay out the pages for Sphinx as the course folder is laid out, so that their links hold."""

import json
import posixpath
import re
from base64 import b64encode
from pathlib import Path

import nbformat

from autograder.core.catalogue.practice import practice_families
from autograder.core.folder import Course, CourseError, write_atomically
from autograder.core.notebook.cells import is_answer, is_as_released
from autograder.publishing.site.answers import assignment_boxes, lesson_boxes
from autograder.publishing.site.notebook_pages import AssignmentPage, LessonPage, NotebookPage
from autograder.publishing.site.notebooks import explorer_html, for_the_web, prose, read_notebook
from autograder.publishing.site.page_templates import render
from autograder.publishing.web.lesson_summary import LessonSummary

# The rest of docs/ is for instructors and authors, and links to solutions.
READERS_DOCS = ["reference", "glossary", "students", "data"]
OWN_PAGES = ["index.md", "review.md", "notebooks/beliefs.md", "release/index.md"]
CODE_OR_LINK = re.compile(
    r"(?s:```.*?```)|`[^`\n]*`"
    r"|(?P<picture>!?)\[(?P<text>[^\[\]]+)\]\((?P<target>[\w./-]+)(?P<anchor>#[\w-]+)?\)"
)


def published_assignments(course: Course) -> list[str]:
    """An instructor's own plain nbgrader assignment has no lesson, and is not published."""
    return [name for name in course.lesson_names() if course.release(name).exists()]


class SitePages:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.assignments = published_assignments(course)
        self.docs = [name for name in READERS_DOCS if (course.root / f"docs/{name}.md").exists()]
        self.practice = {
            name: families
            for name in course.lesson_names()
            if (families := practice_families(course, name))
        }
        self.notebooks = {
            **{course.lesson(name): self._lesson(name) for name in course.lesson_names()},
            **{course.release(name): self._assignment(name) for name in self.assignments},
        }

    def _lesson(self, name: str) -> NotebookPage:
        notebook = read_notebook(self.course.lesson(name))
        boxes = lesson_boxes(self.course, notebook)
        return LessonPage(name, notebook, boxes, name in self.practice, name in self.assignments)

    def _assignment(self, name: str) -> NotebookPage:
        notebook = read_notebook(self.course.release(name))
        if not all(map(is_as_released, filter(is_answer, notebook.cells))):
            raise CourseError(
                f"{self.course.release(name)} has answers written in it, which the site would "
                "publish. Move it, and put the blank notebook back."
            )
        return AssignmentPage(name, notebook, assignment_boxes(self.course, notebook))

    def lay_out(self, stage: Path, has_python: bool, solutions: bool, archive: str) -> None:
        """`archive` is where the site offers the course folder, if it does."""
        lessons = []
        for path, page in self.notebooks.items():
            notebook, place = page.notebook, path.relative_to(self.course.root)
            if isinstance(page, LessonPage):
                exercise = next((box.name for box in page.boxes if box.parts and has_python), "")
                lessons.append(LessonSummary(page.name, prose(notebook), exercise))
            notebook.cells = page.cells(has_python, self.course if solutions else None)
            for cell in notebook.cells:
                if cell.cell_type == "markdown":
                    cell.source = self._relinked(cell.source, place, stage)
            write_atomically(stage / place, nbformat.writes(for_the_web(notebook)).encode())
        for place in (Path(f"docs/{name}.md") for name in self.docs):
            text = (self.course.root / place).read_text(encoding="utf-8")
            write_atomically(stage / place, self._relinked(text, place, stage).encode())
        for name in OWN_PAGES:
            text = render(
                name,
                lessons=lessons,
                assignments=self.assignments,
                practice=self.practice,
                docs=self.docs,
                explorer=self._explorer,
                has_python=has_python,
                archive=archive,
            )
            write_atomically(stage / name, text.encode())

    def _explorer(self, name: str) -> str:
        path = self.course.root / "helpers" / "explorers" / f"{name}.json"
        if not path.exists():
            return ""
        still = b64encode(path.with_suffix(".png").read_bytes()).decode()
        return explorer_html(json.loads(path.read_text(encoding="utf-8")), still)

    def _relinked(self, text: str, page: Path, stage: Path) -> str:
        """A link to a file that is held back, or is not for readers, becomes its text."""
        root, folder = self.course.root, page.parent.as_posix()
        on_site = {*self.notebooks, *(root / f"docs/{name}.md" for name in self.docs)}

        def adapt(link: re.Match[str]) -> str:
            if not link["target"]:
                return link[0]
            # A reader of the site has no work/ folder: they get the assignment's page.
            target = re.sub(r"^work/", "release/", posixpath.normpath(f"{folder}/{link['target']}"))
            if link["picture"]:
                if (root / target).is_file() and not target.startswith(".."):
                    write_atomically(stage / target, (root / target).read_bytes())
                return link[0]
            if root / target in on_site:
                anchor = (link["anchor"] or "").lower()  # JupyterLab keeps a heading's capitals
                return f"[{link['text']}]({posixpath.relpath(target, folder)}{anchor})"
            # Only the instructor's copy has every file, so only there is a missing one a fault.
            is_broken = self.course.exercises.is_dir() and not (root / target).exists()
            return link[0] if is_broken else link["text"]

        return CODE_OR_LINK.sub(adapt, text)
