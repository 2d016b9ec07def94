"""Values as JSON: inputs exactly, and an answer's results as nested lists."""

import json
import numbers
from array import array
from collections.abc import Sequence, ValuesView
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np

LARGEST_RESULT = 200_000  # entries; far more than any exercise returns
DEEPEST_RESULT = 6


def is_pandas(value: Any) -> bool:
    return hasattr(value, "iloc")


def encode(value: Any) -> Any:
    """An input as JSON data, keeping its container and its dtypes."""
    if isinstance(value, np.ndarray):
        return {"array": value.ravel().tolist(), "dtype": value.dtype.str, "shape": value.shape}
    if is_pandas(value) and value.ndim == 2:
        columns = [[name, _encode_column(value[name])] for name in value]
        return {"table": columns, "index": value.index.tolist()}
    if is_pandas(value):
        return {"series": _encode_column(value), "index": value.index.tolist(), "name": value.name}
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _encode_column(column: Any) -> dict[str, Any]:
    values = column.astype(str) if column.dtype.kind == "M" else column
    data = [None if gap else item for item, gap in zip(values.tolist(), column.isna())]
    return {"data": data, "dtype": str(column.dtype)}


def decode(data: Any) -> Any:
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    if "array" in data:
        return np.array(data["array"], data["dtype"]).reshape(data["shape"])
    if "dict" in data:
        return {decode(key): decode(item) for key, item in data["dict"]}
    import pandas as pd

    if "series" in data:
        return _decode_column(**data["series"]).set_axis(data["index"]).rename(data["name"])
    columns = {name: _decode_column(**column) for name, column in data["table"]}
    return pd.DataFrame(columns).set_axis(data["index"])


def decode_calls(calls_by_case: list[list[Any]]) -> list[list[Any]]:
    """Cases that make the same call get the same list of arguments, so that it is made once.

    A case that makes one call twice asks whether the result repeats, so those two stay apart.
    """

    @cache
    def argument(position: int, text: str) -> Any:  # by position, so that no call gets one twice
        return decode(json.loads(text))

    @cache
    def call(texts: tuple[str, ...], repeat: int) -> list[Any]:
        return [argument(position, text) for position, text in enumerate(texts)]

    def calls_of(case: list[Any]) -> list[Any]:
        texts = [tuple(map(json.dumps, arguments)) for arguments in case]
        return [call(each, texts[:number].count(each)) for number, each in enumerate(texts)]

    return list(map(calls_of, calls_by_case))


def _decode_column(data: list[Any], dtype: str) -> Any:
    import pandas as pd

    if dtype not in ("str", "object"):
        return pd.Series(data, dtype=dtype)
    # Text as this pandas reads it from a file: "str" from version 3, "object" before, gaps as NaN.
    column = pd.Series([np.nan if item is None else item for item in data], dtype=object)
    return column.astype(pd.Series(["text"]).dtype) if dtype == "str" else column


def flatten(value: Any, depth: int = 0) -> Any:
    """A result as nested lists of numbers and text; anything else as {"type": its name}."""
    if value is None or type(value) in (bool, float, str):
        return value
    if hasattr(value, "toarray") and not isinstance(value, type):
        value = value.toarray()
    if hasattr(value, "to_numpy") and hasattr(value, "ndim") and not isinstance(value, type):
        value = value.to_numpy()
    if hasattr(type(value), "__array__") and not isinstance(value, np.ndarray | np.generic):
        value = np.asarray(value)
    if isinstance(value, np.ndarray | np.generic):
        if value.size > LARGEST_RESULT:
            return {"type": f"array of shape {value.shape}"}
        if value.dtype.kind in "biuf":
            return (value.astype(float) if value.dtype.kind == "f" else value).tolist()
        value = value.tolist()
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, Sequence | ValuesView | array) and not isinstance(value, str | bytes):
        if len(value) > LARGEST_RESULT or depth > DEEPEST_RESULT:
            return {"type": f"very large {type(value).__name__}"}
        return [flatten(item, depth + 1) for item in value]
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < 1e300 else float("inf")
    if isinstance(value, numbers.Complex | Decimal):
        # np.linalg.eig may hand back real eigenvalues as complex numbers.
        number = complex(value)
        return {"type": "complex number"} if abs(number.imag) > 1e-9 * abs(number) else number.real
    if type(value).__name__ == "NAType":
        return float("nan")
    return str(value) if isinstance(value, str) else {"type": type(value).__name__}
