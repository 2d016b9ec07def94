"""Every name, number and address in these tests is invented."""

import io
import zipfile

import openpyxl
import pytest
from support.tiny_course import TinyCourse

from .records import (
    as_grades,
    export_gradebook,
    import_download,
    known_people,
    record,
)


@pytest.fixture
def bare(tmp_path):
    """A course with nothing handed in."""
    return TinyCourse(tmp_path, [f"0{n}_lab" for n in range(1, 5)]).course


@pytest.fixture
def zipped():
    def zipped(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return zipped


@pytest.fixture
def take(bare, zipped, tmp_path):
    """Import files, given as {name: content}, from a zip."""

    def take(files, assignment="01_lab", max_megabytes=10):
        download = tmp_path / "download.zip"
        download.write_bytes(zipped(files))
        return import_download(bare, assignment, download, max_megabytes)

    return take


@pytest.fixture
def submitted(bare):
    """All that is in submitted/, as {"STUDENT/FILE": text}."""

    def submitted(assignment="01_lab"):
        return {
            f"{folder.parent.name}/{path.relative_to(folder).as_posix()}": path.read_text("latin-1")
            for folder in bare.root.glob(f"submitted/*/{assignment}")
            for path in folder.rglob("*")
            if path.is_file()
        }

    return submitted


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="class.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


@pytest.fixture
def workbook():
    def workbook(rows):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([float(c) if c.replace(".", "").isdigit() else c for c in row])
        book.save(content := io.BytesIO())
        return content.getvalue()

    return workbook


@pytest.fixture
def graded(bare, take):
    """Import files one by one, and give their students these scores."""

    def graded(files, *scores):
        students = [take({file: ""}).students[0] for file in files]
        people = known_people(bare, "01_lab")
        return [record(s, score, people[s].name) for s, score in zip(students, scores)]

    return graded


@pytest.fixture
def export(bare, saved):
    """The upload, and what the instructor is told."""

    def export(records, content, **options):
        gradebook = saved(content)
        before = gradebook.read_bytes()
        lines = export_gradebook(bare, as_grades(bare, records), gradebook, **options)
        assert gradebook.read_bytes() == before
        return (bare.root / "grades/01_lab/upload.csv").read_bytes(), "\n".join(lines)

    return export
