"""Run `python course.py --help`. On first use this installs the course into .venv.

This file uses only the standard library, and an old Python can read enough of it to say so.
"""

from __future__ import annotations

import ast
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = [str(PYTHON), "-I", "-X", "utf8", "-m", "pip", "--disable-pip-version-check"]
# In ASCII: Windows Python reads a .pth file in the local code page, and so misreads accents.
PATH_LINE = f"import sys; sys.path.append({str(ROOT)!a})"
PATH_FILE = "_before_you_fit.pth"
EXTRA_FOR_COMMAND = {"site": "site", "lecture": "site", "test": "test"}

# What an installer's output shows, and what to do about it. The first that matches is named.
CAUSES = {
    r"No space left|not enough space|[Qq]uota exceeded": (
        "the disk is full. The course needs about 1 GB"
    ),
    r"Long Path|name or extension is too long|File name too long": (
        "the folder's path is too long. Move the folder nearer the top of the drive"
    ),
    r"Permission denied|Access is denied|Read-only file system|used by another process": (
        "a file could not be written. Close JupyterLab, or move the course to a folder of your own"
    ),
    r"CERTIFICATE_VERIFY_FAILED|invalid peer certificate|TLS CA certificate": (
        "the package index's certificate is not trusted. Ask whoever runs your network for "
        "theirs, and give it to pip with `pip config set global.cert FILE`"
    ),
    r"ProxyError": "the proxy cannot be reached. Check HTTPS_PROXY and `pip config list`",
    r"(?i)\b40[13] (error|client|unauth|forbid)|User for \S+:": (
        "the package index refused access. Check the address and login in `pip config list`"
    ),
    r"NewConnectionError|NameResolutionError|Connection (refused|reset|broken)|timed out": (
        "the package index cannot be reached. Check the network, and any mirror that "
        "`pip config list` shows"
    ),
    r"No matching distribution|ResolutionImpossible": (
        "the package index has no ready-made build of a package (named above) for this computer "
        "and this Python. Use a 64-bit Python from 3.11 to 3.15, and check any mirror that "
        "`pip config list` shows"
    ),
}
# uv does not read pip's settings, so each is handed over under uv's name for it.
UV_NAME_FOR = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_INDEX",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def fail(output: str) -> NoReturn:
    say("\n".join(line[:300] for line in output.strip().splitlines()[-12:]))
    known = (cause for sign, cause in CAUSES.items() if re.search(sign, output))
    cause = next(known, "the lines above say why")
    sys.exit(f"\nThe installation failed: {cause}. Then run this again.")


