"""Put the edits that a search has found to the learner, as questions about their lines."""

from autograder.checking.line_search.listing import Edit, Place
from autograder.checking.line_search.search import CLEAR_LEAD, Search, TriedEdit
from autograder.checking.reference import LineFinding

MOST_RIVALS = 3
TIE = 0.05  # in cost


def rivals_among(tried: list[TriedEdit]) -> list[Edit]:
    """The likeliest edit, and those on other lines that are about as likely. None if many are."""
    rivals: list[Edit] = []
    for edit in sorted((each.edit for each in tried), key=lambda edit: edit.cost):
        taken = {place for rival in rivals for place in _named(rival)}
        is_close = not rivals or edit.cost < rivals[0].cost + CLEAR_LEAD
        if is_close and taken.isdisjoint(_named(edit)):
            rivals.append(edit)
    return rivals if len(rivals) <= MOST_RIVALS else []


def _named(edit: Edit) -> tuple[Place, ...]:
    return (*edit.places, edit.other) if edit.other else edit.places


def every_case(search: Search) -> str:
    return "every short case" if search.skipped else "every case"


def finding_for(search: Search, edits: list[Edit], ending: str, mends: str = "") -> LineFinding:
    def name(place: Place) -> str:
        is_helper = place.function != search.lines[0].place.function
        return f"{place.number} of {place.function}" if is_helper else str(place.number)

    paragraphs = []
    for edit in edits:
        first, *others = edit.places
        also = f" The same goes for line {' and line '.join(map(name, others))}." if others else ""
        paragraphs += [f"Line {name(first)} {edit.question}{also}", f"    {first.text[:160]}"]
    text, place = "\n".join([*paragraphs, ending]).rstrip(), edits[0].places[0]
    if mends == "all" and len(edits) > 1 and edits[1].cost - edits[0].cost < TIE:
        return LineFinding(text=text, mends=mends)  # nothing speaks for one line over the other
    return LineFinding(place.number, place.function, text, mends)
