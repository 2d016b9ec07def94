"""Assignment 06 in depth: a large class, a second run, no fork, and no search for the line.

    course benchmark grading [--students 60] [--stock 10] [--large 600]

Every figure is the wall time of whole processes, from a fresh course folder.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from grading_runs import (
    ROOT,
    Timing,
    describe_machine,
    filled_in,
    grade_command,
    median_seconds,
    new_course,
    prepare_environment,
    scores,
    timed,
)

from autograder.core.folder import Course, write_atomically
from autograder.core.scoring.master import load_master

NAME = "06_five_exercises"
GRADE = grade_command(NAME)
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
REPEATS = 3


def stock(folders: list[Path], students: int) -> Timing:
    """One nbgrader for each folder, with a gradebook and a share of the class to itself."""
    for share, folder in enumerate(folders):
        new_course(folder, NAME, students)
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
        notebook = filled_in(name, template.models)
        write_atomically(course.work(name), nbformat.writes(notebook).encode())
    return folder


def patched_grade(script: Path, patch: str) -> list[str]:
    script.write_text(PATCHED.format(patch))
    return [str(script), "grade", NAME]


def median_gradings(folder: Path, students: int, *commands: list[str]) -> list[Timing]:
    """Of each command, in a new course each time. They take turns, as a machine's speed drifts."""

    def once(command: list[str]) -> Timing:
        shutil.rmtree(folder, ignore_errors=True)
        return timed(students, (new_course(folder, NAME, students), command))

    rounds = [[once(command) for command in commands] for _ in range(REPEATS)]
    return [sorted(runs, key=lambda run: run.seconds)[REPEATS // 2] for runs in zip(*rounds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--stock", type=int, default=10, help="how many of them stock grades")
    parser.add_argument("--large", type=int, default=600, help="0 leaves the large class out")
    sizes = parser.parse_args()
    prepare_environment()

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
            large = new_course(scratch / "large", NAME, sizes.large)
            rows["`course grade`, a large class"] = first = timed(sizes.large, (large, GRADE))
            [again] = median_seconds(large, GRADE)
            waits["`grade` again with nothing changed, against the first run"] = (
                again,
                first.seconds,
            )
        unforked = new_course(scratch / "unforked", NAME, sizes.stock)
        command = patched_grade(scratch / "without_fork.py", WITHOUT_FORK)
        rows["`course grade` without fork"] = timed(sizes.stock, (unforked, command))
        solved = solved_course(scratch / "solved")
        validate = ["-m", "nbgrader", "validate", f"work/{NAME}/{NAME}.ipynb"]
        check, validated = median_seconds(solved, CHECK, validate)
        waits["`check` on eleven solved assignments, against `validate` on 06"] = check, validated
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
    print(describe_machine())


if __name__ == "__main__":
    main()
