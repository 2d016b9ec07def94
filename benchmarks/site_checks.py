"""Time the Check button of every exercise on a built site, in Chromium.

course benchmark site_checks [SITE] [--only NN]
"""

import shutil
import time
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer
from playwright.sync_api import Page, sync_playwright

from autograder.checking.guidance import worked_solution
from autograder.core.catalogue.exercises import load_exercise
from autograder.core.folder import Course
from autograder.publishing.site.server import site_server
from autograder.teaching.samples.typed_answers import mistaken_answers

OFFERED = "boxes => boxes.map(box => JSON.parse(box.dataset.answer).name)"
TYPING = 10  # seconds in the editor before a page's first check
TARGET = 1  # seconds, for that check


def seconds_to_check(page: Page, name: str, answer: str) -> float:
    box = page.locator(f"#answer-{name}")
    box.locator(".CodeMirror").evaluate("(box, text) => box.CodeMirror.setValue(text)", answer)
    start = time.perf_counter()
    box.locator(".check").dispatch_event("click")
    page.wait_for_function("!document.querySelector('.checking')", timeout=0)
    return time.perf_counter() - start


def main(site: Annotated[Path, typer.Argument()] = Path("site"), only: str = "") -> None:
    course, first, later = Course.here(), [], []
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    with site_server(site, 0) as server, sync_playwright() as driver:
        Thread(target=server.serve_forever, daemon=True).start()
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for path in sorted(site.glob(f"release/{only}*/*.html")):
            page.goto(f"http://127.0.0.1:{server.server_port}/{path.relative_to(site).as_posix()}")
            names = page.locator(".answer:has(.check)").evaluate_all(OFFERED)
            for name in names:
                solution = worked_solution(name, course.root)
                assert solution
                wrong = mistaken_answers(load_exercise(course, name))[:1]
                answers = [*wrong, solution[0]]
                if name == names[0]:  # a wrong answer if there is one, since that takes longer
                    page.locator(f"#answer-{name} .CodeMirror").click()
                    page.wait_for_timeout(TYPING * 1000)
                    first.append(seconds_to_check(page, name, answers[0]))
                later += [(seconds_to_check(page, name, answer), name) for answer in answers]
        server.shutdown()
    first.sort()
    later.sort()
    print(f"{size / 1e6:.0f} MB, with {len({name for _, name in later})} exercises to check")
    print(
        f"A page's first check, after {TYPING} s in the editor (target: under {TARGET} s): "
        f"median {first[len(first) // 2]:.2f} s, slowest {first[-1]:.2f} s"
    )
    print(f"Later checks, right and wrong: median {later[len(later) // 2][0]:.2f} s. The slowest:")
    for seconds, name in later[:-4:-1]:
        print(f"  {seconds:.2f} s  {name}")


if __name__ == "__main__":
    typer.run(main)
