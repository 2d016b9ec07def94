"""Every file that holds work goes to its own student, or nothing is imported."""

import pytest

from autograder.core.folder import CourseError

from .records import known_people, week

NOTEBOOK = '{\n "cells": []}'
PLAIN = "one folder or file per student"


@pytest.mark.parametrize(
    "names",
    [
        ["ada_2026_03_02_lab", "bob_2026_03_02_lab", "cy_2026_03_01_lab"],
        ["ada_2026_11_12_lab", "bob_2026_11_13_lab", "cy_2025_12_14_lab"],
        ["ada_12_11_2026_lab", "bob_12_11_2026_lab", "cy_13_11_2026_lab"],
        ["ada_20260302_1715_lab", "bob_20260303_1716_lab"],
        ["ada_12_11_2026_lab", "bob_13_10_2026_lab"],
        ["lab_2026_1_ada", "lab_2026_2_bob"],
        ["ada_101_7_lab", "bob_101_8_lab", "cy_101_9_lab"],
        ["ada_1001_1_lab", "bob_1002_1_lab"],
    ],
)
def test_digits_in_a_name_are_no_id(names, take, submitted):
    with pytest.raises(CourseError, match="not clear which part is the student"):
        take({f"{name}.ipynb": name for name in names})
    assert submitted() == {}


def test_digits_inside_a_students_folder_are_no_id(take, submitted):
    names = ["ada/lab_100_200_final", "bob/lab_100_200_final"]
    summary = take({f"{name}.ipynb": name for name in names})
    assert (summary.system, len(set(summary.students))) == (PLAIN, len(names))
    assert sorted(submitted().values()) == sorted(names)


CANVAS = {f"{name}_51{n}_900{n}_a.ipynb": name for n, name in enumerate(("ada", "bob", "cy"))}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (CANVAS | {"di.ipynb": ""}, "di.ipynb: its name does not say whose"),
        (CANVAS | {"di.txt": NOTEBOOK}, "di.txt: its name"),
        (CANVAS | {"di.7z": ""}, "di.7z: its name"),
        (CANVAS | {"Di_4_assignsubmission_file/a.ipynb": ""}, "Di_4_"),
        (
            CANVAS | {"di_519_9008_a.ipynb": "", "ed_519_9009_b.ipynb": ""},
            "519 goes with di and ed",
        ),
        (CANVAS | {"../di_519_9008_a.ipynb": ""}, "leads outside"),
        ({"ada.ipynb": "", "bob.ipynb": "", "01_lab (1).ipynb": ""}, r"01_lab \(1\).ipynb: its"),
        ({"hw_6_101_ada.ipynb": "", "hw_6_102_bob.ipynb": ""}, "several students"),
        ({f"{s}.ipynb": "" for s in ("A/ada/x", "A/bob/x", "B/cy/x", "B/di/x")}, "A may be a stud"),
        ({f"{s}.ipynb": "" for s in ("A/ada", "A/bob", "B/cy", "B/di")}, "section that holds ada"),
        ({"source/01_lab/01_lab.ipynb": "", "work/01_lab/01_lab.ipynb": ""}, "copy of the course"),
        (
            {
                f"{who}_assignsubmission_file/a.ipynb": ""
                for who in ("Ada_1", "Bob_2", "Cy_3", "Di_4", "Ed_4")
            },
            "4 goes with Di and Ed",
        ),
    ],
)
def test_work_with_no_certain_owner_stops_the_import(files, cause, take, bare):
    with pytest.raises(CourseError, match=f"(?s)Nothing was imported.*{cause}"):
        take(files)
    assert not (bare.root / "submitted").exists() and not week(bare).history


