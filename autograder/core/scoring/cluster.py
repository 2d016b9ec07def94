"""Grade on the workers of a Dask scheduler. They need this package, and no course folder."""

import pickle
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import Any
from uuid import uuid4

from autograder.core.folder import CourseError
from autograder.core.sandbox.confinement import risks
from autograder.core.sandbox.launcher import SandboxError
from autograder.core.scoring.containment import require_containment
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
                '--scheduler needs Dask. Run `pip install ".[dask]"` in the course folder.'
            ) from None
        self.dask = distributed
        try:
            self.client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError):
            raise CourseError(f"No Dask scheduler answers at {address}.") from None
        try:
            self.client.wait_for_workers(1, timeout=PATIENCE)
            self.client.run(rules_digest)
        except Exception as error:
            self.close()
            raise CourseError(
                f"The scheduler at {address} has no worker with this course installed: {error}"
            ) from None

    def risks(self, allow: Collection[str]) -> list[str]:
        return sorted({line for lines in self.client.run(risks, allow).values() for line in lines})

    def grade(
        self,
        criteria: Criteria,
        jobs: Iterable[Job],
        run_all: bool,
        is_own_code: Callable[[], bool] = lambda: False,
    ) -> Iterator[tuple[str, Graded]]:
        # A task and not scattered data, so that it is made again if its worker dies.
        shared = self.client.submit(pickle.loads, pickle.dumps(criteria), pure=False)
        rules, is_own = rules_digest(), is_own_code()
        workers = self.client.nthreads()
        self.client.gather(
            [
                self.client.submit(_prove, shared, rules, is_own, workers=[w], pure=False)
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
                task = (shared, pickle.dumps(files), run_all, rules, is_own)
                running.add(self.client.submit(_grade, *task, key=key))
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
            raise CourseError(
                "The scheduler was lost. Run the command again to continue."
            ) from None

    def close(self) -> None:
        self.client.close()


def _prove(criteria: Criteria, rules: str, is_own_code: bool) -> None:
    """Workers may join at any time, so each task checks its own."""
    if rules_digest() != rules:
        raise SandboxError("a Dask worker has another version of the course installed")
    require_containment(criteria, lambda: is_own_code)
    prove(criteria)


def _grade(criteria: Criteria, files: bytes, run_all: bool, rules: str, is_own: bool) -> Graded:
    _prove(criteria, rules, is_own)
    return grade_submission(criteria, pickle.loads(files), run_all)
