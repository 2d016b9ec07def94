"""Load the libraries once, then fork a clean process for each notebook.

This process is started afresh with a bare environment, and is only ever sent pipes. So a fork
inherits nothing of the grader's, or of an earlier student's.
"""

import io
import os
import signal
import socket
import statistics  # noqa: F401  (many answers use it)
import tempfile
from contextlib import suppress

import pandas as pd

from autograder.core.sandbox.confinement import Confinement
from autograder.core.sandbox.libraries import Library, speed_up_inspect
from autograder.core.sandbox.server import Server
from autograder.core.sandbox.shell import Shell


def main(control: str, *private: str) -> None:
    """`control` is a socket's number, or "-" to serve one notebook on stdin and stdout."""
    incoming, outgoing = os.dup(0), os.dup(1)
    _silence(0, 1)
    speed_up_inspect()  # first, or the server would take it for a student's rebinding
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        server, confinement = Server(Shell.start(folder)), Confinement(list(private))
    if control == "-":
        Library.PYPLOT.load()
        _silence(2)
        server.serve(confinement, incoming, outgoing)
        return
    pd.read_csv(io.StringIO("a\n1"))  # pandas imports its parsers on first use
    server.shell.run_cell("pass")
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(fileno=int(control)) as graders, suppress(ConnectionError):
        while (message := socket.recv_fds(graders, 1, 1))[0]:
            asked, connections = message[:2]
            if not connections:
                Library(asked).load()
                continue
            if os.fork() == 0:
                try:
                    graders.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    _serve_grader(connections[0], server, confinement)
                finally:
                    os._exit(0)
            os.close(connections[0])


def _serve_grader(connection: int, server: Server, confinement: Confinement) -> None:
    """In a copy of the zygote that one worker has to itself."""
    with socket.socket(fileno=connection) as grader, suppress(ConnectionError):
        while pipes := socket.recv_fds(grader, 1, 2)[1]:
            if (child := os.fork()) == 0:
                try:
                    grader.close()
                    os.setsid()
                    _silence(2)
                    server.serve(confinement, *pipes)
                finally:
                    os._exit(1)
            for pipe in pipes:
                os.close(pipe)
            _supervise(child, grader)


def _supervise(child: int, grader: socket.socket) -> None:
    """End the child when the grader has finished with it, or has died."""
    try:
        grader.sendall(child.to_bytes(4))
        grader.recv(1)
    finally:
        os.kill(child, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
        os.waitpid(child, 0)
    grader.sendall(b".")


def _silence(*streams: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in streams:
        os.dup2(nowhere, stream)
    os.close(nowhere)
