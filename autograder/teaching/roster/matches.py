"""Which people in two lists are the same. Where two would fit, neither is chosen."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

# Any other kind of id is the number that an LMS gives its users, under that system's name.
PERSONAL = ("username", "email", "number")  # the last is the institution's
PARTICIPANT = "participant"  # a number that an LMS gives for one assignment only
FREE_FORM = ("folder", "label")  # the student id here; a name or id that could be of any kind


@dataclass
class Person:
    name: str = ""
    first_name: str = ""
    last_name: str = ""
    ids: dict[str, str] = field(default_factory=dict)  # by kind
    group: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def email(self) -> str:
        return self.ids.get("email", "")

    def __str__(self) -> str:
        known = next((value for value in self.ids.values() if value != self.name), "")
        return f"{self.name} ({known})" if self.name and known else self.name or known


@dataclass
class Matches:
    """Positions in the two lists."""

    pairs: dict[int, int] = field(default_factory=dict)  # listed -> submitter
    teams: dict[int, int] = field(default_factory=dict)  # listed -> submitter named as their group
    ties: dict[int, set[int]] = field(default_factory=dict)  # submitter -> listed who might be them
    by_name: set[int] = field(default_factory=set)  # listed who were paired by name alone


def words(text: str) -> list[str]:
    """Lower case, without accents or punctuation."""
    return _spaced(text).split()


def squashed(text: str) -> str:
    return "".join(words(text))


def group_key(name: str) -> str:
    """The same for "Team 1" and "team1", but not for "1-12" and "11-2"."""
    return re.sub(r"(?<!\d) | (?!\d)", "", _spaced(name))


@cache
def _spaced(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    return " ".join(re.findall(r"[^\W_]+", bare))


@dataclass
class Directory:
    """Finds students by what an instructor types."""

    people: Mapping[str, Person]

    def find(self, text: str) -> list[str]:
        """The student with this very id, or else all who have it as any id or as their name."""
        if text in self.people:
            return [text]
        keys = {_plain(text), *name_spellings(Person(ids={"label": text}))}
        return sorted({student for key in keys for student in self._holders.get(key, ())})

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders = defaultdict(list)
        for student, person in self.people.items():
            for key in {_plain(student), *_any_id(person), *name_spellings(person)}:
                holders[key].append(student)
        return holders


def match(submitters: Sequence[Person], listed: Sequence[Person]) -> Matches:
    """By an id of the same kind, then by a label that equals any id, then by name, then by team."""
    result = Matches()
    rounds: list[tuple[Callable[[Person], set[str]], Callable[[Person, Person], bool]]] = [
        (lambda p: {f"{kind}:{_plain(p.ids[kind])}" for kind in _internal(p)}, _numbers_fit),
        *((_id_of_kind(kind), _may_be_one_person) for kind in PERSONAL),
        (_any_id, _label_fits),
        (name_spellings, lambda a, b: not _ids_clash(a, b)),
    ]
    for keys, fits in rounds:
        if not listed or len(result.pairs) == len(submitters):
            break
        holders = defaultdict(set)
        for j, person in enumerate(listed):
            for key in keys(person):
                holders[key].add(j)
        placed = set(result.pairs.values())
        candidates = {
            i: {j for key in keys(person) for j in holders[key] if fits(person, listed[j])}
            for i, person in enumerate(submitters)
            if i not in placed
        }
        claims = Counter(j for options in candidates.values() for j in options)
        for i, options in candidates.items():
            if len(options) == 1 and claims[j := min(options)] == 1 and j not in result.pairs:
                result.pairs[j] = i
                result.ties.pop(i, None)
                if keys is name_spellings:
                    result.by_name.add(j)
            elif options:
                result.ties.setdefault(i, options)

    placed = set(result.pairs.values())
    teams = defaultdict(list)
    for i, person in enumerate(submitters):
        if i not in placed and i not in result.ties:
            name = person.name or person.ids.get("username") or person.ids.get("label", "")
            if person.name or not name.isdigit():
                teams[squashed(name)].append(i)
    for j, person in enumerate(listed):
        if person.group and len(team := teams[squashed(person.group)]) == 1:
            result.teams[j] = team[0]
    return result


def _plain(value: str) -> str:
    # A spreadsheet drops leading zeros.
    return value.lstrip("0") or "0" if value.isdigit() else value.strip().casefold()


def _id_of_kind(kind: str) -> Callable[[Person], set[str]]:
    return lambda person: {_plain(person.ids[kind])} if kind in person.ids else set()


def _any_id(person: Person) -> set[str]:
    return {_plain(value) for value in [*person.ids.values(), person.email.split("@")[0]] if value}


def _internal(person: Person) -> set[str]:
    return person.ids.keys() - {*PERSONAL, *FREE_FORM}


def lms_ids(person: Person) -> set[tuple[str, str]]:
    """The numbers that an LMS gave them for good, each with its kind."""
    return {(kind, person.ids[kind]) for kind in _internal(person) - {PARTICIPANT}}


def _may_be_one_person(a: Person, b: Person) -> bool:
    """An LMS may give a student a new number, but then their name stays."""
    return not (_ids_clash(a, b, PERSONAL) and _names_clash(a, b))


def _numbers_fit(a: Person, b: Person) -> bool:
    return PARTICIPANT not in a.ids or not _names_clash(a, b)  # a team's can equal a person's


def _label_fits(a: Person, b: Person) -> bool:
    def names(one: Person, other: Person) -> bool:
        # An LMS numbers its users itself, so a username that equals that number does so by chance.
        internal = {_plain(other.ids[kind]) for kind in _internal(other)}
        label, username = (_id_of_kind(kind)(one) for kind in ("label", "username"))
        return bool((label | (username - internal)) & _any_id(other))

    return (names(a, b) or names(b, a)) and not (_ids_clash(a, b) or _names_clash(a, b))


def name_spellings(person: Person) -> set[str]:
    """The name run together, as Canvas has it, starting from each of its words in turn."""
    parts = words(person.name or person.ids.get("label", ""))
    if not person.name and "".join(parts).isdigit():
        return set()
    names = {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}
    # Some downloads put the group before each member's name.
    return names | {squashed(person.group) + name for name in names}


def _ids_clash(a: Person, b: Person, apart_from: Sequence[str] = ()) -> bool:
    kinds = (a.ids.keys() & b.ids.keys()) - {*FREE_FORM, *apart_from}
    return any(_plain(a.ids[kind]) != _plain(b.ids[kind]) for kind in kinds)


def _names_clash(a: Person, b: Person) -> bool:
    """Both are named, and the names have no word in common."""
    one, other = words(a.name), words(b.name)
    shared = any(
        word in them or (len(word) > 2 and len(them) == 1 and word in them[0])
        for these, them in ((one, other), (other, one))
        for word in these
    )
    return bool(one and other) and not shared
