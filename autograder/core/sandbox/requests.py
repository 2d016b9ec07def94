"""What the grader asks of a student's process. `do` names the method of `Server` that answers."""

import base64
import pickle
from typing import Any, Literal, NotRequired, TypedDict

from autograder.core.sandbox.steps import Excused

Reply = dict[str, Any]  # untrusted, so it may hold anything


class _Request(TypedDict):
    seconds: NotRequired[float]  # a time limit of its own


class Enter(_Request):
    do: Literal["enter"]
    scratch: str
    limits: dict[str, Any]


class RunCell(_Request):
    do: Literal["cell"]
    source: str
    failing: list[str]  # exercises, so that `helpers.ready` can answer
    excused: Excused
    stop_at: NotRequired[int]  # the statement before which to stop


class RunTest(_Request):
    do: Literal["test"]
    source: str
    answers: list[str]
    constants: list[str]
    modules: list[str]
    stop_at: NotRequired[int]


class CallFunction(_Request):
    do: Literal["call"]
    function: str
    cases: str  # packed


class FindLine(_Request):
    do: Literal["locate"]
    function: str
    reference: str  # packed


RunCode = RunCell | RunTest  # these change the notebook's state
Request = Enter | RunCode | CallFunction | FindLine


def packed(value: object) -> str:
    """Pickle is quick with tables. It is safe only this way: a reply is never unpacked."""
    return base64.b64encode(pickle.dumps(value)).decode()


def unpacked(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))
