"""A download from a system that we do not know is not read as one file for each student."""

import pytest

from autograder.core.folder import CourseError
from autograder.teaching.lms.archives import Unpacker
from autograder.teaching.lms.recognition import recognise


def read(tmp_path, shape):
    for number, user in enumerate(("jli", "aek"), start=71):
        path = tmp_path / "download" / shape.format(user=user, number=number)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(user)
    return recognise(Unpacker(tmp_path, 10), tmp_path / "download", "01_lab")[1]


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ("Lab_{user}_2026-03-02_lab.ipynb", "a date"),
        ("{user}_20260302T1715/lab.ipynb", "a date"),
        ("{user} Mar 2, 2026.ipynb", "a date"),
        ("Lab_{user}_attempt_1_lab.ipynb", 'the word "attempt"'),
        ("submission_{number}/lab.ipynb", 'the word "submission"'),
        ("5550{number} - {user} - lab 1.ipynb", "several numbers"),
        ("Scaling Lab_{user}_my answers.ipynb", '"Scaling Lab"'),
        ("{user} - homework.ipynb", '"homework"'),
    ],
)
def test_a_name_that_holds_more_than_a_student(tmp_path, shape, cause):
    with pytest.raises(CourseError, match=f"Nothing was imported.*contains {cause}.*one folder"):
        read(tmp_path, shape)


@pytest.mark.parametrize(
    "shape",
    [
        "{user}.ipynb",
        "{user}_01_lab.ipynb",
        "student_{number}/lab.ipynb",
        "202603{number}/lab.ipynb",
        "{user}_van_berg_{number}/lab.ipynb",
        "Li, Jo({user})/Submission attachment(s)/lab.ipynb",
    ],
)
def test_a_plain_name(tmp_path, shape):
    assert len(read(tmp_path, shape).attempts) == 2
