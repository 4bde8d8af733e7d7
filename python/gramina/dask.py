"""Learning from, and scoring, a partitioned table. It needs `pip install gramina[dask]`.

The work runs on the current Dask scheduler. Events may lie in any partition, but the distinct
traces must fit one machine.
"""

from __future__ import annotations

import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd
from dask.base import compute
from dask.delayed import delayed

from . import _native
from ._data import Part, Traces, strings
from ._errors import DataError, UsageError
from ._labels import label
from ._learning import combine
from ._learning import learn as learn_here
from ._model import Model
from ._options import Learning, Reading

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["count_traces", "detect", "learn", "score"]

# A hash of the case, which the rows are shuffled by.
_CASE = "_gramina_case"
# Where each row stood before the shuffle: that orders events whose timestamps are equal.
_PLACE = "_gramina_place"
# A place has the partition's number above these bits, and the row's number in them.
_ROW_BITS = 40
# How many partitions' counts one task adds up.
_FAN_IN = 8
_FINDINGS = {
    "id": "object",
    "anomalous": "bool",
    "score": "float64",
    "position": "int64",
    "event": "object",
    "expected": "object",
    "reason": "object",
    "symbol": "object",
}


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
    table: Any, earlier: str | None, reading: Mapping[str, Any], model: Model | None
) -> str:
    """What the whole table shows of how to read it, given an `earlier` survey."""
    shared = delayed(model)
    parts = compute(
        *(delayed(_survey_part)(part, earlier, reading, shared) for part in table.to_delayed())
    )
    survey = _native.merge_surveys([part for part in parts if part is not None])
    if survey is None:
        raise DataError("the table holds no strings")
    return survey


def _by_case(table: Any, reading: Mapping[str, Any], model: Model | None = None) -> tuple[Any, str]:
    """The table with each case in one partition, and the survey that reads all partitions alike."""
    if table.index.name not in (None, *table.columns):
        table = table.reset_index()
    survey = _survey(table, None, reading, model)
    columns = json.loads(survey)["columns"]
    if "symbol" not in columns:
        return table, survey
    case_columns = [columns["case"]] if isinstance(columns["case"], str) else columns["case"]
    meta = table._meta.assign(
        **{_CASE: pd.Series(dtype="uint64"), _PLACE: pd.Series(dtype="int64")}
    )
    table = table.map_partitions(_with_keys, case_columns, meta=meta)
    table = table.shuffle(_CASE).map_partitions(_in_order)
    return table, _survey(table, survey, reading, model)


@dataclass
class _Tally:
    """The traces of some partitions, how they were read, and the notes on that."""

    counts: Counter[Any] = field(default_factory=Counter)
    reading: str | None = None
    # The notes count events, so each is kept without its number, which adds up.
    notes: Counter[tuple[str, str]] = field(default_factory=Counter)


def _count(part: Any, survey: str, reading: Mapping[str, Any]) -> _Tally:
    if len(part) == 0:
        return _Tally()
    # Whether strings are lists is told from all of them, once they are counted.
    read = strings(Part(part, survey), {**reading, "separator": reading.get("separator") or "none"})
    traces, how, notes = read.count()
    tally = _Tally(reading=how)
    for note in notes:
        found = re.fullmatch(r"(.*?)(\d+) events?(.*)", note)
        tally.notes[(found[1], found[3]) if found else (note, "")] = int(found[2]) if found else 0
    for string, name, count in traces:
        tally.counts[string if isinstance(string, str) else tuple(string), name] = count
    return tally


def _add(tallies: list[_Tally]) -> _Tally:
    total = _Tally()
    for tally in tallies:
        total.counts.update(tally.counts)
        total.reading = total.reading or tally.reading
        total.notes.update(tally.notes)
    return total


