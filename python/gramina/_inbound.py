"""Makes models from hmmlearn's and AALpy's objects, by writing the text of a model file."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ._errors import ModelError, UsageError
from ._model import Model

# A model file refuses weights that are near to underflow, so smaller ones count as zero.
_LEAST_WEIGHT = 1e-200


def from_hmmlearn(hmm: Any, alphabet: Sequence[str], end: float | None = None) -> Model:
    """A `CategoricalHMM` whose first features are `alphabet`.

    Its last feature is the end of the string, and one between is the unknown symbol. If it has no
    such features, give `end`, the probability of ending at each step.
    """
    emissions = np.asarray(hmm.emissionprob_)
    names = sorted(alphabet)
    extra_features = emissions.shape[1] - len(names)
    allowed = (1, 2) if end is None else (0,)
    if extra_features not in allowed:
        raise UsageError(
            "the features must be the alphabet and an end symbol; without one, give end"
        )
    # A model's events are its symbols in sorted order, the unknown symbol and the end.
    events = np.zeros((len(emissions), len(names) + 2))
    events[:, : len(names)] = emissions[:, [list(alphabet).index(name) for name in names]]
    if end is None:
        events[:, -extra_features:] = emissions[:, -extra_features:]
    else:
        events *= 1 - end
        events[:, -1] = end
    parts = {
        "symbols": len(names),
        "initial": np.where(hmm.startprob_ > _LEAST_WEIGHT, hmm.startprob_, 0).tolist(),
        "emissions": _sparse(events),
        "moves": _sparse(np.asarray(hmm.transmat_)),
    }
    return _model("hmmlearn", names, {"hmm": parts})


def from_aalpy(automaton: Any) -> Model:
    """A `Dfa` or a `MooreMachine`. Its inputs and outputs are text until `to_aalpy`."""
    from aalpy.automata import Dfa, MooreMachine

    if not isinstance(automaton, Dfa | MooreMachine):
        raise ModelError("only AALpy's Dfa and MooreMachine can be converted")
    # The initial state must come first.
    states = sorted(automaton.states, key=lambda state: state is not automaton.initial_state)
    ids = {id(state): at for at, state in enumerate(states)}
    alphabet = sorted({str(name) for state in states for name in state.transitions})
    symbols = {name: at for at, name in enumerate(alphabet)}
    rows = [
        [(symbols[str(name)], ids[id(target)], 0) for name, target in state.transitions.items()]
        for state in states
    ]
    if isinstance(automaton, Dfa):
        labels = None
        classes = [int(state.is_accepting) for state in states]
    else:
        labels = sorted({str(state.output) for state in states})
        classes = [labels.index(str(state.output)) for state in states]
    table = {"symbols": len(alphabet), "rows": rows}
    model = _model("aalpy", alphabet, {"dfa": {"classes": classes, "table": table}}, labels)
    model._inputs = _by_text(name for state in states for name in state.transitions)
    model._outputs = _by_text(state.output for state in states) if labels else {}
    return model


def _by_text(values: Iterable[Any]) -> dict[str, Any]:
    by_text: dict[str, Any] = {}
    for value in values:
        if by_text.setdefault(str(value), value) != value:
            raise ModelError(
                f"{value!r} and {by_text[str(value)]!r} are the same as text; rename one"
            )
    return by_text


def _model(
    method: str, alphabet: list[str], automaton: dict[str, Any], labels: list[str] | None = None
) -> Model:
    model = {
        "training": {"method": method},
        "split": "chars" if all(len(name) == 1 for name in alphabet) else "words",
        "alphabet": alphabet,
        "classes": {"named": labels} if labels else {"polar": ["reject", "accept"]},
        "automaton": automaton,
    }
    return Model(json.dumps({"format": "gramina", "version": 2, "model": model}))


def _sparse(matrix: Any) -> list[list[tuple[int, float]]]:
    return [[(at, p) for at, p in enumerate(row) if p > _LEAST_WEIGHT] for row in matrix.tolist()]
