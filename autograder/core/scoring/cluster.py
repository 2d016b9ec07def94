"""Grade on the workers of a Dask scheduler. They need this package, and no course folder."""

import pickle
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any
from uuid import uuid4

from autograder.core.folder import CourseError
from autograder.core.sandbox.confinement import unprotected
from autograder.core.sandbox.launcher import SandboxError
from autograder.core.scoring.criteria import Criteria, rules_digest
from autograder.core.scoring.executors import Job
from autograder.core.scoring.proof import prove
from autograder.core.scoring.results import Graded
from autograder.core.scoring.submission import grade_submission, unreadable

PATIENCE = 20  # seconds, for the scheduler to answer and for its first worker


class DaskExecutor:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise CourseError(
                '--scheduler needs Dask: run `pip install ".[dask]"` in the course folder.'
            ) from None
        self.dask = distributed
        try:
            self.client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError):
            raise CourseError(f"No Dask scheduler answers at {address}.") from None
        try:
            self.client.wait_for_workers(1, timeout=PATIENCE)
            self.gaps = sorted(
                {gap for gaps in self.client.run(unprotected).values() for gap in gaps}
            )
        except Exception as error:
            self.close()
            raise CourseError(
                f"The scheduler at {address} has no worker with this course installed: {error}"
            ) from None

    def unprotected(self) -> list[str]:
        return self.gaps

    def grade(
        self, criteria: Criteria, jobs: Iterable[Job], run_all: bool
    ) -> Iterator[tuple[str, Graded]]:
        # A task and not scattered data, so that it is made again if its worker dies.
        shared = self.client.submit(pickle.loads, pickle.dumps(criteria), pure=False)
        settings = (run_all, rules_digest(), self.gaps)
        workers = self.client.nthreads()
        self.client.gather(
            [
                self.client.submit(_prove, shared, *settings[1:], workers=[w], pure=False)
                for w in workers
            ]
        )
        waiting, students, running = (
            iter(jobs),
            dict[str, str](),
            self.dask.as_completed(loop=self.client.loop),
        )
        ahead = 2 * sum(workers.values()) + 2
        while True:
            for student, files in islice(waiting, ahead - len(students)):
                key = f"grade-{uuid4().hex}"
                students[key] = student
                running.add(
                    self.client.submit(_grade, shared, pickle.dumps(files), *settings, key=key)
                )
            if not students:
                return
            future = next(running)
            yield students.pop(future.key), self._result(criteria, future)

    def _result(self, criteria: Criteria, future: Any) -> Graded:
        try:
            return future.result()
        except self.dask.KilledWorker:
            return unreadable(
                criteria, ["Every worker that took this submission died."], retry=True
            )
        except (OSError, self.dask.CancelledError):
            raise CourseError("The scheduler was lost. Run again to go on.") from None

    def close(self) -> None:
        self.client.close()


def _prove(criteria: Criteria, rules: str, gaps: list[str]) -> None:
    """Workers may join at any time, so each task checks its own."""
    if rules_digest() != rules:
        raise SandboxError("a Dask worker has another version of the course installed")
    if set(unprotected()) - set(gaps):
        raise SandboxError("a Dask worker that joined later cannot contain student code")
    prove(criteria)


def _grade(criteria: Criteria, files: bytes, run_all: bool, rules: str, gaps: list[str]) -> Graded:
    _prove(criteria, rules, gaps)
    return grade_submission(criteria, pickle.loads(files), run_all)
