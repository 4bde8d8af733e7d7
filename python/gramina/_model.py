"""A model, and all that can be done with one. The work itself is the library's."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native, _outbound
from ._data import Data, examples, strings
from ._errors import UsageError
from ._following import follow
from ._labels import label_list
from ._options import Reading
from ._results import Evaluation, Finding, Remaining, Translation, evaluation_from, findings_from

if TYPE_CHECKING:
    from typing_extensions import Unpack

SIDES = ("A", "B")
"""What a report calls two things that are compared, if they are not files."""

ReportPath: TypeAlias = str | os.PathLike[str] | None
"""Where to write a report as HTML, if anywhere."""


class Model:
    """An automaton with its alphabet and its history. It never changes."""

    def __init__(self, source: str | _native.Model) -> None:
        """Reads the text of a model file."""
        self._native = _native.Model(source) if isinstance(source, str) else source
        # A model's symbols and labels are text. These are the values that they came from, if any.
        self._inputs: dict[str, Any] = {}
        self._outputs: dict[str, Any] = {}
        # What it was just learned from, for its report to count. No copy of the model has it.
        self._source: _native.Source | None = None

    def __reduce__(self) -> tuple[type[Model], tuple[str], dict[str, Any]]:
        return Model, (self.export("json"),), {"_inputs": self._inputs, "_outputs": self._outputs}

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
        """The kind of automaton, such as "dfa" or "pdfa"."""
        return str(self.info["kind"])

    @property
    def states(self) -> int:
        """How many states it has."""
        return int(self.info["states"])

    @property
    def alphabet(self) -> list[str]:
        """The names of its symbols."""
        return list(self.info["alphabet"])

    @property
    def labels(self) -> list[str]:
        """The labels of a DFA or a classifier, as text."""
        return list(self.info.get("labels", []))

    @property
    def regex(self) -> str | None:
        """The regular expression that it was learned as, if any. `export` writes one of any DFA."""
        return self.info.get("regex")

    def predict(self, data: Data, **reading: Unpack[Reading]) -> NDArray[np.str_]:
        """Each string's label, from a DFA or a classifier."""
        return np.array(self.labels)[self._classes(data, reading)]

    @property
    def _is_machine(self) -> bool:
        return "outputs" in self.info

    def _queries(self, data: Data, reading: Mapping[str, Any]) -> _native.Strings:
        return strings(data, reading, self._native, queries=True)

    def _classes(self, data: Data, reading: Reading) -> NDArray[np.uint32]:
        classes, _ = self._native.classify(self._queries(data, reading), False)
        return np.frombuffer(classes, np.uint32)

    def accepts(self, data: Data, **reading: Unpack[Reading]) -> NDArray[np.bool_]:
        """Whether a DFA accepts each string."""
        if not self.info.get("accepts_and_rejects"):
            raise UsageError("this model does not accept and reject; use predict or log2_prob")
        return self._classes(data, reading).astype(np.bool_)

    def predict_proba(self, data: Data, **reading: Unpack[Reading]) -> NDArray[np.float64]:
        """A row for each string, with a column for each of `labels`."""
        _, posteriors = self._native.classify(self._queries(data, reading), True)
        return np.frombuffer(posteriors, np.float64).reshape(-1, len(self.labels))

    def outputs(self, data: Data, **reading: Unpack[Reading]) -> list[list[str] | None]:
        """What a machine answers to each string, or `None` if it lacks a transition."""
        return self._native.outputs(self._queries(data, reading))

    def translate(self, data: Data, **reading: Unpack[Reading]) -> list[str | None]:
        """The likeliest output for each string as text, or `None` if a transducer has no path."""
        return [best[0].text if best else None for best in self.translations(data, 1, **reading)]

    def translations(
        self, data: Data, n: int = 5, **reading: Unpack[Reading]
    ) -> list[list[Translation]]:
        """Up to `n` outputs for each string, the likeliest first."""
        rows = self._native.translate(self._queries(data, reading), n)
        return [list(map(Translation._make, row)) for row in rows]

    def first_guesses(self, data: Data, **reading: Unpack[Reading]) -> list[int | None]:
        """For each string, the index of the first of its `outputs` that is a guess, if any is."""
        return self._native.first_guesses(self._queries(data, reading))

    def log2_prob(self, data: Data, **reading: Unpack[Reading]) -> NDArray[np.float64]:
        """The base-2 logarithm of each string's probability."""
        return np.frombuffer(self._native.log2_prob(self._queries(data, reading)), np.float64)

    def next(self, data: Data, **reading: Unpack[Reading]) -> list[dict[str | None, float]]:
        """What may follow each string, the likeliest first. `None` is the end of the string, and
        whatever the probabilities lack of 1 goes to unseen symbols."""
        return [dict(events) for events in self._native.next(self._queries(data, reading))]

    def evaluate(
        self,
        data: Data,
        labels: Iterable[Any] | None = None,
        counts: Iterable[float] | None = None,
        *,
        normal: object = None,
        **reading: Unpack[Reading],
    ) -> Evaluation:
        """Its accuracy on test strings or pairs or, if it gives probabilities, its perplexity.

        On labelled strings, a probabilistic model is also measured at finding anomalies. `normal`
        is the label, or the labels, of the other strings; by default it is told from the labels.
        It warns of strings that it leaves out, and of symbols that the model has not seen.
        """
        tests = examples(data, labels, counts, reading, self._native, as_pairs=self._is_machine)
        return evaluation_from(self._native.evaluate(tests, label_list(normal)))

    def detect(
        self,
        data: Data,
        false_alarms: float | None = None,
        *,
        report: ReportPath = None,
        **reading: Unpack[Reading],
    ) -> list[Finding]:
        """How strange each string is, where, and why. `report` is an HTML file for the findings."""
        queries = strings(data, reading, self._native, queries=True, keeps_lines=True)
        return findings_from(*self._native.detect(queries, false_alarms, report))

    def follow(
        self,
        source: str | os.PathLike[str] | Iterable[str | bytes],
        false_alarms: float | None = None,
        case_timeout: float | None = None,
        **reading: Unpack[Reading],
    ) -> Iterator[Finding]:
        """Yields each finding as soon as a case goes wrong or falls silent.

        `source` is a path, or the lines of a raw log or an event table as they come.
        `case_timeout` is the seconds that a case may be silent, in place of the model's durations.
        """
        return follow(self._native, source, false_alarms, case_timeout, reading)

    def remaining(self, data: Data, **reading: Unpack[Reading]) -> list[Remaining]:
        """The time that each case has left. The model must come from events with times."""
        return list(map(Remaining._make, self._native.remaining(self._queries(data, reading))))

    def set_aside(self, data: Data, **reading: Unpack[Reading]) -> list[Finding]:
        """The strings that were set aside as anomalies, given those that it was learned from."""
        return findings_from(self._native.set_aside(self._queries(data, reading)))

    def threshold(self, false_alarms: float | None = None) -> float:
        """The highest score that `detect` does not flag."""
        return self._native.threshold(false_alarms)

    def sample(self, n: int, seed: int | None = None) -> list[Any]:
        """Random strings: texts if the symbols are characters, else lists. A machine gives pairs
        of inputs and outputs."""
        effort = _native.Effort(seed, None, None, None)
        if self._is_machine:
            return self._native.sample_traces(n, effort)
        drawn = self._native.sample(n, effort)
        return ["".join(string) for string in drawn] if self.info["symbols"] == "chars" else drawn

    def update(
        self,
        data: Data,
        labels: Iterable[Any] | None = None,
        counts: Iterable[float] | None = None,
        **reading: Unpack[Reading],
    ) -> Model:
        """The model with more examples, by RPNI2. It must have been learned with `incremental`."""
        more = examples(data, labels, counts, reading, self._native)
        return Model(self._native.update(more))

    def counterexample(self, other: Model, *, report: ReportPath = None) -> list[str] | None:
        """The symbols of a shortest string on which two DFAs differ, if there is one."""
        self._native.save_comparison(other._native, SIDES, report)
        return self._native.counterexample(other._native)

    def differences(
        self, other: Model, *, report: ReportPath = None
    ) -> list[tuple[list[str], list[str | None]]]:
        """The distinct differences between two machines: for each, the shortest inputs that
        show it, and what the two answer to the last."""
        self._native.save_comparison(other._native, SIDES, report)
        return self._native.differences(other._native)

    def conformance_suite(self, depth: int = 1) -> list[tuple[list[str], list[str]]]:
        """Pairs that tell a Mealy or Moore machine from any with up to `depth` more states."""
        return self._native.conformance_suite(depth)

    def minimise(self) -> Model:
        """The smallest DFA, Mealy machine or Moore machine that does the same."""
        minimal = Model(self._native.minimise())
        minimal._inputs, minimal._outputs = self._inputs, self._outputs
        return minimal

    def kl_bits(self, other: Model, *, report: ReportPath = None) -> float:
        """The KL divergence from `other`, in bits a string."""
        self._native.save_comparison(other._native, SIDES, report)
        return self._native.kl_bits(other._native)

    def convert(self, kind: str) -> Model:
        """The same automaton, less any smoothing, as another kind, such as "pnfa" or "hmm"."""
        converted = Model(self._native.convert(kind))
        if self._native.is_smoothed() and converted.kind != self.kind:
            warnings.warn(f"the {kind} holds the automaton without its smoothing", stacklevel=2)
        return converted

    def of_class(self, name: str | int) -> Model:
        """A classifier's best model of one class, which can be drawn and exported."""
        return Model(self._native.of_class(str(name)))

    def export(self, to: str, max_edges: int | None = None) -> str:
        """The model in a format such as "json", "svg", "html", "dot" or "regex"."""
        text, lost = self._native.render(to, max_edges, self._source)
        if lost:
            warnings.warn(f"{to} cannot hold the model's {lost}", stacklevel=2)
        return text

    def save(
        self, path: str | os.PathLike[str], to: str | None = None, max_edges: int | None = None
    ) -> None:
        """Writes the format that the extension names, whole or not at all."""
        if lost := self._native.save(path, to, max_edges, self._source):
            warnings.warn(f"{path} cannot hold the model's {lost}", stacklevel=2)

    def to_hmmlearn(self) -> Any:
        """A `CategoricalHMM`, less any smoothing. Its features are the `alphabet`, the unknown
        symbol, and last an end symbol, which must close every string that it scores."""
        return _outbound.to_hmmlearn(self._stored_as("hmm"))

    def to_aalpy(self) -> Any:
        """A `MealyMachine`, `MooreMachine` or `Mdp` of a model of that kind. Any other gives a
        complete `Dfa` or, with class names, a `MooreMachine`."""
        inputs = [self._inputs.get(name, name) for name in self.alphabet]
        if self._is_machine:
            outputs = [self._outputs.get(name, name) for name in self.info["outputs"]]
            return _outbound.MACHINES[self.kind](self._stored_as(self.kind), inputs, outputs)
        has_class_names = not self.info.get("accepts_and_rejects", True)
        outputs = [self._outputs.get(name, name) for name in self.labels]
        return _outbound.to_aalpy(
            self._stored_as("dfa"), inputs, outputs if has_class_names else None
        )

    def _stored_as(self, kind: str) -> dict[str, Any]:
        """The automaton as a model file of that kind holds it."""
        text = Model(self._native.convert(kind)).export("json")
        return dict(json.loads(text)["model"]["automaton"][kind])


Language: TypeAlias = Model | str | os.PathLike[str]
"""A model, or what `load` reads: a file, or "regex:" and an expression."""


def load(path: str | os.PathLike[str]) -> Model:
    """Reads a model file, or any other model that the command reads."""
    return Model(_native.Model.load(path))


def regex(pattern: str) -> Model:
    """The minimal DFA of a regular expression."""
    return Model(_native.Model.regex(pattern))
