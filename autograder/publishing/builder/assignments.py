"""An assignment: from its text and exercise files to nbgrader's master and release."""

import logging
import tempfile
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from autograder.authoring.exercise import Exercise
from autograder.core.catalogue.exercises import EXERCISE_LINE, load
from autograder.core.folder import Course, CourseError, write_if_changed
from autograder.core.notebook.cells import mark_as_experiment, marked
from autograder.core.notebook.stamps import STAMP, digest, read_built, stamp_for
from autograder.core.scoring.experiments import undefined_names
from autograder.core.scoring.settings import nbgrader_config
from autograder.core.submissions.folders import assignment_files
from autograder.publishing.builder.exercise_cells import exercise_cells, written_cells
from autograder.publishing.builder.text_cells import (
    new_notebook,
    read_cells,
    write_notebook,
)


@dataclass
class AssignmentTarget:
    course: Course
    name: str

    @property
    def outputs(self) -> list[Path]:
        return [self.course.master(self.name), self.course.release(self.name)]

    @property
    def text_file(self) -> Path:
        return self.course.root / "source" / f"{self.name}.md"

    def master(self) -> NotebookNode:
        cells = read_cells(self.text_file)
        code = [cell for cell in cells if cell.cell_type == "code"]
        if not code or "import helpers" not in code[0].source:
            raise CourseError(f"The first code cell of {self.text_file} must `import helpers`.")
        marked(code[0], "setup", locked=True)
        for experiment in code[1:]:
            mark_as_experiment(experiment)
        cells = [made for cell in cells for made in self._expand(cell)]
        if missing := undefined_names(cells):
            raise CourseError(
                f"A cell of {self.text_file} uses {', '.join(missing)}, which no cell defines: "
                "put the exercise's line back, or remove the cell too."
            )
        return new_notebook(cells)

    def _other_files(self, notebook: Path) -> dict[str, bytes]:
        files = assignment_files(notebook.parent, nbgrader_config(self.course))
        return {name: path.read_bytes() for name, path in files.items() if path != notebook}

    def _expand(self, cell: NotebookNode) -> list[NotebookNode]:
        if cell.cell_type != "markdown":
            return [cell]
        cells = []
        # split() gives prose and exercise names by turns.
        for position, piece in enumerate(EXERCISE_LINE.split(cell.source)):
            if position % 2:
                item = load(self.course, piece)
                cells += exercise_cells(item) if isinstance(item, Exercise) else written_cells(item)
            elif piece.strip():
                cells.append(new_markdown_cell(piece.strip()))
        return cells

    def is_current(self) -> bool:
        built = [read_built(path) for path in self.outputs]
        given, released = map(self._other_files, self.outputs)
        stamped = all(each.metadata.get(STAMP) == stamp_for(built, given) for each in built)
        is_copied = given.items() <= released.items()
        return stamped and is_copied and digest(built[0].cells) == digest(self.master().cells)

    def build(self) -> None:
        master = self.master()
        notebooks = [master, self._released(master)]
        given, release = self._other_files(self.outputs[0]), self.outputs[1]
        copied_before = read_built(release).metadata.get(STAMP, {}).get("files", [])
        for name in (self._other_files(release).keys() & copied_before) - given.keys():
            (release.parent / name).unlink()
        for name, content in given.items():
            write_if_changed(release.parent / name, content)
        # One stamp for both, so that stock generate_assignment writes the very same release.
        stamp = stamp_for(notebooks, given)
        for notebook, path in zip(notebooks, self.outputs):
            notebook.metadata[STAMP] = stamp
            write_notebook(notebook, path)

    def _released(self, master: NotebookNode) -> NotebookNode:
        """Run nbgrader in a scratch folder, so that the gradebook is left alone."""
        from nbgrader.converters import GenerateAssignment
        from nbgrader.coursedir import CourseDirectory

        config = nbgrader_config(self.course)
        config.GenerateAssignment.no_database = True
        config.SaveCells.enabled = False
        config.CourseDirectory.assignment_id = self.name
        with tempfile.TemporaryDirectory() as folder:
            scratch = Course(Path(folder))
            config.CourseDirectory.root = folder
            write_notebook(master, scratch.master(self.name))
            log = logging.getLogger(__name__)
            GenerateAssignment(CourseDirectory(config=config), config=config, log=log).start()
            return nbformat.read(scratch.release(self.name), as_version=4)
