"""Time `course grade` and `course check` on each assignment, beside stock nbgrader.

    course benchmark every_assignment [--students 60] [--stock 6] [--messy 10] [NN ...]

Every figure is the wall time of whole processes. docs/performance.md gives the method.
"""

import argparse
import random
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from grading_runs import (
    FLOOR,
    ROOT,
    describe_machine,
    filled_in,
    grade_command,
    median_seconds,
    new_course,
    prepare_environment,
    scores,
    timed,
)
from pinpointing import BANK, MARK, answers_in

from autograder.core.folder import Course, write_atomically
from autograder.core.scoring.master import load_master

HEADINGS = [
    "Assignment", "Stock, seconds each", "`grade`, seconds", "Times stock", "Floor, seconds",
    "Messy class, seconds each", "One late, seconds", "`check`, seconds", "Share of `validate`",
]  # fmt: skip


def hand_in(folder: Path, name: str, student: str, answers: dict[str, str]) -> None:
    notebook = nbformat.writes(filled_in(name, answers)).encode()
    write_atomically(Course(folder).submission(name, student) / f"{name}.ipynb", notebook)


def messy_seconds_each(folder: Path, name: str, models: dict[str, str], size: int) -> str:
    """Each answer is one of the bank's wrong ones, wherever it has one for that exercise."""
    bank = [answer for file in sorted(BANK.glob("*.txt")) for answer in answers_in(file)]
    wrong = {
        label: [
            a.source.replace(MARK, "") for a in bank if a.exercise == label and a.label != "right"
        ]
        for label in models
    }
    if not size or not any(wrong.values()):
        return ""
    rng = random.Random(0)
    for number in range(size):
        answers = {label: rng.choice(wrong[label] or [models[label]]) for label in models}
        hand_in(folder, name, f"messy-{number}", answers)
    return f"{timed(size, (folder, grade_command(name))).each:.2f}"


def stock_seconds_each(folder: Path, name: str, students: int, sample: int) -> float:
    """On an even sample of the class. Less nbgrader's own start-up, which a class would share."""
    submitted = sorted(new_course(folder, name, students).glob("submitted/*"))
    for student in set(submitted) - set(submitted[:: -(students // sample)][:sample]):
        shutil.rmtree(student)
    timed(1, (folder, ["-m", "nbgrader", "generate_assignment", name]))
    autograde = ["-m", "nbgrader", "autograde", name]
    whole, start_up = (timed(sample, (folder, autograde)).seconds for _ in range(2))
    return (whole - start_up) / sample


def measure(scratch: Path, name: str, sizes: argparse.Namespace) -> list[str]:
    stock = stock_seconds_each(scratch / "stock", name, sizes.students, sizes.stock)
    ours = new_course(scratch / "ours", name, sizes.students)
    whole = timed(sizes.students, (ours, grade_command(name)))
    if differing := scores(scratch / "stock") - scores(ours):
        sys.exit(f"The graders disagree on {name}: {sorted(differing)}")
    floor = timed(sizes.students, (ours, [FLOOR, name]))

    [template] = load_master(Course(ROOT), name).templates
    hand_in(ours, name, "sample-late", template.models)
    late = timed(1, (ours, grade_command(name)))

    work = Course(ours).work(name)
    write_atomically(work, nbformat.writes(filled_in(name, template.models)).encode())
    check, validate = median_seconds(
        ours, ["-m", "autograder", "check", name], ["-m", "nbgrader", "validate", str(work)]
    )
    messy = messy_seconds_each(
        new_course(scratch / "messy", name, 0), name, template.models, sizes.messy
    )
    return [
        name[:2], f"{stock:.1f}", f"{whole.seconds:.1f}", f"{stock / whole.each:.1f}",
        f"{floor.seconds:.1f}", messy, f"{late.seconds:.1f}", f"{check:.1f}",
        f"{check / validate:.2f}",
    ]  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weeks", nargs="*", help="such as 06 14; by default all")
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--stock", type=int, default=6, help="how many of them stock grades")
    parser.add_argument("--messy", type=int, default=10, help="0 leaves the messy class out")
    sizes = parser.parse_args()
    prepare_environment()
    course = Course(ROOT)
    names = [course.assignment_named(week) for week in sizes.weeks] or course.released_assignments()

    print(f"| {' | '.join(HEADINGS)} |\n|---|{'--:|' * (len(HEADINGS) - 1)}")
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"| {' | '.join(measure(Path(scratch), name, sizes))} |", flush=True)
    print(f"\nStock's cell scores equal those of `course grade`. {describe_machine()}")


if __name__ == "__main__":
    main()
