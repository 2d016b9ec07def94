"""Time `course export all --into` for a whole term, and print its time and its memory.

    course benchmark term [--students 1000] [--assignments 14]

No notebook is run. Each student gets an invented result with the assignment's real cells: the model
answers, a quarter of the parts failed, and a mark on each written answer.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from autograder.checking.symptoms import Symptom
from autograder.core.folder import Course
from autograder.core.scoring.master import Master
from autograder.core.scoring.results import NotebookResult, PartResult, SubmissionResult
from autograder.reports.refresh import refresh
from autograder.teaching.lms.intake import ClassOptions
from autograder.teaching.record.facts import Attempt, AttemptResult, Mark
from autograder.teaching.term.access import Term, open_term

ROOT = Path(__file__).resolve().parent.parent
FAILURE = "The result differs from the expected one in the second column. " * 6


def copy_of_the_course(folder: Path) -> Course:
    for name in ("autograder", "helpers", "source", "release"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("course.py", "nbgrader_config.py"):
        shutil.copy(ROOT / name, folder)
    return Course(folder)


def invented_result(master: Master, rng: random.Random) -> SubmissionResult:
    result = SubmissionResult("graded")
    for template in master.templates:
        words = " ".join(template.guides.values()).split() or ["none"]
        written = {label: " ".join(rng.choices(words, k=100)) for label in template.guides}
        parts = {}
        for label, test in template.tests.items():
            part = parts[label] = PartResult(label, label, test.points, test.points)
            if rng.random() < 1 / 4:
                part.score, part.message, part.symptom = 0, FAILURE, Symptom.WRONG_VALUE
        result.notebooks[template.name] = NotebookResult(template.models | written, parts)
    return result


def teach_a_week(term: Term, name: str, students: list[str], rng: random.Random) -> None:
    course, master = term.course, term.master(name)
    for student in students:
        (folder := course.submission(name, student)).mkdir(parents=True)
        (folder / "lab.ipynb").write_bytes(course.release(name).read_bytes() + student.encode())
        (folder / "timestamp.txt").write_text(f"2026-03-0{rng.randint(1, 4)} 12:00:00 UTC")
    ClassOptions(due="2026-03-03 17:00 UTC").take_in(term, name)
    written = term.week(name).answers.written
    for attempt in term.record.of(Attempt, name):
        about: dict[str, Any] = {
            "assignment": name,
            "student": attempt.student,
            "files": attempt.files,
        }
        term.record.add(AttemptResult(detail=invented_result(master, rng).to_json(), **about))
        for cell in written:
            term.record.add(Mark(cell=cell, points=1, comment="Say why.", **about))
    refresh(term, name)
    term.record.unload(name)


def teach(course: Course, names: list[str], students: list[str], roster: Path) -> None:
    with open_term(course, lambda line: None) as term:
        ClassOptions(roster=roster, late_policy="10%/day").take_in(term, "")
        for name in names:
            teach_a_week(term, name, students, random.Random(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--assignments", type=int, default=14)
    parser.add_argument(
        "--keep", type=Path, help="Build the course in this new folder, and keep it."
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        course = copy_of_the_course(options.keep or Path(scratch))
        names = course.master_names()[: options.assignments]
        students = [str(10_000 + n) for n in range(options.students)]
        header = ",".join(f"{name} ({n})" for n, name in enumerate(names, start=1))
        rows = [f"Student {student},{student},A{',' * len(names)}\n" for student in students]
        (gradebook := course.root / "class.csv").write_text(
            f"Student,ID,Section,{header}\n{''.join(rows)}"
        )
        # In another process, since a child's peak memory starts from that of its parent.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(teach, course, names, students, gradebook).result()

        print("| Export | Wall seconds | CPU seconds | Peak MB |\n|---|--:|--:|--:|")
        for run in ("First", "Second"):
            command = [sys.executable, "-m", "autograder", "export", "all", "--into", "class.csv"]
            began = time.perf_counter()
            process = subprocess.Popen(command, cwd=course.root, stdout=subprocess.DEVNULL)
            _, status, used = os.wait4(process.pid, 0)
            wall, cpu = time.perf_counter() - began, used.ru_utime + used.ru_stime
            totals = course.grades("totals.csv").read_text(encoding="utf-8")
            assert (
                status == 0 and totals.count("\n") == len(students) + 1 and "No score" not in totals
            )
            print(f"| {run} | {wall:.1f} | {cpu:.1f} | {used.ru_maxrss / 1024:.0f} |", flush=True)


if __name__ == "__main__":
    main()
