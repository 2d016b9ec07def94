"""Find out what code can really do in the sandbox, by trying it on a file and a socket of ours."""

import socket
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from autograder.core.sandbox.launcher import SandboxError
from autograder.core.sandbox.limits import Limits
from autograder.core.sandbox.process import Stopped
from autograder.core.sandbox.requests import RunCell
from autograder.core.sandbox.session import Session
from autograder.core.sandbox.steps import REFUSALS

# Each attempt, and the value of --allow that permits it.
ATTEMPTS = {"read": "files", "write": "files", "connect": "network", "start": "processes"}
# It runs as a notebook's cell does. Only a refusal counts as closed: any other error might not
# happen to a student's code.
CELL = """
import os, socket, subprocess, sys

def read():
    os.close(os.open({file!r}, os.O_RDONLY))

def write():
    os.close(os.open({file!r}, os.O_WRONLY))

def connect():
    with socket.socket() as client:
        client.connect({address!r})

def start():
    if not hasattr(os, "fork"):
        subprocess.run([sys.executable, "-I", "-S", "-c", ""])
    elif os.fork() == 0:
        os._exit(0)

def is_refused(attempt):
    try:
        attempt()
    except OSError as error:
        return error.errno in {refusals!r}
    return False

print("refused", *(each.__name__ for each in (read, write, connect, start) if is_refused(each)))
"""


def find_openings(limits: Limits, private: tuple[str, ...], folder: Path | None = None) -> set[str]:
    """Those of files, network and processes that are open. The file to try is made in `folder`."""
    with (
        tempfile.TemporaryDirectory(prefix="course-probe-", dir=folder) as place,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        file = Path(place, "probe.txt")
        file.touch()
        if limits.user_id is not None:  # or these two modes would be all that keeps that user out
            file.chmod(0o666)
            file.parent.chmod(0o755)
        source = CELL.format(file=str(file), address=listener.getsockname(), refusals=REFUSALS)
        refused = _printed_by(source, limits, private)
    return {opening for attempt, opening in ATTEMPTS.items() if attempt not in refused}


def _printed_by(source: str, limits: Limits, private: tuple[str, ...]) -> list[str]:
    roomy = replace(Limits(), allow=limits.allow, user_id=limits.user_id)
    try:
        with closing(Session({}, roomy, private)) as session:
            reply = session.ask(RunCell(do="cell", source=source, failing=[], excused="nothing"))
    except Stopped as stop:
        raise SandboxError(f"the test of the sandbox did not finish ({stop.symptom})") from None
    words = "".join(output.get("text", "") for output in reply["outputs"]).split()
    if "refused" not in words:
        raise SandboxError(f"the test of the sandbox failed ({reply['error']})")
    return words
