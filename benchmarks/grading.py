"""Time `course grade` and `course check` against stock nbgrader, and print Markdown tables.

    python benchmarks/grading.py [--students 60] [--stock 10] [--large 600]

Every figure is the wall time of whole processes, from a fresh course folder.
"""

import argparse
import os
import platform
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil

from autograder.core.environment import put_scripts_on_path
from autograder.core.folder import Course, write_atomically
from autograder.core.notebook.cells import grade_id
from autograder.core.scoring.executors import usable_cores
from autograder.core.scoring.master import load_master
from autograder.teaching.samples.classes import write_sample_class

ROOT, NAME = Path(__file__).resolve().parent.parent, "06_five_exercises"
GRADE = ["-m", "autograder", "grade", NAME]
CHECK = ["-m", "autograder", "check"]
PATCHED = """{}
if __name__ == "__main__":
    from autograder.cli import main
    main()
"""
# The path that macOS and Windows take: a new interpreter for each worker and each notebook.
WITHOUT_FORK = "from autograder.core.sandbox import launcher; launcher.CAN_FORK = False"
# The search is asked for in the workers. Patched there, the start-up stays as it is.
WITHOUT_SEARCH = """import os, sys
def stop_searching():
    sys.modules["autograder.core.scoring.trials"].Trial.find_line = lambda *_: None
os.register_at_fork(after_in_child=stop_searching)"""
REPEATS = 5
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


def new_course(folder: Path, students: int) -> Path:
    for part in ("autograder", "helpers", f"source/{NAME}", f"release/{NAME}"):
        shutil.copytree(ROOT / part, folder / part)
    for name in ("course.py", "nbgrader_config.py"):
        shutil.copy(ROOT / name, folder)
    (folder / ".course-seed").write_text("1\n")
    write_sample_class(Course(folder), NAME, students, seed=0)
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
        time.sleep(0.05)
    if any(process.returncode for process in running):
        sys.exit(f"This failed: python {' '.join(commands[0][1])}")
    return Timing(submissions, time.perf_counter() - start, peak / 2**20)


def stock(folders: list[Path], students: int) -> Timing:
    """One nbgrader for each folder, with a gradebook and a share of the class to itself."""
    for share, folder in enumerate(folders):
        new_course(folder, students)
        for number, student in enumerate(sorted(folder.glob("submitted/*"))):
            if number % len(folders) != share:
                shutil.rmtree(student)
        timed(1, (folder, ["-m", "nbgrader", "generate_assignment", NAME]))
    return timed(students, *((folder, ["-m", "nbgrader", "autograde", NAME]) for folder in folders))


def solved_course(folder: Path) -> Path:
    """With the first eleven assignments solved in work/."""
    for part in ("helpers", "release"):
        shutil.copytree(ROOT / part, folder / part)
    for name in ("course.py", "nbgrader_config.py"):
        shutil.copy(ROOT / name, folder)
    course = Course(folder)
    for name in course.released_assignments()[11:]:
        shutil.rmtree(course.release(name).parent)
    for name in course.released_assignments():
        [template] = load_master(Course(ROOT), name).templates
        notebook = nbformat.read(course.release(name), as_version=4)
        for cell in notebook.cells:
            cell.source = template.models.get(grade_id(cell), cell.source)
        write_atomically(course.work(name), nbformat.writes(notebook).encode())
    return folder


def median_seconds(folder: Path, arguments: list[str]) -> float:
    return statistics.median(timed(1, (folder, arguments)).seconds for _ in range(3))


def patched_grade(script: Path, patch: str) -> list[str]:
    script.write_text(PATCHED.format(patch))
    return [str(script), "grade", NAME]


def median_gradings(folder: Path, students: int, *commands: list[str]) -> list[Timing]:
    """Of each command, in a new course each time. They take turns, as a machine's speed drifts."""

    def once(command: list[str]) -> Timing:
        shutil.rmtree(folder, ignore_errors=True)
        return timed(students, (new_course(folder, students), command))

    rounds = [[once(command) for command in commands] for _ in range(REPEATS)]
    return [sorted(runs, key=lambda run: run.seconds)[REPEATS // 2] for runs in zip(*rounds)]


def scores(folder: Path) -> set[tuple[str, str, float | None]]:
    with closing(sqlite3.connect(folder / "gradebook.db")) as book:
        return set(book.execute(SCORES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--stock", type=int, default=10, help="how many of them stock grades")
    parser.add_argument("--large", type=int, default=600, help="0 leaves the large class out")
    sizes = parser.parse_args()
    put_scripts_on_path()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    floor = [str(Path(__file__).with_name("grading_floor.py")), NAME]

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        ours = scratch / "ours"
        rows = {"`nbgrader autograde`": (alone := stock([scratch / "stock"], sizes.stock))}
        rows["The same, two at a time"] = stock([scratch / "odd", scratch / "even"], sizes.stock)
        without_search = patched_grade(scratch / "without_search.py", WITHOUT_SEARCH)
        plain, whole = median_gradings(ours, sizes.students, without_search, GRADE)
        rows["**`course grade`**"] = whole
        waits = {
            "`grade`, against the same with no search for the line": (whole.seconds, plain.seconds)
        }
        if sizes.large:
            large = new_course(scratch / "large", sizes.large)
            rows["`course grade`, a large class"] = first = timed(sizes.large, (large, GRADE))
            again = median_seconds(large, GRADE)
            waits["`grade` again with nothing changed, against the first run"] = (
                again,
                first.seconds,
            )
        unforked = new_course(scratch / "unforked", sizes.stock)
        command = patched_grade(scratch / "without_fork.py", WITHOUT_FORK)
        rows["`course grade` without fork"] = timed(sizes.stock, (unforked, command))
        solved = solved_course(scratch / "solved")
        validate = median_seconds(
            solved, ["-m", "nbgrader", "validate", f"work/{NAME}/{NAME}.ipynb"]
        )
        waits["`check 06`, against `nbgrader validate` on it"] = (
            median_seconds(solved, [*CHECK, "06"]),
            validate,
        )
        waits["`check` on eleven solved assignments, against that one `validate`"] = (
            median_seconds(solved, CHECK),
            validate,
        )
        rows["Floor: the same cells in bare forks"] = timed(sizes.students, (ours, floor))
        theirs = scores(scratch / "stock")
        if differing := (theirs - scores(ours)) | (theirs - scores(unforked)):
            sys.exit(f"The graders disagree: {sorted(differing)}")

    print("| Grader | Submissions | Seconds | Seconds each | Times stock | Main process, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for label, row in rows.items():
        figures = f"{row.seconds:.1f} | {row.each:.3f} | {alone.each / row.each:.1f}"
        print(f"| {label} | {row.submissions} | {figures} | {row.peak_mb:.0f} |")
    print("\n| Wait | Seconds | Against | Ratio |\n|---|--:|--:|--:|")
    for label, (seconds, against) in waits.items():
        print(f"| {label} | {seconds:.1f} | {against:.1f} | {seconds / against:.3f} |")
    print(f"\nAll {len(theirs)} cell scores of stock's sample equal those of `course grade`.")
    print(f"{usable_cores()} cores, {platform.machine()}, Python {platform.python_version()}.")


if __name__ == "__main__":
    main()
