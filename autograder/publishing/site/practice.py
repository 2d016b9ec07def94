"""A lesson's stored practice questions, as the site's pages load them."""

from docutils.nodes import make_id

from autograder.core.catalogue.practice import PracticeDraw, PracticeFamily
from autograder.publishing.site.downloads import data_script


def practice_script(families: list[PracticeFamily]) -> bytes:
    return data_script(
        [
            {"name": f["name"], "title": f["title"], "draws": list(map(_with_anchors, f["draws"]))}
            for f in families
        ]
    )


def _with_anchors(draw: PracticeDraw) -> dict[str, object]:
    """Each option links to its heading in the lesson. Sphinx makes a heading's id in this way."""
    options = [{**option, "anchor": make_id(option["section"])} for option in draw["options"]]
    return {**draw, "options": options}
