"""Conversions to and from hmmlearn and AALpy, by way of the model file."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._errors import ModelError, UsageError
from ._model import Model


def _parts(model: Model, kind: str) -> Any:
    return json.loads(model.convert(kind).export("json"))["model"]["automaton"][kind]


def _model(method: str, alphabet: list[str], automaton: Any, labels: Any = None) -> Model:
    model = {
        "training": {"method": method},
        "split": "chars" if all(len(name) == 1 for name in alphabet) else "words",
        "alphabet": alphabet,
        "classes": {"named": labels} if labels else {"polar": ["reject", "accept"]},
        "automaton": automaton,
    }
    return Model(json.dumps({"format": "gramina", "version": 1, "model": model}))


def _normalised(matrix: Any) -> Any:
    return matrix / matrix.sum(axis=-1, keepdims=True)


def _dense(rows: list[list[tuple[int, float]]], width: int) -> Any:
    matrix = np.zeros((len(rows), width))
    for at, row in enumerate(rows):
        matrix[at, [key for key, _ in row]] = [weight for _, weight in row]
    return _normalised(matrix)


def _sparse(matrix: Any) -> list[list[tuple[int, float]]]:
    return [[(at, p) for at, p in enumerate(row) if p > 1e-200] for row in matrix.tolist()]


def to_hmmlearn(model: Model) -> Any:
    from hmmlearn.hmm import CategoricalHMM

    hmm = _parts(model, "hmm")
    states, events = len(hmm["initial"]), hmm["symbols"] + 2
    emissions = _dense(hmm["emissions"], events)
    ends, emissions[:, -1] = emissions[:, -1].copy(), 0
    # hmmlearn cannot stop, so to end is to enter a last state that emits the end for ever.
    arrivals = np.vstack([_normalised(np.array(hmm["initial"])), _dense(hmm["moves"], states)])
    arrivals = np.column_stack([arrivals * (1 - ends), arrivals @ ends])
    emissions = np.vstack([emissions, np.zeros(events)])
    emissions[emissions.sum(axis=1) == 0, -1] = 1
    result = CategoricalHMM(n_components=states + 1, n_features=events, init_params="")
    result.startprob_ = arrivals[0]
    result.transmat_ = np.vstack([arrivals[1:], np.eye(1, states + 1, states)])
    result.emissionprob_ = _normalised(emissions)
    return result


def from_hmmlearn(hmm: Any, alphabet: Sequence[str], end: float | None = None) -> Model:
    """A `CategoricalHMM` whose first features are `alphabet`.

    Its last feature is the end of the string, and one between is the unknown symbol. If it has no
    such features, give `end`, the probability of ending at each step.
    """
    emissions, names = np.asarray(hmm.emissionprob_), sorted(alphabet)
    extra = emissions.shape[1] - len(names)
    if extra not in ((1, 2) if end is None else (0,)):
        raise UsageError(
            "the features must be the alphabet and an end symbol; without one, give end"
        )
    events = np.zeros((len(emissions), len(names) + 2))
    events[:, : len(names)] = emissions[:, [list(alphabet).index(name) for name in names]]
    if end is None:
        events[:, -extra:] = emissions[:, -extra:]
    else:
        events *= 1 - end
        events[:, -1] = end
    parts = {
        "symbols": len(names),
        "initial": np.where(hmm.startprob_ > 1e-200, hmm.startprob_, 0).tolist(),
        "emissions": _sparse(events),
        "moves": _sparse(np.asarray(hmm.transmat_)),
    }
    return _model("hmmlearn", names, {"hmm": parts})


def to_aalpy(model: Model) -> Any:
    from aalpy.automata import Dfa, DfaState, MooreMachine, MooreState

    dfa, alphabet = _parts(model, "dfa"), model.alphabet
    polar = model.info.get("accepts_and_rejects", True)
    rows, classes = dfa["table"]["rows"], dfa["classes"]
    if any(len(row) < len(alphabet) for row in rows):
        rows, classes = [*rows, []], [*classes, 0]
    states = [
        DfaState(f"s{at}", bool(label)) if polar else MooreState(f"s{at}", model.labels[label])
        for at, label in enumerate(classes)
    ]
    for state, row in zip(states, rows, strict=True):
        state.transitions = dict.fromkeys(alphabet, states[-1])
        state.transitions.update({alphabet[symbol]: states[target] for symbol, target, _ in row})
    return (Dfa if polar else MooreMachine)(states[0], states)


def from_aalpy(automaton: Any) -> Model:
    """A `Dfa` or a `MooreMachine`. Its inputs and outputs become text."""
    from aalpy.automata import Dfa, MooreMachine

    if not isinstance(automaton, Dfa | MooreMachine):
        raise ModelError("only AALpy's Dfa and MooreMachine can be converted")
    states = sorted(automaton.states, key=lambda state: state is not automaton.initial_state)
    ids = {id(state): at for at, state in enumerate(states)}
    alphabet = sorted({str(name) for state in states for name in state.transitions})
    symbols = {name: at for at, name in enumerate(alphabet)}
    rows = [
        [(symbols[str(name)], ids[id(target)], 0) for name, target in state.transitions.items()]
        for state in states
    ]
    labels = None if isinstance(automaton, Dfa) else sorted({str(s.output) for s in states})
    classes = [labels.index(str(s.output)) if labels else int(s.is_accepting) for s in states]
    table = {"symbols": len(alphabet), "rows": rows}
    return _model("aalpy", alphabet, {"dfa": {"classes": classes, "table": table}}, labels)
