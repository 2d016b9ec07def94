"""A quiz in QTI 1.2 as Canvas exports it, and in Moodle XML."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from markupsafe import Markup

from autograder.authoring.figures import Plot
from autograder.core.templates import Templates
from autograder.core.zips import zipped


@dataclass
class QuizOption:
    answer: Markup
    reason: Markup
    right: bool


@dataclass
class QuizFigure:
    svg: Markup
    description: str

    @classmethod
    def of(cls, plot: Plot) -> "QuizFigure":
        return cls(Markup(plot.svg()), plot.description)

    @property
    def file(self) -> str:
        """Canvas removes an inline <svg>, so a figure is a file. Its name gives nothing away."""
        return f"{sha256(self.svg.encode()).hexdigest()[:16]}.svg"


@dataclass
class NumberKey:
    value: str
    tolerance: str
    lowest: str
    highest: str


@dataclass
class QuizItem:
    text: Markup
    options: Sequence[QuizOption]
    figures: Sequence[QuizFigure] = ()
    number: NumberKey | None = None  # if the student types a number, and sees no options


@dataclass
class Pool:
    """Each student gets one of the items. A pool without a title is one fixed question."""

    items: Sequence[QuizItem]
    title: str = ""
    points: int = 1


def _stem(item: QuizItem, figure_folder: str) -> Markup:
    image = Markup('<p><img src="{}/{}" alt="{}"></p>')
    images = (image.format(figure_folder, f.file, f.description) for f in item.figures)
    # Neither LMS gives a bare table any lines or spacing.
    text = Markup(str(item.text).replace("<table>", '<table border="1" cellpadding="4">'))
    return text + Markup().join(images)


TEMPLATES = Templates(__file__, stem=_stem, base64=lambda text: b64encode(text.encode()).decode())


def lms_files(
    title: str, identity: str, pools: Sequence[Pool], minutes: int | None = None
) -> dict[str, bytes]:
    """With `minutes` it is an exam in Canvas: timed, with one attempt, and the results hidden."""
    # Canvas knows a quiz and its questions again by their ids, so no two quizzes may share any.
    ident = f"quiz_{sha256(identity.encode()).hexdigest()[:16]}"
    figures = {f.file: f.svg for pool in pools for item in pool.items for f in item.figures}

    def fill(template: str) -> bytes:
        values = {"title": title, "ident": ident, "pools": pools, "minutes": minutes}
        return f"{TEMPLATES.fill(template, figures=figures, **values)}\n".encode()

    package = {
        "imsmanifest.xml": fill("canvas_manifest.xml"),
        f"{ident}/{ident}.xml": fill("canvas_quiz.xml"),
        **{f"figures/{file}": svg.encode() for file, svg in figures.items()},
    }
    if minutes:
        package[f"{ident}/assessment_meta.xml"] = fill("canvas_settings.xml")
    return {"quiz_canvas.zip": zipped(package), "quiz_moodle.xml": fill("moodle.xml")}
