from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.teaching.roster.times import parse_duration, parse_time

SEEDED = settings(derandomize=True, deadline=None, max_examples=300)
MOMENTS = st.datetimes(datetime(1990, 1, 1), datetime(2099, 1, 1)).map(
    lambda moment: moment.replace(second=0, microsecond=0, fold=0)
)
DATES = ["%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%b %d, %Y", "%A, %d %B %Y,", "%d-%b-%Y"]
CLOCKS = ["%H:%M", "%H:%M:%S", "%I:%M %p", "at %I:%M%p", "%H:%M:%S.%f"]
ZONES = [
    "{}{:02}{:02}",
    " {}{:02}:{:02}",
    " GMT{}{}:{:02}",
    " utc {}{:02}{:02}",
    " (UTC{}{}:{:02})",
]


@SEEDED
@given(MOMENTS, *map(st.sampled_from, (DATES, CLOCKS, ZONES)), st.integers(-48, 56))
def test_a_time_is_read_as_it_was_meant(moment, date, clock, zone, quarters):
    text = moment.strftime(f"{date} {clock}")
    assert parse_time(text) == moment
    text += zone.format("-" if quarters < 0 else "+", *divmod(abs(quarters) * 15, 60))
    assert parse_time(text) == moment.replace(tzinfo=timezone(timedelta(minutes=15 * quarters)))


@SEEDED
@given(MOMENTS, st.sampled_from(["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M", "%d.%m.%Y %H:%M"]))
def test_day_and_month_are_never_swapped(moment, form):
    if moment.day <= 12 and moment.day != moment.month:
        with pytest.raises(ValueError, match="ambiguous"):
            parse_time(moment.strftime(form))
    else:
        assert parse_time(moment.strftime(form)) == moment


@SEEDED
@given(
    MOMENTS, st.sampled_from(["5", "-5", "EST", "noon", "17h", "17.30", "2027", "+1d", "9:00 CET"])
)
def test_nothing_is_passed_over(moment, extra):
    with pytest.raises(ValueError, match="Write"):
        parse_time(f"{moment:%Y-%m-%d} {extra}")


@SEEDED
@given(st.lists(st.sampled_from([*"0129:-+/., TZ", "2026", "03", "pm", "GMT", "Mar", "a/b"])))
def test_any_text_gives_a_time_or_a_sentence_that_quotes_it(pieces):
    try:
        assert parse_time("".join(pieces)).year >= 1971
    except ValueError as error:
        assert '"' in str(error)


@SEEDED
@given(st.integers(0, 99), st.integers(0, 99), st.sampled_from(["{}d{}h", "{} days {} hours"]))
def test_lengths(days, hours, form):
    assert parse_duration(form.format(days, hours)) == timedelta(days=days, hours=hours)