def run(command: list[str], settings: dict[str, str] | None = None) -> tuple[bool, str]:
    """Whether the command succeeded, and all that it printed."""
    try:
        done = subprocess.run(
            command,
            cwd=ROOT,
            env={**os.environ, **(settings or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        return False, str(error)
    return done.returncode == 0, done.stdout


def installed_here() -> bool:
    """True in an environment that the user set up, with conda or pip: it is theirs to manage."""
    if sys.version_info < (3, 11) or Path(sys.prefix).resolve() == VENV.resolve():  # noqa: UP036
        return False
    from importlib import metadata

    return any(metadata.distributions(name="before-you-fit"))


def make_environment() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(
            f"This course needs Python 3.11 or later, and this is {sys.version.split()[0]}. "
            "Get a newer one from https://www.python.org/downloads/."
        )
    venv.create(VENV, clear=True, symlinks=os.name != "nt")


def add_pip() -> None:
    worked, output = run([str(PYTHON), "-I", "-m", "ensurepip", "--default-pip"])
    if not worked and re.search("No module named ensurepip|ensurepip is disabled", output):
        package = "python{}.{}-venv".format(*sys.version_info)
        sys.exit(
            f"This Python has no pip. On Debian or Ubuntu, run `sudo apt install {package}`. "
            "Then run this again."
        )
    if not worked:
        fail(output)


def pip_settings(listing: str) -> dict[str, str]:
    """The settings in force for `pip install`, from the output of `pip config list`."""
    return {
        name: ast.literal_eval(value)
        for section in ("global", "install", ":env:")
        for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(.+)$", listing)
    }


def uv_settings(pip: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    """Flags and environment variables with which uv looks where pip would."""
    variables = {
        theirs: pip[ours].replace("\n", " ").strip()
        for ours, theirs in UV_NAME_FOR.items()
        if pip.get(ours)
    }
    flags = [f"--find-links={place}" for place in pip.get("find-links", "").split()]
    if pip.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        flags.append("--no-index")
    return [*flags, "--index-strategy=unsafe-best-match"], variables


def install_packages(wanted: list[str]) -> None:
    """With uv, which is many times quicker. pip has the last word, as it knows more mirrors."""
    pip_install = [*PIP, "install", "--quiet", "--no-user", "--only-binary=:all:", "--retries=2"]
    has_uv, output = run([*pip_install, "-c", "constraints.txt", "uv"])
    if has_uv:
        flags, variables = uv_settings(pip_settings(run([*PIP, "config", "list"])[1]))
        uv = [str(PYTHON.with_name("uv")), "pip", "install", "--python", str(PYTHON)]
        uv.append("--link-mode=copy")  # OneDrive refuses hard links
        if run([*uv, "--only-binary=:all:", *flags, *wanted], variables)[0]:
            return
    say("The quick installer, uv, did not work. Trying pip, which can take a few minutes.")
    worked, output = run([*pip_install, "--no-compile", *wanted])
    if not worked:
        fail(output)


def site_packages() -> list[Path]:
    return [*VENV.glob("Lib/site-packages"), *VENV.glob("lib/*/site-packages")]


def path_files() -> dict[Path, str]:
    """The files in which the editable install names the course's folder, and what they hold."""
    files = [file for folder in site_packages() for file in folder.glob("_*before_you_fit.pth")]
    return {file: file.read_text("utf-8", "replace").strip() for file in files}


def put_course_on_path() -> None:
    """For every Python that the environment starts: the command, its kernels and its sandbox."""
    for file, line in path_files().items():
        if line == str(ROOT):
            file.write_text(f"{PATH_LINE}\n", "ascii")
    if not path_files():
        for folder in site_packages():
            (folder / PATH_FILE).write_text(f"{PATH_LINE}\n", "ascii")
    # On macOS and Windows, Python skips a hidden .pth file. iCloud may hide one at any time.
    if sys.platform != "linux":
        places = [str(ROOT), *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
        os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(places))


def install(extras: list[str]) -> None:
    pins = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    # The folder counts too: an environment's scripts do not survive a move.
    current = hashlib.sha256(pins + os.fsencode(ROOT)).hexdigest()
    stamps = [VENV / f"installed-{name}.txt" for name in ("course", *extras)]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text() == current for stamp in stamps):
        put_course_on_path()
        return
    say("Installing into .venv. This needs a network, and usually takes under a minute.")
    if not run([str(PYTHON), "-I", "-c", "pass"])[0]:
        make_environment()
    if not run([str(PYTHON), "-I", "-c", "import pip"])[0]:
        add_pip()
    wanted = ["-c", "constraints.txt", "-e", f".[{','.join(extras)}]" if extras else "."]
    if set(path_files().values()) - {str(ROOT), PATH_LINE}:  # the folder has moved
        run([str(PYTHON), "-I", "-m", "venv", "--without-pip", str(VENV)])
        wanted.append("--force-reinstall")
    try:
        install_packages(wanted)
    finally:
        put_course_on_path()
    for stamp in stamps:
        stamp.write_text(current)


def extras_for(arguments: list[str]) -> list[str]:
    extras = [EXTRA_FOR_COMMAND[name] for name in arguments[:1] if name in EXTRA_FOR_COMMAND]
    if any(argument.startswith("--scheduler") for argument in arguments):
        extras.append("dask")
    if arguments[:1] == ["test"] and os.environ.get("COURSE_TEST_ALL"):
        extras.append("dev")
    return extras


def command_as_typed() -> str:
    """How messages should spell the command. Many computers have no `python`."""
    names = ["py", "python"] if os.name == "nt" else [Path(sys.executable).name]
    words = [next(filter(shutil.which, names), sys.executable), sys.argv[0]]
    return subprocess.list2cmdline(words) if os.name == "nt" else " ".join(map(shlex.quote, words))


def main() -> int:
    arguments, python = sys.argv[1:], sys.executable
    if not (ROOT / "pyproject.toml").exists():
        sys.exit("The rest of the course is missing. If it came as a zip, extract all of it first.")
    if not installed_here():
        try:
            install(extras_for(arguments))
        except OSError as error:
            fail(str(error))
        except KeyboardInterrupt:
            sys.exit("The installation was stopped. Run this again to finish it.")
        python = str(PYTHON)
    os.environ["COURSE_COMMAND"] = command_as_typed()
    command = [python, "-P", "-m", "autograder", *arguments]
    if os.name != "nt":
        os.execv(python, command)  # so that a signal sent to this process reaches the command
    with subprocess.Popen(command) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:  # the command got it too, and decides what it means
                continue


if __name__ == "__main__":
    sys.exit(main())
