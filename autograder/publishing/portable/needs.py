"""Work out which of the files in helpers/ a notebook can reach."""

import ast
import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from nbformat import NotebookNode

from autograder.checking.course_folder import PACKAGES
from autograder.core.folder import Course, is_litter

QUOTED = re.compile(r"""(?=["']([\w.-]+)["'])""")
PASSED_BY_NAME = re.compile(r"\b(\w+)=\1\b")  # as to helpers.ready
# A pattern such as "*.json" says where to look up a name, and is not itself a need.
SPECIFIC_PATTERN = re.compile(r"[\w.-]{3,}\*")


def notebook_modules(course: Course) -> dict[str, Path]:
    """The code of `helpers` and of the checker: each file's place, and where it is now."""
    checker = [PACKAGES / "autograder/__init__.py", *PACKAGES.glob("autograder/checking/**/*.py")]
    helpers = [path for path in _helper_files(course) if path.suffix == ".py"]
    modules = {path.relative_to(PACKAGES).as_posix(): path for path in checker}
    return modules | {path.relative_to(course.root).as_posix(): path for path in helpers}


def files_needed(course: Course, notebook: NotebookNode) -> list[Path]:
    """The data, references and explorers that the notebook names, or a helper that it uses does."""
    text = "\n".join(cell.source for cell in notebook.cells)
    names = {*QUOTED.findall(text), *PASSED_BY_NAME.findall(text)}
    names |= _strings_reached(course, set(re.findall(r"\w+", text)))
    patterns = list(filter(SPECIFIC_PATTERN.match, names))

    def is_named(path: Path) -> bool:
        below_kind = path.relative_to(course.root / "helpers").parts[1:] or [path.name]
        spellings = {path.stem, *below_kind, "/".join(below_kind)}
        matches = (fnmatchcase(name, pattern) for name in spellings for pattern in patterns)
        return bool(spellings & names) or any(matches)

    return [path for path in _helper_files(course) if path.suffix != ".py" and is_named(path)]


def _helper_files(course: Course) -> list[Path]:
    helpers = course.root / "helpers"
    return [
        path
        for path in sorted(helpers.rglob("*"), key=Path.as_posix)
        if path.is_file() and not any(map(is_litter, path.relative_to(helpers).parts))
        if path.parent != helpers / "practice"  # the site's questions, which no notebook reads
    ]


def _strings_reached(course: Course, words: set[str]) -> set[str]:
    """Follow the words through the helpers' top-level definitions, and collect their strings."""
    definitions = defaultdict(list)
    for module in (course.root / "helpers").glob("*.py"):
        for name, used, strings in _definitions(module.read_bytes()):
            definitions[name].append((used, strings))
    found: set[str] = set()
    waiting = list(words)
    while waiting:
        for used, strings in definitions.pop(waiting.pop(), []):
            waiting += used
            found |= strings
    return found


@lru_cache(maxsize=64)
def _definitions(source: bytes) -> list[tuple[str, set[str], set[str]]]:
    """Each top-level name of a module, with the names and the strings in its definition."""
    found = []
    for statement in ast.parse(source).body:
        nodes = list(ast.walk(statement))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        defined = [statement.name] if hasattr(statement, "name") else _assigned(nodes)
        used |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        strings = {text for node in nodes if (text := _as_pattern(node))}
        found += [(name, used, strings) for name in defined]
    return found


def _assigned(nodes: list[ast.AST]) -> list[str]:
    return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]


def _as_pattern(node: ast.AST) -> str:
    """A string's text, with * for each field of an f-string; "" for any other node."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_as_pattern(piece) or "*" for piece in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
