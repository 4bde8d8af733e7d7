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
    return {k.removesuffix("_column"): v for k, v in reading.items() if k.endswith("_column")}


def strings(data: Any, reading: Mapping[str, Any], model: Any = None) -> _native.Strings:
    """Strings to learn from or, with a `model`, to apply that to."""
    if unknown := set(reading) - set(Reading.__annotations__):
        raise UsageError(f"there is no option {', '.join(sorted(unknown))}")
    options = {k: v for k, v in reading.items() if not k.endswith("_column")}
    options |= {"columns": columns(reading), "queries": model is not None}
    options["learned"] = model.info.get("columns") if model else None
    if isinstance(data, str | os.PathLike):
        return _native.Strings.file(data, to_json(options))
    if hasattr(data, "columns") and hasattr(data, "to_json"):
        if len(data.columns) == 1:
            data = data.iloc[:, 0]
        elif len(data) == 0 or not any(isinstance(name, str) for name in data.columns):
            data = data.to_numpy()
        else:
            text = data.to_json(
                orient="records",
                lines=True,
                date_format="iso",
                date_unit="ns",
                double_precision=15,
                default_handler=str,
            )
            return _native.Strings.table(text, to_json(options | {"format": "jsonl"}))
    if isinstance(data, np.ndarray) and data.shape[1:] == (1,) and data.dtype.kind in "OU":
        data = data[:, 0]
    return _native.Strings(data.tolist() if hasattr(data, "tolist") else data)


def label(value: Any) -> str | None:
    """A label as a file would spell it. `None` and NaN mean that there is none."""
    if value is None or str(value) in ("nan", "<NA>"):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def examples(
    data: Any, labels: Any, counts: Any, reading: Mapping[str, Any], model: Any = None
) -> _native.Strings:
    if labels is not None:
        labels = labels.tolist() if hasattr(labels, "tolist") else list(labels)
        spellings = {value: label(value) for value in set(labels)}
        labels = [spellings[value] for value in labels]
    if counts is not None:
        counts = np.asarray(counts, dtype=float)
        if not np.all((counts >= 0) & (counts < 2**32) & (counts == np.floor(counts))):
            raise DataError("weights are counts, so each must be a whole number from 0 up")
        counts = counts.astype(np.int64).tolist()
    return strings(data, reading, model).annotated(labels, counts)
