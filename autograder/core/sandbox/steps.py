"""Number a cell's statements, so that one which hangs, or is refused, costs only itself.

Each statement outside a function reports its number when it first begins. After a hang or a crash
the cell is run again in a new process, up to the last number that it reported.
"""

import ast
import builtins
import errno
import socket
import sys
from collections.abc import Callable
from typing import Literal

NAME = "__course_steps__"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
REFUSALS = (errno.EPERM, errno.EACCES, errno.ENOSYS)
GUARD = f"try: pass\nexcept {NAME}.Error:\n if not {NAME}.excuses(): raise"
OPTIONAL = f"try: pass\nexcept {NAME}.FileError:\n if {NAME}.is_out_of_room(): raise"
OUT_OF_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
# The errors that a cell goes on after: none, the sandbox's refusals, or also those that come from
# not being on the student's own computer.
Excused = Literal["nothing", "refusals", "absences"]


class Halt(BaseException):
    """The cell has reached the statement that it did not survive."""


class Steps(ast.NodeTransformer):
    Error, FileError = Exception, OSError

    def __init__(self) -> None:
        self.report: Callable[[int], object] = lambda number: None
        self.students_cells: set[str] = set()  # the file names that their code has in a traceback
        self._spoilt: set[str] = set()  # variables that a refused statement should have set
        self.begin(None, "nothing")
        vars(builtins)[NAME] = self

    def begin(self, stop_at: int | None, excused: Excused) -> None:
        self._stop_at, self._excused, self._has_halted = stop_at, excused, False
        self._statements: list[ast.stmt] = []
        self._begun: set[int] = set()
        self._current: ast.stmt = ast.Pass()

    def visit_Module(self, node: ast.Module) -> ast.Module:
        if self._excused == "absences":
            _OptionalSaves().visit(node)
        last = node.body[-1:]  # left bare, since IPython shows its value
        node.body = [
            self._guarded(statement) if statement in self._statements and [statement] != last
            else statement
            for statement in self._numbered(node.body, is_cleanup=False)
        ]  # fmt: skip
        return node

    def _numbered(self, block: list[ast.stmt], is_cleanup: bool) -> list[ast.stmt]:
        numbered = []
        for statement in block:
            if getattr(statement, "module", "") != "__future__":
                call = f"{NAME}.reach({len(self._statements)}, {is_cleanup})"
                self._statements.append(statement)
                numbered.append(_parsed_at(call, statement))
            numbered.append(statement)
            clauses = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
            for holder in [] if isinstance(statement, DEFINITIONS) else [statement, *clauses]:
                for field in ("body", "orelse", "finalbody"):
                    if inner := getattr(holder, field, None):
                        cleans_up = is_cleanup or field == "finalbody"
                        setattr(holder, field, self._numbered(inner, cleans_up))
        return numbered

    def _guarded(self, statement: ast.stmt) -> ast.stmt:
        return statement if self._excused == "nothing" else _inside(GUARD, statement)

    def reach(self, number: int, is_cleanup: bool) -> None:
        if number not in self._begun and number < len(self._statements):
            self._begun.add(number)
            self._current = self._statements[number]
            self.report(number)
            if self._excused != "nothing":
                self.students_cells.add(sys._getframe(1).f_code.co_filename)
        # Again and again, should the cell catch it.
        if number == self._stop_at or (self._has_halted and not is_cleanup):
            self._has_halted = True
            raise Halt

    def refuse(self) -> None:
        """The statement that is running has not done what it does on the student's computer."""
        for node in ast.walk(self._current):
            if isinstance(node, ast.alias):
                self._spoilt.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._spoilt.add(node.id)

    def is_excusable(self, error: BaseException | None) -> bool:
        read = {node.id for node in ast.walk(self._current) if isinstance(node, ast.Name)}
        is_absence = isinstance(error, ImportError | OSError | EOFError)
        excusable = read & self._spoilt or (is_absence and self._excused == "absences")
        for _ in range(10):  # a library may wrap the refusal in errors of its own
            is_refusal = isinstance(error, OSError) and error.errno in REFUSALS
            excusable = excusable or is_refusal or isinstance(error, socket.gaierror)
            error = error and error.__context__
        if excusable:
            self.refuse()
        return bool(excusable)

    def excuses(self) -> bool:
        if excusable := self.is_excusable(error := sys.exception()):
            print(f"Line {self._current.lineno} was skipped: {type(error).__name__}: {error}")
        return excusable

    def is_out_of_room(self) -> bool:
        return getattr(sys.exception(), "errno", None) in OUT_OF_ROOM


class _OptionalSaves(ast.NodeTransformer):
    """A function goes on after it fails to save a file, as in a folder that only Colab has."""

    is_in_function = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self.is_in_function = self.is_in_function, True
        self.generic_visit(node)
        self.is_in_function = outer
        return node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        return node  # the student handles these errors

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return self._optional(node) if isinstance(node.value, ast.Call) else node

    def visit_With(self, node: ast.With) -> ast.AST:
        inner = (each for statement in node.body for each in ast.walk(statement))
        has_result = any(
            isinstance(each, ast.Assign | ast.AugAssign | ast.Return) for each in inner
        )
        return self.generic_visit(node) if has_result else self._optional(node)

    def _optional(self, statement: ast.stmt) -> ast.stmt:
        return _inside(OPTIONAL, statement) if self.is_in_function else statement


def _inside(try_statement: str, statement: ast.stmt) -> ast.stmt:
    guard = _parsed_at(try_statement, statement)
    assert isinstance(guard, ast.Try)
    guard.body = [statement]
    return guard


def _parsed_at(source: str, statement: ast.stmt) -> ast.stmt:
    parsed = ast.parse(source).body[0]
    for node in ast.walk(parsed):
        ast.copy_location(node, statement)
    return parsed
