"""Deals a Dask table, or the files of a raw log, into parts that each have whole cases."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from dask.base import compute
from dask.delayed import delayed

from . import _native
from ._data import Excerpt, Part, strings
from ._errors import DataError
from ._labels import label
from ._model import Model

# A hash of the case, which the rows are shuffled by.
_CASE = "_gramina_case"
# Where each row stood before the shuffle: that orders events whose timestamps are equal.
_PLACE = "_gramina_place"
# A place has the partition's number above these bits, and the row's number in them.
_ROW_BITS = 40
# A raw log has a part for about so many bytes of its files, or for each file if that makes more.
# Each file gives an excerpt to each part, so their number is bounded.
_PART_BYTES = 128 * 2**20
_MAX_PARTS_BY_FILES = 16


@dataclass(frozen=True)
class Dealt:
    """Delayed parts, with the survey and the options by which all are read alike."""

    parts: list[Any]
    survey: str
    reading: Mapping[str, Any]


def deal(data: Any, reading: Mapping[str, Any], model: Model | None = None) -> Dealt | None:
    """`None` unless `data` is a Dask table, or the path or the paths of a raw log."""
    if hasattr(data, "npartitions"):
        return _deal_table(data, reading, model)
    if isinstance(data, str | os.PathLike):
        return _deal_log([data], reading, model)
    if isinstance(data, list | tuple) and data and isinstance(data[0], os.PathLike):
        return _deal_log(list(data), reading, model)
    return None


def _deal_log(paths: list[Any], reading: Mapping[str, Any], model: Model | None) -> Dealt | None:
    paths = [os.path.abspath(path) for path in paths]
    sizes = compute(*map(delayed(os.path.getsize), paths))
    paths = [path for path, size in zip(paths, sizes, strict=True) if size] or paths
    settled = delayed(_settle)(paths[0], reading, model).compute()
    if settled is None:
        return None
    count = max(sum(sizes) // _PART_BYTES + 1, min(len(paths), _MAX_PARTS_BY_FILES))
    shared = delayed(model)
    files = [delayed(_excerpts, nout=count)(path, settled, shared, count) for path in paths]
    parts = [delayed(Excerpt)(list(excerpts)) for excerpts in zip(*files, strict=True)]
    return Dealt(parts, _survey(parts, None, settled, model), settled)


def _settle(path: str, reading: Mapping[str, Any], model: Model | None) -> dict[str, Any] | None:
    """The options, with all that would be guessed of a raw log."""
    found = strings(path, reading, model._native if model else None).settle_raw_log()
    if found is None:
        return None
    chosen = json.loads(found)
    grouping = {name: chosen.get(name) for name in ("case_pattern", "window")}
    return {**reading, **grouping, "time_column": chosen.get("columns", {}).get("time")}


def _excerpts(path: str, reading: Mapping[str, Any], model: Model | None, count: int) -> list[str]:
    return strings(path, reading, model._native if model else None).excerpts(count)[0]


def _deal_table(table: Any, reading: Mapping[str, Any], model: Model | None) -> Dealt:
    if table.index.name not in (None, *table.columns):
        table = table.reset_index()
    survey = _survey(table.to_delayed(), None, reading, model)
    columns = json.loads(survey)["columns"]
    if "symbol" not in columns:
        return Dealt(table.to_delayed(), survey, reading)
    case_columns = [columns["case"]] if isinstance(columns["case"], str) else columns["case"]
    meta = table._meta.assign(
        **{_CASE: pd.Series(dtype="uint64"), _PLACE: pd.Series(dtype="int64")}
    )
    table = table.map_partitions(_with_keys, case_columns, meta=meta)
    parts = table.shuffle(_CASE).map_partitions(_in_order).to_delayed()
    return Dealt(parts, _survey(parts, survey, reading, model), reading)


def _with_keys(part: Any, case_columns: list[str], partition_info: Any = None) -> Any:
    first = (partition_info["number"] if partition_info else 0) << _ROW_BITS
    ids = pd.DataFrame({name: _case_ids(part, name) for name in case_columns}, dtype=object)
    hashes = pd.util.hash_pandas_object(ids, index=False).to_numpy()
    return part.assign(**{_CASE: hashes, _PLACE: pd.RangeIndex(first, first + len(part))})


def _case_ids(part: Any, name: str) -> Any:
    """The ids in a column or a nested field, alike wherever the library reads them alike."""
    columns = {str(column).strip(): column for column in part.columns}
    outer = max((known for known in columns if f"{name}.".startswith(f"{known}.")), key=len)
    cells = part[columns[outer]]
    for inner in name.removeprefix(outer).split(".")[1:]:
        cells = pd.Series([(cell or {}).get(inner) for cell in cells], dtype=object)
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    # The library trims an id, composes its accents, and reads 7.0 as 7.
    texts = pd.Series(map(label, distinct), dtype=object).fillna("").str.normalize("NFKC")
    return texts.str.strip().str.strip("\ufeff").to_numpy()[codes]


def _in_order(part: Any) -> Any:
    return part.sort_values(_PLACE).drop(columns=[_CASE, _PLACE])


def _survey_part(
    part: Any, earlier: str | None, reading: Mapping[str, Any], model: Model | None
) -> str | None:
    if len(part) == 0:
        return None
    return strings(Part(part, earlier), reading, model._native if model else None).survey()


def _survey(
    parts: list[Any], earlier: str | None, reading: Mapping[str, Any], model: Model | None
) -> str:
    """What all the parts show of how to read them, given an `earlier` survey."""
    shared = delayed(model)
    surveys = compute(*(delayed(_survey_part)(part, earlier, reading, shared) for part in parts))
    survey = _native.merge_surveys([part for part in surveys if part is not None])
    if survey is None:
        raise DataError("the input holds no strings")
    return survey
