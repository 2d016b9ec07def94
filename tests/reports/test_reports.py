"""Feedback pages and the class report, from invented records."""

import re
from copy import deepcopy
from dataclasses import replace

from autograder.core.folder import Course
from autograder.core.scorecard.records import (
    ExerciseRecord,
    HandChange,
    PartResult,
    StudentRecord,
    WrittenRecord,
)
from autograder.reports import pages, tallies, term
from autograder.reports.pages import class_report, feedback_page, write_reports
from autograder.teaching.scores.students import Student
from autograder.teaching.scores.totals import TermRow, Total

HALF = {"half": "Your value is half the limit. See 'Curvature' in lesson 01."}
MARKUP = "</pre><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"


def student(name, symptom="", mistakes=None, mark=2, text="return 1"):
    score = 0 if symptom else 4
    parts = [
        PartResult(f"f-{n}", n, score, 4, symptom and text, symptom, mistakes or {}) for n in "ab"
    ]
    return StudentRecord(
        name, text, "graded", 2 * score, mark, 0, None if mark is None else 2 * score + mark, 10,
        notes=[text],
        exercises=[ExerciseRecord("f", "The limit", text, parts, comment=text)],
        written=[WrittenRecord("why", "Explain", text, mark, 2, comment=text)],
    )  # fmt: skip


CLASS = [
    student("right"),
    student("blank", "not_attempted"),
    student("odd", "wrong_shape"),
    student("half-1", "constant_factor", HALF, text="a long version of the code"),
    student("half-2", "constant_factor", HALF, text="short code"),
    StudentRecord("pdf", "", "unreadable", None, None, None, None, 10, notes=["only a PDF"]),
    StudentRecord("away", "", "missing", None, None, None, None, 10),
]


def test_a_student_counts_once_for_each_exercise():
    (exercise,) = tallies.tally_exercises(CLASS)
    assert (exercise.passed, exercise.failed, exercise.blank) == (1, 3, 1)
    (named,), (other,) = tallies.tally_mistakes(CLASS)
    assert [record.student for record in named.students] == ["half-1", "half-2"]
    assert (named.example, other.messages) == ("short code", ("wrong shape",))


def test_unknown_scores_are_not_counted_as_zero():
    final = tallies.distribution(CLASS)
    assert [bar.count for bar in final.bars] == [0, 0, 4, 0, 0, 0, 0, 0, 0, 1]
    early = tallies.distribution([*CLASS, student("unmarked", mark=None)])
    assert (early.label, early.maximum, early.bars[-1].count) == ("Autograded points", 8, 2)


def test_the_report_says_what_to_reteach_and_whom_to_look_at():
    page = class_report("06", CLASS)
    for expected in ("2 of 5 in", "Curvature", "20%", "only a PDF", "Nothing handed in: away"):
        assert expected in page
    assert "No exercise has been graded" in class_report("06", CLASS[-2:])


def test_feedback_names_a_mistake_once_and_keeps_staff_notes_out():
    page = feedback_page("06", replace(CLASS[3], attention=["for staff only"], late_penalty=1.5))
    assert page.count("half the limit") == 1
    assert "−1.5" in page
    assert "for staff only" not in page
    assert "not marked yet" in feedback_page("06", student("unmarked", mark=None))


def test_pages_follow_the_class_as_it_is_now(tmp_path):
    write_reports(Course(tmp_path), "06", CLASS)
    feedback, report = write_reports(Course(tmp_path), "06", CLASS[3:])
    assert sorted(page.stem for page in feedback.iterdir()) == ["half-1", "half-2", "pdf"]
    links = re.findall(r'href="(feedback/[^"]+)"', report.read_text(encoding="utf-8"))
    assert links and all((report.parent / link).exists() for link in links)


def test_what_people_wrote_stays_text_in_a_browser(tmp_path, browser):
    record = replace(student("a #1", "exception", HALF, text=MARKUP), attention=[MARKUP])
    feedback, report = write_reports(Course(tmp_path), "06", [record])
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    for _ in range(2):
        assert page.locator("script, img").count() == 0
        assert MARKUP in page.inner_text("body")
        if page.url == report.as_uri():
            page.locator("td a").first.click()
    assert requests == [report.as_uri(), (feedback / "a #1.html").as_uri()]


def words(page):
    return " ".join(re.sub(r"<[^>]*>", " ", page.partition("<body>")[2]).split())


def test_two_bugs_with_one_symptom_are_both_explained():
    record = student("ada", "wrong_value", text="The first bug.")
    record.exercises[0].parts[1].message = "The second bug."
    assert "The second bug." in feedback_page("06", record)
    record.exercises[0].parts[1].message = ""  # as stock nbgrader leaves it
    assert "The test failed" in feedback_page("06", record)


