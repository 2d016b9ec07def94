"""Tell a download from a system that we do not know from one file or folder for each student."""

import re
from collections.abc import Collection

from autograder.teaching.lms.hand_ins import ParsedDownload

FIELD_BREAK = re.compile(r"_+|\s+-\s+")
DATE = re.compile(
    r"(?<!\d)(20\d\d([-_.])\d\d?\2\d\d?|\d\d?([-_.])\d\d?\3(20\d\d)|20\d{6}[-_T]\d{4,6})(?!\d)"
    r"|(?i:(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ _-]\d\d?,?[ _-]20\d\d)"
)
SYSTEMS_WORD = re.compile(r"(?i)(?<![a-z])(attempt|(assign)?submission|version)s?(?![a-z])")
MOST_FIELDS = 2  # a surname and a first name, or a name and a number


def doubt(parsed: ParsedDownload, assignment: str) -> str:
    """Why its names are not just students' ids. Two attempts would then become two students."""
    names = sorted(attempt.key for attempt in parsed.attempts)
    for name in names:
        if extra := _more_than_a_student(name, names):
            return (
                f'its file names are not those of an LMS that we know. The name "{name}" contains '
                f"{extra}, so it is not clear which part is the student. Give each student one "
                f"folder that is named with only their id, such as jli/{assignment}.ipynb, and "
                "grade the folder that holds those folders"
            )
    return ""


def _more_than_a_student(name: str, names: Collection[str]) -> str:
    if DATE.search(name):
        return "a date"
    if word := SYSTEMS_WORD.search(name):
        return f'the word "{word[0]}"'
    fields = FIELD_BREAK.split(name)
    if len(fields) > MOST_FIELDS and sum(bool(re.search(r"\d", each)) for each in fields) > 1:
        return "several numbers"
    if len(names) > 1 and (len(fields) > MOST_FIELDS or " - " in name):
        for end in (0, -1):
            if all(FIELD_BREAK.split(other)[end] == fields[end] for other in names):
                return f'"{fields[end]}", as all the other names do'
    return ""
