"""A learned model."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._data import Data, Reading, examples, strings
from ._errors import UsageError

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Finding:
    """What `Model.detect` says of one string. `pandas.DataFrame` takes a list of them."""

    id: str | int
    """The case id, or else the string's number, from 1."""
    anomalous: bool
    score: float
    """Higher is stranger."""
    position: int
    """The place of the event that fits least, from 1."""
    event: str | None
    """That event. `None` is the end of the string."""
    expected: dict[str | None, float]
    """The likeliest events there."""


class Model:
    """An automaton with its alphabet and its history. It never changes."""

    def __init__(self, source: str | _native.Model) -> None:
        """Reads the text of a model file."""
        self._native = _native.Model(source) if isinstance(source, str) else source

    def __reduce__(self) -> tuple[type[Model], tuple[str]]:
        return Model, (self.export("json"),)

    def __repr__(self) -> str:
        return self._native.summary()

    def _repr_svg_(self) -> str | None:
        try:
            return self.export("svg")
        except UsageError:
            return None

    @cached_property
    def info(self) -> dict[str, Any]:
        """What it is and how it was learned, under the keys of `gramina info --json`."""
        return dict(json.loads(self._native.facts()))

    @property
    def kind(self) -> str:
        return str(self.info["kind"])

    @property
    def states(self) -> int:
        return int(self.info["states"])

    @property
    def alphabet(self) -> list[str]:
        return list(self.info["alphabet"])

    @property
    def labels(self) -> list[str]:
        """The labels of a DFA or a classifier, as text."""
        return list(self.info.get("labels", []))

    def predict(self, data: Data, **reading: Unpack[Reading]) -> NDArray[np.str_]:
        """Each string's label, from a DFA or a classifier."""
        return np.array(self.labels)[self._classes(data, reading)]

    def _classes(self, data: Data, reading: Reading) -> NDArray[np.uint32]:
        return np.frombuffer(
            self._native.classify(strings(data, reading, self), False)[0], np.uint32
        )

    def accepts(self, data: Data, **reading: Unpack[Reading]) -> NDArray[np.bool_]:
        """Whether a DFA accepts each string."""
        if not self.info.get("accepts_and_rejects"):
            raise UsageError("this model does not accept and reject; use predict or log2_prob")
        return self._classes(data, reading).astype(np.bool_)

    def predict_proba(self, data: Data, **reading: Unpack[Reading]) -> NDArray[np.float64]:
        """A row for each string, with a column for each of `labels`."""
        posteriors = self._native.classify(strings(data, reading, self), True)[1]
        return np.frombuffer(posteriors, np.float64).reshape(-1, len(self.labels))

    def log2_prob(self, data: Data, **reading: Unpack[Reading]) -> NDArray[np.float64]:
        """The base-2 logarithm of each string's probability."""
        return np.frombuffer(self._native.log2_prob(strings(data, reading, self)), np.float64)

    def next(self, data: Data, **reading: Unpack[Reading]) -> list[dict[str | None, float]]:
        """What may follow each string, the likeliest first. `None` is the end of the string, and
        whatever the probabilities lack of 1 goes to unseen symbols."""
        return [dict(events) for events in self._native.next(strings(data, reading, self))]

    def detect(
        self, data: Data, false_alarms: float | None = None, **reading: Unpack[Reading]
    ) -> list[Finding]:
        """How strange each string is, and where."""
        rows = self._native.detect(strings(data, reading, self), false_alarms)[1]
        return [
            Finding(line if case is None else case, anomalous, score, position, event, dict(events))
            for case, line, anomalous, score, position, event, events in rows
        ]

    def threshold(self, false_alarms: float | None = None) -> float:
        """The highest score that `detect` does not flag."""
        return self._native.detect(_native.Strings([]), false_alarms)[0]

    def sample(self, n: int, seed: int | None = None) -> list[str] | list[list[str]]:
        """Random strings: texts if the symbols are characters, else lists."""
        drawn = self._native.sample(n, _native.Effort(seed, None, None, None))
        return ["".join(string) for string in drawn] if self.info["symbols"] == "chars" else drawn

    def update(
        self,
        data: Data,
        labels: Iterable[Any] | None = None,
        counts: Iterable[float] | None = None,
        **reading: Unpack[Reading],
    ) -> Model:
        """The model with more examples, by RPNI2. It must have been learned with `incremental`."""
        return Model(self._native.update(examples(data, labels, counts, reading, self)))

    def counterexample(self, other: Model) -> list[str] | None:
        """The symbols of a shortest string on which two DFAs differ, if there is one."""
        return self._native.counterexample(other._native)

    def kl_bits(self, other: Model) -> float:
        """The KL divergence from `other`, in bits a string."""
        return self._native.kl_bits(other._native)

    def convert(self, kind: str) -> Model:
        """The same automaton, less any smoothing, as another kind, such as "pnfa" or "hmm"."""
        return Model(self._native.convert(kind))

    def export(self, to: str, max_edges: int | None = None) -> str:
        """The model in a format such as "json", "svg", "html", "dot" or "regex"."""
        text, lost = self._native.render(to, max_edges)
        if lost:
            warnings.warn(f"{to} cannot hold the model's {lost}", stacklevel=2)
        return text

    def save(
        self, path: str | os.PathLike[str], to: str | None = None, max_edges: int | None = None
    ) -> None:
        """Writes the format that the extension names, whole or not at all."""
        if lost := self._native.save(path, to, max_edges):
            warnings.warn(f"{path} cannot hold the model's {lost}", stacklevel=2)

    def to_hmmlearn(self) -> Any:
        """A `CategoricalHMM`, less any smoothing. Its features are the `alphabet`, the unknown
        symbol, and last an end symbol, which must close every string that it scores."""
        from ._interop import to_hmmlearn

        return to_hmmlearn(self)

    def to_aalpy(self) -> Any:
        """A complete `Dfa` or, with class names, a `MooreMachine`."""
        from ._interop import to_aalpy

        return to_aalpy(self)


def load(path: str | os.PathLike[str]) -> Model:
    """Reads a model file, or any other model that the command reads."""
    return Model(_native.Model.load(path))


def regex(pattern: str) -> Model:
    """The minimal DFA of a regular expression."""
    return Model(_native.Model.regex(pattern))
