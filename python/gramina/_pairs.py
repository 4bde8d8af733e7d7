"""Recognises pairs of inputs and outputs among Python's values."""

from typing import Any

from ._errors import DataError

# Fewer tuples cannot show that they seldom repeat.
_MIN_PAIRS = 10


def pair_rows(items: list[Any], are_expected: bool) -> list[dict[str, Any]]:
    """The `items` as rows with an input and an output, or none if they are not traces.

    A trace is a tuple of two lists. If traces `are_expected`, it may also be two texts, or a list
    of steps `(input, output)` that may start with the first state's output, as AALpy has it.
    """
    if not items or not isinstance(items[0], tuple | list):
        return []
    if isinstance(items[0], tuple) and len(items[0]) == 2 and all(map(_is_list, items[0])):
        return [_of_sides(item, number) for number, item in enumerate(items, 1)]
    if not (are_expected or _are_translations(items)):
        return []
    read = _of_steps if any(map(_has_steps, items)) else _of_sides
    return [read(item, number) for number, item in enumerate(items, 1)]


def _are_translations(items: list[Any]) -> bool:
    """Whether all are tuples of a text and something else, with few repeats on either side.

    Strings of two symbols would repeat those, and so would strings with their labels.
    """
    if len(items) < _MIN_PAIRS or not all(_is_step(it) and isinstance(it[0], str) for it in items):
        return False
    if not all(isinstance(output, str) or _is_list(output) for _, output in items):
        return False
    return all(2 * len(set(map(str, side))) > len(items) for side in zip(*items, strict=True))


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1


def _is_step(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2


def _has_steps(item: Any) -> bool:
    return isinstance(item, list) and any(map(_is_step, item))


def _of_sides(item: Any, number: int) -> dict[str, Any]:
    if not _is_list(item) or len(item) != 2:
        raise DataError(f"trace {number} is not a pair of inputs and outputs")
    inputs, outputs = (_names(side) if _is_list(side) else side for side in item)
    return {"input": inputs, "output": outputs}


def _of_steps(item: Any, number: int) -> dict[str, Any]:
    start = list(item[:1]) if item and not _is_step(item[0]) else []
    steps = item[len(start) :]
    if not all(map(_is_step, steps)):
        raise DataError(f"trace {number} is not a list of steps, each an input and an output")
    inputs = [step[0] for step in steps]
    return {"input": _names(inputs), "output": _names(start + [step[1] for step in steps])}


def _names(symbols: Any) -> list[str]:
    return [symbol_name(symbol) for symbol in symbols]


def symbol_name(symbol: Any) -> str:
    """The text of an input or an output. A blank one has the name of the empty string."""
    return str(symbol).strip() or "ε"
