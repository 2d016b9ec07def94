"""Reduce a cell's outputs to plain text and raster pictures, which cannot run as script."""

import re
from typing import Any

KEPT_CHARACTERS = 10_000  # of one cell's text, unless the caller says otherwise
KEPT_PICTURES = 12  # of one cell
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")

Output = dict[str, Any]


def clean_text(value: Any) -> str:
    """A notebook's text, which is a string or a list of them, as a string that can be saved."""
    pieces = value if isinstance(value, list) else [value]
    text = "".join(piece for piece in pieces if isinstance(piece, str))
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\0", "")


def pictures_in(bundle: Any) -> dict[str, str]:
    if not isinstance(bundle, dict):
        return {}
    found = {kind: clean_text(bundle.get(kind)) for kind in ("image/png", "image/jpeg")}
    return {kind: data for kind, data in found.items() if BASE64.fullmatch(data)}


def printed(text: str) -> Output:
    return {"output_type": "stream", "name": "stdout", "text": text}


def failed(name: str, text: str) -> Output:
    return {"output_type": "error", "ename": name, "evalue": "", "traceback": text.splitlines()}


def inert_outputs(outputs: Any, characters: int = KEPT_CHARACTERS) -> list[Output]:
    kept: list[Output] = []
    pictures = 0
    for output in outputs if isinstance(outputs, list) else []:
        if not isinstance(output, dict):
            continue
        data = output["data"] if isinstance(output.get("data"), dict) else {}
        if picture := pictures_in(data):
            pictures += 1
            if pictures <= KEPT_PICTURES:
                kept.append({"output_type": "display_data", "data": picture, "metadata": {}})
        elif characters >= 0 and (text := clean_text(output.get("text", data.get("text/plain")))):
            if data:
                text += "\n"
            cut = "\n[The rest of this output was cut.]\n" if len(text) > characters else ""
            kept.append(printed(text[:characters] + cut))
            characters -= len(text)
    return kept
