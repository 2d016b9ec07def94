"""Run notebook cells as a kernel would, magics included, and collect what they show."""

import io
import re
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import (
    AbstractContextManager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from types import FrameType
from typing import Any

import matplotlib.font_manager  # noqa: F401  (now, since its cache is out of reach in the sandbox)
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from matplotlib._pylab_helpers import Gcf
from traitlets.config import Config

from autograder.core.sandbox.screen import MOST_PICTURES, Screen, Stream
from autograder.core.sandbox.steps import Excused, Halt, Steps

SKIPPED_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv")
INSTALL = re.compile(rf"\b({'|'.join(SKIPPED_MAGICS)})3? +install\b")
# These set up a front end. Failing on them would lose the rest of their cell.
IDLE_MAGICS = ("matplotlib", "config", "autoreload", "aimport", "store")


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        Shell.instance().screen.show(data)

    def clear_output(self, wait: bool = False) -> None:
        Shell.instance().screen.complaint = ""


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        screen = Shell.instance().screen
        screen.result = format_dict.get("text/plain", "")
        screen.show(format_dict)


class Shell(InteractiveShell):
    screen = Screen(0)
    steps: Steps
    streams: tuple[Stream, Stream]
    extension_manager: Any
    may_start_processes = False
    students_modules: frozenset[str] = frozenset()  # their paths

    @classmethod
    def start(cls, folder: str) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(
            config=config,
            ipython_dir=folder,
            display_pub_class=_Publisher,
            displayhook_class=_LastValue,
        )
        assert shell.display_formatter
        shell.display_formatter.active_types = ["text/plain", "image/png"]
        magics = shell.magics_manager.magics["line"]
        magics.update(dict.fromkeys(SKIPPED_MAGICS, shell.skip))
        magics.update(dict.fromkeys(IDLE_MAGICS, lambda line: None))
        magics.update(dict.fromkeys(("load_ext", "reload_ext"), shell.try_extension))
        shell.steps = Steps()
        shell.ast_transformers = [shell.steps]
        shell.streams = (
            Stream(lambda: shell.screen),
            Stream(lambda: shell.screen, shell.is_students),
        )
        shell.user_ns.update(exit=sys.exit, quit=sys.exit)
        return shell

    def skip(self, command: str) -> None:
        print("Shell commands and installs are skipped during grading.")
        self.steps.refuse()

    def try_extension(self, name: str) -> None:
        """One that only the student has, such as a formatter, must not cost them the cell."""
        with suppress(ImportError):
            if name.strip() != "autoreload":  # which would look at every module before each cell
                self.extension_manager.load_extension(name.strip())

    def system(self, command: str) -> None:
        print(self.getoutput(command, split=False, depth=1), end="")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        output = ""
        if self.may_start_processes and not INSTALL.search(cmd):
            status, output = subprocess.getstatusoutput(self.var_expand(cmd, depth=depth + 1))
            self.user_ns["_exit_code"], output = status, f"{output}\n"
        else:
            self.skip(cmd)
        return SList(output.splitlines()) if split else output

    def is_students(self, frame: FrameType) -> bool:
        file, is_function = frame.f_code.co_filename, frame.f_code.co_name != "<module>"
        return (is_function and file in self.steps.students_cells) or file in self.students_modules

    def init_virtualenv(self) -> None:
        pass

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """`run` reports the error. IPython's own traceback takes longer than most cells."""
        self.screen.complain(traceback.format_exception_only(sys.exception())[-1])

    showsyntaxerror = showindentationerror = showtraceback

    def take_figures(self) -> list[Any]:
        """Close those that are open. Not through pyplot, whose functions may have been rebound."""
        figures = [manager.canvas.figure for _, manager in sorted(Gcf.figs.items())]
        Gcf.destroy_all()
        return figures

    def show_figures(self) -> None:
        for figure in self.take_figures()[:MOST_PICTURES]:
            picture = io.BytesIO()
            figure.savefig(picture, format="png", dpi=80)
            self.screen.show({"image/png": picture.getvalue()})

    def run(
        self,
        source: str,
        characters: int,
        stop_at: int | None = None,
        excused: Excused = "nothing",
        around: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> dict[str, Any]:
        self.screen = Screen(characters)
        self.steps.begin(stop_at, excused)
        with redirect_stdout(self.streams[0]), redirect_stderr(self.streams[1]):
            with around():
                done = self.run_cell(source, store_history=True)
            try:
                self.show_figures()
            except Exception as problem:
                print(f"A figure could not be drawn: {problem}")
        reply: dict[str, Any] = {"outputs": self.screen.outputs, "result": self.screen.result[:100]}
        reply |= {"error": "", "complaint": self.screen.complaint}
        error = done.error_before_exec or done.error_in_exec
        if error is not None and not isinstance(error, Halt):
            self.steps.is_excusable(error)
            steps = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in steps if frame.f_globals is self.user_ns]
            reply |= {"error": type(error).__name__, "text": str(error)[:500]}
            reply["line"] = lines[0] if lines else 0
            if isinstance(error, SyntaxError) and not lines:
                reply |= {"text": error.msg, "line": error.lineno}
        return reply
