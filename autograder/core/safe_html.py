"""Markdown and maths as HTML that runs nothing and fetches nothing, whoever wrote them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup

from autograder.core.notebook.outputs import pictures_in

LONGEST = 50_000  # characters, pictures apart; a longer text is shown as typed
PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
SIMPLE_TAG = re.compile(r"</?(?:b|i|u|em|strong|code|sub|sup|br ?/?)>")
IMAGE_TAG = re.compile(r"""<img\s[^>]*?\bsrc=["']([^"']*)""")
MACRO = re.compile(r"\\(?:[egx]?def|let|(?:re)?new(?:command|environment))(?![A-Za-z])")
TAGS = """p br hr b i u s em strong code pre sub sup ul ol li blockquote h4 img
    table thead tbody tr th td math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot
    mover munder munderover mtable mtr mtd mstyle mpadded mphantom menclose"""
MATHS_ATTRIBUTES = """display displaystyle scriptlevel mathvariant stretchy fence form accent
    linethickness columnalign movablelimits notation"""


def render(text: str, attachments: Mapping[str, Any] | None = None) -> Markup:
    """Other HTML shows as typed, and a link as its words and its address.

    `attachments` are the cell's pasted pictures, as a notebook stores them.
    """
    import nh3

    if len(PICTURE.sub("", text)) > LONGEST:
        return Markup("<pre>{}</pre>").format(text)
    html = _parser().render(text, {"attachments": attachments or {}})
    # The converter of maths passes tags and addresses through, and a student may leave a tag open.
    allowed = {"*": set(MATHS_ATTRIBUTES.split()), "img": {"src", "alt"}, "ol": {"start"}}
    allowed["mspace"] = {"width"}
    return Markup(nh3.clean(html, tags=set(TAGS.split()), attributes=allowed, url_schemes={"data"}))


def render_line(text: str) -> Markup:
    """One line of Markdown, even one that begins like a list: "01. Scaling basics"."""
    html = render(re.sub(r"^(\d+)([.)]) ", r"\1\\\2 ", re.sub(r"^([-+>#])", r"\\\1", text)))
    return Markup(str(html).strip().removeprefix("<p>").removesuffix("</p>"))


def picture(bundle: Any) -> Markup:
    """From a notebook's output or attachment. Empty unless it is a raster picture."""
    for kind, data in pictures_in(bundle).items():
        return Markup('<img alt="" src="data:{};base64,{}">').format(kind, "".join(data.split()))
    return Markup()


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("html_block")
    # Without allow_digits, "$300 and $400" is two prices.
    parser.use(dollarmath_plugin, allow_digits=False, allow_labels=False, double_inline=True)
    parser.use(amsmath_plugin)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(kind, _maths)
    rules = {"html_inline": _tag, "image": _image, "link_open": _link, "link_close": _link}
    for kind, rule in (rules | {"heading_open": _heading, "heading_close": _heading}).items():
        parser.add_render_rule(kind, rule)
    return parser


def _maths(_: Any, tokens: Sequence[Any], at: int, *__: Any) -> str:
    from latex2mathml.converter import convert

    latex, is_inline = tokens[at].content, tokens[at].type == "math_inline"
    as_typed = f"<code>{escape(latex)}</code>"
    if MACRO.search(latex):  # a few of them can expand without bound
        return as_typed
    try:
        # The converter knows this layout by another name, and leaves text unescaped.
        latex = latex.replace("{aligned}", "{align*}")
        latex = re.sub(r"\\text\w*\{[^{}]*\}", lambda text: text[0].replace("<", "&lt;"), latex)
        return str(convert(latex, display="inline" if is_inline else "block"))
    except Exception:  # it has no common class for what it cannot parse
        return as_typed


def _tag(_: Any, tokens: Sequence[Any], at: int, __: Any, env: dict[str, Any]) -> str:
    tag = str(tokens[at].content)
    if (image := IMAGE_TAG.match(tag)) and (shown := _embedded(image[1], env)):
        return shown
    return tag if SIMPLE_TAG.fullmatch(tag) else escape(tag)


def _image(_: Any, tokens: Sequence[Any], at: int, __: Any, env: dict[str, Any]) -> str:
    address = tokens[at].attrs["src"]
    return _embedded(address, env) or escape(f"[A picture that is not here: {address:.80}]")


def _embedded(address: str, env: dict[str, Any]) -> str:
    if PICTURE.fullmatch(address):  # as Colab pastes them
        return f'<img alt="" src="{address}">'
    # Taken out, or one picture named a thousand times would make a page of gigabytes.
    shown = env.setdefault("unshown", dict(env["attachments"]))
    return str(picture(shown.pop(unquote(address).removeprefix("attachment:"), None)))


def _link(_: Any, tokens: Sequence[Any], at: int, __: Any, env: dict[str, Any]) -> str:
    if tokens[at].nesting > 0:
        env["address"] = tokens[at].attrs["href"]
        return ""
    is_named = tokens[at].markup != "autolink" and "://" in env["address"]
    return escape(f" ({env['address']})") if is_named else ""


def _heading(_: Any, tokens: Sequence[Any], at: int, *__: Any) -> str:
    """One size, below the page's own headings."""
    return "<h4>" if tokens[at].nesting > 0 else "</h4>"
