import re
import stat
import zipfile

import pytest

from autograder.core.folder import CourseError
from autograder.teaching.lms import archives
from autograder.teaching.term.access import open_term

from .records import import_download, known_people, tell, week

METADATA = """\
submission_71:
  :submitters:
  - {":name": Tove Lindqvist, ":sid": '0042', ":email": tove@example.org}
  - {":name": Idris Bello, ":sid": , ":email": idris@example.org}
  :created_at: 2026-03-02 08:15:44.000000000 -08:00
  :history: !ruby/array:History []
"""
STAMP = "2026-03-02 16:15:44 UTC\n"
MINUTE = "2026-03-02 16:15:00 UTC\n"

# What each system gives, what lands in submitted/, and the names that are kept.
DOWNLOADS = {
    "Canvas": (
        {
            "lindqvisttove_512_9001_01_lab.ipynb": "tove",
            "team_1_LATE_513_9002_01_lab.ipynb": "old",
            "team_1_LATE_513_9007_01_lab-1.ipynb": "new",
            "anon_x7Qp_9003_01_lab.ipynb": "anon",
            "müllerjo_514_text.html": "text",
        },
        {
            "512/01_lab.ipynb": "tove",
            "513/01_lab-1.ipynb": "new",
            "anon_x7Qp/01_lab.ipynb": "anon",
            "514/text.html": "text",
        },
        {"lindqvisttove", "team_1", "", "müllerjo"},
    ),
    "Moodle": (
        {
            "Tove Lindqvist_61_assignsubmission_file/01_lab.ipynb": "tove",
            "Tove Lindqvist_61_assignsubmission_onlinetext/onlinetext.html": "note",
            "Idris Bello_62_assignsubmission_file_/01_lab.ipynb": "idris",
            "Jo Müller_63_assignsubmission_file_01_lab.ipynb": "jo",
        },
        {
            "tove-lindqvist/01_lab.ipynb": "tove",
            "tove-lindqvist/onlinetext.html": "note",
            "idris-bello/01_lab.ipynb": "idris",
            "jo-muller/01_lab.ipynb": "jo",
        },
        {"Tove Lindqvist", "Idris Bello", "Jo Müller"},
    ),
    "Blackboard": (
        {
            "Lab_1_t_lind_attempt_2026-03-01-10-00-00_first.ipynb": "old",
            "Lab_1_t_lind_attempt_2026-03-02-17-15-44_01_lab.ipynb": "new",
            "Lab_1_t_lind_attempt_2026-03-02-17-15-44.txt": "Name: Tove Lindqvist (t_lind)\r\n",
            "Lab_1_ibello_attempt_2026-03-02-17-15-44_01_lab.ipynb": "idris",
        },
        {
            "t_lind/01_lab.ipynb": "new",
            "t_lind/timestamp.txt": STAMP,
            "ibello/01_lab.ipynb": "idris",
            "ibello/timestamp.txt": STAMP,
        },
        {"Tove Lindqvist", ""},
    ),
    "Brightspace": (
        {
            "index.html": "",
            "801-55 - Tove Lindqvist - Mar 2, 2026 1215 PM/01_lab.ipynb": "old",
            "801-55 - Tove Lindqvist - Mar 2, 2026 515 PM/01_lab.ipynb": "new",
            "802-55 - Idris Bello - 2 March 2026 1715 - lab - final.ipynb": "idris",
        },
        {
            "801/01_lab.ipynb": "new",
            "801/timestamp.txt": MINUTE,
            "802/lab - final.ipynb": "idris",
            "802/timestamp.txt": MINUTE,
        },
        {"Tove Lindqvist", "Idris Bello"},
    ),
    "Gradescope": (
        {"submission_metadata.yml": METADATA, "submission_71/01_lab.ipynb": "both"},
        {
            "0042/01_lab.ipynb": "both",
            "0042/timestamp.txt": STAMP,
            "idris@example.org/01_lab.ipynb": "both",
            "idris@example.org/timestamp.txt": STAMP,
        },
        {"Tove Lindqvist", "Idris Bello"},
    ),
    "one folder or file per student": (
        {
            "Tove Lindqvist/work/01_lab.ipynb": "tove",
            "ibello_01_lab.ipynb": "idris",
            "jo/01_lab/01_lab.ipynb": "jo",
            "jo/02_other/02_other.ipynb": "other",
        },
        {
            "tove-lindqvist/01_lab.ipynb": "tove",
            "ibello/01_lab.ipynb": "idris",
            "jo/01_lab.ipynb": "jo",
        },
        {"Tove Lindqvist", ""},
    ),
}


def snapshot(course):
    files = (path for path in course.root.rglob("*") if path.is_file() and path.suffix != ".lock")
    with open_term(course) as term:
        facts = term.record.last_serial
    return facts, {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in files if p.suffix != ".db"}


