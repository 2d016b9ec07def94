"""What the scores of a term should be, from the rules in the docs. It imports none of the course.

Times are hours after noon UTC on the day of the deadline. An assignment is out of 10.
"""

import math
from dataclasses import dataclass, field

CLASS, ALIAS = ("ada", "bob", "cy", "di"), "new"  # the alias is Ada's second account
EXCUSED = "excused"


@dataclass(frozen=True)
class Work:
    account: str
    number: int  # in the order in which the LMS got them
    points: int
    text: str
    hour: int


@dataclass
class Mark:
    account: str
    text: str
    points: float
    marker: str
    file: object = None
    saved: int = 0
    stands: bool = True


@dataclass
class Week:
    arrived: list = field(default_factory=list)  # works that counted in turn, and resits
    seen: set = field(default_factory=set)
    graded: set = field(default_factory=set)
    timed: set = field(default_factory=set)
    marks: list = field(default_factory=list)
    pairs: list = field(default_factory=list)
    extended: set = field(default_factory=set)
    excused: set = field(default_factory=set)
    overrides: dict = field(default_factory=dict)
    due: float | None = None  # on the wall clock
    zone: int = 0
    is_zone_guessed: bool = True
    policy: str = ""


@dataclass(frozen=True)
class Resit:
    account: str
    cap: float


class Term:
    def __init__(self, lms, names):
        self.lms, self.weeks = lms, {name: Week() for name in names}
        self.is_merged, self.policy, self.zone = False, "", None

    def person(self, account):
        return "ada" if account == ALIAS and self.is_merged else account

    def works(self, week, person=None):
        works = [each for each in week.arrived if isinstance(each, Work)]
        return [work for work in works if person in (None, self.person(work.account))]

    def folders(self, week):
        return {work.account: work for work in self.works(week)}

    def newest(self, works):
        last = {work.account: work for work in works}.values()
        order = works.index if self.lms == "Moodle" else lambda work: work.number
        return max(last, key=order, default=None)

    def download(self, week, works):
        is_repeated = week.seen >= set(works)
        for work in works:
            held = self.folders(week).get(work.account)
            is_newer = (
                not is_repeated if self.lms == "Moodle" else held and work.number > held.number
            )
            if held is None or (is_newer and work != held):
                week.arrived.append(work)
                if work in week.seen:  # it has come back, at a time that nobody knows
                    week.timed.discard(work)
        week.seen |= set(works)

    def grade(self, week):
        week.graded |= set(self.folders(week).values())
        for person in {self.person(r.account) for r in week.arrived if isinstance(r, Resit)}:
            week.graded |= {work for work, _ in self.candidates(week, person)}

    def roster(self, named, pairs):
        for week in self.weeks.values():
            is_new = not self.works(week)
            if (pairs and (is_new or named in (None, week))) or (is_new and named):
                week.pairs = pairs

    def set_zone(self, zone):
        self.zone = zone
        for week in self.weeks.values():
            if week.is_zone_guessed:
                week.zone, week.is_zone_guessed = zone, False

    def set_due(self, week, hour, computers_zone):
        week.due, week.is_zone_guessed = hour, self.zone is None
        week.zone = computers_zone if self.zone is None else self.zone

    def group(self, week, person):
        return next((pair for pair in week.pairs if person in pair), (person,))

    def rounds(self, week, person):
        """The works before the first resit, and then each resit with the works after it."""
        rounds = [(None, [])]
        for each in week.arrived:
            if self.person(each.account) == person:
                if isinstance(each, Resit):
                    rounds.append((each, []))
                else:
                    rounds[-1][1].append(each)
        return rounds

    def shared(self, week, person):
        """The work that counts before any resit, and whose it is."""
        group = self.group(week, person)
        own = {p: work for p in group if (work := self.newest(self.rounds(week, p)[0][1]))}
        kinds = {(w.points, w.text) if w in week.graded else w for w in own.values()}
        if len(kinds) != 1:
            return own.get(person), (person,)
        return min(own.values(), key=lambda w: (self.penalty(week, w)[1], w.account)), group

    def candidates(self, week, person):
        work, _ = self.shared(week, person)
        found = [(work, None)] if work else []
        for resit, works in self.rounds(week, person)[1:]:
            found += [(first, resit) for first in works[:1]] + [(w, None) for w in works[1:][-1:]]
        return found

    def penalty(self, week, work):
        """The least and the most that it can be."""
        person = self.person(work.account)
        is_extended = any(self.person(a) in self.group(week, person) for a in week.extended)

        def delay(work):
            due = week.due is not None and week.due - week.zone + (48 if is_extended else 0)
            if week.due is not None and work in week.timed:
                return work.hour - due
            if week.due is not None and self.lms == "Brightspace":  # it gives the wall clock
                return work.hour - week.zone - due
            return None

        def cost(hours):
            per_day = min(10, math.ceil(hours / 24))
            costs = {"10%/day": per_day, "20%": 2}
            return costs.get(week.policy or self.policy, 0) if hours > 0 else 0

        if (hours := delay(work)) is not None:
            return cost(hours), cost(hours)
        works = self.works(week, person)
        before = works[: len(works) - works[::-1].index(work) - 1]
        before = [
            w for w in before if w != work and (self.lms == "Moodle" or w.number < work.number)
        ]
        if (known := max((delay(w) or 0 for w in before), default=0)) > 0:
            return cost(known), cost(999)
        if self.lms == "Canvas" and work.hour > 0:
            return 0 if is_extended else cost(0.01), cost(999)
        return 0, cost(999) if self.lms == "Moodle" and week.due is not None else 0

    def marks(self, week, account, text=None):
        group = self.group(week, self.person(account))
        return [m for m in week.marks if self.person(m.account) in group and text in (None, m.text)]

    def marks_on_shared_work(self, week, account):
        members = self.shared(week, self.person(account))[1]
        return [mark for mark in week.marks if self.person(mark.account) in members]

    def written(self, week, work):
        points = {mark.points for mark in self.marks(week, work.account, work.text) if mark.stands}
        return points.pop() if len(points) == 1 else (None if work.text else 0)

    def enter(self, week, mark, may_replace):
        """From a page or a table."""
        earlier = self.marks(week, mark.account, mark.text)
        standing = [other for other in earlier if other.stands]
        is_page = mark.marker != "table"
        own = [other for other in earlier if other.marker == mark.marker and is_page]
        last = max(own, key=lambda other: other.saved, default=None)
        if last and last.saved >= mark.saved:
            return
        rivals = [other for other in standing if other.points != mark.points]
        if (last and last.points == mark.points) or (standing and not rivals):
            mark.stands = False
        elif (
            not rivals
            or may_replace
            or (is_page and len(standing) > 1)
            or last
            and all(other.marker == mark.marker for other in standing)
        ):
            self.replace(standing)
        else:
            return
        week.marks.append(mark)

    def replace(self, marks):
        for mark in marks:
            mark.stands = False

    def earned(self, week, work, resit):
        if work not in week.graded or (written := self.written(week, work)) is None:
            return None
        points = work.points + written
        if resit:
            return min(points, resit.cap)
        best, worst = (max(0, points - penalty) for penalty in self.penalty(week, work))
        return best if best == worst else None

    def score(self, week, person):
        if person in map(self.person, week.excused):
            return EXCUSED
        for account, points in reversed(week.overrides.items()):
            if self.person(account) == person:
                return points
        scores = [self.earned(week, *each) for each in self.candidates(week, person)]
        return None if None in scores else max(scores, default=None)
