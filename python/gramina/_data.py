"""Turning what users hold into strings that the library reads."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, TypedDict

import numpy as np

from . import _native
from ._errors import DataError, UsageError

Data: TypeAlias = str | os.PathLike[str] | Iterable[Any]
"""A file's path; strings; lists of tokens; integer arrays; or a pandas table."""


class Reading(TypedDict, total=False):
    """How to read a file or a table. Each is the command's option of the same name."""

    format: str | None
    sequence_column: str | None
    label_column: str | None
    count_column: str | None
    case_column: str | None
    symbol_column: str | None
    time_column: str | None
    dates: str | None


def to_json(options: Mapping[str, Any]) -> str:
    """The options that are given. Grids of parameters hold numpy's numbers."""
    given = {name: value for name, value in options.items() if value is not None}
    return json.dumps(given, default=lambda number: number.item())


def columns(reading: Mapping[str, Any]) -> dict[str, Any]:
    named = {k: v for k, v in reading.items() if k.endswith("_column") and v is not None}
    return {k.removesuffix("_column"): v for k, v in named.items()}


def strings(
    data: Any, reading: Mapping[str, Any], model: Any = None, learning: bool = False
) -> _native.Strings:
    """Strings to learn from or, with a `model` that is not `learning`, to apply that to."""
    if unknown := set(reading) - set(Reading.__annotations__):
        raise UsageError(f"there is no option {', '.join(sorted(unknown))}")
    options = {k: v for k, v in reading.items() if not k.endswith("_column")}
    options |= {"columns": columns(reading), "queries": model is not None and not learning}
    options["learned"] = model.info.get("columns") if model else None
    if isinstance(data, str | os.PathLike):
        return _native.Strings.file(data, to_json(options))
    if isinstance(data, Mapping):
        raise DataError("a dict is not strings; give a DataFrame, or its keys and their `counts`")
    if is_table(data):
        data = _with_index(data)
        if len(data.columns) == 1:
            options["columns"].setdefault("sequence", str(data.columns[0]))
        named = len(data.columns) == 1 or any(isinstance(name, str) for name in data.columns)
        if named and len(data) > 0:
            return _native.Strings.table(_lines(data), to_json(options | {"format": "jsonl"}))
        data = data.to_numpy()
    if isinstance(data, np.ndarray) and data.shape[1:] == (1,) and data.dtype.kind in "OU":
        data = data[:, 0]
    return _native.Strings(data.tolist() if hasattr(data, "tolist") else data)


def is_table(data: Any) -> bool:
    return hasattr(data, "columns") and hasattr(data, "to_json")


def _with_index(table: Any) -> Any:
    """The table with each named level of its index as a column."""
    named = [name for name in table.index.names if name is not None and name not in table.columns]
    return table.reset_index(named) if named else table


def _lines(table: Any) -> str:
    # A column of whole numbers that has ever had a gap is held as floats.
    floats = table.select_dtypes("float")
    whole = [n for n, c in floats.items() if (c.isna() | ((c % 1 == 0) & (c.abs() < 2**53))).all()]
    text: str = table.astype(dict.fromkeys(whole, "Int64")).to_json(
        orient="records",
        lines=True,
        date_format="iso",
        date_unit="ns",
        double_precision=15,
        default_handler=str,
    )
    return text


def label(value: Any) -> str | None:
    """A label as a file would spell it. `None` and NaN mean that there is none."""
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def flat(values: Any) -> list[Any]:
    """The items of a list, a `Series` or a single column."""
    if isinstance(values, str | Mapping):
        raise UsageError("labels and counts are lists; to name a column, give `label_column`")
    if getattr(values, "shape", ())[1:] == (1,):
        values = np.asarray(values)[:, 0]
    return list(values.tolist() if hasattr(values, "tolist") else values)


def _each(values: Any, data: Any, read: _native.Strings) -> list[Any]:
    """A value for each string, in order. A `Series` that is indexed by case is matched by case."""
    items, index = flat(values), getattr(values, "index", None)
    if hasattr(index, "names") and (is_table(data) or isinstance(data, str | os.PathLike)):
        by_case = dict(zip(map(label, values.index), items, strict=True))
        by_row = is_table(data) and values.index.equals(data.index)
        if values.index.names != [None] or not (by_row or hasattr(index, "step")):
            ids = read.ids()
            if len(ids) == len(by_case) == len(items) and set(ids) == set(by_case):
                return [by_case[case] for case in ids]
    return items


def examples(
    data: Any, labels: Any, counts: Any, reading: Mapping[str, Any], model: Any = None
) -> _native.Strings:
    read = strings(data, reading, model, learning=True)
    if labels is not None:
        labels = _each(labels, data, read)
        spellings = {value: label(value) for value in set(labels)}
        labels = [spellings[value] for value in labels]
    if counts is not None:
        counts = np.asarray(_each(counts, data, read), dtype=float)
        if not np.all((counts >= 0) & (counts < 2**32) & (counts == np.floor(counts))):
            raise DataError("weights are counts, so each must be a whole number from 0 up")
        counts = counts.astype(np.int64).tolist()
    return read.annotated(labels, counts)
