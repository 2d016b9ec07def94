"""Each student's score for one assignment, or the reason why it is not known."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.core.folder import COURSE
from autograder.core.scorecard.records import StudentRecord
from autograder.core.scorecard.totals import CellGrade, RecordMaker
from autograder.core.scoring.master import Master
from autograder.core.scoring.results import SubmissionResult
from autograder.teaching.record.facts import Attempt, Decision, Facts, Ruling, in_force
from autograder.teaching.scores.answers import Answers
from autograder.teaching.scores.class_grades import ClassGrades
from autograder.teaching.scores.groups import Groups
from autograder.teaching.scores.lateness import Lateness, Penalty
from autograder.teaching.scores.policy import policy_for
from autograder.teaching.scores.students import Class, Student


@dataclass
class Share:
    """An attempt, and everyone who gets its score."""

    attempt: Attempt
    members: list[Student]
    resit: Decision | None = None


class Week:
    def __init__(self, facts: Facts, the_class: Class, master: Master) -> None:
        self.the_class, self.master, self.name = the_class, master, master.assignment
        self.maker, self.answers = RecordMaker(master), Answers(facts, master)
        self.policy = policy_for(facts, the_class, self.name)
        method = master.config.LateSubmissionPlugin.get("penalty_method")
        if self.policy.late_policy is None and method == "zero":
            self.policy.late_policy = "100%"
        self.lateness = Lateness(facts, self.name, self.policy, self.maker.max_score)

        self.history: dict[Student, list[Attempt]] = defaultdict(list)
        self.in_folder: dict[str, Attempt] = {}  # what each folder of submitted/ holds
        for attempt in facts.of(Attempt, self.name):
            if attempt.counts and attempt.student not in the_class.left_out_of(self.name):
                self.history[the_class.by_key[attempt.student]].append(attempt)
                self.in_folder[attempt.student] = attempt
        self.decisions: dict[Student, list[Decision]] = defaultdict(list)
        for decision in in_force(facts.of(Decision)):
            if decision.assignment == self.name and decision.student in the_class.by_key:
                self.decisions[the_class.by_key[decision.student]].append(decision)

        # A resit is one student's own, so a group shares only what came before it.
        self.latest = {
            student: newest
            for student, attempts in self.history.items()
            if (newest := newest_of(self._before_resit(student, attempts)))
        }
        self.groups = Groups(facts, the_class, self.name, self.latest, self.policy.group_size)
        self._entries: dict[int, dict[str, CellGrade]] = {}
        self._disputes: dict[Student, str] = {}
        self._shares = {student: Share(a, [student]) for student, a in self.latest.items()}
        for members in self.groups.sharing:
            self._share_among(members)

    def decided(self, student: Student, ruling: Ruling) -> list[Decision]:
        return [d for d in self.decisions.get(student, ()) if d.ruling == ruling]

    def _before_resit(self, student: Student, attempts: list[Attempt]) -> list[Attempt]:
        resits = self.decided(student, Ruling.RESIT)
        return [a for a in attempts if not resits or a.serial <= resits[0].after]

    def _share_among(self, members: list[Student]) -> None:
        """Members who handed in different work keep their own scores: none is chosen for them."""
        attempts = [self.latest[member] for member in members if member in self.latest]
        if not all(self._is_same_work(attempts[0], other) for other in attempts[1:]):
            who = ", ".join(attempt.student for attempt in attempts)
            dispute = (
                f"In group {self.groups.names[members[0]]}, the work of {who} differs, so no score "
                "is shared. To share one, keep only that folder in submitted/."
            )
            self._disputes |= dict.fromkeys(members, dispute)
        elif attempts:
            first = min(attempts, key=lambda a: (self._penalty(Share(a, members)).most, a.student))
            self._shares |= dict.fromkeys(members, Share(first, members))

    def _is_same_work(self, one: Attempt, other: Attempt) -> bool:
        cells, version = [*self.answers.tests, *self.answers.written], self.answers.version
        return one.files == other.files or all(version(one, c) == version(other, c) for c in cells)

    def shares(self, student: Student) -> list[Share]:
        """The attempt that counts. After a resit there are several, and the best counts."""
        shares = [self._shares[student]] if student in self._shares else []
        attempts = self.history.get(student, [])
        resits = self.decided(student, Ruling.RESIT)
        for resit, following in zip(resits, [*resits[1:], None]):
            last = following.after if following else float("inf")
            earlier = {(a.files, a.origin) for a in attempts if a.serial <= resit.after}
            later = [a for a in attempts if resit.after < a.serial <= last]
            if later := [a for a in later if a.files and (a.files, a.origin) not in earlier]:
                repaired = [attempt for attempt in later if attempt.origin == later[0].origin]
                shares.append(Share(repaired[-1], [student], resit))
                if later[-1] is not repaired[-1]:
                    shares.append(Share(later[-1], [student]))
        return shares

    def folders_sharing(self, folder: str) -> list[str]:
        """Those whose marks count for this folder's answers: one answer has one mark in a group."""
        student = self.the_class.by_key[folder]
        return [
            each for member in self.group_of.get(student, [student]) for each in member.accounts
        ]

    def entries(self, attempt: Attempt) -> dict[str, CellGrade]:
        """The points and marks of each cell."""
        if attempt.serial not in self._entries:
            result, folders = self.answers.result(attempt), self.folders_sharing(attempt.student)
            self._entries[attempt.serial] = self.answers.entries(result, folders) if result else {}
        return self._entries[attempt.serial]

    def _penalty(self, share: Share) -> Penalty:
        if share.resit:
            return Penalty()
        attempt = share.attempt
        owner = self.the_class.by_key[attempt.student]
        earlier = [a for a in self.history[owner] if a.files and a.serial < attempt.serial]
        earlier = [a for a in earlier if not is_older(attempt, than=a)]
        return self.lateness.penalty(attempt, earlier, self.group_of.get(owner, [owner]))

    @cached_property
    def group_of(self) -> dict[Student, list[Student]]:
        return {member: group for group in self.groups.sharing for member in group}

    def scored(self, share: Share) -> StudentRecord:
        """With its marks and its penalty, before any decision."""
        attempt, result = share.attempt, self.answers.result(share.attempt)
        if result is None or not self.answers.fits_the_tests(result):
            record = self.maker.record(attempt.student, SubmissionResult("ungraded"), {})
            record.unknown = "the submission is not graded yet"
            record.attention.append(f"Not graded yet. Run `{COURSE} grade {self.name}`.")
            record.attempt = attempt.serial
            return record
        entries = self.entries(attempt)
        record = self.maker.record(attempt.student, result.outcome, entries)
        record.attempt, record.result, record.digest = attempt.serial, result.serial, result.digest
        record.has_marking_copy = self.in_folder[attempt.student].files == attempt.files
        for written in record.written:
            written.version = self.answers.version(attempt, f"{written.notebook}/{written.name}")
        record.notes += attempt.person.notes
        record.attention += attempt.person.notes
        self._take_off(self._penalty(share), record)
        if share.resit:
            _apply_resit(share.resit, record)
        return record

    def _take_off(self, penalty: Penalty, record: StudentRecord) -> None:
        record.notes += penalty.notes
        record.attention += penalty.attention
        if record.late_penalty is None:
            return
        earned = record.max_score if record.score is None else max(record.score, 0)
        least, most = min(penalty.least, earned), min(penalty.most, earned)
        if least == most:
            record.late_penalty = least
            record.score = None if record.score is None else round(record.score - least, 6)
            return
        record.score = record.late_penalty = None
        record.unknown = "the late penalty depends on a time that is not known"
        needed = "--times FILE" if self.policy.due else "--due and --times FILE"
        record.attention.append(
            f"No score: {record.unknown}. Grade with {needed}, or leave the penalty to the LMS "
            "with --late-policy 0."
        )

    def record(self, student: Student) -> StudentRecord:
        candidates = [self.scored(share) for share in self.shares(student)]
        record = _best(candidates) if candidates else self._missing(student)
        if record.student not in student.accounts and candidates:
            owner = self.the_class.by_key[record.student]
            group = self.groups.names[student]
            note = f"This is the work of group {group}, filed under {owner.name or owner.id}."
            own_id = self.latest[student].student if student in self.latest else student.roster_id
            record = replace(record, student=own_id, submitter=record.student)
            record.notes, record.attention = [note, *record.notes], []
        record.name = student.name
        record.group = self.groups.names[student] if student in self.group_of else ""
        if student.has_namesake:
            record.attention.append("The roster cannot tell this student from another.")
        if student in self._disputes:
            record.attention.append(self._disputes[student])
        self._apply_decisions(student, record)
        return record

    def _missing(self, student: Student) -> StudentRecord:
        record = self.maker.record(student.roster_id, SubmissionResult("missing"), {})
        for withdrawn in self.history.get(student, [])[-1:]:
            record.student = withdrawn.student
            record.notes += withdrawn.person.notes
            record.attention += withdrawn.person.notes
        return record

    def _apply_decisions(self, student: Student, record: StudentRecord) -> None:
        if self.decided(student, Ruling.EXCUSE):
            record.score, record.is_excused, record.unknown = None, True, ""
            record.ruling = "Excused. This assignment does not count towards the total."
            record.attention = self._disputes.get(student, "").splitlines()
            return
        for override in self.decided(student, Ruling.SCORE)[-1:]:
            record.score, record.unknown = override.points, ""
            record.late_penalty = record.late_penalty and 0
            record.ruling = f"The instructor set this score. The reason: {override.reason}"
            record.attention = self._disputes.get(student, "").splitlines()
            if any(share.attempt.serial > override.serial for share in self.shares(student)):
                record.attention.append(
                    "A new attempt came after you set this score, and does not count. To let it "
                    f"count, run `{COURSE} student {student.id} --score {self.name} --undo`."
                )

    def _is_in_the_week(self, student: Student) -> bool:
        is_expected = student.is_listed and not (student.may_be_a_namesake and not student.accounts)
        has_part = student in self.history or student in self._shares or student in self.decisions
        return is_expected or has_part

    @cached_property
    def grades(self) -> ClassGrades:
        records = {s: self.record(s) for s in self.the_class.students if self._is_in_the_week(s)}
        return ClassGrades(
            self.name,
            sorted(records.values(), key=lambda record: record.student),
            {record.student: student for student, record in records.items()},
            {a.student: a for a in self.in_folder.values() if a.files},
            {records[team].student for team in self.groups.teams},
            self.groups.sign_of_unknown_groups(),
        )


