"""What a model says of strings, as plain records."""

from __future__ import annotations

import gc
import json
import math
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native


class _Record:
    """Gives a subclass its `__dict__`, which that may then wrap."""


_OWN_FIELDS = vars(_Record)["__dict__"]


@dataclass(frozen=True)
class Finding(_Record):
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
    reason: str
    """What adds most to the score: "unlikely-event", "unlikely-throughout", "unusual-counts",
    "rare-symbol", "missing-symbol", "new-line", "slow-step" or "stalled"."""
    symbol: str | None
    """The symbol that is rare or missing, if that is the reason."""
    open: bool = False
    """Whether the end of the log has cut the case off, so that its own end is not judged."""
    seconds: float | None = None
    """How long a slow step has taken, or a stalled case has been silent."""
    usual_seconds: float | None = None
    repair: tuple[tuple[str, int, str], ...] = ()
    """What keeps an anomaly from being normal: "skipped", "extra" or "swapped", each with its
    position and its symbol."""
    lines: tuple[tuple[int, str], ...] = ()
    """The number and the text of each line of a raw log around the event that fits least."""

    def __reduce__(self) -> tuple[type[Finding], tuple[Any, ...]]:
        return Finding, tuple(vars(self).values())

    if not TYPE_CHECKING:

        @property
        def __dict__(self) -> dict[str, Any]:
            return {field.name: getattr(self, field.name) for field in fields(self)}

        def __getattr__(self, name: str) -> Any:
            """What was expected in a normal string is seldom wanted, so it is found when it is."""
            if name != "expected":
                raise AttributeError(f"a Finding has no {name!r}")
            object.__setattr__(self, name, dict(self._later.at(self._index)))
            return self.expected


@dataclass(frozen=True)
class Evaluation:
    """What `Model.evaluate` measures, under the keys of `gramina eval --json`.

    The measures that do not apply to the model are `None`.
    """

    strings: int
    """How many strings were measured."""
    accuracy: float | None = None
    guessing: float | None = None
    """The accuracy of always giving the commonest label of these strings."""
    recalls: dict[str, float | None] | None = None
    """For each label, the share of its strings that were given it; `None` if it has none."""
    precisions: dict[str, float | None] | None = None
    """For each label, the share of the strings given it that have it; `None` if none was."""
    bcr: float | None = None
    """The balanced classification rate of two classes: the harmonic mean of their recalls."""
    labels: list[str] | None = None
    confusion: list[list[int]] | None = None
    """A row for each true label and a column for each predicted one, in the order of `labels`."""
    structurally_complete: bool | None = None
    """Whether the positive strings use every transition and every accepting state of a DFA."""
    unused_transitions: list[dict[str, Any]] | None = None
    unused_accepting_states: list[int] | None = None
    perplexity: float | None = None
    events: int | None = None
    """The symbols and the ends of the strings, over which the perplexity is the mean."""
    impossible: int | None = None
    """How many strings have probability zero. Any such string makes the perplexity infinite."""
    normal: list[str] | None = None
    """The labels that were taken for normal, in measuring how well anomalies are found."""
    anomalies: int | None = None
    """How many strings have another label."""
    auc: float | None = None
    """The chance that an anomaly has a higher score than a normal string."""
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    false_alarms: float | None = None
    """The share of the normal strings that are flagged."""
    symbol_error_rate: float | None = None
    """The share of a machine's outputs that are wrong."""
    next_accuracy: float | None = None
    """How often the likeliest event after a symbol is the one that comes."""


class Translation(NamedTuple):
    """One output of a translator or a transducer."""

    text: str
    """Its symbols joined, with spaces if they are words."""
    symbols: list[str]
    probability: float
    """That it is right. A transducer's one output has 1."""


class Remaining(NamedTuple):
    """The seconds from a case's last event to its end. Eight in ten lie in the interval."""

    seconds: float
    low: float
    high: float


@dataclass(frozen=True)
class Change:
    """One row of `gramina.diff`, under the keys of `gramina diff --json`."""

    change: str
    """One of "new", "gone", "likelier", "rarer", "slower" or "faster"."""
    symbol: str | None
    """What has changed. `None` is the end of the case."""
    after: list[str]
    """The last few symbols that lead there."""
    from_start: bool
    """Whether those are the first of the case."""
    old: float
    """Its probability there or, if it is slower or faster, its seconds."""
    new: float
    quantile: float | None
    """The quantile that those seconds are."""
    weight: float
    """The evidence for it, in bits."""
    example_id: str | None
    example: list[str]
    """The symbols of a case that shows it."""


def finding_from(text: str) -> Finding:
    """The finding that `gramina detect --json` prints as `text`."""
    values = json.loads(text)
    known = [event for event in values["expected"] if not event.get("unknown")]
    values["expected"] = {event["symbol"]: event["prob"] for event in known}
    values["repair"] = tuple((e["edit"], e["position"], e["symbol"]) for e in values["repair"])
    values["lines"] = tuple((line["line"], line["text"]) for line in values["lines"])
    return Finding(**values)


def findings_from(
    found: list[dict[str, Any]], later: _native.Expectations | None = None
) -> list[Finding]:
    """The findings with these fields. `later` has what was expected, for those that lack it."""
    findings = []
    # These records hold no cycles, and to search them for any would take as long as to make them.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        for index, values in enumerate(found):
            values["_later"] = later
            values["_index"] = index
            # A frozen class's own constructor would take longer than all the rest of detection.
            finding = object.__new__(Finding)
            _OWN_FIELDS.__set__(finding, values)
            findings.append(finding)
    finally:
        if was_collecting:
            gc.enable()
    return findings


def evaluation_from(text: str) -> Evaluation:
    measures = json.loads(text)
    # JSON has no infinity, and holds null in its place.
    if "perplexity" in measures and measures["perplexity"] is None:
        measures["perplexity"] = math.inf
    return Evaluation(**measures)
