"""The one renderer of what students and markers write."""

import pytest
from bs4 import BeautifulSoup

from autograder.core.safe_html import render

PICTURE = {"a b.png": {"image/png": "AAAA"}, "v.svg": {"image/svg+xml": "<svg onload=x()>"}}


def rendered(text):
    return BeautifulSoup(render(text, PICTURE), "html.parser")


@pytest.mark.parametrize(
    ("text", "selector", "shown"),
    [
        ("**no remedy**", "strong", "no remedy"),
        (r"$\alpha_1 < 2$ and $a_2$", "math msub", "α1"),
        (r"$$\frac{1}{2}$$", "math[display=block] mfrac", "12"),
        ("\\begin{align}a &= 1\\end{align}", "math mtable mn", "1"),
        (r"$\text{if a<b} c$", "mtext", "if\xa0a<b"),
        ("| a | b |\n|--|--|\n| 1 | 2 |", "table td", "1"),
        ("x<sub>1</sub>", "sub", "1"),
        ("![](attachment:a%20b.png)", "img[src^='data:image/png']", ""),
        ('<img src="attachment:a b.png" width=9>', "img[src^='data:image/png']", ""),
        ("![](data:image/png;base64,AAAA)", "img[src^='data:image/png']", ""),
        ("From $300,000 to $400,000", "p", "From $300,000 to $400,000"),
        ("if a<b and c>d", "p", "if a<b and c>d"),
        ("[the docs](https://example.org)", "p", "the docs (https://example.org)"),
        ("$x^$", "code", "x^"),
    ],
)
def test_what_a_notebook_shows_is_shown(text, selector, shown):
    assert rendered(text).select_one(selector).text == shown


@pytest.mark.parametrize(
    "text",
    [
        "<script>x()</script><iframe src=x></iframe><style>*{}</style><b onclick=x()>",
        "[a](javascript:x()) <https://example.org> ![a](https://example.org/a.png)",
        "![](attachment:v.svg) ![](data:image/svg+xml;base64,AAAA) <img src=x onerror=x()>",
        r"$\href{javascript:x()}{a}$ $\text{</math><script>x()</script>}$ $\style{color:red}{a}$",
        r"$\mbox{<img src=x onerror=x()>}$ $\color{red;position:fixed}{a}$",
        r"$\def\a{\a\a}\a$ $" + "{" * 5000 + "$",
        '```" onmouseover="x()\n</pre><script>x()</script>\n```',
        "[" * 100_000,
    ],
    ids=range(8),
)
def test_nothing_runs_or_is_fetched(text):
    page = rendered(text)
    assert page.text.strip()
    assert not page.select("script, style, iframe, a, svg, [src], [href], [style]")
    assert not [name for tag in page.find_all() for name in tag.attrs if name.startswith("on")]


def test_an_open_tag_is_closed_and_a_picture_is_shown_once():
    assert render("<b>bold").count("</b>") >= 1
    assert len(rendered("![](attachment:a%20b.png)" * 50).select("img")) == 1
