"""Estimators that follow scikit-learn's conventions. They need `pip install gramina[sklearn]`.

`X` is whatever `gramina.learn` takes. To cross-validate, it must have a row for each string. A
parameter left at `None` is chosen by the library, and `sample_weight` is a count of each string.
"""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, DensityMixin, OutlierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._data import Data, strings
from ._errors import DataError
from ._labels import flat, label, one_for_each_string
from ._learning import learn
from ._model import Model
from ._options import Order, Reading, Smoothing, Symbols, Topology
from ._tables import is_table

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = [
    "AnomalyDetector",
    "DFAClassifier",
    "SequenceClassifier",
    "SequenceDensity",
    "SequenceTranslator",
]


def _seed(state: Any) -> Any:
    """scikit-learn's `random_state` may be a seed already, or a generator to draw one from."""
    return state.randint(2**31) if isinstance(state, np.random.RandomState) else state


class _Estimator(BaseEstimator):  # type: ignore[misc]
    model_: Model
    reading: Reading | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    def _learn(self, X: Data, y: Any, counts: Any, **fixed: Any) -> Model:
        """Learns with the estimator's parameters, of which `fixed` overrides some."""
        options = self.get_params() | fixed
        seed = _seed(options.pop("random_state"))
        jobs = options.pop("n_jobs")
        threads = jobs if jobs and jobs > 0 else None
        options |= options.pop("reading") or {}
        return learn(X, y, counts, seed=seed, threads=threads, **options)

    def _fitted(self) -> tuple[Model, Reading]:
        check_is_fitted(self)
        return self.model_, self.reading or {}

    def _aligned(self, values: Any, X: Data) -> list[Any] | None:
        """The labels or the weights in `values`, in the order of the strings of `X`."""
        if values is None:
            return None
        model, reading = self._fitted()
        return one_for_each_string(values, X, model._queries(X, reading))


def _spellings(values: Iterable[Any], *, in_batches: bool = False) -> dict[Any, str]:
    """The label that the library gets for each class.

    It takes `Abc` and `abc` for one class, and a batch with only 0 and 1 for a language that has no
    room for a third. Where that could happen, the labels are numbered.
    """
    texts = {
        value: text for value in sorted(set(values), key=str) if (text := label(value)) is not None
    }
    if not texts:
        return texts
    names, is_polar = _native.classes(list(texts.values()))
    stay_apart = len(set(texts.values()) & set(names)) == len(texts)
    may_seem_polar = (
        in_batches and not is_polar and any(_native.classes([name])[1] for name in names)
    )
    if stay_apart and not may_seem_polar:
        return texts
    return {value: f"{number}: {text}" for number, (value, text) in enumerate(texts.items())}


