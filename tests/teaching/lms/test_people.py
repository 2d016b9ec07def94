import pytest

from autograder.core.folder import CourseError

from .records import known_people, set_roster, week

ROSTER = """\
username,first name,last name,email
tlind,Tove,Lindqvist,tove@example.org
jmuller,Jo,Müller,jo@example.org
"""


def names(course, assignment="01_lab"):
    return {student: person.name for student, person in known_people(course, assignment).items()}


@pytest.mark.parametrize(
    "roster",
    [
        ROSTER,
        ROSTER.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        ROSTER.replace(",", "\t").encode("utf-16"),
        "Student\n\nClass list, spring\n" + ROSTER.replace(",", " , ") + ",,,\n",
        "\ufeffsep=,\n" + ROSTER.replace("username,first name", "User Name,FIRST_NAME"),
        ROSTER + ROSTER,
        f"```\n{ROSTER}```\n",
        ROSTER + "Total: 2 students,,,\n",
        'id,name\ntlind,"Lindqvist, Tove"\njmuller,Jo Müller',
    ],
)
def test_a_roster_however_it_was_saved_with_folders_made_by_hand(roster, bare, saved):
    (bare.root / "submitted/TLind/01_lab").mkdir(parents=True)
    set_roster(bare, saved(roster))
    assert names(bare) == {"TLind": "Tove Lindqvist", "jmuller": "Jo Müller"}
    assert known_people(bare, "01_lab")["jmuller"].last_name == "Müller"


@pytest.mark.parametrize(
    "file",
    [
        "lindqvisttove_512_9001_a.ipynb",
        "Lindqvist Tove_61_assignsubmission_file/a.ipynb",
        "Lab_tlind_attempt_2026-03-02-17-15-44_a.ipynb",
        "801-55 - Tove Lindqvist - Mar 2, 2026 515 PM/a.ipynb",
        "tove@example.org.ipynb",
        "tove_lindqvist/a.ipynb",
    ],
)
def test_nobody_is_listed_twice(file, bare, take, saved):
    set_roster(bare, saved(ROSTER))
    [student] = take({file: ""}).students
    assert names(bare) == {student: "Tove Lindqvist", "jmuller": "Jo Müller"}
    assert known_people(bare, "01_lab")[student].email == "tove@example.org"


def test_a_moodle_worksheet_as_roster_lends_no_numbers_to_another_assignment(bare, take, saved):
    worksheet = "Identifier,Full name,Grade\nParticipant 1,Jo Li,\nParticipant 2,Al Li,\n"
    set_roster(bare, saved(worksheet))
    take({"Al Li_1_assignsubmission_file/a.ipynb": ""})
    assert names(bare) == {"al-li": "Al Li", "jo-li": "Jo Li"}


def test_namesakes_are_not_guessed_until_the_roster_gives_their_ids(bare, take, saved):
    take({f"{n}-55 - Jo Li - Mar 2, 2026 515 PM/a.ipynb": "" for n in (801, 802)})
    set_roster(bare, saved("name,email\nJo Li,a@example.org\nJo Li,b@example.org\n"))
    assert [person.email for person in known_people(bare).values()] == ["", ""]
    assert all("cannot tell" in record.attention[-1] for record in week(bare).grades.records)

    set_roster(bare, saved("id,name,email\n802,Jo Li,a@example.org\n801,Jo Li,b@example.org\n"))
    assert known_people(bare, "01_lab")["801"].email == "b@example.org"


def test_equal_numbers_of_different_kinds_do_not_join_strangers(bare, take, saved):
    take({"bellodris_512_9001_a.ipynb": ""})
    set_roster(bare, saved("id,name\n512,Tove Lindqvist\n"))
    assert names(bare) == {"512": "bellodris", "512-2": "Tove Lindqvist"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("tlind,Tove\n", "no header"),
        ("", "no header"),
        ("name,id\n", "no students"),
        (b"PK\x03\x04\x00\x00", "Save it as CSV"),
        ("id,name\n1,Lindqvist, Tove\n", "line 2: there are more cells"),
        ('id,name\n1,"Tove\n2,Jo\n', "line 2: a quotation mark"),
    ],
)
def test_a_bad_roster_is_refused_and_the_stored_one_kept(content, cause, bare, saved):
    set_roster(bare, saved(ROSTER))
    with pytest.raises(CourseError, match=cause):
        set_roster(bare, saved(content))
    assert len(names(bare)) == 2
