"""What `course site` refuses, on a course of one short lesson."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook
from support import REPOSITORY, answered, run_course, save

from autograder.core.folder import Course, CourseError
from autograder.core.notebook.cells import is_answer

NAME = "01_scaling_basics"
EDITOR = [f"codemirror{part}.js" for part in ("", "-python", "-brackets", "-comment")]
# Sphinx's notices to the authors of its extensions.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")]


@pytest.fixture
def small(tmp_path):
    course = Course(tmp_path / "small")
    shutil.copytree(REPOSITORY.root / "helpers", course.root / "helpers")
    write_lesson(course, "A lesson.")
    return course


@pytest.fixture
def make_site(site_extra):
    from autograder.publishing.site.sphinx_build import make_site

    return make_site


def write_lesson(course, text, name=NAME):
    save(new_notebook(cells=[new_markdown_cell(f"# A title\n\n{text}")]), course.lesson(name))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "faults",
    [
        {"[Next](02_gone.ipynb)": "02_gone", r"$\nosuch{x}$": r"unknown command \nosuch"},
        {
            '<a href="gone.html">Next</a>': "broken link to gone.html",
            '<a href="beliefs.html#gone">Next</a>': "broken link to beliefs.html#gone",
            "![A plot](https://example.invalid/a.png)": "would load https://example.invalid/a.png",
        },
        {"## Beliefs we tested\n\n| A | B |\n|---|---|\n| It is so | True |": "three cells"},
    ],
    ids=["warnings", "links", "beliefs"],
)
def test_a_fault_is_named_and_nothing_is_written(small, make_site, tmp_path, faults):
    small.exercises.mkdir(parents=True)  # the instructor's copy, where no lesson is held back
    write_lesson(small, "\n\n".join(faults))
    with pytest.raises(CourseError) as error:
        make_site(small, tmp_path / "site")
    for message in [NAME, *faults.values()]:
        assert message in str(error.value)
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("output", ["mine", "mine/index.html", "mine/index.html/site"])
def test_a_folder_or_file_of_the_users_is_refused(small, make_site, tmp_path, output):
    mine = tmp_path / "mine"
    mine.mkdir()
    (mine / "index.html").write_text("My home page")
    with pytest.raises(CourseError, match="Give --output a new folder"):
        make_site(small, tmp_path / output)
    assert contents(mine) == {mine / "index.html": b"My home page"}


def test_a_rebuild_touches_only_its_own_files(small, make_site, tmp_path):
    site = tmp_path / "site"
    (site / ".git").mkdir(parents=True)
    make_site(small, site)
    mine = site / "notebooks" / "03_mine.html"
    mine.write_text("My notes")

    small.lesson(NAME).rename(small.lesson("02_renamed"))
    make_site(small, site)
    pages = {path.stem for path in site.glob("notebooks/*")}
    assert pages == {"02_renamed", "03_mine", "beliefs"} and (site / ".git").is_dir()

    before = contents(site)
    write_lesson(small, "Its page would have the name of the user's.", "03_mine")
    with pytest.raises(CourseError, match="would overwrite your own"):
        make_site(small, site)
    assert contents(site) == before and mine.read_text() == "My notes"


@pytest.mark.parametrize("source", ["worked in", "master"])
def test_an_assignment_with_answers_is_refused(small, make_site, tmp_path, source):
    master = nbformat.read(REPOSITORY.master(NAME), as_version=4)
    save(master if source == "master" else answered(REPOSITORY, NAME), small.release(NAME))
    with pytest.raises(CourseError, match="has answers written in it"):
        make_site(small, tmp_path / "site")


def add_assignment(course):
    blank = nbformat.read(REPOSITORY.release(NAME), as_version=4)
    blank.cells = [new_markdown_cell("# Exercises"), *filter(is_answer, blank.cells)]
    save(blank, course.release(NAME))


def page(site, name):
    return BeautifulSoup((site / name).read_bytes(), "html.parser").article


def test_a_link_to_a_week_that_is_held_back_is_plain_text(small, make_site, tmp_path):
    links = f"[its assignment](../work/{NAME}/{NAME}.ipynb), [next](02_later.ipynb#A-heading)"
    write_lesson(small, f"{links}, `table[i](x)`, [a term](../docs/glossary.md#term)")
    (small.root / "docs").mkdir()
    (small.root / "docs/glossary.md").write_text("# Terms\n## Term\n[See](../notebooks/02.ipynb)")
    shutil.rmtree(small.root / "helpers" / "explorers")
    make_site(small, tmp_path / "site")
    paragraph = page(tmp_path / "site", f"notebooks/{NAME}.html").code.parent
    assert paragraph.text == "its assignment, next, table[i](x), a term"
    assert [link["href"] for link in paragraph("a")] == ["../docs/glossary.html#term"]


def test_solutions_are_published_when_asked_for_and_checks_only_with_their_week(
    small, make_site, tmp_path
):
    add_assignment(small)
    save(nbformat.read(REPOSITORY.master(NAME), as_version=4), small.master(NAME))
    site = tmp_path / "site"
    make_site(small, site, {"codemirror.css": b""} | dict.fromkeys(EDITOR, b""), solutions=True)
    assignment = page(site, f"release/{NAME}/{NAME}.html")
    worked = [folded.text for folded in assignment("details", class_="worked")]
    assert len(worked) == len(assignment(class_="answer"))
    assert "return" in worked[0] and "Rubric" in worked[-1]
    assert b"HIDDEN TESTS" not in b"".join(contents(site).values())
    with ZipFile(site / "_static/runtime/checks.zip") as checks:
        published = {Path(name).stem for name in checks.namelist() if name.endswith(".json")}
    assert "zscore_fit" in published and "critical_alpha" not in published


def test_solutions_that_lie_about_are_not_published(small, make_site, tmp_path):
    add_assignment(small)
    solved = new_notebook(cells=[new_markdown_cell("# Solved\n\nxyzzy")])
    copy = small.release(NAME).with_stem(f"{NAME}-Copy1")
    for path in (small.master(NAME), small.work(NAME), copy):
        save(solved, path)
    (small.root / "docs").mkdir()
    (small.root / "docs" / "instructors.md").write_text("# Answers\n\nxyzzy")
    make_site(small, tmp_path / "site")
    published = b"".join(contents(tmp_path / "site").values())
    assert b"YOUR CODE HERE" in published and b"xyzzy" not in published
    # Built with no runtime, it is a site to read.
    assignment = page(tmp_path / "site", f"release/{NAME}/{NAME}.html")
    assert "need the notebook" in assignment.text and not assignment(class_="check")


def test_a_port_that_is_taken_is_named(serve, tmp_path):
    from autograder.publishing.site.server import site_server

    with serve(tmp_path) as address, pytest.raises(CourseError, match="another with --port"):
        site_server(tmp_path, int(address.rpartition(":")[2]))


def test_the_instructors_site_is_never_older_than_the_text(course, site_extra):
    with (course.root / "notebooks" / "text" / f"{NAME}.md").open("a") as text:
        text.write("\nA new sentence.\n")
    assert f"notebooks/{NAME}.ipynb" in run_course(course, "site", expect=1)
    assert not (course.root / "site").exists()


def test_missing_tools_are_named(monkeypatch):
    from autograder.commands.learn import site as command

    monkeypatch.chdir(REPOSITORY.root)
    monkeypatch.setattr(command, "EXTRA", ["a_module_that_is_not_installed"])
    with pytest.raises(CourseError, match=r'pip install .*"\.\[site\]"'):
        command.site()
