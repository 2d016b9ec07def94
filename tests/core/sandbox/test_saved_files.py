"""A function that saves a file where only the student's computer has a folder."""

from contextlib import closing

import pytest

from autograder.core.sandbox.limits import Limits
from autograder.core.sandbox.session import Session


@pytest.mark.parametrize(
    ("statement", "outcome"),
    [
        ("np.save(path, [1])", "Doubles. 4"),
        ("pd.DataFrame().to_csv(path)", "Doubles. 4"),
        ("with open(path, 'a') as log: print(x, file=log)", "Doubles. 4"),
        ("try: open(path)\n    except OSError: x = 5", "Doubles. 10"),
        ("with open(path) as file: x = file.read()", "FileNotFoundError"),
        ("int('a')", "ValueError"),
    ],
)
def test_only_a_failed_save_is_passed_over(criteria, tmp_path, statement, outcome):
    source = f"""import numpy as np, pandas as pd
def double(x, path={str(tmp_path / "content" / "z")!r}):
    "Doubles."
    {statement}
    return 2 * x
print(double.__doc__, double(2), end="")"""
    with closing(Session({}, Limits(), criteria.private)) as session:
        reply = session.run({"do": "cell", "source": source, "failing": [], "excused": "absences"})
    assert (reply["error"] or reply["outputs"][0]["text"]) == outcome
