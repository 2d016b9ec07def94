"""One score for the members of a group."""

from collections import defaultdict
from dataclasses import replace

from autograder.core.scorecard.records import StudentRecord
from autograder.teaching.roster.matches import group_key


def share_scores(records: list[StudentRecord]) -> list[StudentRecord]:
    """Members who handed in different work keep their own scores: none is chosen for them."""
    groups = defaultdict(list)
    for record in records:
        if record.group:
            groups[group_key(record.group)].append(record)
    shared: dict[str, StudentRecord] = {}
    for members in groups.values():
        handed_in = [member for member in members if member.status != "missing"]
        if not handed_in:
            continue
        # The copy that has been marked, or else the least late.
        first = min(handed_in, key=lambda r: (r.score is None, r.late_penalty or 0, r.student))
        if all(_is_same_work(first, other) for other in handed_in):
            shared |= {m.student: _copy_for(m, first) for m in members if m is not first}
        else:
            who = ", ".join(member.student for member in handed_in)
            for member in members:
                member.attention.append(
                    f"In group {first.group}, the work or the marks of {who} differ, so no score "
                    "is shared. To share one, keep only that folder in submitted/."
                )
    return [shared.get(record.student, record) for record in records]


def _is_same_work(first: StudentRecord, other: StudentRecord) -> bool:
    """And nothing that a marker gave the other would be lost."""
    if other is first:
        return True
    return (
        "unreadable" not in (first.status, other.status)
        and [(e.code, e.score) for e in first.exercises]
        == [(e.code, e.score) for e in other.exercises]
        and all(
            theirs.answer == ours.answer is not None and theirs.score in (None, ours.score)
            for ours, theirs in zip(first.written, other.written)
        )
    )


def _copy_for(member: StudentRecord, first: StudentRecord) -> StudentRecord:
    note = f"This is the work of group {first.group}, filed under {first.name or first.student}."
    return replace(
        first,
        student=member.student,
        name=member.name,
        submitter=first.student,
        notes=[note, *first.notes],
        attention=member.attention if member.status == "missing" else [],
    )
