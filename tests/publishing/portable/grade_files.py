"""Grade the files named, each called after its assignment, and print what they lost as JSON."""

import json
import sys
from pathlib import Path

import pandas as pd

from autograder.core.folder import Course
from autograder.core.sandbox.launcher import warm_up
from autograder.core.scoring.chosen_limits import limits_for
from autograder.core.scoring.criteria import criteria_for
from autograder.core.scoring.master import load_master
from autograder.core.scoring.submission import grade_submission


def outcome(course, path):
    master = load_master(course, path.stem)
    criteria = criteria_for(course, master, limits_for(course, master))
    result = grade_submission(criteria, {path.name: path.read_bytes()}).result
    parts = result.notebooks[path.stem].parts.values()
    lost = {part.grade_id: part.message for part in parts if part.score < part.max_score}
    return {"status": result.status, "notes": result.notes, "lost": lost}


if __name__ == "__main__":
    warm_up((str(Course.here().root),))
    found = {path.name: outcome(Course.here(), path) for path in map(Path, sys.argv[1:])}
    print(json.dumps({"pandas": pd.__version__} | found))