def _tally(table: Any, reading: Mapping[str, Any]) -> _Tally:
    table, survey = _by_case(table, reading)
    tallies = [delayed(_count)(part, survey, reading) for part in table.to_delayed()]
    while len(tallies) > 1:
        tallies = [
            delayed(_add)(tallies[at : at + _FAN_IN]) for at in range(0, len(tallies), _FAN_IN)
        ]
    total: _Tally = tallies[0].compute()
    for (start, end), count in total.notes.items():
        warnings.warn(f"{start}{count} events{end}" if count else start, stacklevel=3)
    return total


def count_traces(table: Any, **reading: Unpack[Reading]) -> Any:
    """The distinct traces of a Dask table, counted on the workers, as a pandas table with the
    columns `sequence`, `label` and `count`."""
    rows = [(*trace, count) for trace, count in _tally(table, reading).counts.items()]
    return pd.DataFrame(rows, columns=["sequence", "label", "count"], dtype=object)


def learn(
    data: Any,
    labels: Iterable[Any] | None = None,
    *,
    counts: Iterable[float] | None = None,
    runs: int = 1,
    **options: Unpack[Learning],
) -> Model:
    """As `gramina.learn`, from a Dask table or from data at hand.

    With several `runs` of the method "search" or "mixture", each goes to a worker with the next
    seed, and their models are combined.
    """
    if runs < 1 or (runs > 1 and options.get("method") not in ("search", "mixture")):
        raise UsageError('runs is 1, or more with method="search" or method="mixture"')
    if hasattr(data, "npartitions"):
        if labels is not None or counts is not None:
            raise UsageError("a Dask table brings its labels and counts as columns")
        rest: Any = options
        reading = {key: rest.pop(key) for key in Reading.__annotations__ if key in rest}
        rest["separator"] = reading.get("separator")
        tally = _tally(data, reading)
        data = Traces([string for string, _ in tally.counts], tally.reading or "{}")
        labels, counts = [name for _, name in tally.counts], list(tally.counts.values())
    if runs == 1:
        return learn_here(data, labels, counts, **options)
    sample = delayed((data, labels, counts), traverse=False)
    first_seed = options.get("seed") or 0
    models = [delayed(_run)(sample, {**options, "seed": first_seed + run}) for run in range(runs)]
    return combine(compute(*models))


def _run(sample: tuple[Any, Any, Any], options: Learning) -> Model:
    return learn_here(*sample, **options)


def _score(part: Any, model: Model, survey: str, reading: Reading) -> Any:
    data: Any = Part(part, survey)
    # Where there is no case id, the table's own index stands in.
    cases = zip(model._queries(data, reading).ids(), part.index, strict=False)
    ids = pd.Series([row if case is None else case for case, row in cases], dtype=object)
    if model.labels:
        return pd.DataFrame({"id": ids, "prediction": model.predict(data, **reading)})
    return pd.DataFrame({"id": ids, "log2_prob": model.log2_prob(data, **reading)})


def score(model: Model, table: Any, **reading: Unpack[Reading]) -> Any:
    """A Dask table of each case's `id`, and its `prediction` or its `log2_prob`."""
    table, survey = _by_case(table, reading, model)
    result = {"prediction": "object"} if model.labels else {"log2_prob": "float64"}
    meta = {"id": "object"} | result
    return table.map_partitions(_score, delayed(model), survey, reading, meta=meta)


def _detect(
    part: Any, model: Model, false_alarms: float | None, survey: str, reading: Reading
) -> Any:
    data: Any = Part(part, survey)
    rows = [vars(finding) for finding in model.detect(data, false_alarms, **reading)]
    # Where there is no case id, a row's number in its partition would say nothing.
    rows = [
        row | {"id": part.index[row["id"] - 1]} if isinstance(row["id"], int) else row
        for row in rows
    ]
    return pd.DataFrame(rows, columns=list(_FINDINGS), dtype=object).astype(_FINDINGS)


def detect(
    model: Model, table: Any, false_alarms: float | None = None, **reading: Unpack[Reading]
) -> Any:
    """A Dask table with a row for each case, and the columns of `gramina.Finding`."""
    table, survey = _by_case(table, reading, model)
    return table.map_partitions(
        _detect, delayed(model), false_alarms, survey, reading, meta=_FINDINGS
    )
