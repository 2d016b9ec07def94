"""The course folder that a command acts on: its paths, and the state that is stored in it."""

import json
import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from autograder.checking.course_folder import COURSE as COURSE
from autograder.checking.course_folder import course_or_package_folder, find_course_folder

STATE_VERSION = 1
LITTER = {
    *("__macosx", ".ds_store", "thumbs.db", "desktop.ini"),
    *(".ipynb_checkpoints", ".virtual_documents", "__pycache__", ".git", ".venv"),
}


class CourseError(Exception):
    """A problem that the user can put right. The command shows the message and no traceback."""


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def here(cls) -> "Course":
        root = find_course_folder()
        if root is None:
            raise CourseError(
                f"This is not a course folder: change to one, or make one with `{COURSE} init DIR`."
            )
        return cls(root)

    @property
    def exercises(self) -> Path:
        return self.root / "autograder" / "exercises"

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    def lesson(self, name: str) -> Path:
        return self.root / "notebooks" / f"{name}.ipynb"

    def lesson_text(self, name: str) -> Path:
        return self.root / "notebooks" / "text" / f"{name}.md"

    def master(self, assignment: str) -> Path:
        return self.root / "source" / assignment / f"{assignment}.ipynb"

    def release(self, assignment: str) -> Path:
        return self.root / "release" / assignment / f"{assignment}.ipynb"

    def work(self, assignment: str) -> Path:
        return self.root / "work" / assignment / f"{assignment}.ipynb"

    def reference(self, exercise: str) -> Path:
        return self.root / "helpers" / "references" / f"{exercise}.json"

    def submission(self, assignment: str, student: str) -> Path:
        return self.root / "submitted" / student / assignment

    def autograded(self, assignment: str, student: str) -> Path:
        return self.root / "autograded" / student / assignment

    def grades(self, assignment: str = "") -> Path:
        return self.root / "grades" / assignment

    def feedback(self, assignment: str, student: str) -> Path:
        return self.grades(assignment) / "feedback" / f"{student}.html"

    def lesson_names(self) -> list[str]:
        return sorted(path.stem for path in self.root.glob("notebooks/*.ipynb"))

    def master_names(self) -> list[str]:
        return self._assignments_in("source")

    def released_assignments(self) -> list[str]:
        return self._assignments_in("release")

    def _assignments_in(self, folder: str) -> list[str]:
        names = {path.parent.name for path in self.root.glob(f"{folder}/*/*.ipynb")}
        return sorted(name for name in names if not is_litter(name))

    def assignment_named(self, text: str, among: list[str] | None = None) -> str:
        """By its name, its path, or how its name begins. By default, among those in source/."""
        known = self._assignments_in("source") if among is None else among
        name = Path(text).name.removesuffix(".ipynb")
        for start in (f"{name.zfill(2)}_", name):
            fitting = [name] if name in known else [a for a in known if a.startswith(start)]
            if len(fitting) == 1 and name:
                return fitting[0]
        raise CourseError(f"There is no assignment {text}. Choose from {', '.join(known)}.")

    def require_solutions(self, command: str) -> None:
        if not self.exercises.is_dir():
            raise CourseError(
                f"`{COURSE} {command}` needs the instructor's copy of the course, "
                "and this is a student's copy."
            )

    def secret_seed(self) -> int:
        """The seed of the hidden tests, made on first use."""
        path = self.root / ".course-seed"
        if not path.exists():
            with FileLock(self.root / ".course-seed.lock"):
                if not path.exists():
                    write_atomically(path, f"{secrets.randbits(128)}\n".encode(), mode=0o600)
        try:
            return abs(int(path.read_text(encoding="utf-8")))
        except ValueError:
            raise CourseError(
                f"{path} should hold one whole number: restore it, or delete it to draw new tests."
            ) from None


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Readers, and a run that is killed, see the old file or the new one and never half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None


def is_litter(name: str) -> bool:
    """A file or folder that an editor or an operating system leaves behind."""
    return name.lower() in LITTER or name.startswith("._")


def shown_path(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def course_files(patterns: list[str]) -> dict[Path, Path]:
    """Each file's place in a course, and where it is now."""
    root = course_or_package_folder()
    # Installed from a wheel, the two packages lie beside a folder that holds all the rest.
    rest = root if (root / "course.py").exists() else root / "before_you_fit_files"
    files = {}
    for pattern in patterns:
        base = root if pattern.startswith(("autograder", "helpers")) else rest
        for match in base.glob(pattern):
            for path in [match, *match.rglob("*")]:
                if path.is_file() and not any(map(is_litter, path.relative_to(base).parts)):
                    files[path.relative_to(base)] = path
    return files


def read_state(path: Path) -> dict[str, Any]:
    """What earlier runs remembered: a small JSON file under grades/."""
    if not path.exists():
        return {}
    try:
        state = json.loads(path.read_bytes())
        version = state.pop("version")
    except (ValueError, KeyError, TypeError, AttributeError):
        raise CourseError(f"{path} is damaged: restore it, or delete it to start afresh.") from None
    if version != STATE_VERSION:
        raise CourseError(f"{path} was written by a later release of the course: upgrade this one.")
    return state


def write_state(path: Path, state: dict[str, Any]) -> None:
    content = json.dumps({"version": STATE_VERSION, **state}, indent=1, sort_keys=True)
    write_if_changed(path, f"{content}\n".encode())


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)