@pytest.mark.parametrize(
    "name",
    [
        "801-55 - Jo Li-Berg- Mar 2, 2026 515 PM - lab.ipynb",
        "801-55 - Jo Li-Berg -Mar 2, 2026 515PM-lab.ipynb",
        "801-55-Jo Li-Berg-Mar 2, 2026 5:15 PM/lab.ipynb",
        "801-55  -  Jo  Li-Berg - Mar 2, 2026 515\N{NARROW NO-BREAK SPACE}PM /lab.ipynb",
        "801-55 - 1234567 Jo Li-Berg- Mar 2, 2026 515 PM - lab.ipynb",
        "801-55 - 1234567 - Jo Li-Berg - Mar 2, 2026 515 PM - lab.ipynb",
        "801-55 - A0012345-Jo Li-Berg - 2026-03-02 1715 - lab.ipynb",
        "801-55 - Jo Li-Berg - 1234567 - Mar 2, 2026 515 PM - lab.ipynb",
        "801-55 - Jo Li-Berg (1234567) - Mar 2, 2026 515 PM - lab.ipynb",
        "week 1/A/801-55 - Team 1 - Jo Li-Berg - Mar 2, 2026 515 PM/hw/lab.ipynb",
    ],
)
def test_brightspace_however_it_is_spaced(name, take, bare, submitted):
    summary = take({name: "jo", "802-55 - Al Ek - Mar 2, 2026 515 PM - lab.ipynb": "al"})
    assert (summary.system, known_people(bare, "01_lab")["801"].name) == (
        "Brightspace",
        "Jo Li-Berg",
    )
    files = submitted()
    assert (files["801/lab.ipynb"], files["801/timestamp.txt"]) == (
        "jo",
        files["802/timestamp.txt"],
    )


@pytest.mark.parametrize("nesting", ["parts", "half unpacked", "twice", "plain", "plain zips"])
def test_a_download_however_it_is_nested(nesting, take, zipped, submitted):
    first, *rest = ({name: content} for name, content in CANVAS.items())
    files = {
        "parts": {"a.zip": zipped(first), "b/b.zip": zipped(rest[0] | rest[1]), "read me": ""},
        "half unpacked": {"a.zip": zipped(first)} | rest[0] | rest[1],
        "twice": {"a.zip": zipped({"b.zip": zipped(CANVAS)})},
        "plain": {"all.zip": zipped({f"{s}/01_lab.ipynb": s for s in CANVAS.values()})},
        "plain zips": {f"{s}.zip": zipped({"hw/01_lab.ipynb": s}) for s in CANVAS.values()},
    }[nesting]
    assert len(take(files).students) == 3
    assert sorted(submitted().values()) == ["ada", "bob", "cy"]


@pytest.mark.parametrize("name", ["ada_512_9001_course.zip", "ada.zip", "ada/"])
def test_a_clone_keeps_its_folders(name, take, zipped, submitted):
    clone = {f"{folder}/01_lab/01_lab.ipynb": folder for folder in ("source", "work")}
    files = (
        {name + path: text for path, text in clone.items()}
        if "/" in name
        else {name: zipped(clone)}
    )
    [student] = take(files).students
    assert submitted() == {f"{student}/{path}": text for path, text in clone.items()}


def test_students_with_several_notebooks_each_are_not_sections(take):
    files = {f"{s}/{part}.ipynb": "" for s in ("ada", "bob") for part in ("part_1", "part_2")}
    assert take(files).students == ["ada", "bob"]


def test_what_is_lost_inside_a_students_zip_is_noted_on_them(take, zipped, bare):
    take(CANVAS | {"di_519_9008_a.zip": zipped({"../a.ipynb": "", "b.txt": ""})})
    assert "a.ipynb was not unpacked" in week(bare).in_folder["519"].person.notes[0]


@pytest.mark.parametrize("link", ["submitted/510", "submitted/510/01_lab"])
def test_a_dangling_link_is_noted_on_its_student_and_never_written_through(link, bare, take):
    (bare.root / link).parent.mkdir(parents=True)
    (bare.root / link).symlink_to(bare.root / "gone")
    [record] = week(bare).grades.records
    assert record.status == "missing" and "a link that leads nowhere" in record.notes[0]
    with pytest.raises(CourseError, match="510.* is in the way"):
        take(CANVAS)
