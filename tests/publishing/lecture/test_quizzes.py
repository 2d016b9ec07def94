"""A lecture's quizzes, read by the stand-ins for the importers."""

import re

import pytest
from bs4 import BeautifulSoup
from support import REPOSITORY
from support.importers import read_canvas, read_moodle

from autograder.core.folder import CourseError
from autograder.publishing.lecture.quizzes import quiz_files, recall_questions
from autograder.publishing.lecture.slides import read_lesson


def imported(course, name):
    lesson, blocks = read_lesson(course, name)
    files = quiz_files(lesson, recall_questions(blocks))
    pools, settings = read_canvas(files["quiz_canvas.zip"])
    assert read_moodle(files["quiz_moodle.xml"]) == pools and settings == {}
    assert {question.points for (question,) in pools} == {1}
    return [(question.text, question.options) for (question,) in pools]


def shown(html):
    return BeautifulSoup(f"<div>{html}</div>", "html.parser").get_text().strip()


def question(text, *options):
    folded = (
        f"<details><summary>{letter}. {option}</summary>\n\n{reason}\n\n</details>"
        for letter, (option, reason) in zip("ABCD", options)
    )
    return f"## Recall\n\n**Question 1.** {text}\n\n" + "\n".join(folded)


@pytest.mark.parametrize("name", REPOSITORY.lesson_names())
def test_each_option_scores_and_answers_as_in_the_lesson(name):
    recall = read_lesson(REPOSITORY, name)[0].text.partition("## Recall")[2]
    expected = [re.findall(r"\*\*(Yes|No)\.\*\*", part) for part in recall.split("**Question ")[1:]]
    questions = imported(REPOSITORY, name)
    assert expected and len(questions) == len(expected)
    for (text, options), verdicts in zip(questions, expected):
        assert shown(text) and all(shown(option) for option, _, _ in options)
        assert [score for _, score, _ in options] == [verdict == "Yes" for verdict in verdicts]
        assert [shown(feedback).split(".")[0] for _, _, feedback in options] == verdicts


def test_awkward_text_arrives_as_it_was_typed(own_lesson):
    options = [("-2", r"**No.** It is \$5 & `]]>`."), ("1. σ", "**Yes.** <script>x</script>")]
    course = own_lesson('# A/B "tests" & <more>', question("Is `a < b`, if $x^2$?", *options))
    ((text, (first, second)),) = imported(course, "20_own")
    assert "<code>a &lt; b</code>" in text and "<msup>" in text
    assert (shown(first[0]), shown(first[2])) == ("-2", "No. It is $5 & ]]>.")
    assert (shown(second[0]), shown(second[2])) == ("1. σ", "Yes. <script>x</script>")


@pytest.mark.parametrize("reasons", [["**No.**"] * 2, ["**Yes.**"] * 2, ["**Yes.**"]])
def test_a_question_with_no_single_right_option_is_refused(own_lesson, reasons):
    course = own_lesson(question("Which?", *(("This", reason) for reason in reasons)))
    with pytest.raises(CourseError, match="lesson 20_own, Question 1 needs"):
        imported(course, "20_own")


def test_a_question_whose_options_cannot_be_read_is_not_dropped_in_silence(own_lesson):
    course = own_lesson("## Recall\n\n**Question 1.** Which?\n\n- This\n- That")
    with pytest.raises(CourseError, match="Question 1 needs"):
        imported(course, "20_own")
