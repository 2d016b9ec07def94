"""Brightspace: "USER-FOLDER - NAME - TIME/FILE", and a column "TITLE Points Grade"."""

import re
from collections.abc import Collection

from autograder.teaching.lms.archives import DownloadedFile
from autograder.teaching.lms.hand_ins import HandIn, ParsedDownload, fitting_names, order_of
from autograder.teaching.lms.system import Caveat, System
from autograder.teaching.roster.matches import Person
from autograder.teaching.roster.tables import Row
from autograder.teaching.roster.times import parse_time

IN_HEADER = re.compile("endoflineindicator|pointsgrade")
CAPPED = Caveat("Brightspace cuts a score to the maximum, unless the item may exceed it")
MONTH = r"[^\W\d_]+\.?"
# As English sites write it, then as others may.
DATES = (
    rf"{MONTH}\s*\d\d?,?\s*\d{{4}}|\d\d?\.?\s*{MONTH},?\s*\d{{4}}|\d{{4}}-\d\d-\d\d",
    r"(?<=\s)(?:(?!\s-\s).)*?\d{4}(?:(?!\s-\s).)*?",
)
NAMES = [
    r"(?P<source>(?P<user>\d+)\s*-\s*(?P<folder>\d+)\s*-\s*(?P<who>.+?)\s*-\s*"
    rf"(?P<date>{date}),?\s+(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)"
    r"(?P<half>\s*(?i:[ap]\.?m\.?))?)\s*(?:-\s*(?P<file>.+))?"
    for date in DATES
]
STUDENT_NUMBER = re.compile(r"(?<![^\s(])[A-Za-z]{0,3}\d{3,}[A-Za-z]?(?![^\s)_-])")


def _read_download(
    entries: list[DownloadedFile], assignment: str, known_ids: Collection[str]
) -> ParsedDownload:
    attempts: dict[str, HandIn] = {}
    for found, own, entry in fitting_names(entries, *NAMES):
        if not own:
            continue
        if (source := found["source"]) not in attempts:
            user = found["user"]
            person = _person(found["who"], user)
            attempt = attempts[source] = HandIn(user, user, person, [], source=source)
            attempt.series, attempt.key_is_groups = found["folder"], bool(person.group)
            written = f"{found['date']} {found['hour']}:{found['minute']}{found['half'] or ''}"
            try:
                attempt.time = parse_time(written)
                attempt.order = order_of(attempt.time)
            except ValueError:
                person.notes.append(f'The time of submission, "{written}", could not be read.')
        attempts[source].files.append((own, entry))

    parsed = ParsedDownload(list(attempts.values()))
    placed = parsed.understood()
    parsed.passed_over = {e: "" for e in entries if e.parts[-1] == "index.html" and e not in placed}
    if len({attempt.series for attempt in parsed.attempts}) > 1:
        parsed.problem = "its files belong to more than one Brightspace assignment"
    return parsed


def _person(who: str, user: str) -> Person:
    """A group's name or a student number may stand beside the name."""
    person = Person(ids={"brightspace": user})
    *before, name = re.split(r"\s+-\s*|-\s+", who)
    if before and any(map(STUDENT_NUMBER.fullmatch, (before[-1], name))):
        name = f"{before.pop()} {name}"
    if number := STUDENT_NUMBER.search(name):
        person.ids["label"], name = number[0], name.replace(number[0], "", 1)
    person.name, person.group = " ".join(name.strip(" ()_-").split()), " - ".join(before)
    return person


def _upload_advice(header: Row) -> str:
    if {"orgdefinedid", "username"} & set(header.titles):
        return ""
    return "Warning: Brightspace needs a column OrgDefinedId or Username. Export it with one."


LMS = System(
    "Brightspace",
    _read_download,
    id_columns=lambda header, usual: usual if any(map(IN_HEADER.search, header.titles)) else None,
    grade_title=r"(.+?)\s*Points\s+Grade\s*(?:<.*>)?",
    not_points=r"^(?!.*Points\s+Grade)|<Pass",
    maxima=lambda table, at: re.findall(r"(?i)Max ?Points:\s*(\d[\d.,E+]*)", table.header[at]),
    upload_titles=("orgdefinedid", "username", "lastname", "firstname", "endoflineindicator"),
    caveat=lambda header, row, score, maximum: CAPPED if maximum and score > maximum else None,
    upload_advice=_upload_advice,
    feedback_name="{}/feedback.html",
    feedback_advice='upload it with "Add Feedback Files".',
)
