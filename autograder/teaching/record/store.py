"""The facts as rows of gradebook.db, beside nbgrader's own tables."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any

from autograder.core.folder import CourseError
from autograder.core.scorecard.records import RubricLine
from autograder.teaching.record.facts import AttemptResult, Fact, Kind
from autograder.teaching.roster.matches import Person

VERSION = 3
SCHEMA = (
    """CREATE TABLE course_fact (
        serial INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, assignment TEXT NOT NULL,
        student TEXT NOT NULL, source TEXT NOT NULL, recorded TEXT NOT NULL,
        body TEXT NOT NULL, detail TEXT)""",
    "CREATE INDEX course_fact_by_kind ON course_fact (kind, assignment)",
    # What was last seen outside the record, so that a change there is noticed.
    "CREATE TABLE course_memo (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    f"INSERT INTO course_memo VALUES ('version', '{VERSION}')",
)
COLUMNS = ("serial", "assignment", "student", "source", "recorded")
KINDS = Fact.__subclasses__()  # their names and their fields are the stored format
IN_BODY = {
    kind: [each.name for each in fields(kind) if each.name not in (*COLUMNS, "detail")]
    for kind in KINDS
}


def has_table(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone())


class Record:
    """A fact that is added counts at once, and is written when the next transaction ends."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db, self.is_new = db, not has_table(db, "course_fact")
        self._unsaved: list[Fact] = []
        self._loaded: dict[tuple[type, str | None], list[Any]] = {}
        self.last_serial = self.erasures = 0
        if not self.is_new:
            if self.memo("version") > VERSION:
                raise CourseError(
                    "A later release wrote gradebook.db. Upgrade this copy to open it."
                )
            used = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'course_fact'")
            self.last_serial = max((serial for (serial,) in used), default=0)

    def of(self, kind: type[Kind], assignment: str | None = None) -> list[Kind]:
        if (kind, assignment) not in self._loaded and (kind, None) in self._loaded:
            everything = self._loaded[kind, None]
            self._loaded[kind, assignment] = [f for f in everything if f.assignment == assignment]
        if (kind, assignment) not in self._loaded:
            unsaved = [
                f for f in self._unsaved if type(f) is kind and assignment in (None, f.assignment)
            ]
            self._loaded[kind, assignment] = [*self._stored(kind, assignment), *unsaved]
        return self._loaded[kind, assignment]

    def _stored(self, kind: type[Kind], assignment: str | None) -> list[Kind]:
        if self.is_new:
            return []
        query = f"SELECT body, detail, {', '.join(COLUMNS)} FROM course_fact WHERE kind = ?1"
        if assignment is None:
            rows = self.db.execute(f"{query} ORDER BY serial", [kind.__name__])
        else:
            query += " AND assignment = ?2 ORDER BY serial"
            rows = self.db.execute(query, [kind.__name__, assignment])
        return [_fact(kind, *row) for row in rows]

    def add(self, fact: Kind) -> Kind:
        self.last_serial += 1
        fact.serial, fact.recorded = self.last_serial, f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        self._unsaved.append(fact)
        for scope in (None, fact.assignment):
            if (type(fact), scope) in self._loaded:
                self._loaded[type(fact), scope].append(fact)
        return fact

    def unload(self, assignment: str) -> None:
        """Frees the memory that one assignment's results take."""
        self._loaded = {key: facts for key, facts in self._loaded.items() if key[1] != assignment}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """A command that fails or is killed has written all of this, or none of it."""
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            if self.is_new:
                for statement in SCHEMA:
                    self.db.execute(statement)
                self.is_new = False
            yield
            self._write(self._unsaved)
            self._unsaved = []

    def save(self) -> None:
        if self._unsaved:
            with self.transaction():
                pass

    def erase(self, gone: Iterable[Fact], rewritten: Iterable[Fact] = ()) -> None:
        """The one exception to "never changed", for erasing a student. Needs a transaction."""
        self._write(rewritten)
        self.db.executemany("DELETE FROM course_fact WHERE serial = ?", [[f.serial] for f in gone])
        self._loaded.clear()
        self.erasures += 1

    def compact(self) -> None:
        """Deleted rows stay in the file's free pages until this."""
        self.db.execute("VACUUM")

    def _write(self, facts: Iterable[Fact]) -> None:
        names = ", ".join(("kind", "body", "detail", *COLUMNS))
        statement = f"INSERT OR REPLACE INTO course_fact ({names}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self.db.executemany(statement, map(_row, facts))

    def memo(self, name: str) -> Any:
        row = self.db.execute("SELECT value FROM course_memo WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else {}

    def keep_memo(self, name: str, value: object) -> None:
        self.db.execute(
            "INSERT INTO course_memo VALUES (?1, ?2) "
            "ON CONFLICT (name) DO UPDATE SET value = ?2 WHERE value != ?2",
            [name, json.dumps(value)],
        )

    def memo_names(self) -> list[str]:
        return [name for (name,) in self.db.execute("SELECT name FROM course_memo")]


def _row(fact: Fact) -> list[Any]:
    body = json.dumps({name: getattr(fact, name) for name in IN_BODY[type(fact)]}, default=vars)
    detail = fact.detail if isinstance(fact, AttemptResult) else None
    # A file's name may hold bytes that are no text, which SQLite would refuse.
    source = fact.source.encode(errors="replace").decode()
    columns = [fact.serial, fact.assignment, fact.student, source, fact.recorded]
    return [type(fact).__name__, body, detail, *columns]


def _fact(kind: type[Kind], body: str, detail: str | None, *columns: Any) -> Kind:
    values = json.loads(body)
    values.update(zip(COLUMNS, columns))
    if detail:
        values["detail"] = detail
    if "person" in values:
        values["person"] = Person(**values["person"])
    if "ticks" in values:
        values["ticks"] = [RubricLine(**line) for line in values["ticks"]]
    return kind(**values)
