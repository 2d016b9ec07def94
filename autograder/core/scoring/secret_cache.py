"""Keep what every run of `grade` would compute again: hidden cases, and the model's outputs.

The files lie beside the secret seed and are as private: students' code cannot read them, and
neither git nor a handout takes them. Deleting them is safe.
"""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256

from autograder.core.folder import Course, write_atomically

FOLDER = ".course-seed-cache"


def cached(course: Course, name: str, made_from: object, make: Callable[[], str]) -> str:
    """The text that `make` gave before, unless `made_from` has changed or the file is damaged."""

    def seal(text: bytes) -> bytes:
        return sha256(repr(made_from).encode() + text).hexdigest().encode()

    path = course.root / FOLDER / f"{name}.txt"
    with suppress(OSError):
        stored_seal, _, text = path.read_bytes().partition(b"\n")
        if stored_seal == seal(text):
            return text.decode()
    text = make().encode()
    with suppress(OSError):  # as in a read-only folder: the next run is only slower
        write_atomically(path, seal(text) + b"\n" + text, mode=0o600)
    return text.decode()
