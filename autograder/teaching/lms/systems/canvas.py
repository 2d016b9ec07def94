"""Canvas: NAME[_LATE]_USER_ATTACHMENT_FILE, and a column "TITLE (ID)"."""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from itertools import takewhile

from autograder.teaching.lms.archives import DownloadedFile
from autograder.teaching.lms.hand_ins import (
    EARLIER,
    HandIn,
    NamedFile,
    ParsedDownload,
    fitting_names,
)
from autograder.teaching.lms.system import System
from autograder.teaching.roster.matches import Person
from autograder.teaching.roster.tables import Columns, Row, UserTable

DATE = re.compile(r"20\d\d_\d\d?_|20\d\d[01]\d[0-3]\d_\d{1,6}_|\d\d?_\d\d?_20\d\d")


def _read_download(
    entries: list[DownloadedFile], assignment: str, known_ids: Collection[str]
) -> ParsedDownload:
    def pattern(digits: int, user: str = "") -> str:
        number = rf"[1-9]\d{{{digits - 1},17}}"
        return (
            rf"(?:(?P<name>[^\s.]*?)_)??(?P<late>(?i:late)_)?"
            rf"(?P<user>{user or number}|anon_[A-Za-z0-9]+)_"
            rf"(?:(?!{re.escape(assignment)})(?P<attachment>{number})_|"
            r"(?=(?:text|link)\.html$))(?P<file>.+)"
        )

    # A group may be called team_1 or lab_101, so known ids come first, and then long numbers.
    known = "|".join(sorted(filter(re.compile(r"[1-9]\d*").fullmatch, known_ids)))
    patterns = pattern(3, known), pattern(3), pattern(1)
    wrapper = len(os.path.commonprefix([entry.parts[:-1] for entry in entries]))
    named = list(fitting_names(entries, *patterns, skip=wrapper))
    parsed = ParsedDownload(misfits=_misfits(named))
    uploads = defaultdict(list)
    for found, own, entry in named:
        if entry not in parsed.misfits:
            uploads[found["user"], found["name"]].append((found, own, entry))
    parsed.attempts = [_attempt(files, assignment, parsed) for files in uploads.values()]
    if len(uploads) == 1:
        notebooks = [path[-1] for path, e in parsed.attempts[0].files if e.suffix == ".ipynb"]
        if len(notebooks) > 1 and not any(assignment in name for name in notebooks):
            parsed.problem = (
                "its notebooks may be one Canvas student's, or those of several students whose "
                "names start alike. Put each student's files in a folder of their own"
            )
    return parsed


def _misfits(named: list[NamedFile]) -> dict[DownloadedFile, str]:
    """Names such as ada_2026_11_12_lab have Canvas's shape, with numbers that are not ids."""
    if all(DATE.match(found.string, found.start("user")) for found, _, _ in named):
        return {entry: "its numbers are a date" for _, _, entry in named}
    uploads = defaultdict(set)  # an upload that was unpacked is a folder of several files
    for found, own, entry in named:
        uploads[found["attachment"]].add(entry.parts[: len(entry.parts) - len(own) + 1])
    return {
        entry: f"another file has the number {found['attachment']} too"
        for found, _, entry in named
        if found["attachment"] and len(uploads[found["attachment"]]) > 1
    }


def _attempt(files: list[NamedFile], assignment: str, parsed: ParsedDownload) -> HandIn:
    files.sort(key=lambda file: int(file[0]["attachment"] or 0))
    # Canvas numbers a file that is handed in again: NAME.ipynb, then NAME-1.ipynb.
    originals = {own for _, own, _ in files} | {(f"{assignment}.ipynb",)}
    latest: dict[tuple[str, ...], tuple[tuple[str, ...], DownloadedFile]] = {}
    for _, own, entry in files:
        original = (*own[:-1], re.sub(r"-\d+(?=\.\w+$)", "", own[-1]))
        slot = original if original in originals else own
        if slot in latest:
            parsed.passed_over[latest[slot][1]] = EARLIER
        latest[slot] = own, entry
    found = files[-1][0]
    user, order = found["user"], int(found["attachment"] or 0)
    person = Person(found["name"] or "")
    if user.isdigit():
        person.ids["canvas"] = user
    # A returned file goes by the first two numbers in its name, so "team_1" must lose its "_".
    pieces = person.name.replace("_", "").lstrip("0123456789"), user, str(order)
    source = "_".join(filter(None, pieces)) if order else ""
    series = "/".join(min(latest))
    hand_in = HandIn(user, user, person, list(latest.values()), None, series, order, source)
    hand_in.is_late = bool(found["late"])
    return hand_in


def _id_columns(header: Row, usual: Columns) -> Columns | None:
    titles = set(header.titles)
    is_split = header.values[:3] == ["LastName", "FirstName", "ID"]
    if {"id", "section"} <= titles and (is_split or {"student", "sisloginid"} & titles):
        return {"canvas" if kind == "label" else kind: at for kind, at in usual.items()}
    return None


def _maxima(table: UserTable, column: int) -> list[str]:
    """The row "Points Possible", in any language, is among those above the first student."""
    above = takewhile(lambda row: not row.under(table.header, "id"), table.rows)
    return [row[column] for row in above]


LMS = System(
    "Canvas",
    _read_download,
    id_columns=_id_columns,
    not_people=("pointspossible", "studenttest", "teststudent"),
    grade_title=r"(.+?)\s*[(（]\d+[)）]",
    not_points=r"(Current|Final|Override) (Score|Points|Grade)",
    maxima=_maxima,
    # Its importer finds these by their place. "Points Possible" would set the maximum, so it goes.
    upload_titles=(
        *("student", "lastname", "firstname", "id", "sisuserid", "sisloginid"),
        *("integrationid", "rootaccount", "section"),
    ),
    separators=",;",
    excused="EX",
    feedback_name="{}_feedback.html",
    feedback_advice='upload it with "Re-Upload Submissions". Canvas may give each page the name '
    "of the student's notebook: tell them to save it with the ending .html.",
)
