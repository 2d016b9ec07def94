"""The `course` command."""

import atexit
import gc
import io
import sys
import tomllib
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from autograder.core.environment import put_scripts_on_path
from autograder.core.folder import COURSE, CourseError, course_files

# The heading in --help, the folder in commands/, and its commands in the order of their use.
COMMANDS = [
    ("Learning", "learn", "start check update site"),
    ("Teaching", "teach", "init release lecture exam grade marks student export"),
    ("Teaching", "teach", "sample_class gradescope"),
    ("Writing", "write", "build test benchmark"),
]
PASS_FLAGS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}

app = typer.Typer(
    help="Before You Fit: a course on feature scaling and the traps around it.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        [settings] = course_files(["pyproject.toml"]).values()
        project = tomllib.loads(settings.read_text(encoding="utf-8"))["project"]
        typer.echo(f"Before You Fit {project['version']}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the course's version.")
    ] = False,
) -> None:
    pass


for panel, folder, names in COMMANDS:
    if not find_spec(f"autograder.commands.{folder}"):
        continue  # a student's copy has only the folder learn/
    for name in names.split():
        command = getattr(import_module(f"autograder.commands.{folder}.{name}"), name)
        settings = PASS_FLAGS_ON if name in ("start", "test", "benchmark") else None
        app.command(rich_help_panel=panel, context_settings=settings)(command)


def main() -> None:
    put_scripts_on_path()
    # Nearly all objects here are libraries. Collecting among them is slow, above all at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # jsonschema would spend two seconds building this optional parser, which notebooks never need.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot spell every name
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name=COURSE)
    except CourseError as error:
        sys.exit(str(error))
    except OSError as error:  # a full disk, a read-only folder, a link that leads nowhere
        place = error.filename2 or error.filename
        sys.exit(f"Stopped{f' at {place}' if place else ''}: {error.strerror or error}.")
