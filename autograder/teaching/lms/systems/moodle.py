"""Moodle: NAME_PARTICIPANT_assignsubmission_file/FILE, and a worksheet for each assignment."""

from collections import Counter
from collections.abc import Collection

from autograder.teaching.lms.archives import DownloadedFile
from autograder.teaching.lms.hand_ins import HandIn, ParsedDownload, fitting_names
from autograder.teaching.lms.system import Caveat, System
from autograder.teaching.roster.matches import Person, words
from autograder.teaching.roster.student_ids import StudentIds, safe_id
from autograder.teaching.roster.tables import Columns, Row


def _read_download(
    entries: list[DownloadedFile], assignment: str, known_ids: Collection[str]
) -> ParsedDownload:
    # The team of those who are in no group has no number.
    pattern = (
        r"(?P<who>(?P<name>.+?)(?:_(?P<number>\d+))?)_assignsubmission_[a-z]+(?:_(?P<file>.*))?"
    )
    attempts: dict[str, HandIn] = {}
    for found, own, entry in fitting_names(entries, pattern):
        if own:
            number = found["number"] or "0"
            person = Person(found["name"], ids={"participant": number})
            attempt = HandIn(number, person.name, person, [], series=number, source=found["who"])
            attempts.setdefault(attempt.source, attempt).files.append((own, entry))
    # Under blind marking everyone is "Participant", in the site's language.
    names = {attempt.preferred_id for attempt in attempts.values()}
    if names == {"Participant"} or (len(names) == 1 < len(attempts) and " " not in min(names)):
        for attempt in attempts.values():
            attempt.person.name = ""
    return ParsedDownload(list(attempts.values()))


def _student_ids(ids: StudentIds, assignment: str, attempts: list[HandIn]) -> list[str]:
    """Only the name lasts from one assignment to the next; namesakes need the number as well."""
    prefix, students = f"moodle:{assignment}:", []
    in_class = Counter(attempt.person.name for attempt in attempts)
    on_roster = Counter(tuple(sorted(words(person.name))) for person in ids.roster)
    for attempt in attempts:
        name, key = attempt.person.name, f"{prefix}{attempt.key}:{attempt.person.name}"
        by_name = ids.given.get(f"moodle:{name}")
        has_namesake = max(in_class[name], on_roster[tuple(sorted(words(name)))]) > 1 or any(
            other.endswith(f":{name}") and (student != by_name or other.startswith(prefix))
            for other, student in ids.given.items()
        )
        if name and not has_namesake and key not in ids.given:
            ids.given[key] = ids.id_for(f"moodle:{name}", name)
        numbered = f"{safe_id(attempt.preferred_id).lower() or 'student'}-{attempt.key}"
        students.append(ids.id_for(key, numbered))
    return students


def _id_columns(header: Row, usual: Columns) -> Columns | None:
    if {"identifier", "grade"} <= set(header.titles):
        others = {kind: at for kind, at in usual.items() if kind != "label"}
        return others | {"participant": header.titles.index("identifier")}
    return None


def _caveat(header: Row, row: Row, score: float, maximum: float | None) -> Caveat | None:
    if "scale" in header.titles:
        return Caveat("the assignment is graded on a scale, so Moodle would skip points", True)
    if row.under(header, "gradecanbechanged").lower() == "no":
        return Caveat("the grade is locked in Moodle", True)
    if maximum and score > maximum:
        return Caveat(f"Moodle would skip {score:g}, which is above its maximum", True)
    status = row.under(header, "status")
    if status.lower().startswith(("draft", "reopened", "no submission")):
        return Caveat(f'filled in, although the status in Moodle is "{status}"')
    return None


def _upload_advice(header: Row) -> str:
    if "lastmodifiedgrade" not in header.titles:
        return 'Warning: Moodle refuses a worksheet without the column "Last modified (grade)".'
    return (
        "Upload it with Moodle set to English, since it matches titles in your language. It skips "
        "rows graded since the worksheet was made, unless you allow it to override newer records."
    )


LMS = System(
    "Moodle",
    _read_download,
    student_ids=_student_ids,
    id_columns=_id_columns,
    grade_title="(Grade)",
    not_points="^(?!Grade$)",
    maxima=lambda table, column: [row.under(table.header, "maximumgrade") for row in table.rows],
    is_per_assignment=True,
    # Not "Feedback comments": a blank cell there erases a comment.
    upload_titles=("identifier", "fullname", "maximumgrade", "lastmodifiedgrade"),
    separators=",",
    always_reads_point=True,
    caveat=_caveat,
    upload_advice=_upload_advice,
    feedback_name="{}_assignsubmission_file_/feedback.html",
    feedback_advice='upload it with "Upload multiple feedback files in a zip".',
)

# The export of a whole course's grades. Its importer lets the instructor map the columns.
COURSE_GRADES = System(
    "Moodle",
    _read_download,
    id_columns=lambda header, usual: (
        usual if "lastdownloadedfromthiscourse" in header.titles else None
    ),
    grade_title=r"(.+?)\s*\(Real\)",
    not_points=r"^(?!.*\(Real\))",
    separators=",",
    always_reads_point=True,
    upload_advice=lambda header: "Import it under Grades, and map each column to its grade item.",
)
