"""All that differs from one LMS to another. Each module of systems/ fills this in."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from autograder.teaching.lms.archives import DownloadedFile
from autograder.teaching.lms.hand_ins import HandIn, ParsedDownload
from autograder.teaching.roster.student_ids import StudentIds
from autograder.teaching.roster.tables import Columns, Row, UserTable


@dataclass(frozen=True)
class Caveat:
    """What an importer makes of one student's row."""

    text: str
    is_skipped: bool = False


@dataclass(frozen=True)
class System:
    """Titles and names here are squashed: lower case, without spaces or punctuation."""

    name: str

    # The download. It is read with the assignment's name and the ids that the class is known by.
    read_download: Callable[[list[DownloadedFile], str, Collection[str]], ParsedDownload]
    # Only where its own number for a person does not last from one assignment to the next.
    student_ids: Callable[[StudentIds, str, list[HandIn]], list[str]] | None = None
    series_is_title: bool = False  # its download names the gradebook's column

    # The gradebook
    # Given a header and the usual reading of it: None unless the gradebook is this system's.
    id_columns: Callable[[Row, Columns], Columns | None] = lambda header, usual: None
    not_people: tuple[str, ...] = ()  # the names in rows that it adds
    grade_title: str = "(?!)"  # the title of a column of grades; group 1 is the assignment's name
    not_points: str = "(?!)"  # found in the title of a column that does not take points
    # The texts that may say what the column at a position is out of.
    maxima: Callable[[UserTable, int], list[str]] = lambda table, column: []
    is_per_assignment: bool = False

    # The upload
    upload_titles: tuple[str, ...] = ()  # what the importer needs, if not just names and ids
    separators: str = ""  # all that it reads, in UTF-8; if unknown, the file keeps its form
    excused: str = ""  # what its importer reads as an excuse, if anything
    always_reads_point: bool = False  # and a decimal comma only in some languages
    # Given the header, a student's row, their score and the column's maximum.
    caveat: Callable[[Row, Row, float, float | None], Caveat | None] = lambda *_: None
    upload_advice: Callable[[Row], str] = lambda header: ""

    # The feedback zip
    feedback_name: str = ""  # of a page, from its own name for the submission
    feedback_advice: str = ""
