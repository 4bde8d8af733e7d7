"""The keywords that several calls share, and how they reach the library."""

import difflib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from ._errors import UsageError

if TYPE_CHECKING:
    from ._model import Language

Progress: TypeAlias = Callable[[str, int, int], object]
"""Hears the name of a stage, and how much of how much is done."""

Symbols: TypeAlias = Literal["words", "chars"]
Order: TypeAlias = Literal["shortlex", "reverse"]
Smoothing: TypeAlias = Literal["none", "additive", "back-off", "error-correcting"]
Topology: TypeAlias = Literal["ergodic", "left-to-right"]
Trainer: TypeAlias = Literal["baum-welch", "gibbs"]
Start: TypeAlias = Literal["random", "merged"]

_COLUMN = "_column"


class Reading(TypedDict, total=False):
    """How to read a file or a table. Each is the command's option of the same name."""

    format: str | None
    encoding: str | None
    delimiter: str | None
    header: bool | None
    separator: str | None
    sequence_column: str | Sequence[str] | None
    label_column: str | None
    count_column: str | None
    case_column: str | Sequence[str] | None
    symbol_column: str | Sequence[str] | None
    input_column: str | Sequence[str] | None
    output_column: str | None
    time_column: str | Sequence[str] | None
    missing: str | None
    dates: str | None
    time_format: str | None
    lifecycle: str | None
    cases: str | None
    rows: str | None
    repeats: str | None
    case_pattern: str | None
    window: str | float | None


class Learning(Reading, total=False):
    """The keywords of `gramina.learn`, for a call that passes them on."""

    method: str | None
    order: Order | None
    noise: bool | float | None
    max_states: int | None
    within: "Language | None"
    includes: "Language | None"
    incremental: bool
    alpha: float | None
    smoothing: Smoothing | None
    k: int | None
    max_chunk: int | None
    states: int | None
    topology: Topology | None
    trainer: Trainer | None
    start: Start | None
    iterations: int | None
    false_alarms: float | None
    normal: object
    symbols: Symbols | None
    seed: int | None
    threads: int | None
    time_limit: float | None
    progress: bool | Progress


def to_json(options: Mapping[str, Any]) -> str:
    """The options that are given. Grids of parameters hold numpy's numbers, so those serve too."""
    given = {name: value for name, value in options.items() if value is not None}
    return json.dumps(given, default=lambda number: number.item())


def read_options(reading: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of `Reading`, as the fields of the library's `ReadOptions`."""
    if unknown := sorted(set(reading) - set(Reading.__annotations__)):
        alike = difflib.get_close_matches(unknown[0], Learning.__annotations__, n=1)
        hint = f"; did you mean `{alike[0]}`?" if alike and alike[0] != unknown[0] else ""
        raise UsageError(f"there is no option {', '.join(unknown)}{hint}", unknown)
    given = {name: _checked(name, value) for name, value in reading.items() if value is not None}
    columns = {name: given.pop(name) for name in list(given) if name.endswith(_COLUMN)}
    roles = {name.removesuffix(_COLUMN): column for name, column in columns.items()}
    return {"format": given.pop("format", None), "reading": given | {"columns": roles}}


def _checked(name: str, value: Any) -> Any:
    if name == "header":
        if not isinstance(value, bool):
            raise UsageError(f"`header` must be True or False, and not {value!r}", [name])
        return value
    if name == "window" and isinstance(value, int | float):
        return str(value)
    # A table's own `columns` serve as a list.
    is_list = name.endswith(_COLUMN) and isinstance(value, Iterable) and not isinstance(value, str)
    items = list(value) if is_list else [value]
    if not all(isinstance(item, str) for item in items):
        raise UsageError(f"`{name}` must be a text, and not {value!r}", [name])
    return items if is_list else value
