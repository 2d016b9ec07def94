"""Who is in the class. One student may have several ids: rosters and merges join them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property

from autograder.core.folder import CourseError
from autograder.teaching.record.facts import (
    Attempt,
    Decision,
    Facts,
    Roster,
    RosterRow,
    Ruling,
    in_force,
)
from autograder.teaching.roster.matches import (
    FREE_FORM,
    PARTICIPANT,
    PERSONAL,
    Directory,
    Person,
    match,
    name_spellings,
    words,
)
from autograder.teaching.roster.student_ids import SAMPLE_ID, safe_id


@dataclass(eq=False)
class Student:
    id: str = ""  # for the whole term
    roster_id: str = ""  # for a week in which they have no folder
    listings: list[RosterRow] = field(default_factory=list)  # the newest roster's first
    accounts: dict[str, Person] = field(
        default_factory=dict
    )  # by folder, the earliest week's first
    is_listed: bool = False  # on the newest roster
    has_namesake: bool = False  # so that the roster cannot tell which of its rows this is
    may_be_a_namesake: bool = False  # one of those rows

    @property
    def keys(self) -> list[str]:
        """What a fact about this student may call them."""
        return [*self.accounts, *(listing.key for listing in self.listings)]

    def key_called(self, text: str) -> str:
        """The one that was typed, so that a fact stays with it if joined ids are split again."""
        people = {row.key: row.person for row in self.listings} | self.accounts
        return next(iter(Directory(people).find(text)), self.keys[0])

    @property
    def aliases(self) -> list[Person]:
        known = [*(listing.person for listing in self.listings), *self.accounts.values()]
        return [without_participant(person) for person in known]

    @cached_property
    def person(self) -> Person:
        aliases = self.aliases
        named = next((person for person in aliases if person.name), aliases[0])
        ids = {kind: value for person in reversed(aliases) for kind, value in person.ids.items()}
        first, last = named.first_name, named.last_name
        if not last:
            first, _, last = named.name.rpartition(" ")
        return Person(named.name, first, last, ids)

    @property
    def name(self) -> str:
        return self.person.name

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


class Class:
    def __init__(self, facts: Facts) -> None:
        self.rows: dict[int, list[RosterRow]] = defaultdict(list)  # by the roster's serial
        for listing in facts.of(RosterRow):
            self.rows[listing.roster].append(listing)
        self.by_key: dict[str, Student] = {}
        rosters = sorted(facts.of(Roster), key=lambda r: (r.is_partial, -r.serial))
        lists = [self.rows[roster.serial] for roster in rosters]
        self.has_roster = bool(rosters and lists[0] and not rosters[0].is_partial)
        self._join_rosters(lists)
        for listing in lists[0] if self.has_roster else ():
            self.by_key[listing.key].is_listed = True

        self._join_accounts(facts.of(Attempt), lists)
        self._find_samples(facts.of(Attempt))
        for decision in in_force(facts.of(Decision)):
            if decision.ruling == Ruling.MERGE:
                self._merge(decision.student, decision.other)
        self.students = list(dict.fromkeys(self.by_key.values()))
        self._give_ids()
        self.students.sort(key=lambda student: student.id)

    def _join_rosters(self, lists: list[list[RosterRow]]) -> None:
        students: list[Student] = []
        for rows in lists:
            newest = [without_participant(student.listings[0].person) for student in students]
            pairs = match([without_participant(row.person) for row in rows], newest).pairs
            same = {row: students[known] for known, row in pairs.items()}
            for position, row in enumerate(rows):
                if position not in same:
                    students.append(same.setdefault(position, Student()))
                same[position].listings.append(row)
                self.by_key[row.key] = same[position]

    def _join_accounts(self, attempts: list[Attempt], lists: list[list[RosterRow]]) -> None:
        """Week by week, since two folders of one week are two people."""
        weeks: dict[str, dict[str, Person]] = defaultdict(dict)
        for attempt in attempts:
            if attempt.counts:
                weeks[attempt.assignment][attempt.student] = attempt.person
        doubts: dict[str, list[RosterRow]] = {}
        for _, people in sorted(weeks.items()):
            folders, submitters = list(people), list(people.values())
            for rows in lists:
                unsettled = {n for n, folder in enumerate(folders) if folder not in self.by_key}
                if not unsettled:
                    break
                found = match(submitters, with_valid_numbers([r.person for r in rows], submitters))
                for row, n in found.pairs.items():
                    if n in unsettled:
                        self.by_key[folders[n]] = self.by_key[rows[row].key]
                for n in unsettled & found.ties.keys():
                    doubts.setdefault(folders[n], [rows[row] for row in found.ties[n]])
        self._order: dict[str, int] = {}
        for _, people in sorted(weeks.items()):
            for folder, person in sorted(people.items()):
                if folder not in self.by_key:
                    self.by_key[folder] = Student(has_namesake=folder in doubts)
                    for listing in doubts.get(folder, ()):
                        self.by_key[listing.key].may_be_a_namesake = True
                known = self.by_key[folder].accounts.setdefault(folder, Person())
                ids = {"folder": folder} | person.ids | known.ids
                self.by_key[folder].accounts[folder] = Person(known.name or person.name, ids=ids)
                self._order.setdefault(folder, len(self._order))

    def _find_samples(self, attempts: list[Attempt]) -> None:
        """In a class with real students, sample students have a part only in practice weeks."""
        real = {attempt.student for attempt in attempts if not attempt.is_sample}
        samples = {attempt.student for attempt in attempts} - real
        listed = [s.listings[0].person for s in self.by_key.values() if s.is_listed]
        lists_samples = any(SAMPLE_ID.fullmatch(i) for p in listed for i in p.ids.values())
        self.samples: set[str] = set()
        if real or (self.has_roster and not lists_samples):
            self.samples = {folder for folder in samples if not self.by_key[folder].is_listed}
        with_samples = {a.assignment for a in attempts if a.student in self.samples}
        with_others = {a.assignment for a in attempts if a.student not in self.samples}
        self.practice_weeks = with_samples - with_others

    def left_out_of(self, assignment: str) -> set[str]:
        return set() if assignment in self.practice_weeks else self.samples

    def _merge(self, one_key: str, other_key: str) -> None:
        one, other = self.by_key.get(one_key), self.by_key.get(other_key)
        if one and other and one is not other:
            accounts = other.accounts | one.accounts
            both = Student(
                listings=sorted(other.listings + one.listings, key=lambda row: -row.roster),
                accounts={f: accounts[f] for f in sorted(accounts, key=self._order.__getitem__)},
                is_listed=one.is_listed or other.is_listed,
            )
            self.by_key |= dict.fromkeys(both.keys, both)

    def _give_ids(self) -> None:
        holders = {folder.casefold(): self.by_key[folder] for folder in self._order}
        for student in self.students:
            folders = list(student.accounts)
            rows = [without_participant(row.person) for row in student.listings]
            chosen = preferred = _expected_id(rows[0]) if rows else folders[0]
            count = 1
            while rows and holders.setdefault(chosen.casefold(), student) is not student:
                chosen = f"{preferred}-{(count := count + 1)}"
            student.roster_id = next(
                (f for f in folders if f.casefold() == chosen.casefold()), chosen
            )
            student.id = folders[0] if folders else chosen

    def find(self, text: str) -> list[Student]:
        """The student with this very id, or else all who have it as any id or as their name."""
        for directory, students in self._directories:
            if found := directory.find(text):
                return list(dict.fromkeys(students[key] for key in found))
        return []

    @cached_property
    def _directories(self) -> list[tuple[Directory, dict[str, Student]]]:
        """What is current goes before what an old roster said."""
        present = [student for student in self.students if student.is_listed or student.accounts]
        owners = {
            key: student for student in present for key in (student.roster_id, *student.accounts)
        }
        current = {key: student.person for key, student in owners.items()}
        former = {f"{s.id}#{n}": (s, p) for s in self.students for n, p in enumerate(s.aliases)}
        return [
            (Directory(current), owners),
            (
                Directory({key: person for key, (_, person) in former.items()}),
                {key: student for key, (student, _) in former.items()},
            ),
        ]

    def named(self, text: str) -> Student:
        found = self.find(text)
        if len(found) > 1:
            options = " or ".join(map(str, found))
            raise CourseError(f'"{text}" could be {options}. Give the id. Nothing was changed.')
        if not found:
            nearest = ", ".join(map(str, self._nearest(text)))
            hint = f" The nearest matches: {nearest}." if nearest else ""
            raise CourseError(f'No student is called "{text}".{hint} Nothing was changed.')
        return found[0]

    def _nearest(self, text: str) -> list[Student]:
        owners: dict[str, list[Student]] = defaultdict(list)
        for student in self.students:
            for label in (student.id, student.name, *student.name.split()):
                owners[label.casefold()].append(student)
        labels = get_close_matches(text.casefold(), owners, n=5)
        return list(dict.fromkeys(s for label in labels for s in owners[label]))[:5]


def likely_merges(students: Iterable[Student], attempts: list[Attempt]) -> list[list[Student]]:
    """Pairs with one name, or with ids that differ only in case, who never share a week."""
    weeks = defaultdict(set)
    for attempt in attempts:
        weeks[attempt.student].add(attempt.assignment)
    alike: dict[str, list[Student]] = defaultdict(list)
    for student in students:
        if student.is_listed or student.accounts:
            for label in {x for person in student.aliases for x in name_spellings(person)}:
                alike[label].append(student)
    pairs = {}
    for both in (students for students in alike.values() if len(students) == 2):
        ones, others = ({w for folder in s.accounts for w in weeks[folder]} for s in both)
        if not (ones & others or all(student.is_listed for student in both)):
            pairs[tuple(sorted(student.id for student in both))] = both
    return [pairs[ids] for ids in sorted(pairs)]


def without_participant(person: Person) -> Person:
    if PARTICIPANT not in person.ids:
        return person
    return replace(person, ids={kind: v for kind, v in person.ids.items() if kind != PARTICIPANT})


def with_valid_numbers(roster: Sequence[Person], submitters: Sequence[Person]) -> Sequence[Person]:
    """Participant numbers hold for one assignment, and the roster may be another's."""
    names = {p.ids[PARTICIPANT]: p.name for p in submitters if PARTICIPANT in p.ids}
    agree = [
        set(words(entry.name)) <= set(words(name)) or not name
        for entry in roster
        if (name := names.get(entry.ids.get(PARTICIPANT, ""))) is not None
    ]
    return roster if sum(agree) * 2 > len(agree) else [without_participant(p) for p in roster]


def _expected_id(person: Person) -> str:
    """As near as the roster allows to the id that a download would give them."""
    accounts = sorted(person.ids.keys() - {*PERSONAL, *FREE_FORM})
    ids = [person.ids.get(kind, "") for kind in (*accounts, "label", "username", "number")]
    return next(filter(None, map(safe_id, [*ids, person.name, person.email])), "student")
