"""Ask this user's Jupyter servers whether they have a notebook open."""

import json
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

PATIENCE = 10  # seconds


def is_open_in_jupyter(path: Path) -> bool:
    from jupyter_server.serverapp import list_running_servers

    path = path.resolve()
    for server in list_running_servers():
        root = Path(server["root_dir"]).resolve()
        if path.is_relative_to(root) and path in _open_files(server, root):
            return True
    return False


def _open_files(server: dict[str, Any], root: Path) -> list[Path]:
    """Those with a running kernel. None if the server does not say, as when it wants a password."""
    headers = {"Authorization": f"token {server['token']}"}
    request = Request(f"{server['url']}api/sessions", headers=headers)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as reply:
            return [(root / session["path"]).resolve() for session in json.load(reply)]
    except (OSError, ValueError):
        return []
