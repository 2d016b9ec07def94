"""course.py, installing a tiny stand-in project from a mirror that only pip's settings name."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from pathlib import Path

import pytest
from support import REPOSITORY, need

import course as launcher

PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
# Like hatchling, it writes the folder's path to a .pth file in UTF-8.
BACKEND = """
import pathlib, zipfile

def build_editable(folder, config_settings=None, metadata_directory=None):
    name, info = "before_you_fit-1-py3-none-any.whl", "before_you_fit-1.dist-info"
    with zipfile.ZipFile(pathlib.Path(folder, name), "w") as wheel:
        wheel.writestr("_before_you_fit.pth", str(pathlib.Path.cwd()))
        needs = pathlib.Path("needs.txt").read_text()
        fields = "Metadata-Version: 2.1\\nName: before-you-fit\\nVersion: 1\\n"
        wheel.writestr(f"{info}/METADATA", f"{fields}Requires-Dist: {needs}")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr(f"{info}/RECORD", "")
    return name
"""
MAIN = """
import importlib.metadata, os, sys
installer = importlib.metadata.distribution("mirrored").read_text("INSTALLER").strip()
print(ascii([installer, os.environ["COURSE_COMMAND"], sys.argv[1:], __file__]))
"""

pytestmark = pytest.mark.slow


def publish(mirror, name, version, script=None):
    (mirror / name).mkdir()
    with zipfile.ZipFile(mirror / name / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        info = f"{name}-{version}.dist-info"
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")
        if script:
            wheel.write(script, f"{name}-{version}.data/scripts/{Path(script).name}")


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirror")
    publish(folder, "uv", metadata.version("uv"), need("uv").find_uv_bin())
    publish(folder, "mirrored", "1")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def launch(folder, index, *arguments):
    settings = folder.parent / "pip.conf"
    settings.write_text(f"[global]\nindex-url = {index}\nextra-index-url =\nconstraint =\n")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PIP_", "UV_"))}
    environment |= {"PIP_CONFIG_FILE": str(settings), "UV_CACHE_DIR": str(folder.parent / "cache")}
    # Without the site packages, this is a Python that does not have the course.
    command = [sys.executable, "-S", "course.py", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_from_a_failed_first_start_to_an_upgrade(tmp_path, mirror):
    folder = tmp_path / "Zoë Ångström" / "my course"
    (folder / "autograder").mkdir(parents=True)
    shutil.copy(REPOSITORY.root / "course.py", folder)
    files = {"pyproject.toml": PROJECT, "backend.py": BACKEND, "autograder/__main__.py": MAIN}
    for name, text in (files | {"constraints.txt": "", "needs.txt": "mirrored"}).items():
        (folder / name).write_text(text)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{unheard.getsockname()[1]}/"

        failed = launch(folder, nowhere, "start")
        assert failed.returncode == 1 and "the package index cannot be reached" in failed.stderr

        first = launch(folder, mirror, "check", "0 6")
        assert (
            first.stdout.startswith("['uv', '") and "course.py', ['check', '0 6']" in first.stdout
        )
        assert all(path.read_bytes().isascii() for path in folder.glob(".venv/**/*.pth"))

        (path_file,) = folder.glob(".venv/lib/*/site-packages/*before_you_fit.pth")
        assert (path_file.parent / "mirrored-1.dist-info" / "METADATA").stat().st_nlink == 1
        path_file.rename(path_file.with_name(f".{path_file.name}.icloud"))
        offline = launch(folder, nowhere, "check", "0 6")
        assert (offline.stdout, offline.stderr) == (first.stdout, "")

    (folder / "constraints.txt").write_text("mirrored==2")
    assert "has no ready-made build" in launch(folder, mirror).stderr

    (folder / "constraints.txt").write_text("mirrored==1")
    moved = launch(folder.rename(folder.with_name("moved")), mirror)
    assert moved.stdout.startswith("['uv', '") and "moved" in moved.stdout
    assert "moved" in (folder.with_name("moved") / ".venv/bin/activate").read_text()


def test_on_a_mac_the_course_is_found_though_python_skips_its_path_file(tmp_path, monkeypatch):
    monkeypatch.setattr(launcher, "VENV", tmp_path)
    monkeypatch.setenv("PYTHONPATH", "theirs")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        launcher.put_course_on_path()
    assert os.environ["PYTHONPATH"].endswith("theirs")
    # With -S, no .pth file is read.
    subprocess.run([sys.executable, "-S", "-P", "-c", "import autograder"], check=True)


def test_debians_package_is_named_with_its_version(monkeypatch):
    monkeypatch.setattr(launcher, "run", lambda command: (False, "No module named ensurepip"))
    with pytest.raises(SystemExit, match=f"install python3.{sys.version_info.minor}-venv"):
        launcher.add_pip()


def test_pips_settings_reach_uv_in_pips_order():
    listing = """:env:.index-url='https://env.example/simple'
global.index-url='https://global.example/simple'
global.extra-index-url='\\nhttps://a.example\\nhttps://b.example'
global.trusted-host='a.example'
install.cert='C:\\\\Zoë\\\\ca.pem'
install.no-index='true'
download.proxy='http://not-for-installing'"""
    flags, variables = launcher.uv_settings(launcher.pip_settings(listing))
    assert "--no-index" in flags
    assert variables == {
        "UV_DEFAULT_INDEX": "https://env.example/simple",
        "UV_INDEX": "https://a.example https://b.example",
        "UV_INSECURE_HOST": "a.example",
        "SSL_CERT_FILE": "C:\\Zoë\\ca.pem",
    }


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("OSError: [Errno 28] No space left on device", "the disk is full"),
        ("[WinError 5] Access is denied: 'x.dll'", "could not be written"),
        ("[SSL: CERTIFICATE_VERIFY_FAILED] ...\nNo matching distribution", "certificate"),
        ("this system does not have Windows Long Path support", "path is too long"),
        ("something new", "the lines above say why"),
    ],
)
def test_a_failure_names_its_cause(output, cause, capsys):
    with pytest.raises(SystemExit, match=cause):
        launcher.fail(output)
    assert output in capsys.readouterr().err


def test_the_test_tools_are_installed_only_for_course_test(monkeypatch):
    monkeypatch.delenv("COURSE_TEST_ALL", raising=False)
    assert launcher.extras_for(["test", "-k", "x"]) == ["test"]
    monkeypatch.setenv("COURSE_TEST_ALL", "1")
    assert launcher.extras_for(["test"]) == ["test", "dev"]
    assert launcher.extras_for(["check", "test"]) == []
