from datetime import datetime

import numpy as np
import pandas as pd

from autograder.authoring import Cases, Exercise, Result, Rng, Table, case
from autograder.inputs import exports


def days_on_market(sales: Table) -> Table:
    """Return the number of days from listing to sale for each row, or NaN if it is unknown."""
    in_leeds = sales["office"] == "leeds"
    dates = {}
    for name in ["listed_on", "sold_on"]:
        day_first = pd.to_datetime(sales[name].where(in_leeds), format="%d/%m/%Y")
        month_first = pd.to_datetime(sales[name].mask(in_leeds), format="%m/%d/%Y")
        dates[name] = day_first.where(in_leeds, month_first)
    days = (dates["sold_on"] - dates["listed_on"]).dt.days
    return days.mask(sales["listed_on"] == "01/01/1900")


exercise = Exercise(
    days_on_market,
    title="Two offices, two calendars",
    statement="""
        `sales` is a DataFrame with the text columns `office`, `listed_on` and `sold_on`. The office
        `leeds` writes day/month/year, and the office `boston` writes month/day/year. A table may
        come from both or from only one.

        Return the number of days from listing to sale for each row, as numbers, shape
        `(len(sales),)`. Where nobody knew the day of listing, the offices' software wrote
        `01/01/1900`: return NaN there. If a slip puts a sale before its listing, return the
        negative number, so that a later check can find it.

        For example, `03/04/2009` to `05/04/2009` is 2 days in Leeds and 61 in Boston.
    """,
    results=[Result("days")],
    hints=[
        "Can you tell what 03/04/2009 means from the date alone? Which column tells you?",
        """Parse each office's rows with that office's format. Subtracting dates gives durations,
        and the lesson shows how to count their days.""",
        """For each date column, parse the Leeds rows day first and the Boston rows month first, and
        put them back in the given order. Subtract, take the days, and blank the placeholder.""",
    ],
    reasoning="""
        The format belongs to the source, so the office chooses it, never the look of the date. Each
        parse sees only its own office's rows, so a date that does not fit still raises an error.
        The placeholder is a valid date, and only knowledge of the software can make it a gap.
    """,
)


def _sales(rng: Rng, rows: int, office: str = "") -> Table:
    sales = exports.sales(rng, rows)[["office", "listed_on", "sold_on"]]
    # Both dates of the first row can be read either way round; the last row's listing cannot.
    listed = pd.Timestamp(2009, rng.integers(2, 4), rng.integers(5, 9))
    sales.iloc[0, 1:] = [listed, listed + pd.Timedelta(days=rng.integers(1, 5))]
    listed = pd.Timestamp(2008, 12, rng.integers(20, 30))
    sales.iloc[-1, 1:] = [listed, listed + pd.Timedelta(days=rng.integers(14, 20))]
    return exports.dates_as_text(sales.assign(office=office or sales["office"]))


@exercise.part("each office's dates", points=2)
def offices(rng: Rng) -> Cases:
    yield case(_sales(rng, 2, "leeds"))
    yield case(_sales(rng, 2, "boston"))
    yield case(_sales(rng, 3).sort_values("office", ascending=False))
    yield case(_sales(rng, 12))


@exercise.part("placeholders and slips")
def placeholders(rng: Rng) -> Cases:
    for rows in (2, 9):
        sales = _sales(rng, rows)
        unknown = np.arange(rows) % 3 == 1
        yield case(sales.assign(listed_on=sales["listed_on"].mask(unknown, "01/01/1900")))
    sales = _sales(rng, 3)
    sales.iloc[0, 1:] = sales.iloc[0, :0:-1].to_numpy()
    yield case(sales, note="the first sale is dated before its listing")


@exercise.right
def row_by_row(sales: Table) -> list[float]:
    days = []
    for row in sales.itertuples():
        form = exports.DATE_FORMATS[row.office]
        listed, sold = (datetime.strptime(text, form) for text in (row.listed_on, row.sold_on))
        days.append(np.nan if listed.year == 1900 else (sold - listed).days)
    return days