def test_a_markers_changes_are_named_and_the_report_counts_the_checks():
    lowered, raised = student("lowered"), deepcopy(CLASS[3])
    lowered.exercises[0].parts[0].score = 1
    lowered.exercises[0].changes = {"f-a": HandChange(checked=4, mark=1)}
    assert "The marker changed this to 1. The check gave 4." in feedback_page("06", lowered)
    for part in raised.exercises[0].parts:
        part.score = 5
        raised.exercises[0].changes[part.grade_id] = HandChange(0, None, extra_credit=5)
    page = words(feedback_page("06", raised))
    assert "0 / 4 + 5 extra credit" in page and "5 / 4" not in page and "half the limit" in page
    (tally,) = tallies.tally_exercises([raised])
    assert (tally.passed, tally.failed) == (0, 1)
    assert tallies.tally_exercises([lowered])[0].passed == 1
    assert tallies.tally_mistakes([lowered]) == ([], [])


def test_an_unreadable_file_that_was_scored_by_hand_shows_its_score():
    record = replace(student("pdf"), status="unreadable")
    record.exercises[0].changes = {f"f-{n}": HandChange(None, 4) for n in "ab"}
    page = words(feedback_page("06", record))
    assert "10 of 10 points" in page and "scored this by hand" in page
    assert tallies.tally_exercises([record]) == []
    assert "No score yet" in feedback_page("06", CLASS[5])


def test_only_what_has_changed_is_made_again(tmp_path, monkeypatch):
    course, made = Course(tmp_path), []
    write_reports(course, "06", CLASS)
    monkeypatch.setattr(pages, "feedback_page", lambda _, r, __: made.append(r.student) or "new")
    course.feedback("06", "blank").unlink()
    course.feedback("06", "odd").write_text("edited by hand")
    _, report = write_reports(course, "06", [student("right", mark=None), *CLASS[1:]])
    assert made == ["right", "blank", "odd"]
    assert "await a mark: 1" in report.read_text(encoding="utf-8")


def term_page(folder, weeks):
    rows = {}
    for name, records in weeks.items():
        for record in records:
            row = TermRow(Student(record.student), total=Total(120.5, 140, []))
            rows.setdefault(record.student, row).records[name] = record
    return term.write_term_page(Course(folder), list(weeks), list(rows.values()))


def test_a_named_mistake_shows_its_code_as_code():
    record = student("ada", "wrong_value", {"slip": "Use `a < b` here."})
    for page in (feedback_page("06", record), class_report("06", [record])):
        assert "Use <code>a &lt; b</code> here." in page


def test_the_term_page_shows_who_falls_behind_and_what_persists(tmp_path):
    def absent(name):
        return replace(CLASS[-1], student=name)

    other = {"other": "Another slip. See 'Curvature' in lesson 01."}
    steady = [student(f"steady-{n}", mark=None) for n in range(6)]
    weeks = {
        "01": [student("fading"), student("gone"), absent("ill"), student("low", "x", HALF)],
        "02": [student("fading", "x"), student("gone"), student("ill"), student("low")],
        "03": [student("fading", "x"), absent("gone"), student("ill"), student("low", "x", other)],
    }
    weeks = {name: records + steady for name, records in weeks.items()}
    page = words(term_page(tmp_path, weeks).read_text(encoding="utf-8"))
    weeks = {name: {r.student: r for r in records} for name, records in weeks.items()}
    concerns = {name: " ".join(each.concerns) for name, each in term.students_in(weeks).items()}
    assert [name for name in concerns if concerns[name]] == ["fading", "gone", "low"]
    assert "fallen" in concerns["fading"] and "Nothing handed in for 03" in concerns["gone"]
    (lasting,) = term.recurrences(weeks)
    assert (list(lasting.students), lasting.repeaters) == (["01", "03"], ["low"])
    assert "Curvature" in page and "100* 100* 100*" in page


def test_pages_fit_a_phone(tmp_path, browser):
    sentence = "A sentence of the check, which a terminal wraps at eighty columns. " * 3
    wide = "| a " * 30 + "|\n" + "|---" * 30 + "|\n\n$$" + "x + " * 60 + "y$$\n\n" + "w" * 200
    record = student("ada_lovelace" * 4, "wrong_value", text=f"{sentence}\n    X = {[1.5] * 40}")
    record.written[0].answer = record.written[0].comment = wide
    record.attention = [sentence]
    feedback, report = write_reports(Course(tmp_path), "06", [record, *CLASS])
    whole = term_page(tmp_path, {f"{n:02}_week": CLASS for n in range(14)})
    page = browser.new_page(viewport={"width": 390, "height": 800})
    for path in (feedback / f"{record.student}.html", report, whole):
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        too_wide = """[...document.querySelectorAll('html, pre, .code, .callout:not(.comment)')]
            .filter(e => e.scrollWidth > e.clientWidth).map(e => e.tagName)"""
        assert page.evaluate(too_wide) == [], path.name


def test_the_line_at_fault_stands_beside_a_named_mistake():
    record = student("ada", "constant_factor", HALF, text="def f():\n    return 1")
    for part in record.exercises[0].parts:
        part.line, part.finding = 2, "Line 2 gives half."
    page = feedback_page("06", record)
    assert page.partition("<details>")[0].count("Line 2 gives half.") == 1
    assert '<li>def f():</li><li class="fault">    return 1</li>' in page
