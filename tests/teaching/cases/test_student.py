"""`course student`: one student's page, decisions about them, and their erasure."""

import csv
import io
import re
import zipfile
from unittest.mock import patch

import pytest
from support.tiny_course import ONE, TWO, StandIn, work

from autograder.core.named_papers import owner_mark

REASON = "--reason", "The doctor's note."
GRADEBOOK = """Student,ID,SIS Login ID,Section,01 Lab (71),02 Lab (72)
"Quiroga, Zoë",70511,zquiroga,A,,
"Wu, Bob",512,bwu,A,,
"Oh, Cy",513,coh,A,,
"""
ZOE, BOB = "quirogazoë_70511_{}_a.ipynb".format, "wubob_512_{}_a.ipynb".format
LATE_ZOE = "quirogazoë_LATE_70511_{}_a.ipynb".format


@pytest.fixture
def term(tiny):
    tiny.book = tiny.file(GRADEBOOK, "gradebook.csv")
    tiny.run("grade", "all", "--roster", tiny.book, "--late-policy", "50%")
    tiny.grade(ONE, {ZOE(9001): work(3), BOB(9002): work(6)})
    tiny.grade(TWO, {ZOE(9003): work(6), BOB(9004): work(6)})
    return tiny


def total(term, title="percent"):
    term.run("export", "all", "--into", term.book)
    return term.column(title, "totals.csv")["70511"]


def upload(term):
    return list(csv.reader(term.course.grades("upload.csv").read_text("utf-8").splitlines()))


def feedback(term, student="70511"):
    return term.course.feedback(ONE, student).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["70511", "zquiroga", "Zoe Quiroga", "quiroga, zoë"])
def test_a_student_is_found_by_any_id_or_name(name, term):
    printed = term.run("student", name)
    assert printed.startswith("Zoë Quiroga (70511)") and "01_lab: 3 of 10." in printed


def test_what_is_unclear_changes_nothing(term):
    term.grade(ONE, {"wubob_514_9005_a.ipynb": work(1)})
    before = term.run("student", "512")
    for arguments, cause in [
        (["Quirog", "--excuse", "01", *REASON], r"nearest matches: Zoë Quiroga \(70511\)"),
        (["Bob Wu", "--erase", "--yes"], r"Bob Wu \(512\) or wubob \(514\)"),
        (["512", "--excuse", "01"], "--reason"),
        (["512", "--excuse", "02", "--score", "01=11", *REASON], "from 0 to 10"),
        (["512", "--score", "01", *REASON], "06=15"),
        (["512", "--resit", "01", "--cap", "half", *REASON], "percentage"),
        (["512", "--resit", "01", "--undo"], "no resit"),
        (["512", "--same-as", "513", "--undo"], "not joined"),
    ]:
        assert re.search(cause, term.refusal("student", *arguments))
    assert term.run("student", "512") == before


def test_the_page_explains_the_score_and_only_it_shows_a_hidden_case(term):
    real = StandIn.graded

    def with_hidden_case(self, name, files):
        graded = real(self, name, files)
        graded.result.notebooks[name].parts["test"].hidden_case = "f([31, 7]) gave 2, and not 19."
        return graded

    with patch.object(StandIn, "graded", with_hidden_case):
        term.grade(ONE, {LATE_ZOE(9009): work(5, "Mine.")})
    term.run("marks", ONE)
    term.run("marks", ONE, "--import", term.saved(term.page(), {"Mine.": 3}))
    printed = term.run("student", "70511")
    assert "5 from the tests, plus 3 for the written work, minus 5 for lateness" in printed
    page = term.course.grades("students/70511.html").read_text(encoding="utf-8")
    for expected in ("Attempt 1", "Attempt 2", "marker-1", "f([31, 7])", "from 3 to no score"):
        assert expected in page
    term.run("export", ONE)
    files = [p for p in term.root.rglob("*.*") if p.is_file() and b"[31, 7]" in p.read_bytes()]
    assert {path.name for path in files} == {"70511.html", "gradebook.db"}


def test_an_excuse_leaves_the_total_and_its_maximum(term):
    assert "from 3 to excused" in term.run("student", "70511", "--excuse", "01", *REASON)
    assert (total(term), total(term, "out_of")) == ("60", "10")
    assert upload(term)[1][-2:] == ["EX", "6"] and "doctor" not in feedback(term)
    assert "60%" in term.course.grades("term.html").read_text(encoding="utf-8")
    term.run("student", "70511", "--excuse", "01", "--undo")
    assert total(term) == "45"


def test_an_override_survives_and_a_later_attempt_is_pointed_out(term):
    term.run("student", "70511", "--score", "01=7,5", "--reason", "The test was <unfair>.")
    term.run("grade", ONE, "--force")
    assert "7.5 of 10" in feedback(term) and "The test was &lt;unfair&gt;." in feedback(term)
    assert "A new attempt came after you set" in term.grade(ONE, {ZOE(9009): work(6)})
    assert term.column()["70511"] == "7.5"
    term.run("student", "Cy Oh", "--score", "01=50%", *REASON)
    assert "5 of 10" in feedback(term, "513")
    term.run("export", "all", "--into", term.book)
    assert "513,coh,A,5" in term.course.grades("upload-part2.csv").read_text("utf-8")
    assert "from 7.5 to 6" in term.run("student", "70511", "--score", "01", "--undo")


