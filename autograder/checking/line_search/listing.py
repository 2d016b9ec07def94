"""The learner's functions as text with one statement a line, and edits to that text."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NamedTuple

from autograder.checking.learner_code import definition, line_text

INDENT = "    "
MODULES = ("np", "numpy", "pd", "math", "random", "np.linalg", "np.random")
COLLECTIONS = ("array", "list", "series", "table")  # among the kinds of variable


class Place(NamedTuple):
    """A line as the learner wrote it."""

    function: str
    number: int
    text: str


class Line(NamedTuple):
    code: str
    place: Place
    # Where the pieces of a statement stand that ran over several lines: (start, end, place).
    pieces: tuple[tuple[int, int, Place], ...] = ()

    @property
    def depth(self) -> int:
        return (len(self.code) - len(self.code.lstrip())) // len(INDENT)

    def saying(self, statement: str, deeper: int = 0) -> "Line":
        return Line(INDENT * (self.depth + deeper) + statement, self.place)


Lines = tuple[Line, ...]


class Span(NamedTuple):
    """New text for a stretch of one line. Columns count bytes, as the parser's do."""

    row: int
    start: int
    end: int
    text: str


@dataclass
class Edit:
    cost: float  # 1 undoes a common slip; 4 is very unlikely
    question: str  # for the learner, after the words "Line 3"
    places: tuple[Place, ...]
    lines: Lines  # the code once edited
    evident: bool = False  # the code is wrong here, whatever it is meant to compute
    span: Span | None = None
    habit: str = ""  # edits that share one are also tried all together
    other: Place | None = None  # a second line that the question names


def spliced(lines: Lines, spans: Iterable[Span]) -> Lines:
    new = list(lines)
    for row, start, end, text in sorted(spans, reverse=True):
        code = new[row].code.encode()
        new[row] = Line((code[:start] + text.encode() + code[end:]).decode(), new[row].place)
    return tuple(new)


def source_of(lines: Lines) -> str:
    return "\n".join(line.code for line in lines)


