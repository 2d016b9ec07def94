"""Check a bank of messy, model-written answers, and report the share whose fault is pinpointed.

course benchmark pinpointing [--show VERDICT] [--only EXERCISE] [FILE ...]
"""

import linecache
import re
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer

from autograder.checking.api import first_failure
from autograder.checking.failures import Failure
from autograder.checking.reference import load_reference
from autograder.checking.symptoms import Symptom

BANK = Path(__file__).with_name("answers")
TARGET = 0.88  # of the wrong answers in all the files that are given
MARK = "  #!"
# General diagnoses that say what kind of fault to look for. "Too high" and "too low" do not.
PATTERNS = {
    Symptom.COLUMN_COUNT, Symptom.COLUMN_ORDER, Symptom.CONSTANT_FACTOR, Symptom.FLIPPED_SIGN,
    Symptom.INTEGER_TRUNCATION, Symptom.MISALIGNED, Symptom.ONE_PLACE, Symptom.REORDERED,
    Symptom.RESULT_ORDER, Symptom.ROUNDED, Symptom.ROWS_ADDED, Symptom.ROWS_LOST,
    Symptom.TRANSPOSED, Symptom.WRONG_POWER,
}  # fmt: skip
PINPOINTED = ("true line", "true mistake", "pattern")
UNACCEPTABLE = ("right, refused", "wrong, accepted", "misled")


@dataclass
class Answer:
    exercise: str
    label: str  # "right", or what is wrong
    true_mistakes: set[str]
    source: str  # with MARK at the end of each faulty line

    @property
    def true_lines(self) -> set[int]:
        return {n for n, line in enumerate(self.source.split("\n"), 1) if line.endswith(MARK)}

    def function(self) -> Any:
        """Defined as a notebook's cell defines it."""
        cell, name = self.source.replace(MARK, ""), f"<{self.exercise}: {self.label}>"
        linecache.cache[name] = (len(cell), None, cell.splitlines(keepends=True), name)
        namespace = {"np": np, "pd": pd}
        exec(compile(cell, name, "exec"), namespace)
        return namespace[self.exercise]


def answers_in(path: Path) -> Iterator[Answer]:
    for entry in path.read_text(encoding="utf-8").split("\n## ")[1:]:
        heading, source = entry.split("\n", 1)
        exercise, label, mistakes = re.split(r": | \| ", f"{heading} | ")[:3]
        yield Answer(exercise, label, set(mistakes.split()), source)


def verdict(answer: Answer, failure: Failure | None) -> str:
    if answer.label == "right":
        return "right, refused" if failure else "right, accepted"
    if failure is None:
        return "wrong, accepted"
    asked_about = {int(number) for number in re.findall(r"(?m)^Line (\d+) ", failure.message)}
    # The line on which an answer crashed is a fact, and is not offered as the cause.
    blamed = asked_about if failure.line in asked_about else set()
    if "any one of these lines" in failure.message:
        blamed &= {failure.line}
    is_innocent = asked_about and not asked_about & answer.true_lines
    if set(failure.mistakes) - answer.true_mistakes or blamed - answer.true_lines or is_innocent:
        return "misled"
    if failure.line in answer.true_lines:
        return "true line"
    if failure.mistakes:
        return "true mistake"
    if failure.symptom in PATTERNS:
        return "pattern"
    if failure.symptom in (Symptom.TOO_HIGH, Symptom.TOO_LOW):
        return "direction only"
    return "one of several lines" if asked_about else "caught only"


def share(counts: Counter[str]) -> float:
    wrong = sum(count for found, count in counts.items() if not found.startswith("right"))
    return sum(counts[found] for found in PINPOINTED) / wrong


def main(
    files: Annotated[list[Path] | None, typer.Argument()] = None, show: str = "", only: str = ""
) -> None:
    total = Counter[str]()
    for path in files or sorted(BANK.glob("*.txt")):
        counts, seconds = Counter[str](), []
        for answer in answers_in(path):
            if not answer.exercise.startswith(only):
                continue
            reference, start = load_reference(answer.exercise), time.process_time()
            failure = first_failure(reference, answer.function())
            seconds += [time.process_time() - start] if failure else []
            counts[found := verdict(answer, failure)] += 1
            if found not in (*PINPOINTED, "right, accepted"):
                print(
                    f"{found}: {answer.exercise}, {answer.label}", *getattr(failure, "mistakes", ())
                )
            if failure and show and found.startswith(show):
                print(answer.source, failure.message, sep="\n", end="\n\n")
        total += counts
        if not seconds:  # it has no wrong answer to that exercise
            continue
        print(f"{path.name}: {share(counts):.0%} of wrong answers pinpointed. {dict(counts)}")
        print(
            f"A failing check: median {statistics.median(seconds):.2f} CPU s, most"
            f" {max(seconds):.2f}."
        )
    raise typer.Exit(share(total) < TARGET or any(total[found] for found in UNACCEPTABLE))


if __name__ == "__main__":
    typer.run(main)
