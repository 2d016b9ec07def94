"""Run an exercise, explorer or question file, with the generators of its own course folder."""

import sys
import traceback
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

import autograder
from autograder.core.catalogue.fingerprints import fingerprint, module_file, with_imports
from autograder.core.folder import Course, CourseError

PACKAGES = ("explorers", "inputs", "questions")


class _FromText(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # Cached bytecode misses an edit made within the same second.
        return compile(Path(self.path).read_bytes(), self.path, "exec")


class _FolderFinder:
    root = Path()

    @classmethod
    def find_spec(cls, name: str, *_: object) -> ModuleSpec | None:
        file = module_file(cls.root, name) if _is_content(name) else None
        return _spec(name, file) if file else None


def _is_content(module: str) -> bool:
    return any(f"{module}.".startswith(f"autograder.{package}.") for package in PACKAGES)


def _spec(name: str, file: Path) -> ModuleSpec:
    spec = spec_from_file_location(name, file, loader=_FromText(name, str(file)))
    assert spec
    return spec


def load_content(course: Course, file: Path) -> tuple[ModuleType, str]:
    """The module, and the fingerprint of all that it is made from."""
    for name in list(filter(_is_content, sys.modules)):
        del sys.modules[name]
    for package in PACKAGES:
        vars(autograder).pop(package, None)
    _FolderFinder.root = course.root
    if _FolderFinder not in sys.meta_path:
        sys.meta_path.insert(0, _FolderFinder)
    name = f"course_content_{file.stem}"
    module = sys.modules[name] = module_from_spec(_spec(name, file))
    try:
        _FromText(name, str(file)).exec_module(module)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
        place, kind = f"{file}{''.join(lines[-1:])}", type(error).__name__
        raise CourseError(f"{place}: {kind}: {error}{advice_on(error)}") from None
    return module, fingerprint(with_imports(course.root, file))


def advice_on(error: Exception) -> str:
    """More for an author, on an error that their own code raised."""
    if isinstance(error, FileNotFoundError):
        return '\nPut a data file in source/NN_topic/, and open `exercise.data_file("NAME")`.'
    return ""
