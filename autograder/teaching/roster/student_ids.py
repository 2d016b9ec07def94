"""Student ids: safe as folder names and in nbgrader's URLs, and one to a person for good."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping

from autograder.teaching.roster.matches import Person

SAMPLE_ID = re.compile(r"sample-\d+")  # of a student whom `course sample-class` invents
RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)


def safe_id(text: str) -> str:
    """The text itself if it is safe; otherwise its ASCII letters and digits, perhaps none."""
    if not re.fullmatch(r"[A-Za-z0-9]([\w.@-]{0,58}[A-Za-z0-9])?", text, re.ASCII):
        letters = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
        text = "-".join(re.findall("[a-z0-9]+", letters))[:60].rstrip("-")
    return f"student-{text}" if RESERVED_ON_WINDOWS.match(text) else text


class StudentIds:
    """The id given to each key, such as "canvas:4101", for the whole course."""

    def __init__(
        self, given: Mapping[str, str], folders: Iterable[str], roster: Iterable[Person]
    ) -> None:
        self.given, self.roster = dict(given), list(roster)
        self.taken = {student.casefold() for student in self.given.values()}
        self.folders = {name.casefold(): name for name in folders}

    def id_for(self, key: str, preferred_id: str) -> str:
        if key not in self.given:
            student = safe_id(preferred_id)
            folded = student.casefold()
            # A folder made by hand under this very name is this student's.
            if not student or folded in self.taken or self.folders.get(folded, student) != student:
                digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:8]
                student = f"{student or 'student'}-{digest}"
            self.given[key] = student
            self.taken.add(student.casefold())
        return self.given[key]