class _Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    classes_: NDArray[Any]
    _spellings: dict[Any, str]

    def _spelled(self, y: Any) -> Any:
        """`y` as the library's labels. A `Series` keeps its index."""
        if y is None:
            return None
        values = flat(y)
        for value in set(values) - self._spellings.keys():
            if (text := label(value)) is not None:
                self._spellings[value] = text
        labels = [self._spellings.get(value) for value in values]
        column = y.iloc[:, 0] if hasattr(y, "iloc") and y.ndim == 2 else y
        return type(column)(labels, index=y.index, dtype=object) if hasattr(y, "iloc") else labels

    def _fit(self, X: Data, y: Any, counts: Any, method: str | None) -> Self:
        self._spellings = _spellings([] if y is None else flat(y))
        return self._keep(self._learn(X, self._spelled(y), counts, method=method), X, y)

    def _keep(self, model: Model, X: Any, y: Any) -> Self:
        """Keeps a fitted model, and the value that each of its labels stands for.

        The model spells labels as text, but predictions must be of the type that `y` has.
        """
        if y is None and is_table(X):
            columns = json.loads(strings(X, self.reading or {}).survey())["columns"]
            if "label" in columns:
                values = {label(value): value for value in set(flat(X[columns["label"]]))}
                self._spellings |= {values[name]: name for name in model.labels if name in values}
        by_spelling = {text: value for value, text in self._spellings.items()}
        label_type = type(next(iter(by_spelling.values()), ""))

        def value_of(name: str) -> Any:
            # A DFA has both of its labels even if the sample shows only one.
            unseen = name.lower() == "true" if label_type is bool else name
            return by_spelling.get(name, unseen)

        dtype = label_type if label_type in (int, float) else None
        names = [*model.labels, *(name for name in by_spelling if name not in model.labels)]
        values_of_all = np.array([value_of(name) for name in names], dtype=dtype)
        self.model_ = model
        self.classes_ = np.sort(values_of_all)
        self._values = values_of_all[: len(model.labels)]
        return self

    def predict(self, X: Data) -> NDArray[Any]:
        model, reading = self._fitted()
        return self._values[model._classes(X, reading)]

    def predict_proba(self, X: Data) -> NDArray[np.float64]:
        """A column for each of `classes_`."""
        model, reading = self._fitted()
        posteriors = model.predict_proba(X, **reading)
        columns = np.zeros((len(posteriors), len(self.classes_)))
        columns[:, np.searchsorted(self.classes_, self._values)] = posteriors
        return columns

    def score(self, X: Data, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. `y` and the weights are matched to the strings as in `fit`."""
        weights = self._aligned(sample_weight, X)
        return float(accuracy_score(self._aligned(y, X), self.predict(X), sample_weight=weights))


class DFAClassifier(_Classifier):
    """A DFA that agrees with labelled strings.

    `partial_fit` learns by RPNI2, whatever the `method`, and keeps the sample in the model. It can
    follow `fit` only with `incremental=True`.
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        order: Order | None = None,
        noise: bool | float | None = None,
        max_states: int | None = None,
        incremental: bool = False,
        symbols: Symbols | None = None,
        reading: Reading | None = None,
        time_limit: float | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.order = order
        self.noise = noise
        self.max_states = max_states
        self.incremental = incremental
        self.symbols = symbols
        self.reading = reading
        self.time_limit = time_limit
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Data, y: Any = None, sample_weight: Any = None) -> Self:
        method = self.method or (None if self.incremental else "search")
        if self._fit(X, y, sample_weight, method).model_.kind != "dfa":
            del self.model_, self.classes_
            raise DataError(f"{method} does not learn a DFA")
        return self

    def partial_fit(
        self, X: Data, y: Any = None, classes: Any = None, sample_weight: Any = None
    ) -> Self:
        if hasattr(self, "model_"):
            model = self.model_.update(X, self._spelled(y), sample_weight, **self.reading or {})
            return self._keep(model, X, y)
        known = [value for values in (classes, y) if values is not None for value in flat(values)]
        self._spellings = _spellings(known, in_batches=True)
        model = self._learn(X, self._spelled(y), sample_weight, method=None, incremental=True)
        return self._keep(model, X, y)


class SequenceClassifier(_Classifier):
    """A probabilistic model of each class, whose family is chosen by cross-validation."""

    def __init__(
        self,
        *,
        symbols: Symbols | None = None,
        reading: Reading | None = None,
        time_limit: float | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.symbols = symbols
        self.reading = reading
        self.time_limit = time_limit
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Data, y: Any = None, sample_weight: Any = None) -> Self:
        return self._fit(X, y, sample_weight, "classifier")


class _Probabilistic(_Estimator):
    def __init__(
        self,
        method: str | None = None,
        *,
        alpha: float | None = None,
        smoothing: Smoothing | None = None,
        k: int | None = None,
        states: int | None = None,
        topology: Topology | None = None,
        false_alarms: float | None = None,
        symbols: Symbols | None = None,
        reading: Reading | None = None,
        time_limit: float | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.alpha = alpha
        self.smoothing = smoothing
        self.k = k
        self.states = states
        self.topology = topology
        self.false_alarms = false_alarms
        self.symbols = symbols
        self.reading = reading
        self.time_limit = time_limit
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Data, y: Any = None, sample_weight: Any = None) -> Self:
        """Neither `y` nor a `DataFrame`'s labels are used."""
        reading: Reading = {"label_column": "none"} if is_table(X) else {}
        reading.update(self.reading or {})
        method = self.method or "pdfa"
        self.model_ = self._learn(X, None, sample_weight, method=method, reading=reading)
        return self


