"""An explorer: from its module to the Vega specification and still picture that lessons show."""

import json
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image

from autograder.core.catalogue.fingerprints import fingerprint, with_imports
from autograder.core.catalogue.loader import load_content
from autograder.core.folder import Course, CourseError, write_atomically
from autograder.publishing.builder.references import built_json

CAPTION = "A still picture. To get its sliders in JupyterLab, run this cell."


@dataclass
class ExplorerTarget:
    course: Course
    name: str

    @property
    def source(self) -> Path:
        return self.course.root / "autograder" / "explorers" / f"{self.name}.py"

    @property
    def outputs(self) -> list[Path]:
        folder = self.course.root / "helpers" / "explorers"
        return [folder / f"{self.name}.json", folder / f"{self.name}.png"]

    def is_current(self) -> bool:
        stamp = built_json(self.outputs[0]).get("usermeta", {}).get("fingerprint")
        wanted = fingerprint(with_imports(self.course.root, self.source))
        return self.outputs[1].exists() and stamp == wanted

    def build(self) -> None:
        try:
            import vl_convert
        except ImportError:
            raise CourseError(
                f"Rebuilding the explorer {self.name} needs the `site` extra: "
                'install it with `pip install -e ".[site]"` in the course\'s environment.'
            ) from None
        module, stamp = load_content(self.course, self.source)
        spec = module.figure()
        spec["usermeta"]["fingerprint"] = stamp
        write_atomically(self.outputs[1], _shrunk(vl_convert.vega_to_png(_captioned(spec), 1.5)))
        text = json.dumps(spec, ensure_ascii=False, separators=(",", ":"))
        write_atomically(self.outputs[0], f"{text}\n".encode())


def _captioned(spec: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab shows the still in a notebook that it has neither run nor been told to trust."""
    place = {"x": {"value": 8}, "y": {"signal": "height + 10"}}
    style = {"text": {"value": CAPTION}, "fontStyle": {"value": "italic"}}
    caption = {"type": "text", "encode": {"update": place | style}}
    return spec | {"padding": {"bottom": 18}, "marks": [*spec["marks"], caption]}


def _shrunk(png: bytes) -> bytes:
    """With 256 colours, which is a quarter of the size in every notebook that shows it."""
    smaller = BytesIO()
    Image.open(BytesIO(png)).convert("RGB").quantize(256).save(smaller, "png", optimize=True)
    return smaller.getvalue()


def explorers_for(course: Course, lessons: list[str] | None = None) -> list[ExplorerTarget]:
    """Those that the text of some lessons shows; without `lessons`, all of them."""
    names = sorted(path.stem for path in course.root.glob("autograder/explorers/[!_]*.py"))
    if lessons is not None:
        paths = (course.lesson_text(name) for name in lessons)
        text = "".join(path.read_text(encoding="utf-8") for path in paths)
        names = [name for name in names if f'explore("{name}")' in text]
    return [ExplorerTarget(course, name) for name in names]
