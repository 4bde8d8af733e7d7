"""Learning from, and scoring, a partitioned table or the files of a raw log.

It needs `pip install gramina[dask]`, and runs on the current Dask scheduler. Events may lie in any
partition or file, but the distinct traces must fit one machine.
"""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import dask.dataframe
import pandas as pd
from dask.base import compute
from dask.delayed import delayed

from . import _native
from ._data import Excerpt, Part, Traces, strings
from ._dealing import Dealt, deal
from ._errors import DataError, UsageError
from ._learning import combine
from ._learning import learn as learn_here
from ._model import Model
from ._options import Learning, Reading

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["count_traces", "detect", "learn", "score"]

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
    "open": "bool",
    "seconds": "object",
    "usual_seconds": "object",
    "repair": "object",
    "lines": "object",
}


@dataclass
class _Tally:
    """The traces of some parts and how they were read, both as JSON, and the notes on that."""

    traces: str | None = None
    reading: str | None = None
    # The notes count events, so each is kept without its number, which adds up.
    notes: Counter[tuple[str, str]] = field(default_factory=Counter)


def _count(part: Any, survey: str, reading: Mapping[str, Any]) -> _Tally:
    if len(part) == 0:
        return _Tally()
    # Whether strings are lists is told from all of them, once they are counted.
    read = strings(Part(part, survey), {**reading, "separator": reading.get("separator") or "none"})
    traces, how, notes = read.tally()
    tally = _Tally(traces, how)
    for note in notes:
        found = re.fullmatch(r"(.*?)(\d+) events?(.*)", note)
        tally.notes[(found[1], found[3]) if found else (note, "")] = int(found[2]) if found else 0
    return tally


def _add(tallies: list[_Tally]) -> _Tally:
    total = _Tally(_native.merge_tallies([tally.traces for tally in tallies if tally.traces]))
    for tally in tallies:
        total.reading = total.reading or tally.reading
        total.notes.update(tally.notes)
    return total


def _traces(dealt: Dealt) -> Traces:
    survey = delayed(dealt.survey)
    tallies = [delayed(_count)(part, survey, dealt.reading) for part in dealt.parts]
    while len(tallies) > _FAN_IN:
        tallies = [
            delayed(_add)(tallies[at : at + _FAN_IN]) for at in range(0, len(tallies), _FAN_IN)
        ]
    total: _Tally = delayed(_add)(tallies).compute()
    for (start, end), count in total.notes.items():
        warnings.warn(f"{start}{count} events{end}" if count else start, stacklevel=3)
    return Traces(total.traces or "", total.reading or "{}")


def _dealt(data: Any, reading: Mapping[str, Any], model: Model | None = None) -> Dealt:
    dealt = deal(data, reading, model)
    if dealt is None:
        raise DataError("give a Dask table, or the path or the `Path`s of a raw log")
    return dealt


def count_traces(table: Any, **reading: Unpack[Reading]) -> Any:
    """The distinct traces of a Dask table or a raw log, counted on the workers, as a pandas table
    with the columns `sequence`, `label` and `count`."""
    counts: Counter[Any] = Counter()
    traces = strings(_traces(_dealt(table, reading)), {"separator": "none"}, queries=True)
    for string, name, count in traces.rows():
        counts[string if isinstance(string, str) else tuple(string), name] += count
    rows = [(*trace, count) for trace, count in counts.items()]
    return pd.DataFrame(rows, columns=["sequence", "label", "count"], dtype=object)


def learn(
    data: Any,
    labels: Iterable[Any] | None = None,
    *,
    counts: Iterable[float] | None = None,
    runs: int = 1,
    **options: Unpack[Learning],
) -> Model:
    """As `gramina.learn`, from a Dask table, the files of a raw log, or data at hand.

    With several `runs` of the method "search" or "mixture", each goes to a worker with the next
    seed, and their models are combined.
    """
    if runs < 1 or (runs > 1 and options.get("method") not in ("search", "mixture")):
        raise UsageError('runs is 1, or more with method="search" or method="mixture"')
    rest: Any = options
    reading = {key: rest[key] for key in Reading.__annotations__ if key in rest}
    if labels is not None or counts is not None:
        if hasattr(data, "npartitions"):
            raise UsageError("a Dask table brings its labels and counts as columns")
    elif dealt := deal(data, reading):
        data = _traces(dealt)
        for key in reading.keys() - {"separator"}:
            del rest[key]
    if runs == 1:
        return learn_here(data, labels, counts, **options)
    sample = delayed((data, labels, counts), traverse=False)
    first_seed = options.get("seed") or 0
    models = [delayed(_run)(sample, {**options, "seed": first_seed + run}) for run in range(runs)]
    return combine(compute(*models))


def _run(sample: tuple[Any, Any, Any], options: Learning) -> Model:
    return learn_here(*sample, **options)


def _by_part(work: Callable[..., Any], dealt: Dealt, meta: dict[str, str], *more: Any) -> Any:
    """The Dask table of what `work` makes of each part."""
    shared = [delayed(value) for value in (dealt.survey, *more)]
    tables = [delayed(work)(part, dealt.reading, *shared) for part in dealt.parts]
    # The columns hold lists and dicts, which Dask would otherwise turn into text.
    with dask.config.set({"dataframe.convert-string": False}):
        return dask.dataframe.from_delayed(tables, meta=meta, verify_meta=False)


def _row_name(part: Any, number: int) -> Any:
    """What stands in for the id of the string with this number: a table's own index, or a line."""
    return number if isinstance(part, Excerpt) else part.index[number - 1]


def _score(part: Any, reading: Reading, survey: str, model: Model) -> Any:
    data: Any = Part(part, survey)
    cases = enumerate(model._queries(data, reading).ids(), 1)
    ids = pd.Series(
        [_row_name(part, at) if case is None else case for at, case in cases], dtype=object
    )
    if model.labels:
        return pd.DataFrame({"id": ids, "prediction": model.predict(data, **reading)})
    return pd.DataFrame({"id": ids, "log2_prob": model.log2_prob(data, **reading)})


def score(model: Model, table: Any, **reading: Unpack[Reading]) -> Any:
    """A Dask table of each case's `id`, and its `prediction` or its `log2_prob`."""
    result = {"prediction": "object"} if model.labels else {"log2_prob": "float64"}
    return _by_part(_score, _dealt(table, reading, model), {"id": "object"} | result, model)


def _detect(
    part: Any, reading: Reading, survey: str, model: Model, false_alarms: float | None
) -> Any:
    data: Any = Part(part, survey)
    rows = [vars(finding) for finding in model.detect(data, false_alarms, **reading)]
    rows = [
        row | {"id": _row_name(part, row["id"])} if isinstance(row["id"], int) else row
        for row in rows
    ]
    return pd.DataFrame(rows, columns=list(_FINDINGS), dtype=object).astype(_FINDINGS)


def detect(
    model: Model, table: Any, false_alarms: float | None = None, **reading: Unpack[Reading]
) -> Any:
    """A Dask table with a row for each case of a table or a raw log, and the columns of
    `gramina.Finding`."""
    return _by_part(_detect, _dealt(table, reading, model), _FINDINGS, model, false_alarms)
