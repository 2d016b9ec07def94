"""Student ids: safe as folder names and in nbgrader's URLs, and one to a person for good."""

import hashlib
import re
import unicodedata

from autograder.core.folder import Course, read_state, write_state

RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)


def safe_id(text: str) -> str:
    """The text itself if it is safe; otherwise its ASCII letters and digits, perhaps none."""
    if not re.fullmatch(r"[A-Za-z0-9]([\w.@-]{0,58}[A-Za-z0-9])?", text, re.ASCII):
        letters = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
        text = "-".join(re.findall("[a-z0-9]+", letters))[:60].rstrip("-")
    return f"student-{text}" if RESERVED_ON_WINDOWS.match(text) else text


class StudentIds:
    """The id given to each key, such as "canvas:4101", for the whole course."""

    def __init__(self, course: Course) -> None:
        self.course, self.path = course, course.grades() / "students.json"
        self.given: dict[str, str] = read_state(self.path).get("ids", {})
        self.taken = {student.casefold() for student in self.given.values()}
        self.folders = {path.name.casefold(): path.name for path in course.root.glob("submitted/*")}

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

    def save(self) -> None:
        write_state(self.path, {"ids": self.given})
