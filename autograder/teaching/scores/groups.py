"""Who works together in one assignment."""

from collections import defaultdict
from collections.abc import Mapping

from autograder.teaching.record.facts import Attempt, Facts, Roster, RosterRow
from autograder.teaching.roster.matches import group_key, name_spellings, squashed, words
from autograder.teaching.scores.policy import LARGEST_GROUP
from autograder.teaching.scores.students import Class, Student


class Groups:
    def __init__(
        self,
        facts: Facts,
        the_class: Class,
        assignment: str,
        latest: Mapping[Student, Attempt],
        confirmed_size: int | None,
    ) -> None:
        self.latest, self.confirmed_size = latest, confirmed_size
        self.names = {
            s: attempt.person.group for s, attempt in latest.items() if attempt.person.group
        }
        for row in _rows_with_groups(facts, the_class, assignment):
            self.names[the_class.by_key[row.key]] = row.person.group
        self.teams = self._find_teams()  # submissions under a group's name, which are not students
        members = defaultdict(list)
        for student, name in self.names.items():
            members[group_key(name)].append(student)
        self.sharing: list[list[Student]] = []
        self.too_large: dict[str, int] = {}
        for group in members.values():
            size = sum(student not in self.teams for student in group)
            if size > (confirmed_size or LARGEST_GROUP):
                self.too_large[self.names[group[0]]] = size
            elif len(group) > 1:
                self.sharing.append(sorted(group, key=lambda student: student.id))

    def _find_teams(self) -> set[Student]:
        unlisted = defaultdict(list)
        for student, attempt in self.latest.items():
            person = attempt.person
            name = person.name or person.ids.get("username") or person.ids.get("label", "")
            is_known = student.listings or student.has_namesake or student in self.names
            if not is_known and (person.name or not name.isdigit()):
                unlisted[squashed(name)].append(student)
        teams = {
            found[0]: name
            for name in self.names.values()
            if len(found := unlisted[squashed(name)]) == 1
        }
        self.names |= teams
        return set(teams)

    def unconfirmed(self) -> str:
        """What to tell the instructor about groups that are too large to share a score."""
        if not self.too_large or self.confirmed_size == 1:
            return ""
        name = max(self.too_large, key=self.too_large.__getitem__)
        size = self.too_large[name]
        return (
            f'The group "{name}" has {size} members, so it shares no score. If they do work '
            f"together, grade with --group-size {size}. If not, grade with --group-size 1."
        )

    def sign_of_unknown_groups(self) -> str:
        """Why a student who handed in nothing may still have a share in somebody's work."""
        if self.confirmed_size == 1:
            return ""
        grouped = {student for group in self.sharing for student in group}
        for student, attempt in self.latest.items():
            if student not in grouped and (name := _group_in_download(student, attempt)):
                return (
                    f'{student} handed in as "{name}", which looks like a group. Give a --roster '
                    "with a column called group. If this is not group work, grade with "
                    "--group-size 1."
                )
        return self.unconfirmed()


def _rows_with_groups(facts: Facts, the_class: Class, assignment: str) -> list[RosterRow]:
    """Once work has come in, only a roster that gives groups for it can change them."""
    began = min((attempt.serial for attempt in facts.of(Attempt, assignment)), default=None)
    chosen: list[RosterRow] = []
    for roster in facts.of(Roster):
        rows = [row for row in the_class.rows[roster.serial] if row.person.group]
        is_earlier = began is None or roster.serial < began
        if roster.is_partial:
            applies = roster.assignment == assignment
        elif rows:
            applies = is_earlier or roster.assignment in ("", assignment)
        else:  # a gradebook that is given for the whole course says nothing about groups
            applies = is_earlier and bool(roster.assignment or roster.has_group_column)
        if applies:
            chosen = rows
    return chosen


def _group_in_download(student: Student, attempt: Attempt) -> str:
    """Canvas names a group's file after the group, with the id of one member."""
    person = attempt.person
    if person.group or not (student.listings and person.name and "canvas" in person.ids):
        return person.group
    given, listed = squashed(person.name), student.listings[0].person
    is_own_name = all(word in given for word in words(listed.name)) or any(
        given in spelling for spelling in name_spellings(listed)
    )
    return "" if is_own_name else person.name
