"""Grade the one submission that Gradescope has laid out, and write its results.json."""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.core.folder import Course, CourseError, write_atomically
from autograder.core.sandbox.launcher import SandboxError, warm_up
from autograder.core.sandbox.limits import OPENINGS, Limits
from autograder.core.scorecard.records import ExerciseRecord, StudentRecord, parts_to_explain
from autograder.core.scorecard.totals import student_record, unmarked_entries
from autograder.core.scoring.criteria import Criteria, criteria_for
from autograder.core.scoring.master import Master, load_master
from autograder.core.scoring.proof import prove
from autograder.core.scoring.submission import grade_submission
from autograder.core.submissions.folders import read_folder
from autograder.teaching.gradescope.isolation import isolated

# Gradescope's default machine has 768 MB, for the grader and the libraries too.
MOST_MEMORY_MB = 256
# Notes quote the names of a student's files, which must not be read as markup.
AS_TEXT = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")


def _test(number: int, exercise: ExerciseRecord) -> dict[str, Any]:
    parts = [f"{part.score:g}/{part.max_score:g}  {part.title}" for part in exercise.parts]
    causes = [part.message for part in parts_to_explain(exercise)]
    return {
        "number": str(number),
        "name": exercise.title,
        "score": exercise.score,
        "max_score": exercise.max_score,
        "status": "passed" if exercise.score >= exercise.max_score else "failed",
        "output": "\n\n".join(["\n".join(parts), *causes]),
    }


def results(record: StudentRecord) -> dict[str, Any]:
    lines = list(record.notes)
    if record.auto_score is None:  # Gradescope has no blank score
        lines.append("Nothing could be graded. Upload your .ipynb file again.")
    elif record.written:
        lines.append("A person will mark your written answer. It is not part of this score.")
    return {
        "score": record.auto_score or 0,
        "output": "\n".join(lines),
        "tests": [_test(*numbered) for numbered in enumerate(record.exercises, start=1)],
        "visibility": "visible",
        "stdout_visibility": "hidden",
        **AS_TEXT,
    }


def _proven_criteria(root: Path, course: Course, master: Master, limits: Limits) -> Criteria:
    def proven(limits: Limits) -> Criteria:
        prove(criteria := criteria_for(course, master, isolated(root, course, limits)))
        return criteria

    # All three are how an instructor grades on a computer with no sandbox. This one may have one.
    if OPENINGS.keys() <= set(limits.allow):
        with suppress(SandboxError):
            return proven(replace(limits, allow=tuple(set(limits.allow) - OPENINGS.keys())))
    return proven(limits)


def main(root: Path) -> None:
    course = Course(root / "source" / "course")
    warm_up((str(course.root),))
    master = load_master(course, (root / "source" / "assignment").read_text(encoding="utf-8"))
    limits = Limits(**json.loads((root / "source" / "limits.json").read_bytes()))
    limits = replace(limits, memory_mb=min(limits.memory_mb, MOST_MEMORY_MB))
    criteria = _proven_criteria(root, course, master, limits)
    files = read_folder(root / "submission", limits.files_mb, limits.notebook_mb)
    result = grade_submission(criteria, files).result
    record = student_record(master, "", result, unmarked_entries(master, result))
    write_atomically(root / "results" / "results.json", json.dumps(results(record)).encode())


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except CourseError as error:  # with no results.json, Gradescope records no score
        sys.exit(str(error))
