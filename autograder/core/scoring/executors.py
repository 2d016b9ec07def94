"""Where submissions are graded: on this machine's cores, or on the workers of a Dask scheduler."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice
from multiprocessing.process import BaseProcess
from typing import Protocol

from autograder.core.folder import CourseError
from autograder.core.sandbox.confinement import risks
from autograder.core.sandbox.launcher import CAN_FORK
from autograder.core.scoring.containment import require_containment
from autograder.core.scoring.criteria import Criteria
from autograder.core.scoring.proof import prove
from autograder.core.scoring.results import Graded
from autograder.core.scoring.submission import grade_submission
from autograder.core.submissions.folders import Files

Job = tuple[str, Files]  # a student, and their files


class Executor(Protocol):
    def risks(self, allow: Collection[str]) -> list[str]:
        """What to tell the instructor about these values of --allow."""

    def grade(
        self,
        criteria: Criteria,
        jobs: Iterable[Job],
        run_all: bool,
        is_own_code: Callable[[], bool] = ...,
    ) -> Iterator[tuple[str, Graded]]:
        """In the order in which they finish. Takes only a few jobs ahead, to spare memory.

        Where the sandbox does not hold, it stops, unless all the jobs are the course's own code.
        """

    def close(self) -> None: ...


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 61)  # Windows can wait on no more


class LocalExecutor:
    def __init__(self, processes: int) -> None:
        self.processes = processes
        self.pool: ProcessPoolExecutor | None = None
        self.others: set[BaseProcess] = set()  # child processes that are not workers
        self.is_busy = False

    def risks(self, allow: Collection[str]) -> list[str]:
        return risks(allow)

    def grade(
        self,
        criteria: Criteria,
        jobs: Iterable[Job],
        run_all: bool,
        is_own_code: Callable[[], bool] = lambda: False,
    ) -> Iterator[tuple[str, Graded]]:
        require_containment(criteria, is_own_code)
        context = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
        self.pool = ProcessPoolExecutor(self.processes, context, _start_worker, (criteria,))
        gc.freeze()  # or each fork would copy every page that the collector visits
        self.others = set(multiprocessing.active_children())
        proof = self.pool.submit(_prove)  # forks the workers, before the progress bar's thread
        gc.unfreeze()
        self.is_busy = True
        return self._results(self.pool, iter(jobs), run_all, proof)

    def _results(
        self, pool: ProcessPoolExecutor, jobs: Iterator[Job], run_all: bool, proof: Future[None]
    ) -> Iterator[tuple[str, Graded]]:
        running: dict[Future[Graded], str] = {}
        with _reporting_deaths():
            while True:
                for student, files in islice(jobs, 2 * self.processes + 2 - len(running)):
                    running[pool.submit(_grade, files, run_all)] = student
                proof.result()  # students run beside the self-test, but count only if it passes
                if not running:
                    self.is_busy = False
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()

    def close(self) -> None:
        if self.pool:
            if self.is_busy:  # stopped early: what the workers still hold is of no use
                for worker in set(multiprocessing.active_children()) - self.others:
                    worker.kill()
            self.pool.shutdown(cancel_futures=True)


@contextmanager
def _reporting_deaths() -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool:
        raise CourseError(
            "A grading process was killed. Run the command again to continue."
        ) from None


_criteria: Criteria


def _start_worker(criteria: Criteria) -> None:
    global _criteria
    _criteria = criteria
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _prove() -> None:
    prove(_criteria)


def _grade(files: Files, run_all: bool) -> Graded:
    return grade_submission(_criteria, files, run_all)
