"""Hands tables to the library: as Arrow where they can give it, and otherwise as JSON Lines.

pandas, polars and pyarrow are optional, so their objects are known by their attributes.
"""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._errors import DataError

# Beyond this, a float cannot hold every whole number.
_MAX_EXACT_FLOAT = 2**53


def is_pandas(data: Any) -> bool:
    return hasattr(data, "columns") and hasattr(data, "to_json") and hasattr(data, "iloc")


def is_table(data: Any) -> bool:
    """Fails if `data` seems to be a table, but cannot be read as one."""
    kind = type(data)
    if hasattr(kind, "npartitions"):
        raise DataError("this is a Dask table; use `gramina.dask`, or call its `compute`")
    if hasattr(kind, "collect"):
        raise DataError(f"a {kind.__name__} has no rows yet; call its `collect`")
    has_columns = hasattr(kind, "columns") or hasattr(kind, "schema")
    if has_columns and not (is_pandas(data) or hasattr(data, "__arrow_c_stream__")):
        raise DataError(f"cannot read a {kind.__name__}; give a pandas, polars or pyarrow table")
    return has_columns


def column_names(table: Any) -> list[Any]:
    if is_pandas(table):
        return list(with_index(table).columns)
    names = table.schema.names if hasattr(table, "schema") else table.columns
    return list(names() if callable(names) else names)


def with_index(table: Any) -> Any:
    """A pandas table with each named level of its index as a column."""
    named = [name for name in table.index.names if name is not None and name not in table.columns]
    return table.reset_index(named) if named else table


def as_part(table: Any) -> Any:
    """The table in a form that `Strings.parts` takes."""
    if not is_pandas(table):
        return table
    table = with_index(table)
    try:
        import pyarrow
    except ImportError:
        return _json_of_pandas(table)
    columns = [_arrow_column(pyarrow, column) for _, column in table.items()]
    if any(column is None for column in columns):
        return _json_of_pandas(table)
    return pyarrow.table(columns, names=[str(name) for name in table.columns])


def _arrow_column(pyarrow: Any, column: Any) -> Any:
    """`None` if it mixes lists with other values, which Arrow cannot hold."""
    try:
        array = pyarrow.array(column, from_pandas=True)
        # Arrow would take a text among lists for a list of its characters.
        is_list = pyarrow.types.is_list(array.type) and column.dtype == object
        return None if is_list and any(isinstance(cell, str) for cell in column) else array
    except (pyarrow.ArrowException, OverflowError, TypeError):
        if any(isinstance(cell, list | tuple | np.ndarray) for cell in column):
            return None
        # Such as numbers among texts, or objects of the user's own.
        return pyarrow.array(
            list(map(str, column)), pyarrow.string(), mask=column.isna().to_numpy()
        )


def _json_of_pandas(table: Any) -> bytes:
    # pandas holds a column of whole numbers that has ever had a gap as floats.
    floats = table.select_dtypes("float")
    whole = {name: "Int64" for name, column in floats.items() if _is_whole(column)}
    table = table.astype(whole)
    for name, column in table.select_dtypes("timedelta").items():
        table[name] = column.dt.total_seconds()
    for name, column in table.items():
        if column.dtype == object and any(isinstance(cell, bytes) for cell in column):
            table[name] = column.map(_plain, na_action="ignore")
    text: str = table.to_json(
        orient="records",
        lines=True,
        date_format="iso",
        date_unit="ns",
        double_precision=15,
        default_handler=str,
    )
    return text.encode()


def _is_whole(column: Any) -> bool:
    values = column.dropna().astype(float)
    return bool(((values % 1 == 0) & (values.abs() < _MAX_EXACT_FLOAT)).all())


def json_of_rows(rows: Iterable[Any]) -> bytes:
    """Rows that are dicts, as JSON Lines."""
    lines = []
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise DataError(f"row {number} is not a dict, as the first is; keep to one kind")
        lines.append(
            json.dumps({str(name): _plain(cell) for name, cell in row.items()}, default=_plain)
        )
    return "\n".join(lines).encode()


def _plain(value: Any) -> Any:
    """A value as JSON can hold it."""
    if hasattr(value, "total_seconds"):
        value = value.total_seconds()
    if isinstance(value, float):
        return None if not math.isfinite(value) else int(value) if value.is_integer() else value
    if isinstance(value, str | int | list | tuple | dict | None):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if hasattr(value, "tolist") and not isinstance(value, np.datetime64):
        return _plain(value.tolist())
    return None if str(value) == "<NA>" else str(value)
