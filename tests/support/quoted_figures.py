"""Find the numbers in a lesson's prose and slide marks that no cell beside them computes."""

import re
from decimal import Decimal

NUMBER = re.compile(
    r"(?<![\w.])(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?(e[-+]?\d+)?(\s?%| million| billion)?"
)
MULTIPLIERS = {"million": 10**6, "billion": 10**9}
NOT_A_CLAIM = re.compile(
    r"<summary>.*?</summary>"  # the options of a prediction question, most of them wrong
    r"|\]\([^)]*\)|`[^`]*`|\$\$.*?\$\$|^#+ [^\n]*"  # links, code, displayed maths, headings
    r"|\b0\d\b|(?:\[|^\| )\d\d\. "  # lessons
    r"|(?i:lessons?|assignments?)\s+\d\d(?:\s+(?:to|and)\s+\d\d)?\b"
    r"|(?:19|20)\d\d\b|\\?\$1,?000s"  # years, the unit of price
    r"|\d+(?: to \d+)? minutes(?: to read, \d+)?"  # how long a lesson takes
    r"|(?:pandas|scikit-learn)\s+\d+(?:\.\d+)?",  # versions
    re.DOTALL | re.MULTILINE,
)
LARGEST_COUNTING_WORD = 12
# Questions pose cases of their own, and references have page numbers.
UNMEASURED_SECTIONS = ("## Recall", "## Further reading")


def _numbers(text):
    text = re.sub(r"\s*(?:\\times|×)\s*10\^\{?(-?\d+)\}?", r"e\1", text.replace("{,}", ","))
    for match in NUMBER.finditer(text):
        whole, decimals, exponent, suffix = match.groups("")
        yield match[0], Decimal(whole.replace(",", "") + decimals + exponent), suffix.strip()


def _shown_by(cell):
    texts = [cell.source.replace("_000", "000")]
    for output in cell.outputs:
        data = output.get("data", {})
        if not any(kind.startswith("image/") for kind in data):  # a description is prose
            texts.append(output.get("text", "") + data.get("text/plain", ""))
            texts.append(re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", data.get("text/html", "")))
    return {float(value) for _, value, _ in _numbers("\n".join(texts))}


def _rounds_from(quoted, suffix, computed):
    step = 10.0 ** quoted.as_tuple().exponent
    if step == 1:  # 2,600 may stand for 2,637, but 2,000 may not
        step = 10.0 ** min(quoted.normalize().as_tuple().exponent, max(len(str(quoted)) - 2, 0))
        step = step if quoted >= 1000 else 1
    scales = [1, 0.01] if suffix == "%" else [MULTIPLIERS.get(suffix, 1)]
    return any(
        abs(value / scale - float(quoted)) <= 0.50001 * step
        for value in computed
        for scale in scales
    )


def unsupported_figures(notebook):
    """A figure needs a cell in its own `##` section, unless an earlier section established it."""
    sections = [[]]
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            sections.append([])
        sections[-1].append(cell)
    everywhere = set().union(*(_shown_by(c) for c in notebook.cells if c.cell_type == "code"))
    established, unsupported = set(), []
    for section in sections:
        if section and section[0].source.startswith(UNMEASURED_SECTIONS):
            continue
        code = [cell for cell in section if cell.cell_type == "code"]
        # The opening and the summary have no cells of their own, and draw on the whole lesson.
        is_frame = section is sections[0] or not code
        computed = everywhere if is_frame else set().union(*map(_shown_by, code))
        prose = "\n".join(cell.source for cell in section if cell.cell_type == "markdown")
        for text, value, suffix in _numbers(NOT_A_CLAIM.sub(" ", prose)):
            if text in established or (text.isdigit() and value <= LARGEST_COUNTING_WORD):
                continue
            if _rounds_from(value, suffix, computed):
                established.add(text)
            else:
                unsupported.append(f"{text} under {section[0].source.splitlines()[0]!r}")
    return unsupported