def lines_of(function: FunctionType, name: str) -> Lines | None:
    """A function without its comments, docstring, decorators and annotations."""
    code, node = function.__code__, definition(function.__code__)
    if node is None:
        return None
    tree: Any = ast.copy_location(ast.parse(f"def {name}(): pass").body[0], node)
    tree.args, tree.body = node.args, node.body
    if isinstance(node, ast.Lambda):
        tree.body = [ast.copy_location(ast.Return(node.body), node)]
    for part in ast.walk(tree):
        if isinstance(part, ast.arg):
            part.annotation = None
        elif isinstance(part, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(part):
            part.body = part.body[1:] or [ast.copy_location(ast.Pass(), part)]
    texts = [text for text in ast.unparse(tree).split("\n") if text]

    def place(number: int) -> Place:
        return Place(code.co_name, number, line_text(code, number))

    numbers: dict[int, int] = {}
    pieces: dict[int, list[tuple[int, int, Place]]] = {}
    tidy: Any = ast.parse("\n".join(texts)).body[0]
    pairs: Iterable[tuple[Any, Any]] = zip(ast.walk(tree), ast.walk(tidy))
    for old, new in pairs:
        if isinstance(old, ast.stmt | ast.ExceptHandler):
            numbers[new.lineno] = old.lineno
        elif isinstance(old, ast.expr) and old.lineno != numbers.get(new.lineno):
            piece = (new.col_offset, new.end_col_offset, place(old.lineno))
            pieces.setdefault(new.lineno, []).append(piece)
    lines, number = [], node.lineno
    for row, text in enumerate(texts, start=1):
        number = numbers.get(row, number)  # an `else:` has no node of its own
        lines.append(Line(text, place(number), tuple(pieces.get(row, ()))))
    return tuple(lines)


class Listing:
    """Parsed lines, with what a run showed of them: the rows reached and each variable's kind."""

    def __init__(
        self, lines: Lines, reached: set[int], kinds: dict[str, str], forms: dict[str, set[str]]
    ) -> None:
        self.lines, self.reached, self.kinds, self.forms = lines, reached, kinds, forms
        self.keys: list[Any] = []  # of the dicts and tables that the answer is given
        seen = [form for some in forms.values() for form in some]
        self.has_tables = any(form.startswith(("2-D", "3-D", "DataFrame")) for form in seen)
        self.has_pandas = "Series" in seen or "DataFrame" in seen
        self.tree = ast.parse(source_of(lines))
        self.nodes: list[Any] = list(ast.walk(self.tree))
        self.parent: dict[ast.AST, Any] = {
            child: node for node in self.nodes for child in ast.iter_child_nodes(node)
        }

        self.reads = Counter(
            n.id for n in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)
        )
        loops = [node for node in self.nodes if isinstance(node, ast.For | ast.comprehension)]
        self.counters = {name for loop in loops for name in names_in(loop.target, ast.Store)}
        self.scopes = {function: _first_lines(function) for function in self.tree.body}

    def variables(self, node: ast.AST) -> dict[str, int]:
        """Those of the function that holds a node, each with the first line that sets it."""
        return self.scopes[list(self.around(node, ast.FunctionDef))[-1]]

    def at_hand(self, node: Any) -> list[str]:
        """The variables that may have a value there: all through a loop, if it sets them."""
        end = max([node.lineno - 1, *(loop.end_lineno for loop in self.loops_around(node))])
        return [
            name
            for name, line in self.variables(node).items()
            if line <= end or (line == node.lineno and name in self.counters)
        ]

    def statements(self) -> Iterator[tuple[list[Any], int]]:
        """Each statement inside a function, as its block and its position in that."""
        for owner in self.nodes[1:]:
            for block in (getattr(owner, "body", None), getattr(owner, "orelse", None)):
                if isinstance(block, list):
                    yield from ((block, at) for at in range(len(block)))

    def line(self, node: Any) -> Line:
        return self.lines[int(node.lineno) - 1]

    def owner(self, call: Any) -> Any:
        """`x` in `x.mean()`, and None in `np.mean(x)`."""
        owner = getattr(getattr(call, "func", None), "value", None)
        return owner if owner and self.text(owner) not in MODULES else None

    def subject(self, call: Any) -> Any:
        """What a call works on: `x` in both of those."""
        return self.owner(call) or (
            call.args[0] if isinstance(call, ast.Call) and call.args else None
        )

    def applied(self, call: Any, text: str) -> str:
        """A call's text with another subject."""
        code, subject = self.line(call).code.encode(), self.subject(call)
        before, after = (
            code[call.col_offset : subject.col_offset],
            code[subject.end_col_offset : call.end_col_offset],
        )
        return f"{before.decode()}({text}){after.decode()}"

    def is_called(self, node: ast.AST) -> bool:
        return getattr(self.parent[node], "func", None) is node

    def text(self, node: Any) -> str:
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        return self.lines[node.lineno - 1].code.encode()[node.col_offset : end].decode()

    def quoted(self, node: Any) -> str:
        text = self.text(node)
        return f"`{text if len(text) <= 44 else text[:40] + ' ...'}`"

    def kind(self, node: Any) -> str:
        """Such as "number" or "array"; empty unless the node is a variable that got a value."""
        return self.kinds.get(node.id, "") if isinstance(node, ast.Name) else ""

    def around(self, node: ast.AST, *types: type) -> Iterator[Any]:
        """The nodes of these types that enclose one, innermost first."""
        while node in self.parent:
            node = self.parent[node]
            if isinstance(node, types):
                yield node

    def loops_around(self, node: ast.AST) -> list[Any]:
        return list(self.around(node, ast.For, ast.While))

    def place(self, node: Any) -> Place:
        line, columns = self.lines[node.lineno - 1], (node.col_offset, node.end_col_offset)
        return next((place for *at, place in line.pieces if tuple(at) == columns), line.place)

    def replace(
        self,
        node: Any,
        text: str,
        cost: float,
        question: str,
        evident: bool = False,
        habit: str = "",
    ) -> Edit:
        """Put `text` in the place of an expression or of a statement of one line."""
        if isinstance(node, ast.expr) and not isinstance(node, ast.Slice | ast.Tuple):
            text = f"({text})"
        span = Span(node.lineno - 1, node.col_offset, node.end_col_offset, text)
        lines = spliced(self.lines, [span])
        return Edit(cost, question, (self.place(node),), lines, evident, span, habit)


def _first_lines(function: ast.AST) -> dict[str, int]:
    first: dict[str, int] = {}
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            first[node.arg] = min(first.get(node.arg, node.lineno), node.lineno)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            first[node.id] = min(first.get(node.id, node.lineno), node.lineno)
    return first


def names_in(node: ast.AST, context: type = ast.Load) -> list[str]:
    found = (n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context))
    return list(dict.fromkeys(name.id for name in found))


def called(node: Any) -> str:
    """The last name of what a call calls: "mean" for `np.mean(x)` and for `x.mean()`."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", getattr(function, "id", "")))