@pytest.mark.parametrize("form", ["zip", "wrapped", "folder"])
@pytest.mark.parametrize("system", DOWNLOADS)
def test_each_system_is_recognised_and_importing_again_changes_nothing(
    system, form, bare, zipped, submitted, tmp_path
):
    files, expected, names = DOWNLOADS[system]
    files = files | {"read me.txt": "stray", ".DS_Store": "", "__MACOSX/._x.ipynb": ""}
    if form == "wrapped":
        files = {f"week 1/all/{name}": content for name, content in files.items()}
    download = tmp_path / "download.zip"
    download.write_bytes(zipped(files))
    if form == "folder":
        zipfile.ZipFile(download).extractall(download := tmp_path / "unpacked")
    tell(bare, timezone="Europe/Berlin")

    printed = "\n".join(import_download(bare, "01_lab", download, 10).lines())
    assert f"Recognised {system}: {len({name.split('/')[0] for name in expected})} sub" in printed
    assert "read me.txt: its name does not say whose it is" in printed
    assert not re.search("DS_Store|MACOSX|index.html|metadata", printed)
    assert ("a later attempt counts" in printed) == ("old" in files.values())
    assert submitted() == expected
    assert {person.name for person in known_people(bare, "01_lab").values()} == names

    before = snapshot(bare)
    assert not import_download(bare, "01_lab", download, 10).replaced
    assert snapshot(bare) == before


def test_canvas_lateness_is_kept_and_no_time_is_invented(take, bare, submitted):
    take(DOWNLOADS["Canvas"][0])
    assert [s for s, attempt in week(bare).grades.attempts.items() if attempt.is_late] == ["513"]
    assert not any("timestamp" in name for name in submitted())


def test_a_students_zip_is_unpacked_and_their_timestamp_does_not_count(take, zipped, submitted):
    inner = zipped({"hw/01_lab.ipynb": "work", "hw/Timestamp.txt": "2001", "__MACOSX/._a": ""})
    take({"bello_512_9001_hw.zip": zipped({"again.ZIP": inner}), "jo_513_9002_hw.zip": "no zip"})
    assert submitted() == {
        "512/01_lab.ipynb": "work",
        "512/Timestamp (2).txt": "2001",
        "513/hw.zip": "no zip",
    }


def test_a_download_that_was_zipped_again(take, zipped):
    assert take({"submissions.zip": zipped(DOWNLOADS["Moodle"][0])}).system == "Moodle"


@pytest.mark.parametrize(
    "files",
    [
        {"jo/homework.ipynb": ""},
        {"class/jo/01_lab/01_lab.ipynb": ""},
        {"jo/01_lab/01_lab.ipynb": "", "jo/01_lab/01_lab (1).ipynb": ""},
        {"jo/01_lab.ipynb": "", "jo/scratch.ipynb": ""},
        {"jo.ipynb": ""},
    ],
)
def test_one_student_alone_is_not_taken_for_a_wrapping_folder(files, take):
    assert take(files).students == ["jo"]


def test_a_last_attempt_with_no_notebook_does_not_displace_the_work(take, bare, submitted):
    intake = take(
        {
            "801-55 - Jo Müller - Mar 2, 2026 900 AM - 01_lab.ipynb": "work",
            "801-55 - Jo Müller - Mar 3, 2026 900 AM - plot.png": "",
        }
    )
    assert submitted()["801/01_lab.ipynb"] == "work"
    assert "plot.png: its attempt holds no notebook" in intake.lines()[-1]
    assert "an earlier one counts" in week(bare).in_folder["801"].person.notes[0]


def test_a_new_attempt_replaces_the_old_which_is_kept_and_cannot_come_back(take, bare, submitted):
    first = {"Lab_jo_attempt_2026-03-01-10-00-00_a.ipynb": "first"}
    take(first)
    (bare.root / "submitted/jo/01_lab/a.ipynb").write_text("mended by hand")
    take(first)
    assert submitted()["jo/a.ipynb"] == "mended by hand"

    intake = take({"Lab_jo_attempt_2026-03-02-10-00-00_b.ipynb": "second"})
    assert set(submitted()) == {"jo/b.ipynb", "jo/timestamp.txt"}
    assert (bare.root / intake.replaced["jo"] / "1/a.ipynb").read_text() == "mended by hand"
    assert "Kept the later attempt of jo" in "".join(take(first).lines())
    assert submitted()["jo/b.ipynb"] == "second"


def test_ids_are_safe_and_distinct_on_a_disk_that_ignores_case(take, submitted):
    owners = ["jo", "Jo", "Jö", "李雷", "韩梅", "CON", "=1+1", "a*b?[c]#%", "-rf", "x" * 200]
    students = take({f"{owner}/01_lab.ipynb": str(n) for n, owner in enumerate(owners)}).students
    assert len({student.lower() for student in students}) == len(owners)
    assert all(re.fullmatch(r"[A-Za-z0-9][\w-]{0,70}", s, re.ASCII) for s in students)
    assert "CON" not in students
    again = take({"Jö/01_lab.ipynb": "", "韩梅/01_lab.ipynb": ""}, "02_lab").students
    assert [submitted()[f"{student}/01_lab.ipynb"] for student in again] == ["2", "4"]