def is_older(attempt: Attempt, than: Attempt) -> bool:
    """By the LMS's own account."""
    return attempt.system == than.system and 0 < attempt.order < than.order


def newest_of(attempts: list[Attempt]) -> Attempt | None:
    """Of one student, who has several folders if ids were joined."""
    last_in_each = {attempt.student: attempt for attempt in attempts}
    newest = None
    for attempt in sorted(last_in_each.values(), key=lambda attempt: attempt.serial):
        if attempt.files and not (newest and is_older(attempt, than=newest)):
            newest = attempt
    return newest


def _apply_resit(resit: Decision, record: StudentRecord) -> None:
    record.ruling = "This is a resit, with no late penalty."
    if resit.points is not None:
        record.ruling += f" It earns at most {resit.points:g} points."
        record.score = None if record.score is None else min(record.score, resit.points)


def _best(candidates: list[StudentRecord]) -> StudentRecord:
    """While one is unknown, so is the best. A file that cannot be read is no rival."""
    readable = [r for r in candidates if r.status != "unreadable" or r.score is not None]
    rivals = readable or candidates
    unknown = [record for record in rivals if record.score is None]
    best = unknown[-1] if unknown else max(reversed(rivals), key=lambda record: record.score or 0)
    if len(candidates) > 1 and not unknown:
        scores = " and ".join("nothing" if r.score is None else f"{r.score:g}" for r in candidates)
        best.ruling = f"{best.ruling} The attempts earned {scores}, and the best counts.".strip()
    if candidates[-1] not in rivals:
        best.attention.append("The resit could not be read, so the earlier attempt counts.")
    return best
