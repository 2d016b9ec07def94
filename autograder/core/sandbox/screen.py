"""What a cell prints and shows, up to a limit."""

import base64
import io
import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

MOST_PICTURES = 50  # that one cell sends; the grader keeps fewer
LONGEST_COMPLAINT = 2000


class Screen:
    """The outputs of one cell, up to a limit."""

    def __init__(self, characters: int) -> None:
        self.outputs: list[dict[str, Any]] = []
        self.room, self.pictures = characters + 1, 0  # one more, so that the cut is noticed
        self.result = ""
        self.complaint = ""  # what nbgrader would take for a failure

    def complain(self, text: str) -> None:
        self.complaint = (self.complaint + text)[-LONGEST_COMPLAINT:]

    def write(self, text: str) -> None:
        if self.room > 0:
            if not self.outputs or "text" not in self.outputs[-1]:
                self.outputs.append({"text": ""})
            self.outputs[-1]["text"] += text[: self.room]
            self.room -= len(text)

    def show(self, data: dict[str, Any]) -> None:
        picture = data.get("image/png")
        if picture is None:
            self.write(f"{data.get('text/plain', '')}\n")
        elif self.pictures < MOST_PICTURES:
            self.pictures += 1
            encoded = picture if isinstance(picture, str) else base64.b64encode(picture).decode()
            self.outputs.append({"data": {"image/png": encoded}})


class Stream(io.TextIOBase):
    """One stdout or stderr for all cells, since a logger keeps the stream that it first saw."""

    encoding = "utf-8"

    def __init__(
        self, screen: Callable[[], Screen], is_students: Callable[[FrameType], bool] | None = None
    ) -> None:
        """With `is_students` it is stderr, where a write fails a test unless a student made it."""
        self._screen, self._is_students = screen, is_students

    def write(self, text: str) -> int:
        callers = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        if self._is_students and not any(map(self._is_students, callers)):
            self._screen().complain(text)
        self._screen().write(text)
        return len(text)
