"""The calls that make models."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._data import Data, Reading, columns, examples, to_json
from ._errors import DataError, UsageError
from ._model import Model

Progress: TypeAlias = Callable[[str, int, int], object]
"""Hears the name of a stage, and how much of how much is done."""


def _show(stage: str, done: int, total: int) -> None:
    print(f"\r{stage} {done / max(total, 1):4.0%}".ljust(30), end="", file=sys.stderr, flush=True)


def learn(
    data: Data,
    labels: Iterable[Any] | None = None,
    counts: Iterable[float] | None = None,
    *,
    method: str | None = None,
    symbols: str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: bool | Progress = False,
    **options: Any,
) -> Model:
    """Learns a model, as `gramina learn` does.

    `labels` and `counts` have an entry for each string or, of an event table, for each case in
    order of first appearance. `time_limit` is in seconds. The other `options` are the command's,
    such as `k`, `alpha`, `noise=True`, `incremental` or `case_column`.
    """
    reading = {name: options.pop(name) for name in Reading.__annotations__ if name in options}
    if isinstance(options.get("noise"), bool):
        options["noise"] = "estimate" if options["noise"] else None
    observer = progress if callable(progress) else _show if progress else None
    effort = _native.Effort(seed, threads, time_limit, observer)
    strings = examples(data, labels, counts, reading)
    options["method"], named = method, to_json(columns(reading))
    try:
        return Model(_native.learn(strings, symbols, to_json(options), named, effort))
    finally:
        if progress is True:
            print(file=sys.stderr)


def combine(runs: Iterable[Model]) -> Model:
    """The best of several runs of "search", or the even mixture of several of "mixture"."""
    return Model(_native.combine([run._native for run in runs]))


def query(
    oracle: Callable[[Any], bool] | Model,
    alphabet: str | Sequence[str] | None = None,
    *,
    answers: dict[tuple[str, ...], bool] | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    **options: Any,
) -> Model:
    """Learns a DFA by asking a function, or another DFA, as `gramina query` does.

    The function gets a text if `alphabet` is one, and otherwise a list of symbols. What `answers`
    holds is not asked, and it gains every new answer, also if the run fails. The `options` are
    `method`, `epsilon`, `delta`, `depth` and `max_states`.
    """
    effort = _native.Effort(seed, 1, time_limit, None)
    if isinstance(oracle, Model):
        if set(options) - {"method"} or answers is not None:
            raise UsageError("a DFA is asked exactly, so of the options only `method` applies")
        return Model(_native.query_target(oracle._native, to_json(options), effort))
    if alphabet is None:
        raise UsageError("to ask a function, give its alphabet")

    def ask(symbols: list[str]) -> bool:
        string = "".join(symbols) if isinstance(alphabet, str) else symbols
        answer: object = oracle(string)
        if not isinstance(answer, int | np.bool_ | np.integer) or int(answer) not in (0, 1):
            raise DataError(f"the oracle answered {answer!r} for {string!r}, not True or False")
        return bool(answer)

    known = {} if answers is None else answers
    return Model(_native.query(ask, list(alphabet), known, to_json(options), effort))
