"""The tables of lessons 16 and 17: flights from New York in 2013. docs/data.md has the columns."""

from pathlib import Path

import pandas as pd

DATA = Path(__file__).parent / "data"


def load_flights() -> pd.DataFrame:
    """30,000 flights in order of scheduled `departure`. `late` is 1 for 15 minutes or more."""
    return pd.read_csv(DATA / "nyc_flights.csv", parse_dates=["departure"])


def load_days() -> pd.DataFrame:
    """For each date: the number of scheduled `flights`, and their mean `delay` in minutes."""
    return pd.read_csv(DATA / "nyc_days.csv", parse_dates=["date"], index_col="date")


def load_temperatures() -> pd.Series:
    """Hourly readings at JFK airport in °C, indexed by time in UTC. A few hours have no row."""
    return pd.read_csv(DATA / "nyc_weather.csv", parse_dates=["time"], index_col="time").iloc[:, 0]
