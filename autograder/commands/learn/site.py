import sys
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from autograder.core.folder import COURSE, Course, CourseError

EXTRA = ["latex2mathml", "myst_nb", "sphinx_book_theme", "vl_convert"]


def site(
    output: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write it. Default: site/ in the course folder."),
    ] = None,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Publish the worked solutions and model answers.")
    ] = False,
    serve: Annotated[
        bool, typer.Option("--serve", help="Then serve it to this computer, until Ctrl+C.")
    ] = False,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port for --serve.")] = 8420,
) -> None:
    """Build a web site with the lessons, the exercises and practice questions."""
    course = Course.here()
    if not all(map(find_spec, EXTRA)):
        raise CourseError(
            "The tools that build the site are not installed. In the course folder, run "
            f'`{sys.executable} -m pip install -e ".[site]"`.'
        )
    if solutions:
        course.require_solutions("site --solutions")
    if course.exercises.is_dir():  # a student's copy has no sources to compare with
        from autograder.publishing.builder.plan import require_current, targets

        require_current(course, targets(course))
    from autograder.publishing.site.server import site_server
    from autograder.publishing.site.sphinx_build import make_site

    output = (output or course.root / "site").resolve()
    with ExitStack() as stack:
        # First, so that a port that is taken costs no wait.
        server = stack.enter_context(site_server(output, port)) if serve else None
        runtime = _runtime()
        make_site(course, output, runtime, solutions, _students_copy(course))
        if server:
            typer.echo(f"Built the site. Open http://127.0.0.1:{port}/ (Ctrl+C stops serving it).")
            with suppress(KeyboardInterrupt):
                server.serve_forever()
            return
    typer.echo(f"Built the site. To read it, open {(output / 'index.html').as_uri()}")
    if runtime:
        typer.echo(
            f"Checking code needs a server. Publish the site, or run `{COURSE} site --serve`."
        )


def _runtime() -> dict[str, bytes] | None:
    from autograder.publishing.site.runtime import runtime_files
    from autograder.publishing.web.packages import PackageMissing

    try:
        return runtime_files()
    except PackageMissing as missing:
        typer.echo(
            "This site will have no code editor and no Check button, because these packages could "
            f"not be downloaded:\n{missing}\nRun this again when npm and pip can reach them.",
            err=True,
        )
        return None


def _students_copy(course: Course) -> dict[Path, bytes] | None:
    from autograder.publishing.handout.contents import Weeks, handout_files
    from autograder.publishing.site.source_pages import published_assignments

    try:
        files = handout_files(Weeks(Weeks.of(course).lessons, set(published_assignments(course))))
    except CourseError as error:
        typer.echo(f"This site will not offer the course folder as a zip. {error}", err=True)
        return None
    # The site has the portable notebooks already.
    return {place: content for place, content in files.items() if place.parts[0] != "portable"}
