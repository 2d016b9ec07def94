"""How a mark that is offered compares with one that is in the record."""

from autograder.teaching.marking.mark_files import OfferedMark
from autograder.teaching.record.facts import EARLIER_RELEASE, Mark


def is_same(mark: Mark, other: Mark) -> bool:
    return all(
        getattr(mark, part) == getattr(other, part)
        for part in ("points", "out_of", "comment", "ticks")
    )


def disagree(mark: Mark, offered: OfferedMark, other: Mark) -> bool:
    """To leave no comment is no disagreement with another person who left one."""
    if other.points is None:
        return False
    is_silent = offered.comment is None or (not mark.comment and other.marker != mark.marker)
    same_words = is_silent or other.comment in ("", mark.comment)
    return (mark.points, mark.out_of) != (other.points, other.out_of) or not same_words


def adds_nothing(mark: Mark, offered: OfferedMark, standing: list[Mark]) -> bool:
    return bool(standing) and all(
        other.points is not None
        and not disagree(mark, offered, other)
        and mark.comment in ("", other.comment)
        and (
            mark.ticks == other.ticks
            or (other.marker != mark.marker and not _may_tick(mark, other))
        )
        for other in standing
    )


def _may_tick(mark: Mark, other: Mark) -> bool:
    """Ticks explain a mark to the student, so they replace none, or those of an unknown marker."""
    return bool(mark.ticks) and (not other.ticks or other.marker == EARLIER_RELEASE)


def joined(earlier: str, comment: str) -> str:
    if comment in earlier or earlier in comment:
        return max(earlier, comment, key=len)
    return f"{earlier}\n\n{comment}"
