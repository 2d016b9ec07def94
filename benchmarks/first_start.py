"""Time a student's first start with empty caches: the launcher, against pip on the same pins.

Run `course benchmark first_start`, with a network. Each is timed until JupyterLab answers, so
that compiling on first import counts too.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from autograder.publishing.handout.course_copy import lay_out

PYTHON = str(Path(sys.base_prefix) / "bin" / "python3")


def with_launcher(folder: Path) -> list[str]:
    subprocess.run([PYTHON, "course.py", "--help"], cwd=folder, check=True, capture_output=True)
    return [PYTHON, "course.py"]


def with_pip(folder: Path) -> list[str]:
    subprocess.run([PYTHON, "-m", "venv", ".venv"], cwd=folder, check=True)
    pip = [".venv/bin/python", "-m", "pip", "install", "--quiet"]
    subprocess.run([*pip, "-c", "constraints.txt", "-e", "."], cwd=folder, check=True)
    return [".venv/bin/course"]


def open_lab(folder: Path, course: list[str]) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*course, "start", "--no-browser", f"--port={port}"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as lab:
        assert lab.stderr
        if not any(b"is running at" in line for line in lab.stderr):
            sys.exit("JupyterLab did not start.")
        lab.terminate()


def clocks() -> tuple[float, float]:
    spent = os.times()
    return time.monotonic(), spent.children_user + spent.children_system


def measure(install: Callable[[Path], list[str]]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "Zoë course")
        lay_out(folder, for_students=True)
        for name in ("PIP_CACHE_DIR", "UV_CACHE_DIR", "JUPYTER_DATA_DIR"):
            os.environ[name] = str(Path(scratch, name))
        began = clocks()
        course = install(folder)
        installed = clocks()
        open_lab(folder, course)
        for step, (wall, cpu) in {"installed": installed, "JupyterLab up": clocks()}.items():
            seconds = f"{wall - began[0]:5.0f} s {cpu - began[1]:5.0f} s CPU"
            print(f"{install.__name__:14} {step:14} {seconds}", flush=True)


if __name__ == "__main__":
    measure(with_launcher)
    measure(with_pip)
