"""Who is in the class: the roster, and who handed in what."""

import os
import stat
from dataclasses import asdict, dataclass, replace

from autograder.core.folder import Course, is_litter, read_state, write_state
from autograder.teaching.roster.matches import (
    FREE_FORM,
    PARTICIPANT,
    PERSONAL,
    Person,
    match,
    words,
)
from autograder.teaching.roster.student_ids import safe_id

FORMER_KINDS = {"moodle": PARTICIPANT}  # as the first release stored them


@dataclass
class Receipt:
    """What a download said of the submission that is now in submitted/."""

    person: Person
    system: str
    digest: str
    time: str = ""  # ISO 8601, with a zone only if the LMS gave one
    series: str = ""  # attempts in one series can be compared by their order
    order: int = 0
    source: str = ""  # the LMS's own name for the attempt


def read_receipts(course: Course, assignment: str) -> dict[str, Receipt]:
    stored = read_state(course.grades(assignment) / "download.json").get("students", {})
    return {s: Receipt(**r | {"person": _stored_person(r["person"])}) for s, r in stored.items()}


def write_receipts(course: Course, assignment: str, receipts: dict[str, Receipt]) -> None:
    students = {student: asdict(receipt) for student, receipt in receipts.items()}
    write_state(course.grades(assignment) / "download.json", {"students": students})


def write_roster(course: Course, people: list[Person], assignment: str = "") -> None:
    """New groups count for `assignment` and for work to come. With none named, for all."""
    former = [person for person in read_roster(course) if person.group]
    is_regrouped = former != [person for person in people if person.group]
    for name in assignments_handed_in(course):
        kept = course.grades(name) / "groups.json"
        if assignment in ("", name):
            kept.unlink(missing_ok=True)
        elif is_regrouped and not kept.exists():
            write_state(kept, {"people": [asdict(person) for person in former]})
    write_state(course.grades() / "roster.json", {"people": [asdict(p) for p in people]})


def read_roster(course: Course, assignment: str = "") -> list[Person]:
    """With the groups that did this assignment, even if a member has left since."""
    stored = read_state(course.grades() / "roster.json")
    roster = [_stored_person(fields) for fields in stored.get("people", ())]
    if kept := assignment and read_state(course.grades(assignment) / "groups.json"):
        former = [_stored_person(fields) for fields in kept["people"]]
        pairs = match(former, roster).pairs
        groups = {listed: former[member].group for listed, member in pairs.items()}
        roster = [replace(person, group=groups.get(n, "")) for n, person in enumerate(roster)]
        roster += [former[n] for n in sorted(set(range(len(former))) - set(pairs.values()))]
    return roster


def _stored_person(fields: dict) -> Person:
    ids = {FORMER_KINDS.get(kind, kind): value for kind, value in fields["ids"].items()}
    return replace(Person(**fields), ids=ids)


def assignments_handed_in(course: Course) -> list[str]:
    names = sorted(path.name for path in course.root.glob("source/*/") if not is_litter(path.name))
    handed_in = {path.name for path in course.root.glob("submitted/*/*")}
    return [name for name in names if name in handed_in]


def known_people(course: Course, assignment: str) -> dict[str, Person]:
    """Everyone with a folder in submitted/, then everyone else on the roster, by student id."""
    people = _submitters(course, assignment)
    submitters = list(people.values())
    roster = _with_valid_numbers(read_roster(course, assignment), submitters)
    for position, entry in enumerate(roster):
        entry.listed_as = f"{position} {entry.name}"
    matches = match(submitters, roster)
    for listed, submitter in matches.pairs.items():
        person, entry = submitters[submitter], roster[listed]
        person.name, person.group = entry.name or person.name, entry.group or person.group
        person.first_name, person.last_name = entry.first_name, entry.last_name
        person.ids, person.listed_as = entry.ids | person.ids, entry.listed_as
    for listed, team in matches.teams.items():
        submitters[team].group, submitters[team].is_team = roster[listed].group, True
    for submitter in matches.ties:
        submitters[submitter].has_namesake = True
        submitters[submitter].notes.append("The roster cannot tell this student from another.")

    accounted_for = set(matches.pairs).union(*matches.ties.values())
    taken = {student.casefold() for student in people}
    for listed, entry in enumerate(roster):
        if listed not in accounted_for:
            student = preferred_id = _expected_id(entry)
            count = 1
            while student.casefold() in taken:
                student = f"{preferred_id}-{(count := count + 1)}"
            taken.add(student.casefold())
            people[student] = entry

    for person in people.values():
        if not person.last_name:
            person.first_name, _, person.last_name = person.name.rpartition(" ")
    return people


def _student_folders(course: Course) -> list[str]:
    folder = course.root / "submitted"
    names = [path.name for path in folder.iterdir()] if folder.is_dir() else []
    return sorted(name for name in names if not name.startswith(".") and not is_litter(name))


def _submitters(course: Course, assignment: str) -> dict[str, Person]:
    """A folder that cannot be opened makes its student one with a note and no folder."""
    receipts, people = read_receipts(course, assignment), {}
    for student in _student_folders(course):
        folder, problem = course.submission(assignment, student), ""
        try:
            if not stat.S_ISDIR(folder.stat().st_mode):
                problem = "it is not a folder"
            elif not os.access(folder, os.R_OK | os.X_OK):
                problem = "permission denied"
        except (FileNotFoundError, NotADirectoryError):
            if folder.parent.exists() and not folder.is_symlink():
                continue
            problem = "it is a link that leads nowhere"
        except OSError as error:
            problem = str(error.strerror).lower()
        receipt = receipts.get(student)
        person = people[student] = receipt.person if receipt else Person(ids={"label": student})
        if problem:
            person.notes.append(f"submitted/{student}/{assignment} cannot be opened: {problem}.")
        else:
            person.ids["folder"] = student
    return people


def _with_valid_numbers(roster: list[Person], submitters: list[Person]) -> list[Person]:
    """Participant numbers hold for one assignment, and the roster may be another's."""
    names = {p.ids[PARTICIPANT]: p.name for p in submitters if PARTICIPANT in p.ids}
    agree = [
        set(words(entry.name)) <= set(words(name)) or not name
        for entry in roster
        if (name := names.get(entry.ids.get(PARTICIPANT, ""))) is not None
    ]
    if sum(agree) * 2 <= len(agree):
        for entry in roster:
            entry.ids.pop(PARTICIPANT, None)
    return roster


def _expected_id(person: Person) -> str:
    """As near as the roster allows to the id that a download would give them."""
    accounts = sorted(person.ids.keys() - {*PERSONAL, *FREE_FORM, PARTICIPANT})
    ids = [person.ids.get(kind, "") for kind in (*accounts, "label", "username", "number")]
    return next(filter(None, map(safe_id, [*ids, person.name, person.email])), "student")
