"""Run the install, start, check, update and grade on Windows Python, under Wine.

    python scripts/try_under_wine.py FOLDER

Needs micromamba, a network, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32. FOLDER keeps
Python and the installed packages, so a second run is quicker. Wine is not Windows.
"""

import csv
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import nbformat

from autograder.core.folder import Course
from autograder.core.notebook.cells import is_answer
from autograder.core.notebook.stamps import STAMP
from autograder.publishing.handout.course_copy import lay_out

WINE = Path("/usr/lib/wine/wine64")  # the `wine` wrapper would ask for 32-bit support
ASSIGNMENT = "06_five_exercises"
# Programs written in Rust need this function, which Wine 8 lacks.
RANDOM_BYTES = """#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE to, SIZE_T size) {
    return SystemFunction036(to, size);
}"""


class Windows:
    def __init__(self, folder: Path) -> None:
        self.python, self.prefix = folder / "python", folder / "prefix"
        self.course = Course(self.prefix / "drive_c" / "Zoë course")
        self.environment = os.environ | {
            "LANG": "C.UTF-8",
            "JUPYTER_TOKEN": "wine",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;ucrtbase=n,b",
            "WINEPATH": f"Z:{self.python};Z:{self.python}/Library/bin".replace("/", "\\"),
            "WINEPREFIX": str(self.prefix),
        }
        for name in ("SSL_CERT_FILE", "PIP_CERT", "REQUESTS_CA_BUNDLE"):
            if name in os.environ:
                self.environment[name] = f"Z:{os.environ[name]}"
        for name in ("SSL_CERT_DIR", "PIP_FIND_LINKS", "SHELL"):
            self.environment.pop(name, None)

    def set_up(self) -> None:
        if not self.python.exists():  # 3.12 and later need calls that Wine 8 lacks
            create = ["micromamba", "create", "-qy", "--platform=win-64", "-c", "conda-forge"]
            subprocess.run([*create, "-p", str(self.python), "python=3.11", "pip"], check=True)
        library = self.prefix / "drive_c/windows/system32/bcryptprimitives.dll"
        if not library.exists():
            for program in (["wineboot", "-i"], ["winecfg", "-v", "win10"]):
                subprocess.run([str(WINE), *program], env=self.environment, check=True)
            compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-o", str(library), "-x", "c", "-"]
            subprocess.run(compiler, input=RANDOM_BYTES, text=True, check=True)
        for old in self.course.root.glob("*"):
            if old.name != ".venv":
                shutil.rmtree(old) if old.is_dir() else old.unlink()
        lay_out(self.course.root, for_students=False)

    def launch(self, *arguments: str) -> subprocess.Popen[str]:
        print(f"\n> python course.py {' '.join(arguments)}", flush=True)
        return subprocess.Popen(
            [str(WINE), str(self.python / "python.exe"), "course.py", *arguments],
            cwd=self.course.root,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="cp1252",
            errors="replace",
        )

    def run(self, *arguments: str, prints: str, status: int = 0) -> None:
        began, process = time.monotonic(), self.launch(*arguments)
        output = process.communicate()[0]
        print(f"{output}({time.monotonic() - began:.0f} s)", flush=True)
        if (
            process.returncode != status
            or prints not in output
            or re.search(r"\wWarning: ", output)
        ):
            sys.exit(f"FAILED: expected {prints!r}, no warning and exit status {status}.")

    def stop(self) -> None:
        """End what runs in this Wine prefix, and nothing else."""
        subprocess.run([WINE.with_name("wineserver64"), "-k"], env=self.environment, check=False)


def try_start(windows: Windows) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    lab = windows.launch("start", "--no-browser", f"--port={port}", "--log-level=WARN")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    page = ""
    while not page and lab.poll() is None:
        try:
            page = opener.open(f"http://127.0.0.1:{port}/?token=wine", timeout=300).url
        except OSError:
            time.sleep(2)
    windows.stop()
    print(lab.communicate()[0], page, flush=True)
    if "/lab/tree/notebooks/00_" not in page or not windows.course.work(ASSIGNMENT).exists():
        sys.exit("FAILED: JupyterLab did not open on the first lesson.")


def solve_an_earlier_release(course: Course) -> None:
    notebook = nbformat.read(course.work(ASSIGNMENT), as_version=4)
    for cell, solved in zip(notebook.cells, nbformat.read(course.master(ASSIGNMENT), 4).cells):
        if is_answer(cell):
            cell.source = solved.source if cell.cell_type == "code" else "Zoë's answer: κ is large."
    notebook.metadata[STAMP] = {"built": ["an earlier release"]}
    nbformat.write(notebook, course.work(ASSIGNMENT))


def main(folder: Path) -> None:
    windows = Windows(folder.resolve())
    course = windows.course
    try:
        windows.set_up()
        windows.run("--help", prints="Before You Fit")
        try_start(windows)
        solve_an_earlier_release(course)
        windows.run("update", prints=f"Updated {ASSIGNMENT}")
        windows.run("check", "06", prints="18 of")
        shutil.copytree(course.work(ASSIGNMENT).parent, course.submission(ASSIGNMENT, "zoe"))
        windows.run("grade", "06", prints="wsl --install", status=1)
        windows.run("grade", "06", "--allow=files,network,processes", prints="1 graded")
        windows.run("release", "06", "--to", "portable handout", prints="Added assignments")
    finally:
        windows.stop()
    with (course.grades(ASSIGNMENT) / "grades.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    if (row["status"], float(row["auto_score"])) != ("graded", 18):
        sys.exit(f"FAILED: a right notebook got {row}.")
    print("\nEvery step worked under Wine.")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