def test_moodle_numbers_change_with_the_assignment_and_namesakes_stay_apart(take):
    def students(assignment, *whos):
        files = {f"{who}_assignsubmission_file/a.ipynb": who for who in whos}
        return take(files, assignment).students

    assert students("01_lab", "Jo Li_1", "Idris Bello_2") == ["jo-li", "idris-bello"]
    assert students("01_lab", "Jo Li_3") == ["jo-li-3"]
    assert students("01_lab", "Jo Li_1", "Jo Li_3") == ["jo-li", "jo-li-3"]
    assert students("02_lab", "Idris Bello_1", "Jo Li_2") == ["idris-bello", "jo-li-2"]
    assert students("03_lab", "Participant_1") == ["participant-1"]
    assert students("04_lab", "Participant_1") != ["participant-1"]


def test_file_names_that_clash_or_that_a_disk_refuses_are_all_kept(take, submitted):
    names = ["a.ipynb", "A.ipynb", "d", "d/e", "nul.txt", "x:y\x1b", "é" * 300 + ".txt"]
    take({f"jo/{name}": str(n) for n, name in enumerate(names)} | {"al/a.ipynb": "7"})
    assert sorted(submitted().values()) == list("01234567")
    assert len({name.lower() for name in submitted()}) == 8


def test_no_entry_or_link_escapes(take, bare, zipped, submitted, tmp_path):
    link = zipfile.ZipInfo("jo/link.csv")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    outside = ["../out", "jo/../../../../out", "jo\\..\\..\\out", f"{tmp_path}/out", "C:/out"]
    inner = zipped({"../../../out": "", "b.ipynb": "b"})
    files = dict.fromkeys([*outside, link], str(tmp_path))
    intake = take(files | {"jo/a.ipynb": "a", "al/in.zip": inner})
    assert submitted() == {"jo/a.ipynb": "a", "al/b.ipynb": "b"}
    assert len(intake.unplaced) == len(outside) + 2
    assert not list(tmp_path.rglob("out"))


def test_links_in_a_folder_are_not_followed(bare, submitted, saved, tmp_path):
    (folder := tmp_path / "class" / "jo").mkdir(parents=True)
    (folder / "a.ipynb").write_text("a")
    (folder / "b.csv").symlink_to(saved("private"))
    (folder / "up").symlink_to(tmp_path)
    assert len(import_download(bare, "01_lab", folder.parent, 10).unplaced) == 2
    assert submitted() == {"jo/a.ipynb": "a"}


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("limit", ["1 MB", "50 files"])
def test_past_a_limit_nothing_changes(limit, nested, take, bare, zipped, monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILES", 50)
    files = {"jo/big": bytes(2**21)} if "MB" in limit else {f"jo/{n}": "" for n in range(60)}
    with pytest.raises(CourseError, match=f"past the limit of {limit}"):
        take({"al/a.ipynb": ""} | ({"jo/x.zip": zipped(files)} if nested else files), "01_lab", 1)
    assert not (bare.root / "submitted").exists() and not week(bare).history


def test_a_damaged_entry_costs_only_itself_unless_it_may_hold_work(bare, saved, zipped, submitted):
    content = bytearray(zipped({"al/a.sheet": "a" * 50, "jo/a.ipynb": "jo"}))
    content[41] ^= 0xFF
    intake = import_download(bare, "01_lab", saved(bytes(content), "d.zip"), 10)
    assert submitted() == {"jo/a.ipynb": "jo"}
    assert "al/a.sheet: it could not be unpacked" in intake.lines()[-1]
    with pytest.raises(CourseError, match="al/a.ipynb: it could not be unpacked"):
        import_download(bare, "01_lab", saved(bytes(content).replace(b"sheet", b"ipynb")), 10)


def test_what_is_no_download_is_refused_by_cause(bare, take, saved, tmp_path):
    for download, cause in [
        (tmp_path / "absent.zip", "no file or folder"),
        (saved("<html>", "login.zip"), "cannot be read as a zip"),
        (bare.root, "submitted/ folder"),
    ]:
        with pytest.raises(CourseError, match=cause):
            import_download(bare, "01_lab", download, 10)
    for files, cause in [
        ({"01_lab.ipynb": ""}, "holds no submissions"),
        ({"submission_metadata.yml": "[", "submission_1/a.ipynb": ""}, "is damaged"),
        ({f"8-{n} - Jo - Mar 2, 2026 900 AM/a.ipynb": "" for n in (1, 2)}, "more than one"),
        ({f"{t}_jo_attempt_2026-03-01-10-00-00_a.ipynb": "" for t in "AB"}, "more than one"),
    ]:
        with pytest.raises(CourseError, match=cause):
            take(files)
    assert not (bare.root / "submitted").exists() and not week(bare).history
