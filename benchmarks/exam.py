"""Time `course exam` for a large class, and the stress test of every question family.

course benchmark exam
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from autograder.core.catalogue.families import load_families
from autograder.core.folder import Course
from autograder.publishing.builder.family_proof import DRAWS, family_problems
from autograder.publishing.builder.practice import PracticeTarget

PAPERS, QUESTIONS = 200, 20
TARGET_SECONDS = 60


def time_exam(course: Course) -> float:
    """In a copy, so that the course gets no exam and no seed from this."""
    arguments = f"exam timed all --papers {PAPERS} --questions {QUESTIONS}".split()
    with TemporaryDirectory() as scratch:
        for folder in ("autograder", "helpers", "notebooks"):
            shutil.copytree(course.root / folder, Path(scratch, folder))
        for file in ("course.py", "nbgrader_config.py", "pyproject.toml"):
            shutil.copy(course.root / file, scratch)
        start = time.perf_counter()
        command = [sys.executable, "-m", "autograder", *arguments]
        subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        files = sorted(Path(scratch, "exams", "timed").glob("[!.]*"))
        sizes = ", ".join(f"{file.name} {file.stat().st_size / 1e6:.1f} MB" for file in files)
    used = psutil.Process().cpu_times()
    cpu = used.children_user + used.children_system
    print(f"{PAPERS} papers of {QUESTIONS} questions: {seconds:.1f} s ({cpu:.1f} CPU seconds).")
    print(sizes)
    return seconds


def time_stress_test(course: Course) -> bool:
    families, start, is_fair = load_families(course), time.process_time(), True
    for family in families:
        for problem in family_problems(family, PracticeTarget(course, family.lesson).headings()):
            print(f"{family.name}: {problem}")
            is_fair = False
    seconds = time.process_time() - start
    print(f"{DRAWS} draws of each of {len(families)} families: {seconds:.1f} CPU seconds.")
    return is_fair


def main() -> int:
    course = Course.here()
    is_fast, is_fair = time_exam(course) < TARGET_SECONDS, time_stress_test(course)
    return 0 if is_fast and is_fair else 1


if __name__ == "__main__":
    sys.exit(main())
