"""Open gradebook.db, for one command at a time."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.core.folder import Course, CourseError

WAIT_SECONDS = 60  # for the formgrader, or stock nbgrader, to finish a write


@contextmanager
def open_database(course: Course, say: Callable[[str], None]) -> Iterator[sqlite3.Connection]:
    course.grades().mkdir(exist_ok=True)
    lock = FileLock(course.grades() / ".grade.lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say("Another command is using the gradebook. Waiting for it to finish.")
        lock.acquire()
    try:
        if not course.gradebook.exists():
            _create(course)
        with closing(sqlite3.connect(course.gradebook, WAIT_SECONDS, isolation_level=None)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        raise CourseError(f"{course.gradebook} cannot be used: {error}.") from None
    finally:
        lock.release()


def _create(course: Course) -> None:
    """As nbgrader would, less the seconds that it takes to run `alembic` as a program.

    Made aside and moved in, since nbgrader never finishes a gradebook that was left half made.
    """
    from alembic.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader.api import Base
    from nbgrader.dbutil import ALEMBIC_DIR
    from sqlalchemy import URL, create_engine

    with tempfile.TemporaryDirectory(prefix=".new-", dir=course.grades()) as folder:
        draft = Path(folder, "gradebook.db")
        engine = create_engine(URL.create("sqlite", database=str(draft)))
        with engine.begin() as connection:
            Base.metadata.create_all(connection)
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
        engine.dispose()
        draft.replace(course.gradebook)
