"""What one submission may use."""

from collections.abc import Iterable
from dataclasses import dataclass

MEGABYTE = 2**20
# What the sandbox forbids unless an instructor says otherwise, and what code can then do.
OPENINGS = {
    "processes": "start programs",
    "files": "read and change your files, including the solutions and the gradebook",
    "network": "use the network, including servers on this computer",
}
FREE_POINTS = "free-points"  # a test may pass on the blank notebook
ALLOWANCES = (*OPENINGS, FREE_POINTS)


@dataclass(frozen=True)
class Limits:
    seconds: float = 30  # for one cell, or for the calls of one test
    total_seconds: float = 300  # for one notebook
    memory_mb: int = 1024  # beyond the libraries that are loaded already
    output_characters: int = 10_000  # kept of one cell's text; the rest is dropped at no cost
    files_mb: int = 100  # written to the scratch folder
    notebook_mb: int = 25  # of one file that is handed in
    allow: tuple[str, ...] = ()  # among ALLOWANCES
    user_id: int | None = None  # to run the code as, for a grader that is root


def flags(allow: Iterable[str]) -> str:
    return " ".join(f"--allow {what}" for what in sorted(allow))
