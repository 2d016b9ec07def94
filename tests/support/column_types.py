"""Every way that pandas can store a column, for the property tests of audit and leak_test."""

from decimal import Decimal

import pandas as pd

START = pd.Timestamp("2020-01-01")


def _days(codes):
    return pd.to_timedelta(codes, unit="D")


def _words(codes):
    return codes.map("kind {}".format)


# Each turns a Series of whole numbers from 0 to 100 into a column, with one value for each.
NUMBERS = {
    name: lambda codes, name=name: codes.astype(name)
    for name in (
        *("int8", "uint8", "int32", "int64", "uint64", "float16", "float32", "float64"),
        *("Int8", "Int64", "UInt16", "Float32", "Float64", "Sparse[float64]", "object"),
    )
}
ORDERED = NUMBERS | {
    "decimal": lambda codes: codes.map(lambda code: Decimal(code) / 4),
    "numbers as text": lambda codes: (codes * 1.5).astype(str),
    "money as text": lambda codes: (codes * 250).map("${:,}".format),
    "category of numbers": lambda codes: codes.astype("category"),
    "date": lambda codes: START + _days(codes),
    "date in seconds": lambda codes: (START + _days(codes)).astype("datetime64[s]"),
    "date in a zone": lambda codes: (START + _days(codes)).dt.tz_localize("UTC"),
    "date object": lambda codes: (START + _days(codes)).dt.date,
    "date as text": lambda codes: (START + _days(codes)).astype(str),
    "period": lambda codes: (START + _days(codes)).dt.to_period("D"),
    "duration": _days,
}
WORDS = {
    "text": _words,
    "string": lambda codes: _words(codes).astype("string"),
    "text as objects": lambda codes: _words(codes).astype(object),
    "category": lambda codes: _words(codes).astype("category"),
    "bytes": lambda codes: codes.map(lambda code: bytes([255, code])),
    "mixed objects": lambda codes: codes.map(lambda code: code if code % 2 else f"no. {code}"),
}
# These take 0 and 1 only.
FLAGS = {
    "bool": lambda codes: codes == 1,
    "boolean": lambda codes: (codes == 1).astype("boolean"),
    "yes or no": lambda codes: codes.map({0: "no", 1: "yes"}),
}
EVERY_TYPE = ORDERED | WORDS | FLAGS
