"""Turns what users hold into strings that the library reads."""

import json
import os
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._errors import DataError
from ._labels import as_list, label, one_for_each_string
from ._options import read_options, to_json
from ._pairs import pair_rows
from ._tables import as_part, column_names, is_pandas, is_table, json_of_rows

Data: TypeAlias = str | os.PathLike[str] | Iterable[Any]
"""A file's path; strings; a raw log's lines; lists of tokens; integer arrays; a table of pandas,
polars or pyarrow; a list of dicts; pairs of inputs and outputs; or a list of tables or `Path`s."""

# The library counts in 32 bits.
_MAX_COUNT = 2**32 - 1
# So many lines show whether a list is a raw log.
_HEAD_LINES = 100


@dataclass(frozen=True)
class Part:
    """One part of a table or a raw log, with the survey of the whole as JSON, if any."""

    table: Any
    survey: str | None


@dataclass(frozen=True)
class Excerpt:
    """One part of a raw log: what each of its files has of some cases."""

    files: list[str]

    def __len__(self) -> int:
        return sum(map(len, self.files))


@dataclass(frozen=True)
class Traces:
    """The tally of an input and the reading that gave it, both as JSON."""

    tally: str
    reading: str


def strings(
    data: Any,
    reading: Mapping[str, Any],
    model: _native.Model | None = None,
    *,
    queries: bool = False,
    symbols: str | None = None,
    as_pairs: bool = False,
    keeps_lines: bool = False,
) -> _native.Strings:
    """The strings of `data`, read as those of `model` were.

    `queries` says that each string gets an answer of its own, so that an odd one is no reason to
    refuse the rest. `as_pairs` says that two texts together are a pair, and not two symbols.
    `keeps_lines` says that the lines of a raw log will be shown.
    """
    options: dict[str, Any] = read_options(reading) | {
        "queries": queries,
        "keeps_lines": keeps_lines,
        "expects_pairs": as_pairs,
    }
    if symbols == "chars":
        options["symbols"] = symbols
    if isinstance(data, Part):
        options["survey"] = data.survey and json.loads(data.survey)
        data = data.table
    if isinstance(data, Traces):
        return _native.Strings.of_tally(data.tally, to_json(options))
    if isinstance(data, Excerpt):
        options |= {"format": "log", "is_excerpt": True}
        files = [text.encode() for text in data.files]
        return _native.Strings.parts(files, to_json(options), model)
    if isinstance(data, str | os.PathLike):
        return _native.Strings.parts([data], to_json(options), model)
    if is_table(data):
        if isinstance(data, Sized) and len(data) == 0:
            return _native.Strings([], "{}", model)
        names = column_names(data)
        if len(names) == 1 and options["reading"]["columns"].keys() <= {"label"}:
            data = _as_sequence_column(data, names[0])
        if len(names) == 1 or any(isinstance(name, str) for name in names):
            return _parts([data], options, model)
        data = data.to_numpy()

    items = _items(data)
    first = items[0] if items else None
    if rows := pair_rows(items, as_pairs or options["format"] == "pairs"):
        return _parts([json_of_rows(rows)], options | {"format": None}, model)
    if isinstance(first, Mapping):
        return _parts([json_of_rows(items)], options, model)
    if isinstance(first, os.PathLike) or is_table(first):
        return _parts(items, options, model)
    if not queries and isinstance(first, str) and "." in first and all(map(_is_file_name, items)):
        raise DataError(
            "these strings are the names of files; to read the files, give each as a "
            "`pathlib.Path`, or to read the names, give each as a list of its characters"
        )
    if isinstance(first, str) and _are_raw_lines(items, options, model):
        text = _text_of_lines(items)
        return _native.Strings.parts([text], to_json(options | {"format": "log"}), model)
    if isinstance(first, tuple) and all(map(_is_string_and_label, items)):
        raise DataError(
            "these seem to be pairs of a string and a label; give the labels apart, as in "
            "`learn(*zip(*pairs))`, or make each a list if it is two symbols"
        )
    return _native.Strings(items, to_json(options), model)


