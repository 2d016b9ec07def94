import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, agreement, score_case


def forecast_visitors(table: Table, start: int) -> Table:
    """Return a forecast for each row from position `start` on, each from earlier rows only."""
    weekday = table["date"].dt.day_of_week
    usual = weekday.map(table["visitors"].iloc[:start].groupby(weekday).mean())
    above_usual = (table["visitors"] - usual).ffill()
    return (usual + above_usual.shift(1)).iloc[start:]


exercise = Exercise(
    forecast_visitors,
    title="A forecast that uses only the past",
    statement="""
        `table` is a DataFrame with the columns `date` and `visitors`, for an invented museum. It
        has one row for each of 112 days, in order of date, and `date` holds timestamps. Each
        morning, the museum wants a forecast for that day. A forecast may use all the earlier rows,
        including those after `start`.

        Return one forecast for each row from position `start` on, shape `(len(table) - start,)`.
        `start` is at least 56. Use any features and any model. The checks look only at how your
        function behaves:

        - **It uses only the past.** A day's forecast must not change when the visitors of that day
          or of later days change. If you use anything random, fix its seed.
        - **It predicts well.** Its RMSE is at most 45 visitors.

        Each weekday has its own usual number of visitors. In some checks, all the numbers also
        move up or down by about 100 for weeks at a time. In some, the counter failed on a few
        days, so `visitors` is NaN. Those days need a forecast too.
    """,
    results=[Result("forecasts")],
    hints=[
        """Think of a day as the usual number for its weekday, plus how busy the museum has been
        lately. Which rows may you use to estimate each part?""",
        """Learn the weekday means from the rows before `start`. Yesterday's difference from its own
        weekday mean tells you the current level. If yesterday is missing, go further back.""",
        """Subtract the weekday means from the visitors. Fill that difference forwards, and shift it
        by one day. Add it to each day's weekday mean, and return the rows from `start` on.""",
    ],
    reasoning="""
        The weekday means come from rows before the first forecast, and the shift keeps each day's
        own value out. The difference is filled, and not the visitors, because a busy Sunday is a
        poor substitute for a missing Monday.
    """,
    slow=True,
)

DAYS, LIMIT, NOISE = 112, 45, 8
WEEK = np.array([-130, -90, -50, 0, 40, 100, 130])
MOVES = {18: 100, 39: -100, 66: 100, 90: -100}  # the day on which the level moves, and by how much


def _museum(rng: Rng, moves: bool) -> Table:
    dates = pd.date_range("2024-01-01", periods=DAYS) + pd.Timedelta(days=int(rng.integers(365)))
    # Quiet and busy days alternate, so that yesterday's number alone is a poor forecast.
    week = np.roll(WEEK[[0, 4, 1, 5, 2, 6, 3]], rng.integers(7))
    visitors = rng.uniform(400, 700) + week[dates.day_of_week] + rng.normal(0, NOISE, DAYS)
    if moves:
        direction = rng.choice([-1, 1])
        for day, size in MOVES.items():
            visitors[day:] += direction * size
    return pd.DataFrame({"date": dates, "visitors": visitors.round()})


def _cases(true: Table, start: int, note: str, failed: tuple[int, ...] = ()) -> Cases:
    table = true.assign(visitors=true["visitors"].mask(true.index.isin(failed)))
    yield score_case(table, start, truth=true["visitors"][start:], limit=LIMIT, note=note)
    # Just after a failure, a fill from the future would read the first changed day.
    for day in (start, failed[-1] + 1 if failed else start + 20):
        changed = table.assign(visitors=table["visitors"] + np.where(table.index >= day, 300, 0))
        rows = range(day - start + 1)
        note = (
            f"`visitors` changes from row {day} on. If a forecast for that row or an earlier one"
            " changes, then a feature, a mean or a model has used the future"
        )
        yield agreement([table, start], [changed, start], rows=rows, second_rows=rows, note=note)


@exercise.part("a weekly pattern, learnt only from the past")
def weekly(rng: Rng) -> Cases:
    return _cases(_museum(rng, moves=False), 70, "only the weekday matters")


@exercise.part("a level that moves", points=2)
def moving_level(rng: Rng) -> Cases:
    return _cases(_museum(rng, moves=True), 56, "the level moves every few weeks")


@exercise.part("days when the counter failed")
def failed_counter(rng: Rng) -> Cases:
    failed = (10, 33, 76, 101)
    return _cases(_museum(rng, moves=False), 56, "some days are NaN", failed)


def _usual(table: Table, known: Table) -> Table:
    means = known.groupby(known["date"].dt.day_of_week)["visitors"].mean()
    return table["date"].dt.day_of_week.map(means)


