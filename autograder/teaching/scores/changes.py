"""Whose score differs from the one that the instructor was last told, and why."""

from collections.abc import Iterator

from autograder.core.scorecard.records import StudentRecord
from autograder.teaching.record.facts import Change, Facts
from autograder.teaching.scores.class_grades import ClassGrades
from autograder.teaching.scores.students import Class

NO_SCORE = "no score"


def changes_in(grades: ClassGrades, facts: Facts, the_class: Class) -> Iterator[Change]:
    """A change that leaves the score as it was has no `why`. It only moves the basis on."""
    name, owners = grades.assignment, the_class.by_key
    told = {owners[c.student]: c for c in facts.of(Change, name) if c.student in owners}
    for record in grades.records:
        student, basis, after = grades.students[record.student], basis_of(record), shown(record)
        last = told.pop(student, None)
        before = last.after if last else NO_SCORE
        if after != before or (last and basis != last.basis):
            why = "" if after == before else _why(last.basis if last else {}, basis, record)
            key = student.keys[0]
            yield Change(
                assignment=name, student=key, before=before, after=after, why=why, basis=basis
            )
    for last in told.values():
        if last.after == NO_SCORE or last.student in the_class.samples:
            continue
        why = "they no longer have a part in this assignment"
        yield Change(
            assignment=name,
            student=last.student,
            before=last.after,
            after=NO_SCORE,
            why=why,
            basis={},
        )


def shown(record: StudentRecord) -> str:
    return "excused" if record.is_excused else in_words(record.score, record.auto_score)


def in_words(score: float | None, from_tests: float | None) -> str:
    if score is not None:
        return f"{round(score, 6):g}"
    return (
        NO_SCORE if from_tests is None else f"{NO_SCORE} ({round(from_tests, 6):g} from the tests)"
    )


def basis_of(record: StudentRecord) -> dict[str, object]:
    checked = [e.checked_score(part) or 0 for e in record.exercises for part in e.parts]
    return {
        "attempt": record.attempt,
        "is_shared": bool(record.submitter),
        "tests": round(sum(checked), 6),
        "overrides": round((record.auto_score or 0) - sum(checked), 6),
        "marks": record.manual_score,
        "late penalty": record.late_penalty,
        "ruling": record.ruling.partition(".")[0],  # without its reason, which may name others
    }


def _why(old: dict[str, object], new: dict[str, object], record: StudentRecord) -> str:
    def differs(name: str) -> bool:
        return name in old and old[name] != new[name]

    reasons = []
    if old.get("ruling", "") != new["ruling"] or (record.ruling and old == new):
        reasons.append("your decision" if record.ruling else "a decision was taken back")
    if record.status == "missing":
        reasons += [] if reasons else ["no submission counts for them now"]
    elif old.get("attempt") != new["attempt"]:
        whose = "the group's work" if record.submitter else "another attempt"
        if not (old.get("attempt") or record.submitter):
            whose = "their first attempt"
        reasons.append(f"{whose} counts")
    else:
        if differs("tests"):
            reasons.append("it was graded again")
        if differs("marks") or differs("overrides"):
            reasons.append("a mark changed" if old["marks"] is not None else "it was marked")
    if differs("late penalty") and record.late_penalty is not None:
        if record.late_penalty or old["late penalty"]:
            reasons.append(f"the late penalty is now {record.late_penalty:g}")
    elif "late penalty" not in old and record.late_penalty:
        reasons.append(f"the late penalty is {record.late_penalty:g}")
    if record.unknown and record.status != "missing":
        reasons.append(record.unknown)
    return "; ".join(reasons) or "the time or the rules changed"
