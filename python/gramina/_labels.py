"""Labels and counts that are given beside the data: how they are spelled, and whose they are."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _native
from ._errors import DataError, UsageError

# How numpy and pandas print a missing value.
_MISSING = ("nan", "<NA>", "NaT")
# Between the parts of a case id that comes from several columns.
_ID_JOINT = "+"


def label(value: Any) -> str | None:
    """A label as a file would spell it. `None` and NaN mean that there is none."""
    if value is None or (not isinstance(value, str) and str(value) in _MISSING):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def label_list(labels: Any) -> list[str]:
    """One label, several or none, as a file would spell them."""
    values = [labels] if isinstance(labels, str) or not isinstance(labels, Iterable) else labels
    return [text for text in map(label, values) if text is not None]


def flat(values: Any) -> list[Any]:
    """The items of a list, a `Series` or a single column."""
    if isinstance(values, str | Mapping):
        raise UsageError("labels and counts are lists; to name a column, give `label_column`")
    if getattr(values, "shape", ())[1:] == (1,):
        values = np.asarray(values)[:, 0]
    return list(as_list(values))


def as_list(values: Any) -> Any:
    """The Python values of an array or a series of any package. Anything else stays as it is."""
    for name in ("to_pylist", "to_list", "tolist"):
        if hasattr(values, name):
            return getattr(values, name)()
    return values


def one_for_each_string(values: Any, data: Any, read: _native.Strings) -> list[Any]:
    """The values in the order of the strings that are `read` from `data`.

    A pandas `Series` is matched by its index, to the cases or to the rows. Others go by position.
    """
    items = flat(values)
    index, rows = _index(values), _index(data)
    if index is None or (rows is not None and index.equals(rows)):
        return items
    ids = read.ids()
    has_ids = None not in ids
    has_rows = rows is not None and len(rows) == len(ids)
    if has_ids and not _only_counts(index):
        by_case = dict(zip(map(_case_id, index), items, strict=True))
        unmatched = [case for case in ids if case not in by_case]
        # An index without a name may hold the numbers of rows, and match the ids by chance.
        may_be_rows = has_rows and index.names == [None] and rows.isin(index).all()
        if not unmatched and len(by_case) == len(items) and not may_be_rows:
            return [by_case[case] for case in ids]
        if not has_rows:
            raise _mismatch(f"has no case {unmatched[0]!r}" if unmatched else "has a case twice")
    return _by_row(items, index, rows) if has_rows else items


def _by_row(items: list[Any], index: Any, rows: Any) -> list[Any]:
    has_every_row = index.is_unique and bool(rows.isin(index).all())
    if len(index) == len(rows) and (_only_counts(index) or _only_counts(rows)):
        # The one that counts may have been numbered afresh after a shuffle, or never shuffled.
        if has_every_row and rows.is_unique:
            raise _mismatch("has the data's rows in another order, and one of the two only counts")
        if _only_counts(index) or index.dtype.kind in "iu":
            return items
    if not has_every_row:
        raise _mismatch("does not have each of the data's rows once")
    return [items[at] for at in index.get_indexer(rows)]


def _index(data: Any) -> Any:
    return data.index if hasattr(data, "reindex") else None


def _only_counts(index: Any) -> bool:
    """Whether it is the 0, 1, 2 that pandas gives to rows that have no other index."""
    return bool(index.names == [None] and getattr(index, "step", 0) == 1 and index.start == 0)


def _case_id(key: Any) -> str | None:
    """An entry of an index, as the library spells a case id."""
    parts = key if isinstance(key, tuple) else (key,)
    return _ID_JOINT.join((label(part) or "").strip() for part in parts)


def _mismatch(fault: str) -> DataError:
    return DataError(
        f"the index of the labels or counts {fault}; align it with `reindex`, "
        "or give their `to_numpy()` to go by position"
    )
