"""A student's copy in JupyterLab, in a real browser."""

import os
import re
import socket
import subprocess
import sys
import time

import nbformat
import pytest
from support import REPOSITORY, answered, need, save

from autograder.core.folder import Course
from autograder.core.notebook.cells import is_answer, is_experiment
from autograder.core.notebook.stamps import STAMP
from autograder.learner.workspace import fresh_copy
from autograder.publishing.handout.contents import Weeks, handout_files

pytestmark = pytest.mark.slow

NAME = "06_five_exercises"
ENDLESS = """def minmax_scale(X):
    open("looping", "w").close()
    while True:
        pass"""
PATIENCE = 240_000  # milliseconds; only a failure waits this long


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    """Has begun on an earlier release, and has written a loop with no end."""
    copy = Course(tmp_path_factory.mktemp("student") / "Zoë's course")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(REPOSITORY.root)
        for place, content in handout_files(Weeks({NAME}, {NAME})).items():
            (copy.root / place).parent.mkdir(parents=True, exist_ok=True)
            (copy.root / place).write_bytes(content)
    notebook = nbformat.read(copy.release(NAME), as_version=4)
    next(cell for cell in notebook.cells if cell.id == "minmax_scale").source = ENDLESS
    notebook.metadata[STAMP] = {"built": ["an earlier release"]}
    save(notebook, copy.work(NAME))
    return copy


@pytest.fixture(scope="module")
def page(student, browser):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    home = student.root.parent
    folders = ["JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "HOME"]
    environment = os.environ | dict.fromkeys(folders, str(home)) | {"JUPYTER_TOKEN": "test"}
    environment |= {"SHELL": "/bin/sh", "PYTHONUNBUFFERED": "1"}
    command = [sys.executable, "-m", "autograder", "start", "--no-browser", f"--port={port}"]
    with (
        (home / "start.log").open("w") as log,
        subprocess.Popen(command, cwd=student.root, env=environment, stdout=log) as lab,
    ):
        try:
            wait_until(lambda: lab.poll() is not None or is_listening(port))
            page = browser.new_page(viewport={"width": 1280, "height": 1600})
            page.set_default_timeout(PATIENCE)
            page.goto(f"http://127.0.0.1:{port}/lab/tree/work/{NAME}/{NAME}.ipynb?token=test")
            page.get_by_text(re.compile(r"Python 3.*\| Idle")).wait_for()
            yield page
            page.close()
        finally:
            lab.terminate()


def choose(page, menu, command):
    page.locator(".lm-MenuBar-item", has_text=re.compile(f"^{menu}$")).click()
    page.locator(f'.lm-Menu-item[data-command="{command}"]').click()


def test_start_says_that_the_assignment_was_corrected(student, page):
    assert f"{NAME} has been corrected" in (student.root.parent / "start.log").read_text()


def test_one_interrupt_frees_an_endless_loop_and_the_mended_answer_passes(student, page):
    expect = need("playwright.sync_api").expect
    choose(page, "Run", "runmenu:run-all")
    wait_until(student.work(NAME).with_name("looping").exists)
    choose(page, "Kernel", "kernelmenu:interrupt")
    page.get_by_text(re.compile(r"Python 3.*\| Idle")).wait_for()

    answer = page.locator(".jp-CodeCell", has_text="def minmax_scale")
    check = page.locator(".jp-CodeCell", has_text='helpers.check("minmax_scale"').first
    page.locator(".jp-WindowedPanel-outer").evaluate("panel => panel.scrollTo(0, 0)")
    expect(check).to_contain_text(re.compile(r"interrupted.*loop", re.S), timeout=PATIENCE)
    assert "Traceback" not in check.inner_text()

    right = next(c.source for c in answered(REPOSITORY, NAME).cells if c.id == "minmax_scale")
    answer.locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(right)
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")
    expect(check).to_contain_text("Correct: minmax_scale", timeout=PATIENCE)


def test_there_is_no_nbgrader_menu_or_button_and_no_news(page):
    menus = page.locator(".lm-MenuBar-item").all_inner_texts()
    assert "Kernel" in menus and "Nbgrader" not in menus
    assert page.get_by_text("Validate", exact=True).count() == 0
    assert page.get_by_text("Jupyter news").count() == 0


def test_both_spellings_work_in_a_terminal_opened_from_the_assignments_folder(student, page):
    page.keyboard.press("Control+Shift+l")
    page.locator(".jp-LauncherCard", has_text="Terminal").click()
    page.locator(".jp-Terminal .xterm-screen").click()
    report = student.root / "typed.txt"
    # The first line may be typed before the shell is listening.
    line = "ls course.py > typed.txt; cd work/06*; course update >> ../../typed.txt 2>&1\n"
    wait_until(lambda: report.exists() or page.keyboard.type(line) or time.sleep(3))
    wait_until(lambda: "is open in JupyterLab" in report.read_text())
    assert report.read_text().startswith("course.py\n")


def update(student):
    environment = os.environ | {"JUPYTER_DATA_DIR": str(student.root.parent)}
    command = [sys.executable, "-m", "autograder", "update"]
    return subprocess.run(
        command, cwd=student.root, env=environment, capture_output=True, text=True
    )


def test_an_update_waits_for_an_open_notebook_and_its_advice_loses_no_typing(student, page):
    path, before = student.work(NAME), "# Typed before the update"
    page.locator(".lm-DockPanel-tabBar .lm-TabBar-tab", has_text=path.name).click()
    page.locator(".jp-CodeCell", has_text="def minmax_scale").locator(".cm-content").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(f"\n{before}")
    refused = update(student)
    assert refused.returncode == 1 and "File > Close and Shut Down Notebook" in refused.stderr
    assert not path.with_name("old_versions").exists()

    page.keyboard.insert_text(", and after it")
    page.keyboard.press("Control+s")
    wait_until(lambda: f"{before}, and after it" in path.read_text(encoding="utf-8"))
    page.locator(".lm-MenuBar-item", has_text=re.compile("^File$")).click()
    page.locator(".lm-Menu-item", has_text="Close and Shut Down Notebook").click()
    with page.expect_response(lambda reply: reply.request.method == "DELETE"):
        page.locator(".jp-Dialog .jp-mod-accept").click()
    assert f"Updated {path.name}" in update(student).stdout
    assert f"{before}, and after it" in path.read_text(encoding="utf-8")
    assert nbformat.read(path, as_version=4).metadata[STAMP].built != ["an earlier release"]


def test_the_last_cell_reports_on_the_open_file(student, page):
    notebook = fresh_copy(student, student.release(NAME))
    right = {cell.id: cell.source for cell in answered(REPOSITORY, NAME).cells}
    notebook.cells = [cell for cell in notebook.cells if not is_experiment(cell)]
    for cell in filter(is_answer, notebook.cells):
        cell.source = right[cell.id]
    path = save(notebook, student.work(NAME).with_name("renamed.ipynb"))
    page.goto(f"{page.url.partition('/lab')[0]}/lab/tree/work/{NAME}/{path.name}?reset")
    page.get_by_text(re.compile(r"Python 3.*\| Idle")).wait_for()
    choose(page, "Run", "runmenu:run-all")
    last = page.locator(".jp-OutputArea-output", has_text="Ready to hand in.")
    last.wait_for(state="attached")
    assert "18 of 18" in last.text_content() and path.name in last.text_content()
