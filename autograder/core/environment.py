"""Make the course's Python environment behave as if it had been activated."""

import os
import sysconfig


def put_scripts_on_path() -> None:
    # nbgrader runs `alembic` by name whenever it opens a gradebook.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # A "python3" kernel registered for the user would not have the course installed.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
