"""Passes a log's lines to a monitor as they come, and its findings back."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from . import _native
from ._errors import DataError
from ._options import read_options, to_json
from ._results import Finding, finding_from


def follow(
    model: _native.Model,
    source: str | os.PathLike[str] | Iterable[str | bytes],
    false_alarms: float | None,
    case_timeout: float | None,
    reading: Mapping[str, Any],
) -> Iterator[Finding]:
    """The findings of `Model.follow`. It raises what the lines' iterator does, after the rest."""
    path = source if isinstance(source, str | os.PathLike) else None
    if isinstance(source, str) and "\n" in source:
        raise DataError("a text is taken for a path; give its `splitlines()`")
    options = to_json(read_options(reading))
    follower = _native.Follower(model, path, options, false_alarms, case_timeout)
    failures: list[Exception] = []
    if not isinstance(source, str | os.PathLike):
        # Waiting for a line must not hold back a finding, such as that a case has stalled.
        threading.Thread(target=_feed, args=(follower, source, failures), daemon=True).start()
    try:
        while (finding := follower.next()) is not None:
            yield finding_from(finding)
    finally:
        follower.stop()
    if failures:
        raise failures[0]


def _feed(follower: _native.Follower, lines: Iterable[Any], failures: list[Exception]) -> None:
    try:
        for line in lines:
            if not follower.feed(_as_line(line)):
                break
    except Exception as failure:
        failures.append(failure)
    finally:
        follower.close()


def _as_line(line: Any) -> bytes:
    """A line of a log, with its line end."""
    if not isinstance(line, str | bytes):
        raise DataError(f"a line of a log is a text, and not {line!r}")
    text = line.encode(errors="replace") if isinstance(line, str) else line
    return text if text.endswith(b"\n") else text + b"\n"
