import os
from contextlib import contextmanager
from threading import Thread

import pytest
from filelock import FileLock
from support import REPOSITORY, need, run_course

from .browsers import PROGRAMS, Reader


@pytest.fixture(scope="session")
def site_extra():
    for module in ("latex2mathml", "myst_nb", "sphinx_book_theme", "vl_convert", "platformdirs"):
        need(module)


@pytest.fixture(scope="session")
def site(site_extra, tmp_path_factory):
    """The whole site, built in a student's folder by that folder's own code, once for all."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    folder = shared / "a student's course"
    with FileLock(shared / "site.lock"), pytest.MonkeyPatch.context() as patch:
        if not folder.exists():
            run_course(REPOSITORY, "init", folder, "--students")
            patch.setenv("PYTHONPATH", str(folder))
            printed = run_course(folder, "site")
            assert (folder / "site" / "index.html").as_uri() in printed
            if "could not be fetched" in printed and os.environ.get("COURSE_TEST_ALL"):
                pytest.fail(printed)
    assert (folder / "site").is_dir(), "the site was not built: see the first failure"
    return folder / "site"


@pytest.fixture(scope="session")
def serve():
    from autograder.publishing.site.server import site_server

    @contextmanager
    def serving(folder):
        with site_server(folder, 0) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}"
            server.shutdown()

    return serving


@pytest.fixture
def served(site, serve):
    """The site's address. It is under a path, as on most hosts, and has no stored answers."""
    if not (site / "_static" / "runtime").is_dir():
        pytest.skip("the site's Python could not be fetched")
    with serve(site.parent) as address:
        yield f"{address}/site"


@pytest.fixture(scope="module", params=PROGRAMS)
def started(request, tmp_path_factory):
    reader = Reader(request.param, tmp_path_factory.mktemp("downloads"))
    yield reader
    reader.driver.quit()


@pytest.fixture
def reader(started):
    """In each browser in turn. The test fails if one of a page's scripts does."""
    started.errors.clear()
    yield started
    assert started.errors == []


@pytest.fixture
def tab(browser):
    """Opens a tab. The test fails if a script fails in it, or it asks for anything but a file."""
    tabs, faults = [], []

    def guard(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    def new_tab(width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.set_default_timeout(90_000)  # the other tests may have the cores
        page.route(lambda url: not url.startswith("file:"), guard)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        tabs.append(page)
        return page

    yield new_tab
    for page in tabs:
        page.close()
    assert faults == []
