"""Which files of a handout the course wrote, and whether anyone has changed them since."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from autograder.core.folder import STATE_VERSION, read_state

MANIFEST = Path(".handout.json")
# An entry for each file that versions 1 and 2 handed out. Their handouts have no manifest.
EARLIER = Path(__file__).with_name("earlier_files.txt")


def content_digest(content: bytes) -> str:
    """git may change the line endings."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def manifest_of(files: Mapping[Path, bytes]) -> bytes:
    digests = {place.as_posix(): content_digest(content) for place, content in files.items()}
    state = {"version": STATE_VERSION, "files": digests}
    return f"{json.dumps(state, indent=1, sort_keys=True)}\n".encode()


class Manifest:
    def __init__(self, handout: Path) -> None:
        self.digests: dict[str, str] = read_state(handout / MANIFEST).get("files", {})
        self.earlier = set() if self.digests else set(EARLIER.read_text("ascii").split())

    def lists(self, place: Path) -> bool:
        return place.as_posix() in self.digests

    def is_as_written(self, place: Path, content: bytes) -> bool:
        digest = content_digest(content)
        if self.digests:
            return self.digests.get(place.as_posix()) == digest
        return _earlier_entry(place, digest) in self.earlier


def _earlier_entry(place: Path, digest: str) -> str:
    return content_digest(f"{place.as_posix()} {digest}".encode())
