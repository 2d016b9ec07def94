"""A notebook's state in a contained process, which is rebuilt after a hang or a crash."""

from collections.abc import Mapping
from contextlib import ExitStack

from autograder.checking.symptoms import Symptom
from autograder.core.sandbox.limits import Limits
from autograder.core.sandbox.process import Process, Stopped, contained_process
from autograder.core.sandbox.requests import Reply, Request, RunCode


class Session:
    def __init__(
        self, files: Mapping[str, bytes], limits: Limits, private: tuple[str, ...]
    ) -> None:
        self.files, self.limits, self.private = files, limits, private
        self.history: list[RunCode] = []  # what made the present state
        self.seconds_left = limits.total_seconds
        self._process: Process | None = None
        self._stack = ExitStack()

    def run(self, request: RunCode) -> Reply:
        """Like `ask`, for a request that changes the state. What ran before a stop still counts."""
        try:
            reply = self.ask(request)
        except Stopped as stop:
            self.history += stop.what_ran(request)
            raise
        self.history.append(request)
        return reply

    def ask(self, request: Request) -> Reply:
        """Raises Stopped. The next request then finds the state as it was before this one."""
        try:
            return self._ask_once(request)
        except Stopped as stop:
            if stop.symptom != Symptom.CRASH:
                raise
        # The system may have killed it, short of memory. A crash counts only if it recurs.
        return self._ask_once(request)

    def _ask_once(self, request: Request) -> Reply:
        while self._process is None:
            self._restore()
        return self._send(request)

    def close(self) -> None:
        self._process = None
        self._stack.close()

    def _restore(self) -> None:
        if self.seconds_left <= 0:
            raise Stopped(Symptom.OUT_OF_TIME)
        contained = contained_process(self.files, self.limits, self.private)
        self._process = self._stack.enter_context(contained)
        for position, request in enumerate(self.history):
            try:
                self._send(request)
            except Stopped as stop:  # it ran the first time, so it depends on chance
                self.history[position : position + 1] = stop.what_ran(request)
                return

    def _send(self, request: Request) -> Reply:
        assert self._process
        watchdog = self._process.watchdog
        before = watchdog.used
        seconds = request.get("seconds") or min(self.limits.seconds, self.seconds_left)
        try:
            return self._process.ask(request, seconds)
        except Stopped:
            self.close()
            self.seconds_left -= 0.1  # so that a notebook of crashes comes to an end too
            raise
        finally:
            self.seconds_left -= watchdog.used - before