def _are_raw_lines(items: list[Any], options: dict[str, Any], model: _native.Model | None) -> bool:
    if options["format"] or options["reading"].keys() & {"case_pattern", "window"}:
        return options["format"] in ("log", None)
    if model is not None:
        return model.has_templates()
    head = [item.strip() for item in items[:_HEAD_LINES] if isinstance(item, str)]
    return _native.is_raw_log([line for line in head if line])


def _text_of_lines(lines: list[Any]) -> bytes:
    try:
        return "\n".join([line.removesuffix("\n") for line in lines]).encode(errors="replace")
    except (AttributeError, TypeError):
        raise DataError("each line of a log must be a text; drop missing values") from None


def _as_sequence_column(table: Any, name: Any) -> Any:
    """A table of one column, under the name that makes it the sequence."""
    if is_pandas(table):
        return table.set_axis(["sequence"], axis="columns")
    if hasattr(table, "rename_columns"):
        return table.rename_columns(["sequence"])
    return table.rename({name: "sequence"}) if hasattr(table, "rename") else table


def _parts(
    parts: list[Any], options: dict[str, Any], model: _native.Model | None
) -> _native.Strings:
    parts = [as_part(part) for part in parts]
    if options["format"] and any(not isinstance(part, os.PathLike) for part in parts):
        # A table has no format to give, but giving one still says that its cells are no lists.
        options["format"] = None
        options["reading"].setdefault("separator", "none")
    return _native.Strings.parts(parts, to_json(options), model)


def _items(data: Any) -> list[Any]:
    """The strings, the rows or the parts in a container."""
    if isinstance(data, Mapping):
        raise DataError("a dict is not strings; give a DataFrame, or its keys and their `counts`")
    if isinstance(data, np.ndarray) and data.dtype.names:
        return [dict(zip(data.dtype.names, row, strict=True)) for row in data.tolist()]
    if isinstance(data, np.ndarray) and data.shape[1:] == (1,):
        # scikit-learn passes texts as a matrix of one column, and hmmlearn one string of numbers.
        if data.dtype.kind in "OU":
            data = data[:, 0]
        elif len(data) > 1:
            raise DataError(
                "an array of one column may be one string or many; give its transpose `.T` for "
                "one, or its `tolist()` for many"
            )
    items = as_list(data)
    if not isinstance(items, Iterable) or isinstance(items, bytes):
        raise DataError(f"cannot read a {type(data).__name__}; give a path, strings or a table")
    return items if isinstance(items, list) else list(items)


def _is_file_name(item: Any) -> bool:
    return isinstance(item, str) and os.path.isfile(item)


def _is_string_and_label(item: Any) -> bool:
    if not (isinstance(item, tuple) and len(item) == 2):
        return False
    string, last = item
    return isinstance(string, list | tuple) or (
        isinstance(string, str) and not isinstance(last, str)
    )


def examples(
    data: Any,
    labels: Any,
    counts: Any,
    reading: Mapping[str, Any],
    model: _native.Model | None = None,
    symbols: str | None = None,
    as_pairs: bool = False,
) -> _native.Strings:
    """The strings of `data`, with any `labels` and `counts` in place of their own."""
    read = strings(data, reading, model, symbols=symbols, as_pairs=as_pairs)
    if labels is not None:
        labels = one_for_each_string(labels, data, read)
        spellings = {value: label(value) for value in set(labels)}
        labels = [spellings[value] for value in labels]
    if counts is not None:
        counts = np.asarray(one_for_each_string(counts, data, read), dtype=float)
        if not np.all((counts >= 0) & (counts <= _MAX_COUNT) & (counts == np.floor(counts))):
            raise DataError("weights are counts, so each must be a whole number from 0 up")
        counts = counts.astype(np.int64).tolist()
    return read.annotated(labels, counts)
