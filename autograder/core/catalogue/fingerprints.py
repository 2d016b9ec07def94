"""What a built file was made from, as a hash that follows imports and ignores comments."""

import ast
import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

from autograder.core.folder import is_litter

# The checker is left out: it judges an exercise, and is no part of it.
FOLLOWED = re.compile(r"autograder\.(inputs|explorers|questions)\b|helpers\b")


def fingerprint(paths: Iterable[Path]) -> str:
    """The same whatever the line endings, the comments and the version of Python."""
    contents = (_meaning(path.suffix, path.read_bytes()) for path in paths)
    return sha256(b"\0".join(contents)).hexdigest()[:16]


@cache
def _meaning(suffix: str, content: bytes) -> bytes:
    content = content.replace(b"\r\n", b"\n")
    if suffix != ".py":
        return sha256(content).digest()
    lines = content.decode().split("\n")
    for token in tokenize.tokenize(io.BytesIO(content).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column].rstrip() or "#"
    return "\n".join(line for line in lines if line != "#").encode()


def module_file(root: Path, name: str) -> Path | None:
    path = root.joinpath(*name.split("."))
    return next(filter(Path.is_file, [path.with_suffix(".py"), path / "__init__.py"]), None)


def with_imports(root: Path, source: Path) -> list[Path]:
    """`source`, the course's modules that it imports at any remove, and the data that they use."""
    found, texts = [source], set[str]()
    for path in found:
        modules, named = _mentions(".".join(path.parent.relative_to(root).parts), path.read_bytes())
        files = (module_file(root, name) for name in modules if FOLLOWED.match(name))
        found += [file for file in dict.fromkeys(files) if file and file not in found]
        texts |= named
    data = [*root.glob("helpers/data/*"), *root.glob("autograder/inputs/*.*")]
    named_data = [p for p in data if p.suffix != ".py" and {p.stem, p.name} & texts]
    return found + sorted([*named_data, *_assignments_data(root, source)], key=Path.as_posix)


def _assignments_data(root: Path, source: Path) -> Iterator[Path]:
    """All that `exercise.data_file` can reach."""
    if source.parent.parent == root / "autograder" / "exercises":
        for path in (root / "source" / source.parent.name).rglob("*"):
            is_data = path.is_file() and path.suffix != ".ipynb"
            if is_data and not any(map(is_litter, path.relative_to(root).parts)):
                yield path


@cache
def _mentions(package: str, content: bytes) -> tuple[list[str], set[str]]:
    nodes = list(ast.walk(ast.parse(content)))
    texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    return [name for node in nodes for name in _imported(node, package)], texts


def _imported(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = ".".join(filter(None, [package if node.level else "", node.module]))
        yield from [module, *(f"{module}.{alias.name}" for alias in node.names)]