@exercise.right
def day_by_day(table: Table, start: int) -> list[float]:
    visitors, forecasts = table["visitors"].to_numpy(), []
    for day in range(start, len(table)):
        usual = np.array([np.nanmean(visitors[weekday:day:7]) for weekday in range(7)])
        above = visitors[:day] - usual[np.arange(day) % 7]
        forecasts.append(usual[day % 7] + above[~np.isnan(above)][-3:].mean())
    return forecasts


@exercise.right
def last_week_plus_the_change(table: Table, start: int) -> Table:
    visitors = table["visitors"].fillna(table["visitors"].shift(7))
    change = (table["visitors"] - visitors.shift(7)).ffill()
    return (visitors.shift(7) + change.shift(1))[start:]


def _regression(table: Table, start: int, fitted_until: int) -> Array:
    X = pd.get_dummies(table["date"].dt.day_name()).assign(lag=table["visitors"].ffill().shift(1))
    known = table["visitors"][1:fitted_until].dropna()
    return LinearRegression().fit(X.loc[known.index], known).predict(X[start:])


@exercise.right
def weekday_and_lag(table: Table, start: int) -> Array:
    return _regression(table, start, fitted_until=start)


LAGS, FILLING = "Lags and rolling means", "Filling a series"


@exercise.mistake(
    """A day's forecast uses that day's own visitors. A rolling mean includes the current row, so
    shift the series first.""",
    section=LAGS,
)
def today_included(table: Table, start: int) -> Table:
    usual = _usual(table, table[:start])
    return (usual + (table["visitors"] - usual).rolling(3, min_periods=1).mean())[start:]


@exercise.variant(of=today_included)
def copied(table: Table, start: int) -> Table:
    return table["visitors"].ffill()[start:]


@exercise.mistake(
    """Your forecasts change when that day or later days change. Either something is learnt from
    the whole table, such as a mean or a model, or a feature is not shifted. Use only the rows
    before each forecast.""",
    section=LAGS,
)
def learnt_from_all_rows(table: Table, start: int) -> Table:
    usual = _usual(table, table)
    return (usual + (table["visitors"] - usual).ffill().shift(1))[start:]


@exercise.variant(of=learnt_from_all_rows)
def weekday_means_of_all_rows(table: Table, start: int) -> Table:
    return _usual(table, table)[start:]


@exercise.variant(of=learnt_from_all_rows)
def those_means_and_three_days(table: Table, start: int) -> Table:
    usual = _usual(table, table)
    return (usual + (table["visitors"] - usual).shift(1).rolling(3, min_periods=1).mean())[start:]


@exercise.variant(of=learnt_from_all_rows)
def model_fitted_on_all_rows(table: Table, start: int) -> Array:
    return _regression(table, start, fitted_until=len(table))


@exercise.mistake(
    """You repeat yesterday's number, but each weekday has its own level. Give the forecast the
    weekday too.""",
    section="Calendar features",
)
def weekday_ignored(table: Table, start: int) -> Table:
    return table["visitors"].ffill().shift(1)[start:]


@exercise.mistake(
    """Your forecasts seem to follow a change of level too slowly, or not at all. Use the last few
    days as well as the weekday.""",
    section=LAGS,
    by_symptom=True,
)
def level_ignored(table: Table, start: int) -> Table:
    return _usual(table, table[:start])[start:]


@exercise.variant(of=level_ignored)
def last_week_only(table: Table, start: int) -> Table:
    visitors = table["visitors"]
    return visitors.shift(7).fillna(visitors.shift(14))[start:]


@exercise.mistake(
    """After a missing day, your forecast depends on a later day. Interpolation and backward fill
    both read the future. Fill forwards.""",
    section=FILLING,
)
def filled_from_the_future(table: Table, start: int) -> Table:
    usual = _usual(table, table[:start])
    return (usual + (table["visitors"] - usual).interpolate().shift(1))[start:]


@exercise.mistake(
    "The day after a missing day gets NaN as its forecast. Use the last day that is known.",
    section=FILLING,
)
def missing_not_filled(table: Table, start: int) -> Table:
    usual = _usual(table, table[:start])
    return (usual + (table["visitors"] - usual).shift(1))[start:]


@exercise.mistake(
    """Your forecasts are poor after a missing day. A forward fill of the visitors copies the number
    of another weekday. Fill from the same weekday a week before, or fill the difference from the
    weekday's mean.""",
    section=FILLING,
    by_symptom=True,
)
def filled_from_another_weekday(table: Table, start: int) -> Table:
    visitors = table["visitors"].ffill()
    return (visitors.shift(7) + visitors.shift(1) - visitors.shift(8))[start:]
