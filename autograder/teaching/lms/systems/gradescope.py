"""Gradescope: submission_NUMBER/FILE, and an index of who handed in each and when."""

import re
from collections import defaultdict
from collections.abc import Collection

from autograder.teaching.lms.archives import DownloadedFile
from autograder.teaching.lms.hand_ins import Files, HandIn, ParsedDownload, order_of
from autograder.teaching.lms.system import System
from autograder.teaching.roster.matches import Person
from autograder.teaching.roster.times import parse_time


def _read_download(
    entries: list[DownloadedFile], assignment: str, known_ids: Collection[str]
) -> ParsedDownload:
    parsed = ParsedDownload()
    indexes = [entry for entry in entries if entry.parts[-1] == "submission_metadata.yml"]
    if not indexes:
        return parsed
    import yaml

    index = min(indexes, key=lambda entry: len(entry.parts))
    depth = len(index.parts) - 1
    files: dict[str, Files] = defaultdict(list)
    for entry in entries:
        if entry.parts[:depth] == index.parts[:depth] and len(entry.parts) > depth:
            files[entry.parts[depth]].append((entry.parts[depth + 1 :] or entry.parts[-1:], entry))
    try:
        # The base loader builds only text, so ids keep their zeros and Ruby's tags do no harm.
        records = yaml.load(index.file.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        for name, record in records.items():
            time = parse_time(record[":created_at"]) if record.get(":created_at") else None
            order = order_of(time)
            members = record[":submitters"] if files[name] else ()
            for member in members:
                ids = {"number": member.get(":sid", ""), "email": member.get(":email", "")}
                person = Person(member[":name"], ids={k: v.strip() for k, v in ids.items() if v})
                person.group = name if len(members) > 1 else ""
                wanted = person.ids.get("number") or person.email or person.name
                key = person.email.casefold() or person.ids.get("number") or f"{name}/{wanted}"
                parsed.attempts += [HandIn(key, wanted, person, files[name], time, "", order)]
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError):
        parsed.problem = f"{index}, which says who handed in what, is damaged"
        folders = filter(re.compile(r"submission_\d+").fullmatch, files)
        parsed.attempts = [HandIn(name, name, Person(), files[name]) for name in folders]
    parsed.passed_over[index] = ""
    return parsed


LMS = System("Gradescope", _read_download)
