"""What the benchmarks of grading share: scratch courses, and timed commands."""

import os
import platform
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil

from autograder.core.environment import put_scripts_on_path
from autograder.core.folder import Course
from autograder.core.notebook.cells import grade_id
from autograder.core.scoring.executors import usable_cores
from autograder.teaching.samples.classes import write_sample_class

ROOT = Path(__file__).resolve().parent.parent
FLOOR = str(Path(__file__).with_name("grading_floor.py"))
SCORES = """select student_id, base_cell.name, auto_score from grade
    join base_cell on base_cell.id = cell_id
    join submitted_notebook on submitted_notebook.id = grade.notebook_id
    join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id"""


@dataclass
class Timing:
    submissions: int
    seconds: float
    peak_mb: float  # of the command's own process, without its workers

    @property
    def each(self) -> float:
        return self.seconds / self.submissions


def new_course(folder: Path, name: str, students: int) -> Path:
    for part in ("autograder", "helpers", f"source/{name}", f"release/{name}"):
        shutil.copytree(ROOT / part, folder / part)
    for file in ("course.py", "nbgrader_config.py", f"source/{name}.md"):
        shutil.copy(ROOT / file, folder / file)
    (folder / ".course-seed").write_text("1\n")
    write_sample_class(Course(folder), name, students, seed=0)
    return folder


def timed(submissions: int, *commands: tuple[Path, list[str]]) -> Timing:
    """Runs the commands side by side."""
    start, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    running = [
        psutil.Popen([sys.executable, "-P", *arguments], cwd=folder, stdout=quiet, stderr=quiet)
        for folder, arguments in commands
    ]
    while any(process.poll() is None for process in running):
        with suppress(psutil.Error):
            peak = max(peak, running[0].memory_info().rss)
        time.sleep(0.02)
    if any(process.returncode for process in running):
        sys.exit(f"This failed: python {' '.join(commands[0][1])}")
    return Timing(submissions, time.perf_counter() - start, peak / 2**20)


def median_seconds(folder: Path, *commands: list[str]) -> list[float]:
    """Of three runs of each. They take turns, as a machine's speed drifts."""
    rounds = [[timed(1, (folder, command)).seconds for command in commands] for _ in range(3)]
    return [statistics.median(runs) for runs in zip(*rounds)]


def scores(folder: Path) -> set[tuple[str, str, float | None]]:
    with closing(sqlite3.connect(folder / "gradebook.db")) as book:
        return set(book.execute(SCORES))


def grade_command(name: str) -> list[str]:
    return ["-m", "autograder", "grade", name]


def filled_in(name: str, answers: dict[str, str]) -> nbformat.NotebookNode:
    notebook = nbformat.read(Course(ROOT).release(name), as_version=4)
    for cell in notebook.cells:
        cell.source = answers.get(grade_id(cell), cell.source)
    return notebook


def prepare_environment() -> None:
    put_scripts_on_path()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def describe_machine() -> str:
    return f"{usable_cores()} cores, {platform.machine()}, Python {platform.python_version()}."
