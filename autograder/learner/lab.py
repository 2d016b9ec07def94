"""Open JupyterLab on the course."""

import argparse
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from autograder.core.folder import Course, CourseError

USUAL_PORT = 8888


def require_kernel() -> None:
    from jupyter_client.kernelspec import NoSuchKernel, get_kernel_spec

    try:
        program = get_kernel_spec("python3").argv[0]
    except NoSuchKernel:
        program = None
    if program is None or (Path(program).is_absolute() and not Path(program).exists()):
        raise CourseError(
            "Jupyter has no working Python kernel. To install it again, run "
            f"`{sys.executable} -m pip install --force-reinstall --no-deps ipykernel`."
        )


def _is_in_use(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return True
    return False


def check_port(flags: list[str]) -> str:
    """A sentence to show if JupyterLab has to move; an error if the user chose the port."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--port", "--ServerApp.port", default=os.environ.get("JUPYTER_PORT"))
    port = parser.parse_known_args(flags)[0].port
    if port is None:
        moved = f"Port {USUAL_PORT} is in use, so JupyterLab will take the next free one."
        return moved if _is_in_use(USUAL_PORT) else ""
    if not port.isdecimal() or int(port) > 65535:
        raise CourseError(f"The port should be a whole number up to 65535, not {port!r}.")
    if _is_in_use(int(port)):
        raise CourseError(f"Port {port} is in use. Choose another with --port, or leave it out.")
    return ""


def trust_lessons(course: Course) -> None:
    """JupyterLab runs an explorer's sliders only in a notebook that this user has signed."""
    from nbformat.sign import NotebookNotary

    from autograder.core.notebook.stamps import STAMP, read_built
    from autograder.learner.workspace import copy_in_work

    with NotebookNotary() as notary:
        for path in map(course.lesson, course.lesson_names()):
            with suppress(OSError):  # a damaged lesson must not stop the start
                lesson = read_built(path)
                if STAMP in lesson.metadata:  # not a stranger's notebook left here
                    notary.sign(lesson)
                    notary.sign(read_built(copy_in_work(course, path)))


def _plugins_to_hide(course: Course) -> list[str]:
    news = "@jupyterlab/apputils-extension:announcements"
    # Without source/, each of nbgrader's menus and buttons would end in an error.
    return [news] if (course.root / "source").is_dir() else [news, "@jupyter/nbgrader"]


def open_lab(course: Course, flags: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    from autograder.learner.workspace import copy_in_work

    lessons = [copy_in_work(course, course.lesson(name)) for name in course.lesson_names()]
    first_page = lessons[0].relative_to(course.root).as_posix() if lessons else "work"
    settings = {
        "--LabApp.default_url": f"/lab/tree/{quote(first_page)}",
        "--TerminalsExtensionApp.terminal_manager_class": "autograder.learner.terminals.Terminals",
        # These three would reach for a network.
        "--LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager": "readonly",
        "--LabApp.news_url": "None",
    }
    given = {flag.split("=")[0] for flag in flags}
    defaults = [f"{name}={value}" for name, value in settings.items() if name not in given]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in given:
        defaults.append("--allow-root")  # in a container there is often no other user

    def hide_plugins(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
        hidden = {*page.get("disabledExtensions", []), *_plugins_to_hide(course)}
        return page | {"disabledExtensions": sorted(hidden)}

    os.chdir(course.root)
    # JupyterLab's terminals have `course` on their path, and it works in any folder of the course.
    os.environ["COURSE_COMMAND"] = "course"
    LabApp.serverapp_config["tornado_settings"] = {"page_config_hook": hide_plugins}
    LabApp.launch_instance([*defaults, *flags])
