"""Files as a zip archive."""

import stat
from collections.abc import Collection, Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

UNIX = 3  # as the zip's maker, so that the modes count when it is made on Windows too


def zipped(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = ZipInfo(name)  # with no date, so that the same files give the same zip
            entry.create_system = UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()
