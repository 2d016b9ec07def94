"""Which system a download is from. Every file that holds work gets an owner, or nothing does."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from autograder.core.folder import CourseError
from autograder.core.text import printable
from autograder.teaching.lms.archives import MAX_NESTING, DownloadedFile, Unpacker
from autograder.teaching.lms.hand_ins import ParsedDownload
from autograder.teaching.lms.system import System
from autograder.teaching.lms.systems import SYSTEMS, plain, unknown
from autograder.teaching.lms.systems.plain import PLAIN
from autograder.teaching.roster.matches import words

MOST_LISTED = 10


def recognise(
    unpacker: Unpacker, download: Path, assignment: str, known_ids: Collection[str] = ()
) -> tuple[System, ParsedDownload]:
    """Adds the files that are left out, none of which holds work, to `unpacker.unplaced`.

    The class's `known_ids` help where a name can be read in two ways.
    """
    entries = unpacker.read(download)
    unreadable = list(unpacker.unread_work)
    entries, system, parsed = _through_zips(entries, unpacker, assignment, known_ids)
    if system is PLAIN and not parsed.problem:
        doubts = plain.doubt(parsed, unpacker, assignment), unknown.doubt(parsed, assignment)
        parsed.problem = next(filter(None, doubts), "")
    if parsed.problem:
        raise CourseError(f"Nothing was imported from {download}: {printable(parsed.problem)}.")

    understood = parsed.understood()
    strays = {
        entry: parsed.misfits.get(entry, "its name does not say whose it is")
        for entry in entries
        if entry not in understood
    }
    unpacker.unplaced += [(str(e), why) for e, why in (strays | parsed.passed_over).items() if why]
    if not parsed.attempts:
        raise CourseError(
            f"{download} holds no submissions. Give the download from {', '.join(sorted(SYSTEMS))}"
            f", or one folder or notebook for each student.{_listed(unpacker.unplaced)}"
        )
    # What is damaged inside a student's own zip is noted on that student instead.
    owned = tuple(f"{entry}/" for entry in understood)
    lost = [(str(entry), why) for entry, why in strays.items() if entry.may_hold_work]
    lost += [(name, why) for name, why in unpacker.unread_work if not name.startswith(owned)]
    if lost or unreadable:
        raise CourseError(
            f"Nothing was imported from {download}, read as {system.name}: these files may hold "
            "work, and could not be placed. Name each as the others are named, or take it out of "
            f"the download and put it in submitted/STUDENT/{assignment}/."
            + _listed(lost or unreadable)
        )
    return system, parsed


def _through_zips(
    entries: list[DownloadedFile], unpacker: Unpacker, assignment: str, known_ids: Collection[str]
) -> tuple[list[DownloadedFile], System, ParsedDownload]:
    """A zip is a student's own, unless it holds a download or a part of one."""
    system, parsed = _best_fit(entries, assignment, known_ids)
    result = entries, system, parsed
    for _ in range(MAX_NESTING):
        owned = set() if system is PLAIN else parsed.understood()
        inside = {e: inner for e in entries if e not in owned and (inner := unpacker.inside(e))}
        if not inside:
            break
        is_all = len(inside) == sum(entry.may_hold_work for entry in entries) == 1
        entries = [inner for entry in entries for inner in inside.get(entry, [entry])]
        system, parsed = _best_fit(entries, assignment, known_ids)
        if system is not PLAIN or (is_all and plain.is_class(entries, assignment)):
            result = entries, system, parsed
    return result


def _best_fit(
    entries: list[DownloadedFile], assignment: str, known_ids: Collection[str]
) -> tuple[System, ParsedDownload]:
    """The system that explains most of the files, unless it leaves more work unexplained."""
    readings = [
        (lms, _consistent(lms.read_download(entries, assignment, known_ids)))
        for lms in SYSTEMS.values()
    ]
    system, best = max(readings, key=lambda reading: len(reading[1].understood()))
    understood = best.understood()
    strays = sum(entry.may_hold_work and entry not in understood for entry in entries)
    if best.attempts and len(understood) >= strays:
        return system, best
    return PLAIN, PLAIN.read_download(entries, assignment, known_ids)


def _consistent(parsed: ParsedDownload) -> ParsedDownload:
    """One id has one name, in every system."""
    names = defaultdict[str, dict[frozenset[str], str]](dict)
    for attempt in parsed.attempts:
        if name := attempt.person.group if attempt.key_is_groups else attempt.person.name:
            names[attempt.key][frozenset(words(name))] = name
    for attempt in parsed.attempts:
        if len(names[attempt.key]) > 1:
            why = f"the id {attempt.key} goes with {' and '.join(names[attempt.key].values())}"
            parsed.misfits |= {entry: why for _, entry in attempt.files}
    parsed.attempts = [attempt for attempt in parsed.attempts if len(names[attempt.key]) < 2]
    parsed.passed_over = {
        e: why for e, why in parsed.passed_over.items() if e not in parsed.misfits
    }
    return parsed


def _listed(files: list[tuple[str, str]]) -> str:
    lines = [f"{name}: {why}." for name, why in sorted(files)[:MOST_LISTED]]
    if len(files) > MOST_LISTED:
        lines.append(f"And {len(files) - MOST_LISTED} more.")
    return "".join(f"\n  {printable(line)}" for line in lines)
