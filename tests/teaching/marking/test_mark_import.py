"""Which of several marks counts."""

import pytest
from support.tiny_course import ONE, work


@pytest.fixture
def page(tiny):
    tiny.grade(ONE, {"ada.ipynb": work(6, "Ada's."), "bob.ipynb": work(6, "Bob's.")})
    tiny.run("marks", ONE)
    return tiny.page()


def feedback(tiny, student="ada"):
    return tiny.course.feedback(ONE, student).read_text(encoding="utf-8")


def imported(tiny, *arguments, expect=0):
    return tiny.run("marks", ONE, "--import", *arguments, expect=expect)


def table(tiny, rows, header="student,mark"):
    return tiny.file(f"{header}\n{rows}\n")


@pytest.mark.parametrize("order", [[[0], [1], [0], [1]], [[1], [0]], [[0, 1]], [[1, 0]]])
@pytest.mark.parametrize("version", [1, 2])
def test_a_markers_newer_save_replaces_the_older(version, order, tiny, page):
    first = {"mark": 2, "ticks": [True, False], "comment": "Too short. Also rude."}
    second = {"mark": 2, "ticks": [False, True], "comment": "Too short."}
    headings = [{"saved": n} if version == 2 else {"version": 1, "marker": None} for n in (1, 2)]
    files = [
        tiny.saved(page, {"Ada's.": first, "Bob's.": 2}, "marker-1.json", **headings[0]),
        tiny.saved(page, {"Ada's.": second, "Bob's.": 3}, "marker-1 (1).json", **headings[1]),
    ]
    for some in order:
        imported(tiny, *(files[n] for n in some))
    assert tiny.column() == {"ada": "8", "bob": "9"}
    shown = feedback(tiny)
    assert "Too short." in shown and "rude" not in shown and shown.index("✗") < shown.rindex("✓")
    imported(tiny, tiny.saved(page, {"Ada's.": 2}, saved=3))
    assert "Too short." not in feedback(tiny)


def test_two_people_who_disagree_clash(tiny, page):
    imported(tiny, tiny.saved(page, {"Ada's.": 2, "Bob's.": 2}))
    other = tiny.saved(page, {"Ada's.": 3, "Bob's.": 2}, marker="marker-2")
    assert "3 here, and 2 in the gradebook" in imported(tiny, other, expect=1)
    assert "ada: from 8 to 9: a mark changed" in imported(tiny, other, "--replace")


@pytest.mark.parametrize("kind", ["page", "table"])
def test_replace_leaves_the_instructors_mark_where_the_marker_changed_nothing(kind, tiny, page):
    def marks(bob):
        if kind == "table":
            return table(tiny, f"ada,2\nbob,{bob}")
        return tiny.saved(page, {"Ada's.": 2, "Bob's.": bob}, saved=bob)

    imported(tiny, marks(bob=1))
    tiny.formgrader("ada", manual_score=4)
    imported(tiny, marks(bob=3), "--replace")
    assert tiny.column() == {"ada": "10", "bob": "9"}


def test_a_tables_comment_can_be_shortened_and_removed(tiny, page):
    for comment in ("Too short. Also rude.", "Too short.", ""):
        imported(tiny, table(tiny, f"ada,2,{comment}", "student,mark,comment"), "--replace")
        assert ("rude" in feedback(tiny), "Too short" in feedback(tiny)) == (
            "rude" in comment,
            bool(comment),
        )


def test_a_table_is_not_applied_to_an_answer_that_its_marker_may_not_have_seen(tiny, page):
    tiny.grade(ONE, {"ada.ipynb": work(6, "Corrected."), "bob.ipynb": work(6, "")})
    told = imported(tiny, table(tiny, "ada,0\nbob,4"), "--replace", expect=1)
    assert tiny.column() == {"ada": "", "bob": "6"}
    version = told.partition("titled version, with ")[2].split()[0]
    imported(tiny, table(tiny, f"ada,3,{version}", "student,mark,version"))
    assert tiny.column()["ada"] == "9"


def test_a_mark_counts_again_when_its_answer_returns(tiny, page):
    told = tiny.grade(ONE, {"ada.ipynb": work(6, "Other words.")})
    assert "older answer" in imported(tiny, tiny.saved(page, {"Ada's.": 3, "Bob's.": 1}), expect=1)
    assert "Written answers to mark: 2" in told and "await a mark: 1" in tiny.run("marks", ONE)
    assert "earlier version was marked 3" in tiny.course.grades(
        f"{ONE}/marking/marker-1.html"
    ).read_text("utf-8")
    tiny.grade(ONE, {"ada.ipynb": work(5, "Ada's.")})
    assert tiny.column() == {"ada": "8", "bob": "7"}


def test_a_change_to_a_test_stays_with_the_code_that_it_was_made_on(tiny):
    tiny.grade(ONE, {"ada.ipynb": work(0)})
    tiny.formgrader("ada", cell="test", manual_score=2)
    tiny.formgrader("ada", cell="x", manual_comment="Nearly.")
    tiny.run("grade", ONE, "--force")
    assert tiny.column() == {"ada": "2"} and "Nearly." in feedback(tiny)
    assert "from 2 to 6: another attempt counts" in tiny.grade(ONE, {"ada.ipynb": work(6)})
    assert "Nearly." not in feedback(tiny)


def test_a_spreadsheet_may_add_a_decimal_to_an_id(tiny):
    tiny.grade(ONE, {"ekada_511_9001_a.ipynb": work(6, "Mine.")})
    imported(tiny, table(tiny, "511.0,2.0"))
    assert tiny.column() == {"511": "8"}


def test_partners_with_different_answers_can_get_the_same_mark(tiny):
    files = {"ada.ipynb": work(6, "Ada's."), "bob.ipynb": work(6, "Bob's.")}
    tiny.grade(ONE, files, "--roster", tiny.file("id,group\nada,A\nbob,A\n"))
    imported(tiny, table(tiny, "ada,3\nbob,3"))
    assert tiny.column() == {"ada": "9", "bob": "9"}