@pytest.mark.parametrize(
    ("cap", "earned", "score"), [(None, 6, "6"), ("50%", 6, "5"), ("50%", 1, "3"), ("2", 6, "3")]
)
def test_a_resit_is_not_late_and_the_better_score_counts(cap, earned, score, term):
    term.run("student", "70511", "--resit", "01", *(["--cap", cap] if cap else []), *REASON)
    term.grade(ONE, {LATE_ZOE(9009): work(earned)})
    assert term.column()["70511"] == score
    assert "3 graded now" in term.run("grade", ONE, "--force")
    term.run("student", "70511", "--resit", "01", "--undo")
    assert term.column()["70511"] == str(max(0, earned - 5))
    term.run("student", "70511", "--resit", "01", *REASON)
    assert term.column()["70511"] == str(max(3, earned))


def test_joined_ids_share_attempts_and_marks_and_the_upload_follows(tiny):
    tiny.grade(ONE, {"lijo_511_9001_a.ipynb": work(3, "Mine.")})
    tiny.run("marks", ONE, "--import", tiny.file("student,mark\n511,4\n"))
    assert "511 --same-as 911" in tiny.grade(TWO, {"lijo_911_9002_a.ipynb": work(6)})
    tiny.run("student", "911", "--same-as", "511", *REASON)
    tiny.grade(ONE, {"lijo_911_9003_a.ipynb": work(5, "Mine.")})
    for known_as in ("511", "911"):
        book = tiny.file(f"Student,ID,Section,01 Lab (1),02 Lab (2)\nJo Li,{known_as},A,,\n")
        assert "may be one" not in tiny.run("export", "all", "--into", book)
        assert upload(tiny)[1:] == [["Jo Li", known_as, "A", "9", "6"]]
    assert tiny.column("total", "totals.csv") == {"511": "15"}
    tiny.run("student", "911", "--score", "01=2", *REASON)
    tiny.run("student", "911", "--same-as", "511", "--undo")
    assert tiny.column() == {"511": "7", "911": "2"}


def holders(root, *signs):
    def content(path):
        data = path.read_bytes()
        if not zipfile.is_zipfile(path):
            return data
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return b"".join(name.encode() + archive.read(name) for name in archive.namelist())

    files = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    pattern = re.compile("|".join(signs).encode(), re.I)
    return {name for name, path in files.items() if pattern.search(name.encode() + content(path))}


@pytest.mark.parametrize("partner_handed_in", [False, True])
def test_erasing_leaves_nothing_but_a_partners_share(partner_handed_in, term):
    pairs = term.file("name,id,group\nZoë Quiroga,70511,A\nBob Wu,512,\nCy Oh,513,A\n")
    term.grade(ONE, {ZOE(9007): work(2, "Secret draft."), BOB(9008): work(6, "Bob's.")})
    files = {LATE_ZOE(9009): work(5, "Shared words.")}
    files |= {"ohcy_LATE_513_9010_a.ipynb": work(5, "Shared words.")} if partner_handed_in else {}
    times = term.file("id,submitted\n70511,2026-03-03 12:00Z\n513,2026-03-09 12:00Z\n", "times.csv")
    term.grade(
        TWO, files, "--roster", pairs, "--due", "2026-03-02 12:00Z", "--extension", "70511=2d"
    )
    term.run(
        "grade",
        TWO,
        "--times",
        term.file(
            times.read_text() if partner_handed_in else "id,submitted\n70511,2026-03-03 12:00Z\n"
        ),
    )
    term.run("marks", TWO)
    term.run("marks", TWO, "--import", term.saved(term.page(TWO), {"Shared words.": 3}))
    term.run("marks", ONE)
    term.run(
        "marks",
        ONE,
        "--import",
        term.saved(term.page(), {"Bob's.": {"mark": 2, "comment": "Very like Zoë Quiroga's."}}),
    )
    for arguments in (["student", "70511", "--excuse", "01", *REASON], ["student", "513"]):
        term.run(*arguments)
    for name in (ONE, "all"):
        term.run("export", name, "--into", term.book, "--output", f"for {name}.csv")
    (exam := term.root / "exams/final").mkdir(parents=True)
    mark = owner_mark("70511")
    (exam / "papers.html").write_text(f"<!-- {mark} -->Secret draft.<!-- end of {mark} -->")
    (term.root / "my list.csv").write_bytes("Quiroga;Zoë\n".encode("cp1252"))
    assert term.column(file=f"{TWO}/grades.csv")["513"] == "8"

    with patch("typer.confirm", return_value=False):
        assert term.refusal("student", "70511", "--erase") == "Nothing was erased."
    printed = term.run("student", "70511", "--erase", "--yes")
    assert holders(term.root, "70511", "quiroga", "Secret draft", "doctor") == {"my list.csv"}
    assert printed.splitlines()[-2].endswith("another student's:") and "my list.csv" in printed
    assert "from 8" not in printed and "0 graded now" in term.run("grade", TWO)
    term.run("grade", "all", "--force")
    term.run("export", "all")
    assert term.column(TWO, "totals.csv") == {"512": "6", "513": "8"}
    assert term.column(ONE, "totals.csv") == {"512": "8", "513": ""}
