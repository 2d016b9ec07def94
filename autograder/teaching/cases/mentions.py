"""Find a student's name or ids in text, and in the files of the course folder."""

import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from autograder.core.folder import Course, is_litter
from autograder.teaching.lms.archives import DAMAGE
from autograder.teaching.scores.students import Student

LONG_ID = 5  # characters. A shorter id, such as 512 or "al", turns up in any text by chance.
MOST_MEGABYTES = 200
# Full of numbers and short words, so only a name or a long id means anything there.
THE_COURSES_OWN = {
    *("autograded", "autograder", "benchmarks", "docs", "exams", "feedback", "gradebook.db"),
    *("grades", "helpers", "lectures", "notebooks", "portable", "release", "scripts", "site"),
    *("source", "submitted", "tests", "README.md", "CHANGELOG.md", "constraints.txt"),
}


class Mentions:
    def __init__(self, student: Student) -> None:
        aliases = student.aliases
        ids = {student.roster_id, *student.accounts, *(i for p in aliases for i in p.ids.values())}
        # A Canvas download may give a group's name in place of the student's.
        people = [row.person for row in student.listings] or aliases
        names = {name for person in people for name in _spellings(person.name)}
        long_ids = {re.escape(each) for each in ids if len(each) >= LONG_ID}
        self.certain = _any_of(names | long_ids)
        self.possible = _any_of(names | set(map(re.escape, ids)))

    def removed_from(self, text: str) -> str:
        return self.certain.sub("[erased]", text)

    def files_in(self, course: Course) -> Iterator[Path]:
        """Those whose name or content still names the student."""
        for parent, folders, names in os.walk(course.root):
            folders[:] = sorted(name for name in folders if not is_litter(name))
            for path in (Path(parent, name) for name in sorted(names)):
                place = path.relative_to(course.root)
                pattern = self.certain if place.parts[0] in THE_COURSES_OWN else self.possible
                if pattern.search(place.as_posix()) or is_in_file(pattern, path):
                    yield place


def _spellings(name: str) -> Iterator[str]:
    """In either order, run together or apart, and with its accents however they were saved."""
    parts = [re.sub(r"[^\x00-\x7f]", ".{1,6}", word) for word in re.findall(r"[^\W_]+", name)]
    if not any(re.search("[A-Za-z]{2}", part) for part in parts):
        parts = re.findall(r"[^\W_]+", name)
    for start in range(len(parts)):
        yield r"[\W_]{0,3}".join(parts[start:] + parts[:start])


def _any_of(patterns: set[str]) -> re.Pattern[str]:
    options = "|".join(sorted(patterns, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"(?i)(?<![^\W_])(?<!\d\.)(?:{options})(?![^\W_])")


def is_in_file(pattern: re.Pattern[str], path: Path) -> bool:
    """It looks inside a zip too, which is what a workbook is."""
    most = MOST_MEGABYTES * 2**20
    with suppress(*DAMAGE, RuntimeError):
        if not path.is_file() or path.stat().st_size > most:
            return False
        if not (content := path.read_bytes()).startswith(b"PK\x03\x04"):
            return bool(pattern.search(_text(content)))
        with zipfile.ZipFile(BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if member.file_size < most]
            return any(pattern.search(member.filename) for member in members) or any(
                pattern.search(_text(archive.read(member))) for member in members
            )
    return False


def _text(content: bytes) -> str:
    is_utf_16 = content[:2] in (b"\xff\xfe", b"\xfe\xff")
    return content.decode("utf-16" if is_utf_16 else "utf-8", errors="replace")
