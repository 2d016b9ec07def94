"""Serve a built site to this computer alone."""

import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from autograder.core.folder import CourseError


class _SiteFiles(SimpleHTTPRequestHandler):
    # Stated, since on Windows Python asks the registry, which often calls a script plain text.
    extensions_map = {".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm"}

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a rebuild shows at once
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _SiteServer(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a reader who left mid-download
            super().handle_error(request, client_address)


def site_server(site: Path, port: int) -> ThreadingHTTPServer:
    """It never moves to a free port: a browser keeps answers under the address, port and all."""
    try:
        return _SiteServer(("127.0.0.1", port), partial(_SiteFiles, directory=str(site)))
    except OSError as error:
        raise CourseError(
            f"Port {port} cannot be used ({error.strerror}). If the site is already being served, "
            "open it there. Otherwise choose another with --port. A browser saves answers for "
            "each port separately, so your earlier answers will not show on another port."
        ) from None
