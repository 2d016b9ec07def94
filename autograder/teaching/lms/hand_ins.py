"""One person's hand-in, and the names that its files get in submitted/."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePosixPath

from autograder.core.text import printable
from autograder.teaching.lms.archives import MAX_NESTING, WORK, DownloadedFile, Unpacker
from autograder.teaching.roster.matches import Person
from autograder.teaching.roster.student_ids import RESERVED_ON_WINDOWS
from autograder.teaching.roster.times import in_zone

EARLIER = "a later attempt counts"
Files = list[tuple[tuple[str, ...], DownloadedFile]]  # each under the path that the student gave it
NamedFile = tuple[re.Match[str], tuple[str, ...], DownloadedFile]


@dataclass
class HandIn:
    key: str  # the LMS's id for the person
    preferred_id: str  # their student id, if it is safe and free
    person: Person
    files: Files
    time: datetime | None = None  # naive where the LMS gives no zone
    series: str = ""  # differs between two assignments of one LMS
    order: int = 0  # higher is newer
    source: str = ""  # the LMS's own name for the attempt
    key_is_groups: bool = False  # so any member may hand in under it
    is_late: bool | None = None  # None where the LMS does not say


@dataclass
class ParsedDownload:
    """A download, read as one system's."""

    attempts: list[HandIn] = field(default_factory=list)
    passed_over: dict[DownloadedFile, str] = field(default_factory=dict)  # with why, if worth it
    misfits: dict[DownloadedFile, str] = field(default_factory=dict)  # nearly fit; why they do not
    problem: str = ""  # why it must not be imported

    def understood(self) -> set[DownloadedFile]:
        return {entry for a in self.attempts for _, entry in a.files} | set(self.passed_over)


def fitting_names(
    entries: list[DownloadedFile], *patterns: str, skip: int = 0
) -> Iterator[NamedFile]:
    """The outermost part of each path that fits, and the student's own path from there on."""
    for entry in entries:
        for depth in range(skip, len(entry.parts)):
            fits = (re.fullmatch(pattern, entry.parts[depth]) for pattern in patterns)
            if found := next(filter(None, fits), None):
                own = tuple(filter(None, (found["file"], *entry.parts[depth + 1 :])))
                yield found, own, entry
                break


def order_of(time: datetime | None) -> int:
    return int(in_zone(time, UTC).timestamp()) if time else 0


def with_zips_unpacked(files: Files, unpacker: Unpacker, notes: list[str], depth: int = 0) -> Files:
    result: Files = []
    for path, entry in files:
        inner = unpacker.inside(entry) if depth < MAX_NESTING else []
        lost = [(name, why) for name, why in unpacker.unread_work if name.startswith(f"{entry}/")]
        notes += [printable(f"{name} was not unpacked: {why}.") for name, why in lost]
        if not inner and entry.suffix != ".ipynb" and WORK.search(path[-1]):
            notes.append(f"Nothing could be unpacked from {printable(path[-1])}.")
        if inner:
            folder = (*path[:-1], path[-1][: -len(".zip")])
            unpacked = [(folder + e.parts[len(entry.parts) :], e) for e in inner]
            result += with_zips_unpacked(unpacked, unpacker, notes, depth + 1)
        else:
            result.append((path, entry))
    return result


def laid_out(files: Files) -> dict[PurePosixPath, DownloadedFile]:
    """Notebooks at the top, where nbgrader looks, and names that are distinct on every disk."""
    notebooks = [path[:-1] for path, entry in files if entry.suffix == ".ipynb"]
    top = tuple(os.path.commonprefix(notebooks or [path[:-1] for path, _ in files]))
    # The time of a submission is the LMS's to give.
    taken_files, taken_folders = {"timestamp.txt"}, set[str]()
    result = {}
    for path, entry in sorted(files, key=lambda file: (file[0][: len(top)] != top, file[0])):
        parts = path[len(top) :] if path[: len(top)] == top and path != top else path
        target = PurePosixPath()
        for position, part in enumerate(parts := parts[-6:], start=1):
            is_file = position == len(parts)
            wanted = name = PurePosixPath(_safe_name(part))
            count = 1
            while (key := str(target / name).casefold()) in taken_files or (
                is_file and key in taken_folders
            ):
                name = PurePosixPath(f"{wanted.stem} ({(count := count + 1)}){wanted.suffix}")
            (taken_files if is_file else taken_folders).add(key)
            target /= name
        result[target] = entry
    return result


def _safe_name(name: str) -> str:
    name = re.sub(r'[<>:"|?*\\]', "_", printable(name)).rstrip(". ") or "_"
    if len(name.encode()) > 120:
        name = name.encode()[:80].decode(errors="ignore") + PurePosixPath(name).suffix[:8]
    return f"_{name}" if RESERVED_ON_WINDOWS.match(name) else name
