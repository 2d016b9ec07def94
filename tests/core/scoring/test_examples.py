"""Example submissions, each beside its result. `check` and `grade` must both give that result.

The notebooks are sample data, begun on the first release. To add one, save it in examples/ and
copy its result from the message of the test that then fails.
"""

import json
from pathlib import Path

import pytest
from support.handins import NAME

from autograder.learner.visible_score import check_notebook

EXAMPLES = sorted(Path(__file__).with_name("examples").glob("*.ipynb"))
SECONDS = 1

pytestmark = pytest.mark.slow


def outline(status, parts):
    lost = {p.grade_id: [p.symptom, *p.mistakes] for p in parts if p.score < p.max_score}
    return {"status": status, "points": sum(part.score for part in parts), "lost": lost}


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_check_and_grade_give_the_committed_result(path, grade, shared_course, tmp_path):
    result = grade(path.read_bytes(), seconds=SECONDS).result
    graded = outline(result.status, result.notebooks[NAME].parts.values())
    (copy := tmp_path / f"{NAME}.ipynb").write_bytes(path.read_bytes())
    record = check_notebook(shared_course, copy, seconds=SECONDS).record
    assert graded == outline(record.status, [p for e in record.exercises for p in e.parts])
    committed = path.with_suffix(".json")
    assert committed.exists() and graded == json.loads(committed.read_text()), json.dumps(graded)
