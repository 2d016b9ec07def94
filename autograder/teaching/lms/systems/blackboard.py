"""Blackboard: TITLE_USERNAME_attempt_TIME_FILE, and a column "TITLE [Total Pts: 5] |ID"."""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from autograder.teaching.lms.archives import DownloadedFile
from autograder.teaching.lms.hand_ins import Files, HandIn, ParsedDownload, fitting_names, order_of
from autograder.teaching.lms.system import System
from autograder.teaching.roster.matches import Person
from autograder.teaching.roster.tables import Columns, Row, UserTable


def _read_download(
    entries: list[DownloadedFile], assignment: str, known_ids: Collection[str]
) -> ParsedDownload:
    pattern = r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
    uploads: dict[tuple[str, datetime], Files] = defaultdict(list)
    receipts: dict[tuple[str, datetime], DownloadedFile] = {}
    for found, own, entry in fitting_names(entries, pattern):
        try:
            key = found["head"], datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue
        uploads[key] += [(own, entry)] if own else []
        if not own:
            receipts[key] = entry

    # A head is TITLE_USERNAME, and both may hold underscores. A receipt says where to cut.
    names, titles = {}, set()
    for (head, _), receipt in receipts.items():
        with receipt.file.open(encoding="utf-8-sig", errors="replace") as text:
            named = re.fullmatch(r"[^:]+:\s*(.*?)\s*\(([^()]+)\)\s*", text.readline(500))
        if named and head.endswith(f"_{named[2]}"):
            names[head] = named[1]
            titles.add(head.removesuffix(named[2]))
    shared = os.path.commonprefix([head[:-1] for head, _ in uploads])
    guess = f"{assignment}_" if shared.startswith(f"{assignment}_") else shared
    title = min(titles, default=guess[: guess.rfind("_") + 1])

    parsed = ParsedDownload(passed_over=dict.fromkeys(receipts.values(), ""))
    if len(titles) > 1 or not title or not all(head.startswith(title) for head, _ in uploads):
        parsed.problem = "its files belong to more than one Blackboard assignment"
    for (head, time), files in uploads.items():
        user = head.removeprefix(title)
        person = Person(names.get(head, ""), ids={"username": user})
        files = files or [(("receipt.txt",), receipts[head, time])]
        parsed.attempts.append(HandIn(user, user, person, files, time, title, order_of(time)))
    return parsed


def _id_columns(header: Row, usual: Columns) -> Columns | None:
    if not any(re.search(r"\|\s*\d+$", title) for title in header.values):
        return None
    if "username" not in usual and len(header.values) > 3:  # the same three in every language
        return {"last_name": 0, "first_name": 1, "username": 2}
    return {"number" if kind == "label" else kind: at for kind, at in usual.items()}


def _maxima(table: UserTable, column: int) -> list[str]:
    return re.findall(r"\[[^\[\]]*:\s*(\d[\d.,Ee+]*)[^\[\]]*\]\s*\|", table.header[column])


LMS = System(
    "Blackboard",
    _read_download,
    series_is_title=True,
    id_columns=_id_columns,
    grade_title=r"(.+?)\s*(?:\[[^\[\]]*\])?\s*\|\s*\d+",
    # No rule is published for other displays than Score. "Up to" marks a calculated column.
    not_points=r"Pts: *(up to|[\d.,E+]+ +(?!Score|Points)\w)|(%|pro[zc]ent|rcent)[^\[\]]*\]\s*\|",
    maxima=_maxima,
)
