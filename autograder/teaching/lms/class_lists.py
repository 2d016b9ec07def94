"""The people in a roster, or in the gradebook that an LMS exported."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.core.folder import CourseError
from autograder.teaching.lms.system import System
from autograder.teaching.lms.systems import GRADEBOOKS
from autograder.teaching.lms.systems.plain import PLAIN
from autograder.teaching.roster.matches import PARTICIPANT, Person, squashed, words
from autograder.teaching.roster.tables import Columns, Row, UserTable, read_table, titled

USUAL_COLUMNS = titled(
    {
        "name": "fullname name studentname displayname firstnamelastname firstnamesurname",
        "first_name": "firstname first givenname givennames forename",
        "last_name": "lastname last surname familyname",
        "email": "email emailaddress mail studentemail",
        "username": "username sisloginid loginid login netid user",
        "number": "sisuserid orgdefinedid idnumber studentnumber studentno sid matriculationnumber",
        "label": "id studentid userid student identifier",
        "group": "group groupname team teamname pair",
    }
)
# The words of a row that only rules off or sums up the list: none, or "Total" and numbers.
FOOTER = re.compile(r"((grand )?totals?|average)( \d+| students| rows)*|")
NO_GROUP = re.compile("|0|na|nan|null|none|no|nogroup|defaultgroup|alone|solo|individual|tb[acd]")


@dataclass
class ClassList:
    table: UserTable
    system: System
    columns: Columns  # where names and ids are

    @cached_property
    def students(self) -> list[tuple[Person, list[Row]]]:
        """A row that repeats another, ids and all, is the same student in a second section."""
        students: dict[str, tuple[Person, list[Row]]] = {}
        for row in self.table.rows:
            if row.values != self.table.header.values and (person := self._person(row)):
                key = repr((person.name, person.ids or row.line))
                students.setdefault(key, (person, []))[1].append(row)
        if not students:
            raise CourseError(f"{self.table.path} lists no students.")
        return list(students.values())

    def _person(self, row: Row) -> Person | None:
        if FOOTER.fullmatch(" ".join(words(" ".join(row.values)))):
            return None
        # Leading zeros are guarded with # by an LMS, and with ' or ="..." by spreadsheets.
        ids = {
            kind: re.sub(r"""^[#']|^="(.*)"$""", r"\1", " ".join(row[column].split()))
            for kind, column in self.columns.items()
        }
        name, first, last, group = (
            ids.pop(part, "") for part in ("name", "first_name", "last_name", "group")
        )
        if squashed(name or last + first) in self.system.not_people:
            return None
        if PARTICIPANT in ids:  # "Participant 61", in any language
            ids[PARTICIPANT] = "".join(re.findall(r"^\D+(\d+)$", ids[PARTICIPANT]))
        ids = {kind: re.sub(r"^(\d+)\.0$", r"\1", value) for kind, value in ids.items() if value}
        if name.count(",") == 1 and not last:
            last, first = (part.strip() for part in name.split(","))
            name = ""
        name = name or f"{first} {last}".strip()
        if not ids and (self.system is not PLAIN or not name or name.startswith("#")):
            return None
        return Person(name, first, last, ids, "" if NO_GROUP.fullmatch(squashed(group)) else group)


def is_none(path: Path) -> bool:
    return str(path).lower() == "none" and not path.exists()


def read_class_list(path: Path) -> ClassList:
    table = read_table(path, lambda header: _recognise(header)[1])
    system, columns = _recognise(table.header)
    if not columns.keys() - {"group"}:
        raise CourseError(
            f"{path} has no header that names the students. It needs a column called name, "
            "first name and last name, id, username or email, in English."
        )
    # A lone "Student" holds names, and not ids, if its values have spaces.
    is_student = "label" in columns and table.header.titles[columns["label"]] == "student"
    if is_student and not {"name", "last_name"} & columns.keys():
        spaced = sum(" " in row[columns["label"]] for row in table.rows)
        if 2 * spaced >= len(table.rows):
            columns["name"] = columns.pop("label")
    return ClassList(table, system, columns)


def _recognise(header: Row) -> tuple[System, Columns]:
    columns = USUAL_COLUMNS(header)
    if "student" in header.titles and not {"name", "last_name"} & columns.keys():
        student = header.titles.index("student")
        if columns["label"] != student:  # another column holds the ids
            columns["name"] = student
    for system in GRADEBOOKS:
        if (own := system.id_columns(header, columns)) is not None:
            return system, own
    return PLAIN, columns
