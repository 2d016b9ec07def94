"""Slides as one web page that holds all that it needs: reveal.js shows them, and Vega explorers."""

from base64 import b64encode
from functools import cache

from autograder.core.folder import CourseError
from autograder.publishing.lecture.blocks import Picture
from autograder.publishing.lecture.slide_templates import fill
from autograder.publishing.lecture.slides import Slide
from autograder.publishing.web.packages import Package, PackageMissing, package_files, vega_script

REVEAL = Package(
    "reveal.js@5.2.1",
    "reveal.js-5.2.1.tgz",
    "359b575dd51bbda32f89b2fd4c7dc46ad7389a805572158916c29252f7a27333",
    {
        "dist/reveal.css": "style",
        "dist/reveal.js": "script",
        "plugin/notes/notes.js": "notes",
        "LICENSE": "licence",
    },
)


def deck_page(title: str, slides: list[Slide]) -> bytes:
    try:
        reveal = package_files([REVEAL])
    except PackageMissing as missing:
        raise CourseError(
            f"No slides were written, because this download failed:\n{missing}\n"
            "Run the command again when this computer can reach npm. It downloads only once."
        ) from None
    has_explorer = any(isinstance(s.content, Picture) and s.content.explorer for s in slides)
    return fill(
        "slides.html",
        title=title,
        slides=slides,
        reveal={part: b64encode(content).decode() for part, content in reveal.items()},
        vega=_vega() if has_explorer else "",
        licence=reveal["licence"].decode(),
    )


@cache
def _vega() -> str:
    return b64encode(vega_script().encode()).decode()
