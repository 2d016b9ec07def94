"""An exam's five files. An exam that exists may already be printed, so it is not replaced."""

import csv
import io
import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from string import ascii_uppercase

from autograder.core.folder import (
    Course,
    CourseError,
    read_state,
    shown_path,
    write_if_changed,
    write_state,
)
from autograder.core.named_papers import owner_mark
from autograder.core.templates import Templates
from autograder.publishing.exam.papers import Paper, minutes_for
from autograder.publishing.quiz.lms_files import Pool, lms_files

RECORD = ".written.json"
NAME = re.compile(r"[^\W_][\w-]{0,59}")
TEMPLATES = Templates(__file__, letter=ascii_uppercase.__getitem__, owner_mark=owner_mark)


def exam_folder(course: Course, name: str) -> Path:
    if not NAME.fullmatch(name):
        raise CourseError(
            f"{name!r} cannot be the name of an exam, because it becomes a folder. "
            "Use up to 60 letters, digits, - and _, such as midterm-2027."
        )
    return course.root / "exams" / name


def exam_files(name: str, papers: Sequence[Paper]) -> dict[str, bytes]:
    families = [question.family for question in papers[0].questions]
    pools = [
        Pool([p.questions[at].item for p in papers], f"{at + 1:02} {family.title}", family.points)
        for at, family in enumerate(families)
    ]
    pages = {
        page: f"{TEMPLATES.fill(page, name=name, papers=papers)}\n".encode()
        for page in ("papers.html", "key.html")
    }
    # Other questions get other ids, or Canvas would import them over a quiz that was taken.
    identity = repr((name, [question.item for question in papers[0].questions]))
    lms = lms_files(name, identity, pools, minutes_for(families))
    return pages | {"key.csv": _key_table(papers)} | lms


def _key_table(papers: Sequence[Paper]) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(["paper", "question", "family", "answer", "points"])
    for paper in papers:
        rows = [(q.family.name, q.key, q.family.points) for q in paper.questions]
        rows += [("own_code", str(q.line), q.points) for q in paper.code_questions]
        table.writerows((paper.number, number, *row) for number, row in enumerate(rows, 1))
    return text.getvalue().encode()


def write_exam(folder: Path, papers: Sequence[Paper], force: bool = False) -> None:
    """Without `force`, an exam that exists can only get more papers."""
    files, digests = exam_files(folder.name, papers), [paper.digest for paper in papers]
    if not force:
        _require_nothing_lost(folder, files, digests)
    # Also in a course whose own .gitignore is older than exams.
    write_if_changed(folder.parent / ".gitignore", b"*\n")
    for file, content in files.items():
        write_if_changed(folder / file, content)
    checksums = {file: _checksum(content) for file, content in files.items()}
    write_state(folder / RECORD, {"papers": digests, "files": checksums})


def _require_nothing_lost(folder: Path, files: dict[str, bytes], digests: list[str]) -> None:
    record = read_state(folder / RECORD)
    earlier, checksums = record.get("papers", []), record.get("files", {})
    advice = "Nothing was written. Choose another name, or add --force to replace it."
    if digests[: len(earlier)] != earlier:
        what = "more papers" if earlier[: len(digests)] == digests else "other questions"
        raise CourseError(
            f"{shown_path(folder)} already holds an exam with {what}. "
            f"It may have been printed or imported. {advice}"
        )
    for file, content in files.items():
        ours = (checksums.get(file), _checksum(content))
        if (folder / file).exists() and _checksum((folder / file).read_bytes()) not in ours:
            raise CourseError(
                f"{shown_path(folder / file)} has changed since this exam was written. {advice}"
            )


def _checksum(content: bytes) -> str:
    return sha256(content).hexdigest()