class SequenceDensity(DensityMixin, _Probabilistic):  # type: ignore[misc]
    """A distribution over strings: a PDFA, a Markov chain, an HMM, a PNFA or a mixture."""

    def score_samples(self, X: Data) -> NDArray[np.float64]:
        """The natural logarithm of each string's probability."""
        model, reading = self._fitted()
        return model.log2_prob(X, **reading) * math.log(2)

    def score(self, X: Data, y: Any = None, sample_weight: Any = None) -> float:
        """The mean of `score_samples`."""
        return float(np.average(self.score_samples(X), weights=self._aligned(sample_weight, X)))

    def sample(self, n_samples: int = 1, random_state: Any = None) -> list[Any]:
        return list(self._fitted()[0].sample(n_samples, _seed(random_state)))


class AnomalyDetector(OutlierMixin, _Probabilistic):  # type: ignore[misc]
    """Flags the strings that do not fit a model of normal ones."""

    @property
    def offset_(self) -> float:
        return -self._fitted()[0].threshold()

    def score_samples(self, X: Data) -> NDArray[np.float64]:
        """Lower is stranger."""
        model, reading = self._fitted()
        return np.array([-finding.score for finding in model.detect(X, **reading)])

    def decision_function(self, X: Data) -> NDArray[np.float64]:
        """Negative for an anomaly."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Data) -> NDArray[np.int64]:
        """-1 for an anomaly, and 1 for a normal string."""
        return np.where(self.decision_function(X) < 0, -1, 1)


class SequenceTranslator(_Estimator):
    """A transducer from strings to strings.

    `X` and `y` have a text or a list of symbols for each pair. By default, held-out pairs choose
    among "mealy", "ostia" and "translator".
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        k: int | None = None,
        max_chunk: int | None = None,
        symbols: Symbols | None = None,
        reading: Reading | None = None,
        time_limit: float | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.k = k
        self.max_chunk = max_chunk
        self.symbols = symbols
        self.reading = reading
        self.time_limit = time_limit
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def fit(self, X: Data, y: Any, sample_weight: Any = None) -> Self:
        pairs = _pairs(X, y)
        self._gives_texts = all(isinstance(output, str) for _, output in pairs)
        reading = {**(self.reading or {}), "format": "pairs"}
        self.model_ = self._learn(pairs, None, sample_weight, reading=reading)
        return self

    def predict(self, X: Data) -> list[Any]:
        """The likeliest outputs, in the form that `y` had. It is `None` where there is none."""
        model, reading = self._fitted()
        outputs = model.outputs(X, **reading)
        if not self._gives_texts:
            return outputs
        # A Mealy machine does not say what its outputs are, so its symbols must show.
        is_spelled = (
            self.model_.info["symbols"] == "chars"
            and max(map(len, model.info["outputs"]), default=1) == 1
        )
        are_words = model.info["units"][1] == "words" if "units" in model.info else not is_spelled
        return [
            None if output is None else (" " if are_words else "").join(output)
            for output in outputs
        ]

    def score(self, X: Data, y: Any, sample_weight: Any = None) -> float:
        """The share of the inputs whose output is wholly one of their right ones."""
        model, reading = self._fitted()
        return float(model.evaluate(_pairs(X, y), None, sample_weight, **reading).accuracy or 0)


def _pairs(X: Any, y: Any) -> list[tuple[Any, Any]]:
    """Each input with its output. A table of one column stands for that column."""
    inputs, outputs = (
        list(side.iloc[:, 0] if hasattr(side, "columns") and side.shape[1] == 1 else side)
        for side in (X, y)
    )
    if len(inputs) != len(outputs):
        raise DataError(f"there are {len(inputs)} inputs but {len(outputs)} outputs")
    return list(zip(inputs, outputs, strict=True))
