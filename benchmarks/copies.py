"""Possible copies: false alarms among independent answers, planted copies found, and the time.

Run it in the course folder. independent_answers.py says how the answers are made.
"""

import random
import re
import time
from collections.abc import Callable

from independent_answers import DESCENT, MINMAX, written_answer, wrong_code

from autograder.checking.symptoms import Symptom
from autograder.core.folder import Course
from autograder.core.scorecard.records import ExerciseRecord, StudentRecord, WrittenRecord
from autograder.core.scoring.master import load_master
from autograder.core.scoring.results import PartResult
from autograder.reports.copies.section import find_copies

NAME, QUESTION = "06_five_exercises", "choosing_a_scaler_for_descent"
PLANTED = 40
COURSE = Course.here()
MASTER = load_master(COURSE, NAME)


def student(name: str, rng: random.Random) -> StudentRecord:
    record = StudentRecord(name, "", "graded", 0, None, 0, None, 22)
    record.written = [WrittenRecord(QUESTION, "", written_answer(rng), None, 4, notebook=NAME)]
    for exercise, pattern in (("minmax_scale", MINMAX), ("gradient_descent_until", DESCENT)):
        parts = [PartResult(exercise, "", 0, 1, symptom=Symptom.WRONG_VALUE)]
        code = wrong_code(pattern, rng)
        record.exercises.append(ExerciseRecord(exercise, "", code, parts, notebook=NAME))
    return record


def false_alarms(size: int, classes: int) -> None:
    rng, found, start = random.Random(size), [], time.process_time()
    for _ in range(classes):
        found += find_copies(COURSE, MASTER, [student(str(n), rng) for n in range(size)])
    each = (time.process_time() - start) / (size * classes)
    in_code = sum(likeness.is_code for likeness in found)
    print(
        f"{classes} x {size} students: {len(found) - in_code} false alarms in writing, "
        f"{in_code} in code; {1000 * each:.1f} ms of CPU a student"
    )


def reworded(share: float) -> Callable[[StudentRecord, StudentRecord, random.Random], None]:
    def copy(source: StudentRecord, target: StudentRecord, rng: random.Random) -> None:
        sentences = re.split(r"(?<=\.)\s+", source.written[0].answer or "")
        words = " ".join(rng.sample(sentences, len(sentences))).split()
        for position in rng.sample(range(len(words)), round(share * len(words))):
            words[position] = "other"
        target.written[0].answer = " ".join(words)

    return copy


def renamed(source: StudentRecord, target: StudentRecord, rng: random.Random) -> None:
    for original, copy in zip(source.exercises, target.exercises):
        copy.code = re.sub(r"\b([wbX])\b", r"my_\1", original.code) + "  # mine"


def planted(
    title: str, copy: Callable[[StudentRecord, StudentRecord, random.Random], None]
) -> None:
    rng = random.Random(title)
    records = [student(str(n), rng) for n in range(200)]
    pairs = list(zip(records[:PLANTED], records[-PLANTED:]))
    for source, target in pairs:
        copy(source, target, rng)
    likenesses = find_copies(COURSE, MASTER, records)
    found = {(each.record.student, each.other.student) for each in likenesses if each.other}
    count = sum((source.student, target.student) in found for source, target in pairs)
    print(f"{title}: {count} of {PLANTED} found")


if __name__ == "__main__":
    for size, classes in ((1000, 3), (120, 8), (30, 33), (10, 100)):
        false_alarms(size, classes)
    for share in (0, 0.1, 0.2, 0.3):
        planted(f"Sentences shuffled, {share:.0%} of words changed", reworded(share))
    planted("All the code, renamed", renamed)
