"""Find one student's part of an exam's pages, so that erasing the student can remove it."""

import re
from collections.abc import Collection
from pathlib import Path

from autograder.core.folder import Course, write_atomically


def owner_mark(student: str) -> str:
    """In a comment before, and after, all that a page says about one student."""
    return f"student {student.encode().hex()}"


def erase_from_exams(course: Course, students: Collection[str]) -> list[Path]:
    """Cut these ids' papers and keys out of every exam. Returns the pages that changed."""
    changed = []
    for page in sorted(course.root.glob("exams/*/*.html")):
        before = after = page.read_bytes()
        for mark in map(owner_mark, students):
            after = re.sub(f"(?s)<!-- {mark} -->.*?<!-- end of {mark} -->".encode(), b"", after)
        if after != before:
            write_atomically(page, after)
            changed.append(page)
    return changed
