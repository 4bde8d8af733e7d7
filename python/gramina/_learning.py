"""The calls that make models."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._data import Data, Traces, examples
from ._labels import label_list
from ._model import Language, Model, ReportPath, load
from ._options import (
    Order,
    Progress,
    Reading,
    Smoothing,
    Start,
    Symbols,
    Topology,
    Trainer,
    to_json,
)
from ._results import Finding, findings_from

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Enough to overwrite the line of any earlier stage.
_PROGRESS_WIDTH = 30


def learn(
    data: Data,
    labels: Iterable[Any] | None = None,
    counts: Iterable[float] | None = None,
    *,
    method: str | None = None,
    order: Order | None = None,
    noise: bool | float | None = None,
    max_states: int | None = None,
    within: Language | None = None,
    includes: Language | None = None,
    incremental: bool = False,
    alpha: float | None = None,
    smoothing: Smoothing | None = None,
    k: int | None = None,
    max_chunk: int | None = None,
    states: int | None = None,
    topology: Topology | None = None,
    trainer: Trainer | None = None,
    start: Start | None = None,
    iterations: int | None = None,
    false_alarms: float | None = None,
    normal: object = None,
    symbols: Symbols | None = None,
    seed: int | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: bool | Progress = False,
    **reading: Unpack[Reading],
) -> Model:
    """Learns a model, as `gramina learn` does. Whatever is left out is chosen to suit the data.

    Args:
        data: A file's path, strings, lists of tokens, a table, or a list of tables or `Path`s.
            A pair is a tuple of two lists or two texts, its inputs and its outputs.
        labels: One for each string or, of an event table, each case in order of first appearance.
            A pandas `Series` is matched by its index.
        counts: How many strings each of those stands for.
        method: Such as "regex" or "markov". The default is the better of "search" and
            "classifier" for labelled strings, the best of "mealy", "ostia" and
            "translator" for pairs, and otherwise "pdfa".
        order: The order in which "rpni" takes the prefixes: "shortlex" or "reverse".
        noise: The share of wrong labels, wrong outputs or stray values to allow for.
            `True` estimates it.
        max_states: The most states that a DFA may have.
        within: The result accepts only strings that this model does. A file serves too, or
            "regex:" and an expression.
        includes: The result accepts every string that this one does.
        incremental: Keeps the sample in the model, so that `Model.update` can add to it.
        alpha: The precision of "alergia", "rlips", "mdi" or "mdp".
        smoothing: How a probabilistic model treats what it has not seen: "back-off", "additive",
            "error-correcting" or "none".
        k: The length of the n-grams of "ktss", "markov" or "translator".
        max_chunk: The most outputs that a "translator" writes for one input.
        states: The number of states of an "hmm" or a "pnfa".
        topology: Which moves those may make: "ergodic" or "left-to-right".
        trainer: How they are trained: "gibbs" or "baum-welch".
        start: Where that training starts: "random" or "merged".
        iterations: Does exactly this many iterations of the trainer.
        false_alarms: The share of normal strings that `Model.detect` may flag.
        normal: The label, or the labels, of the strings to learn a distribution from.
        symbols: How texts split: "chars", or "words", the default if they have spaces inside.
        seed: The seed of all random choices.
        threads: How many to use. The result does not depend on it.
        time_limit: Returns the best model found in this many seconds.
        progress: `True` shows how far learning has come, and a function hears it.
        reading: How to read a file or a table, by the keywords of `Reading`, such as `case_column`.
    """
    options = {
        "method": method,
        "order": order,
        "noise": _noise(noise),
        "max_states": max_states,
        "incremental": incremental,
        "alpha": alpha,
        "smoothing": smoothing,
        "k": k,
        "max_chunk": max_chunk,
        "states": states,
        "topology": topology,
        "trainer": trainer,
        "start": start,
        "iterations": iterations,
        "false_alarms": false_alarms,
        "normal": label_list(normal),
    }
    effort = _native.Effort(seed, threads, time_limit, _observer(progress))
    as_pairs = method in ("mealy", "moore", "mdp", "ostia", "translator")
    strings = examples(data, labels, counts, reading, symbols=symbols, as_pairs=as_pairs)
    earlier = data.reading if isinstance(data, Traces) else None
    knowledge = [_native_model(within), _native_model(includes)]
    try:
        native, source = _native.learn(
            strings, symbols, to_json(options), knowledge, earlier, effort
        )
    finally:
        if progress is True:
            print(file=sys.stderr)
    model = Model(native)
    model._source = source
    return model


def _native_model(language: Language | None) -> _native.Model | None:
    if language is None:
        return None
    return (language if isinstance(language, Model) else load(language))._native


def _noise(noise: bool | float | None) -> str | float | None:
    if isinstance(noise, bool):
        return "estimate" if noise else None
    return noise


def _observer(progress: bool | Progress) -> Progress | None:
    if callable(progress):
        return progress
    return _show_progress if progress else None


def _show_progress(stage: str, done: int, total: int) -> None:
    line = f"\r{stage} {done / max(total, 1):4.0%}"
    print(line.ljust(_PROGRESS_WIDTH), end="", file=sys.stderr, flush=True)


def outliers(
    data: Data,
    counts: Iterable[float] | None = None,
    *,
    false_alarms: float | None = None,
    symbols: Symbols | None = None,
    seed: int | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    report: ReportPath = None,
    **reading: Unpack[Reading],
) -> list[Finding]:
    """How odd each string is among the others, as `gramina outliers --json` says.

    The strings that stand apart from the rest are `anomalous` or, if none does, the strangest 1%.
    `false_alarms` is the share of ordinary strings to flag in place of that. `report` is an HTML
    file to write the findings to. The other arguments are those of `learn`.
    """
    effort = _native.Effort(seed, threads, time_limit, None)
    strings = examples(data, None, counts, reading, symbols=symbols)
    return findings_from(_native.outliers(strings, symbols, false_alarms, report, effort))


def combine(runs: Iterable[Model]) -> Model:
    """The best of several runs of "search", or the even mixture of several of "mixture"."""
    return Model(_native.combine([run._native for run in runs]))
