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
    title="Two offices with two date formats",
    statement="""
        `sales` is a DataFrame with the text columns `office`, `listed_on` and `sold_on`.
        `listed_on` is the day on which the house was first offered for sale. The office `leeds`
        writes dates as day/month/year. The office `boston` writes them as month/day/year. A table
        may have rows from both offices, or from only one.

        For each row, return the number of days from `listed_on` to `sold_on`. Return numbers, shape
        `(len(sales),)`.

        - If `listed_on` is unknown, the offices' software writes `01/01/1900`. Return NaN for those
          rows.
        - Because of a typing error, `sold_on` may be before `listed_on`. Return the negative
          number, so that a later check can find the error.

        For example, from `03/04/2009` to `05/04/2009` is 2 days in Leeds, and 61 days in Boston.
    """,
    results=[Result("days")],
    hints=[
        "Can you tell what 03/04/2009 means from the date alone? Which column tells you?",
        """Read the rows of each office with the format of that office. Subtracting two dates gives
        a duration. The lesson shows how to get its number of days.""",
        """For each date column, read the Leeds rows with the day first, and the Boston rows with
        the month first. Put the rows back in their original order. Subtract the dates, and take the
        days. Use NaN where the listing date is the code for unknown.""",
    ],
    reasoning="""
        The format depends on the source. So we choose it by the office, and never by how the date
        looks. Each format is used only on the rows of its office, so a date that does not fit still
        raises an error. 01/01/1900 is a valid date. We treat it as missing only because we know how
        the software works.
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
    sales = _sales(rng, 3)
    listed = pd.Timestamp(2008, 2, rng.integers(13, 29))
    sold = listed + pd.to_timedelta([0, 20, rng.integers(400, 900)], "D")
    sales = exports.dates_as_text(sales.assign(listed_on=listed, sold_on=sold))
    yield case(sales, note="sold on the same day, after a leap day, and after more than a year")


@exercise.part("unknown dates and typing errors")
def placeholders(rng: Rng) -> Cases:
    for rows in (2, 9):
        sales = _sales(rng, rows)
        unknown = np.arange(rows) % 3 == 1
        yield case(sales.assign(listed_on=sales["listed_on"].mask(unknown, "01/01/1900")))
    sales = _sales(rng, 3)
    sales.iloc[0, 1:] = sales.iloc[0, :0:-1].to_numpy()
    yield case(sales, note="the first sale is dated before its listing")
    yield case(_sales(rng, 3).assign(listed_on="01/01/1900"), note="no listing date is known")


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
    """Some dates are read in the format of the other office. This also happens if you let pandas
    guess. A date such as 03/04/2009 fits both formats, so choose the format by the office.""",
    section=DATES,
)
def format_guessed(sales: Table) -> Table:
    return _one_way(sales, format="mixed")


@exercise.variant(of=format_guessed)
def guessed_from_the_first_row(sales: Table) -> Table:
    return _one_way(sales)


@exercise.mistake(
    "You read Boston's dates with the day first. Boston puts the month first.", section=DATES
)
def all_day_first(sales: Table) -> Table:
    return _one_way(sales, format="%d/%m/%Y")


@exercise.variant(of=all_day_first)
def day_first_where_possible(sales: Table) -> Table:
    return _one_way(sales, format="mixed", dayfirst=True)


@exercise.mistake(
    """You try one format, and use the other only where the first fails. Some dates fit both
    formats. You read those wrongly for one of the offices.""",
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
    "In a format, %M means the minute, and %m means the month. All your dates are in January.",
    section=DATES,
)
def minutes_for_months(sales: Table) -> Table:
    days = _by_office(sales, {"leeds": "%d/%M/%Y", "boston": "%M/%d/%Y"})
    return np.floor(days).reindex(sales.index)


@exercise.mistake(
    "Your days are right, but they are not in the order of the rows. The index may be unsorted.",
    section=DATES,
)
def order_lost(sales: Table) -> Table:
    return _by_office(sales)


@exercise.variant(of=order_lost)
def sorted_by_index(sales: Table) -> Table:
    return _by_office(sales).sort_index()


@exercise.mistake(
    "You return durations. Return the number of days in each duration.", section=DATES
)
def durations_returned(sales: Table) -> Table:
    return pd.to_timedelta(days_on_market(sales), "D").astype("timedelta64[us]")


@exercise.mistake(
    "One of your results is more than 100 years. 01/01/1900 is a code for an unknown date.",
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
    """You hide a sale that is dated before its listing. Return the negative number, so that a check
    can find the error.""",
    section="Checks that stop a bad file",
)
def slip_hidden(sales: Table) -> Table:
    return days_on_market(sales).abs()


@exercise.variant(of=slip_hidden)
def slip_blanked(sales: Table) -> Table:
    return days_on_market(sales).mask(lambda days: days < 0)