def _by_office(sales: Table, formats: dict[str, str] = exports.DATE_FORMATS) -> Table:
    pieces = []
    for office, rows in sales.groupby("office"):
        listed = pd.to_datetime(rows["listed_on"], format=formats[office])
        sold = pd.to_datetime(rows["sold_on"], format=formats[office])
        pieces.append((sold - listed.mask(listed.dt.year == 1900)) / pd.Timedelta(days=1))
    return pd.concat(pieces)


@exercise.right
def office_by_office(sales: Table) -> Table:
    return _by_office(sales).reindex(sales.index)


def _one_way(sales: Table, **options: object) -> Table:
    listed, sold = (pd.to_datetime(sales[name], **options) for name in ("listed_on", "sold_on"))
    return (sold - listed.mask(listed.dt.year == 1900)).dt.days


DATES = "Dates"


@exercise.mistake(
    """You let pandas guess the format. A date such as 03/04/2009 fits both, and only the office
    says which is meant.""",
    section=DATES,
)
def format_guessed(sales: Table) -> Table:
    return _one_way(sales, format="mixed")


@exercise.variant(of=format_guessed)
def guessed_from_the_first_row(sales: Table) -> Table:
    return _one_way(sales)


@exercise.mistake("You read Boston's dates day first too.", section=DATES)
def all_day_first(sales: Table) -> Table:
    return _one_way(sales, format="%d/%m/%Y")


@exercise.variant(of=all_day_first)
def day_first_where_possible(sales: Table) -> Table:
    return _one_way(sales, format="mixed", dayfirst=True)


@exercise.mistake(
    """You try one format, and use the other only where the first fails. A date that fits both is
    then read wrongly for one of the offices.""",
    section=DATES,
)
def second_format_as_fallback(sales: Table) -> Table:
    def parsed(text: Table) -> Table:
        first, second = (
            pd.to_datetime(text, format=form, errors="coerce")
            for form in exports.DATE_FORMATS.values()
        )
        return first.fillna(second)

    return (parsed(sales["sold_on"]) - parsed(sales["listed_on"])).dt.days


@exercise.mistake(
    "In a format, %M is the minute. The month is %m, so all your dates fall in January.",
    section=DATES,
)
def minutes_for_months(sales: Table) -> Table:
    days = _by_office(sales, {"leeds": "%d/%M/%Y", "boston": "%M/%d/%Y"})
    return np.floor(days).reindex(sales.index)


@exercise.mistake(
    "Your days are right, but not in the order of the rows. The index need not be sorted.",
    section=DATES,
)
def order_lost(sales: Table) -> Table:
    return _by_office(sales)


@exercise.variant(of=order_lost)
def sorted_by_index(sales: Table) -> Table:
    return _by_office(sales).sort_index()


@exercise.mistake(
    "You return durations, not numbers. Take the number of days out of each.", section=DATES
)
def durations_returned(sales: Table) -> Table:
    return pd.to_timedelta(days_on_market(sales), "D").astype("timedelta64[us]")


@exercise.mistake(
    "One house was on the market for over a century. 01/01/1900 is a code for unknown.",
    section="Hidden missing values",
)
def placeholder_believed(sales: Table) -> Table:
    forms = sales["office"].map(exports.DATE_FORMATS)
    since = [
        (datetime.strptime(*sold) - datetime(1900, 1, 1)).days
        for sold in zip(sales["sold_on"], forms)
    ]
    return days_on_market(sales).where(sales["listed_on"] != "01/01/1900", since)


@exercise.mistake(
    "You hide a sale that is dated before its listing. Keep the negative number: it is evidence.",
    section="Checks that stop a bad file",
)
def slip_hidden(sales: Table) -> Table:
    return days_on_market(sales).abs()


@exercise.variant(of=slip_hidden)
def slip_blanked(sales: Table) -> Table:
    return days_on_market(sales).mask(lambda days: days < 0)
