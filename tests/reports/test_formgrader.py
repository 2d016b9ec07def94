"""Marking in nbgrader's formgrader, in a real browser, on what `course grade` wrote."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from support.handins import NAME, WRITTEN, gradebook, hand_in, solved, table, with_cell

RUN = "document.title='ran'"
HOSTILE = f"""I **think** that $a<b$.
<script>{RUN}</script> <img src=x onerror="{RUN}"> <svg/onload="{RUN}">
[link](javascript:{RUN}) [other][ref] <javascript:{RUN}> ![gone](attachment:gone.png)

[ref]: java&#115;cript:{RUN}

```mermaid
</pre><script>{RUN}</script>
```"""
DISPLAYS = f"""from IPython.display import HTML, Javascript, display
display(HTML("<script>{RUN}</script>"), Javascript("{RUN}"))
print("<script>{RUN}</script>")
raise ValueError("<script>{RUN}</script>")"""


@pytest.fixture
def formgrader(classroom, tmp_path):
    """The address of a Jupyter server in the course folder."""
    options = [
        "--allow-root",
        "--no-browser",
        "--ip=127.0.0.1",
        "--IdentityProvider.token=invented",
    ]
    environment = os.environ | {"JUPYTER_RUNTIME_DIR": str(tmp_path)}
    arguments = [sys.executable, "-m", "jupyter_server", "--port=0", *options]
    with subprocess.Popen(arguments, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            while not [p for p in tmp_path.glob("jpserver-*.json") if p.stat().st_size]:
                assert server.poll() is None
                time.sleep(0.1)
            yield json.loads(next(tmp_path.glob("jpserver-*.json")).read_bytes())["url"]
        finally:
            server.kill()


def test_a_marker_has_the_rubric_and_figures_and_runs_no_script(
    browser, classroom, command, formgrader
):
    notebook = with_cell(solved(**{WRITTEN: HOSTILE}), DISPLAYS)
    for kind in ("raw", "markdown"):
        notebook["cells"].append({"cell_type": kind, "source": HOSTILE, "metadata": {}})
    hand_in(classroom, "ada", notebook, "2026-03-02 13:30:00 +0200")
    command("grade", NAME)
    with gradebook(classroom) as book:
        submission = book.find_submission_notebook(NAME, NAME, "ada").id

    page = browser.new_page()
    errors = []
    page.on("pageerror", errors.append)
    page.set_default_timeout(60_000)
    page.route(lambda url: not url.startswith(formgrader), lambda route: route.abort())
    page.request.get(f"{formgrader}lab?token=invented")  # logs in
    page.goto(f"{formgrader}formgrader/submissions/{submission}/")
    assert page.title() != "ran"
    assert page.locator("#notebook :is(script, svg, [onerror], a[href*=script])").count() == 0
    answer = page.locator(".cell", has=page.locator(f"#{WRITTEN}"))
    assert answer.locator("strong").inner_text() == "think"
    assert "Rubric" in answer.locator("xpath=following-sibling::div[1]").inner_text()
    assert "With the model answers" in page.inner_text("#notebook")
    assert page.locator("#notebook img[src^='data:image/png']").count() == 1

    page.wait_for_function(
        "window.formgrader && formgrader.grades.loaded && formgrader.comments.loaded"
    )
    for field, value in ((WRITTEN, "2.5"), (f"{WRITTEN}-comment", "Give a number.")):
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.fill(f"#{field}", value)
            page.locator(f"#{field}").blur()
    page.focus(f"#{WRITTEN}")
    page.keyboard.press("Escape")  # MathJax could not be fetched
    assert page.evaluate("document.activeElement.id") != WRITTEN
    assert errors == []

    button = f"{formgrader}formgrader/api/assignment/{NAME}/ada/generate_feedback"
    pressed = page.request.post(button, headers={"Authorization": "token invented"}, timeout=0)
    assert pressed.json()["success"], pressed.text()
    page.set_content((classroom.root / f"feedback/ada/{NAME}/{NAME}.html").read_text("utf-8"))
    stock = page.inner_text("body")
    assert "Give a number." in stock and "20.5" in stock
    for secret in ("Model answer", "Rubric", "check_hidden", "With the model answers"):
        assert secret not in stock
    shutil.rmtree(classroom.root / "feedback")

    command("export", NAME)
    assert table(classroom)["ada"]["score"] == "20.5"
    assert "Give a number." in (classroom.root / f"grades/{NAME}/feedback/ada.html").read_text()
