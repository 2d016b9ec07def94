"""The files in a zip or folder, within limits. A name from an archive is never used as a path."""

import os
import re
import shutil
import stat
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograder.core.folder import CourseError, is_litter
from autograder.core.text import printable

MAX_FILES = 20_000
MAX_NESTING = 3
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
WORK = re.compile(r"\.(ipynb|zip|7z|rar|tar|tgz|gz)$", re.I)
LINK = "it is a link or a device, not a file"


@dataclass(frozen=True)
class DownloadedFile:
    parts: tuple[str, ...]  # its path in the download
    file: Path  # where its bytes are

    def __str__(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return Path(self.parts[-1]).suffix.lower()

    @cached_property
    def may_hold_work(self) -> bool:
        if WORK.search(self.parts[-1]):
            return True
        with self.file.open("rb") as file:  # a notebook may have been saved under any name
            return bool(re.match(rb'\W*"(cells|metadata|nbformat)"\s*:', file.read(100)))


@dataclass
class Unpacker:
    scratch: Path
    max_megabytes: int
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # a file, and the reason
    unread_work: list[tuple[str, str]] = field(default_factory=list)  # those that may hold work
    opened: dict[DownloadedFile, list[DownloadedFile]] = field(default_factory=dict)
    size: int = 0
    count: int = 0
    written: int = 0

    def read(self, download: Path) -> list[DownloadedFile]:
        if download.is_dir():
            return self._walk(download)
        if not download.is_file():
            raise CourseError(f"There is no file or folder {download}.")
        try:
            return self._unzip(download, download.name)
        except DAMAGE:
            raise CourseError(
                f"{download} cannot be read as a zip. Download it again, or give the folder "
                "that holds the submissions."
            ) from None

    def inside(self, entry: DownloadedFile) -> list[DownloadedFile]:
        """Empty unless the file is a zip that can be read."""
        if entry not in self.opened:
            self.opened[entry] = []
            if entry.suffix == ".zip":
                with suppress(*DAMAGE):
                    self.opened[entry] = self._unzip(entry.file, str(entry), entry.parts)
        return self.opened[entry]

    def _leave_out(self, name: str, reason: str, is_folder: bool = False) -> None:
        self.unplaced.append((name, reason))
        if is_folder or WORK.search(name):
            self.unread_work.append((name, reason))

    def _unzip(self, file: Path, name: str, inside: tuple[str, ...] = ()) -> list[DownloadedFile]:
        """Raises one of DAMAGE if the file is no zip. The limits are checked before unpacking."""
        with zipfile.ZipFile(file) as archive:
            members = [(info, path) for info in archive.infolist() if (path := _path_of(info))]
            self._add(name, sum(info.file_size for info, _ in members), len(members))
            entries = []
            for info, path in members:
                if path.endswith("/"):
                    continue
                self.written += 1
                parts = tuple(part for part in path.split("/") if part not in ("", "."))
                entry = DownloadedFile(inside + parts, self.scratch / str(self.written))
                if reason := _refusal(info, path) or _extract(archive, info, entry.file):
                    self._leave_out("/".join((*inside, path)), reason)
                elif parts:
                    entries.append(entry)
        return entries

    def _walk(self, folder: Path) -> list[DownloadedFile]:
        def unreadable(error: OSError) -> None:
            self._leave_out(str(error.filename), "it cannot be read", is_folder=True)

        entries = []
        for parent, folders, files in os.walk(folder, onerror=unreadable):
            folders[:] = sorted(name for name in folders if not is_litter(name))
            for name in folders + sorted(name for name in files if not is_litter(name)):
                path = Path(parent, name)
                # Bytes that are not text in a name would fail later, when it is printed or stored.
                shown = path.relative_to(folder).as_posix().encode(errors="replace").decode()
                entry = DownloadedFile(tuple(unicodedata.normalize("NFC", shown).split("/")), path)
                status = path.lstat()
                is_file = stat.S_ISREG(status.st_mode)
                self._add(str(entry), status.st_size if is_file else 0, 1)
                if is_file and os.access(path, os.R_OK):
                    entries.append(entry)
                elif not stat.S_ISDIR(status.st_mode):
                    why = "it cannot be read" if is_file else LINK
                    self._leave_out(
                        str(entry), why, is_folder=len(entry.parts) == 1 and path.is_dir()
                    )
        return entries

    def _add(self, name: str, size: int, count: int) -> None:
        self.size, self.count = self.size + size, self.count + count
        if self.size > self.max_megabytes * 2**20:
            excess = f"{self.max_megabytes} MB unpacked. Leave that out, or raise the limit"
        elif self.count > MAX_FILES:
            excess = f"{MAX_FILES:,} files. Leave that out, or import the class in parts"
        else:
            return
        cause = f"with {printable(name)}, the download is past the limit of {excess}"
        raise CourseError(f"Nothing was imported: {cause}.")


def _path_of(info: zipfile.ZipInfo) -> str:
    """Empty for litter."""
    path = info.filename
    # macOS writes UTF-8 names without the flag that says so.
    with suppress(UnicodeError):
        path = path if info.flag_bits & 0x800 else path.encode("cp437").decode()
    path = unicodedata.normalize("NFC", path.replace("\\", "/"))
    return "" if any(map(is_litter, path.split("/"))) else path


def _refusal(info: zipfile.ZipInfo, path: str) -> str:
    if ".." in path.split("/") or re.match("/|[A-Za-z]:/", path):
        return "its path leads outside the download"
    if stat.S_IFMT(info.external_attr >> 16) in (stat.S_IFLNK, stat.S_IFCHR, stat.S_IFBLK):
        return LINK
    if info.flag_bits & 1:
        return "it needs a password"
    # zipfile holds only these two methods to the declared size while it unpacks.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it is compressed by an unusual method: unpack it by hand"
    return ""


def _extract(archive: zipfile.ZipFile, info: zipfile.ZipInfo, target: Path) -> str:
    try:
        with archive.open(info) as source, target.open("wb") as copy:
            shutil.copyfileobj(source, copy)
    except DAMAGE as error:
        return f"it could not be unpacked ({error})"
    return ""
