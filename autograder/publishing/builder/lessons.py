"""A lesson: from its text to an executed notebook."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from autograder.core.catalogue.fingerprints import fingerprint
from autograder.core.folder import Course, CourseError
from autograder.core.notebook.stamps import STAMP, STAMP_VERSION, digest, read_built
from autograder.publishing.builder.text_cells import (
    new_notebook,
    read_cells,
    write_notebook,
)

# Two cells around the lesson. They put the folder's own helpers first, and note what is read.
WATCH = """__import__("sys").path.insert(0, {root!r})
__import__("sys").addaudithook(
    lambda event, details, seen=(_opened := []): event == "open" and seen.append(details[0])
)"""
# One name a line: nbclient takes quadratic time to clean up a long line of output.
REPORT = """import json, sys
_opened += [getattr(each, "__dict__", {}).get("__file__") for each in list(sys.modules.values())]
print(json.dumps(list({str(name) for name in _opened if name}), indent=0))"""
# What a lesson's outputs can depend on.
USED_FOLDERS = ("helpers", "autograder/checking")


@dataclass
class LessonTarget:
    course: Course
    name: str

    @property
    def outputs(self) -> list[Path]:
        return [self.course.lesson(self.name)]

    def _cells(self) -> list[NotebookNode]:
        return read_cells(self.course.lesson_text(self.name))

    def _stamp(self, cells: list[NotebookNode], used: Iterable[str]) -> dict[str, Any]:
        paths = {name: self.course.root / name for name in sorted(used)}
        uses = {name: fingerprint([path]) for name, path in paths.items() if path.is_file()}
        return {"version": STAMP_VERSION, "built": [digest(cells)], "uses": uses}

    def is_current(self) -> bool:
        built, cells = read_built(self.outputs[0]), self._cells()
        stamp = built.metadata.get(STAMP, {})
        same_cells = digest(built.cells) == digest(cells)
        return same_cells and stamp == self._stamp(cells, stamp.get("uses", ()))

    def executed(self) -> NotebookNode:
        notebook, root = new_notebook(self._cells()), self.course.root.resolve()
        metadata = dict(notebook.metadata)
        notebook.cells = [new_code_cell(WATCH.format(root=str(root))), *notebook.cells]
        notebook.cells.append(new_code_cell(REPORT))
        client = NotebookClient(
            notebook,
            timeout=300,
            record_timing=False,
            coalesce_streams=True,
            extra_arguments=["--log-level=ERROR"],
            resources={"metadata": {"path": self.course.root / "notebooks"}},
        )
        try:
            client.execute()
        except CellExecutionError as error:
            raise CourseError(f"A cell of lesson {self.name} fails:\n{error}") from None
        _, *notebook.cells, report = notebook.cells
        for item in (item for cell in notebook.cells for item in [cell, *cell.get("outputs", [])]):
            if item.get("execution_count"):
                item.execution_count -= 1
        read = [Path(name).resolve() for name in json.loads(report.outputs[0].text)]
        ours = [p for p in read if any(p.is_relative_to(root / name) for name in USED_FOLDERS)]
        used = [path for path in ours if path.suffix != ".pyc"]
        stamp = self._stamp(notebook.cells, (path.relative_to(root).as_posix() for path in used))
        # Without the versions of whoever built it.
        notebook.metadata = metadata | {STAMP: stamp}
        return notebook

    def build(self) -> None:
        write_notebook(self.executed(), self.outputs[0])
