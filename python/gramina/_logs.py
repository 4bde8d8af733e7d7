"""The calls on logs that need no model."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from . import _native
from ._data import Data, strings
from ._model import SIDES, Model, ReportPath
from ._options import Reading
from ._results import Change

if TYPE_CHECKING:
    from typing_extensions import Unpack


def templates(log: Data, **reading: Unpack[Reading]) -> dict[str, int]:
    """The kinds of line in a raw log, with their counts, the commonest first.

    `log` is a path, a list of `Path`s, or the lines themselves.
    """
    counts, _ = strings(log, {**reading, "format": "log"}).templates(False)
    return dict(counts)


def line_templates(log: Data, **reading: Unpack[Reading]) -> list[tuple[int, str]]:
    """The number and the template of each line of a raw log that is not blank."""
    counts, lines = strings(log, {**reading, "format": "log"}).templates(True)
    return [(number, counts[index][0]) for number, index in lines]


def diff(
    old: Model | Data, new: Model | Data, *, report: ReportPath = None, **reading: Unpack[Reading]
) -> list[Change]:
    """What has changed between two logs or probabilistic models, the weightiest first.

    `report` is an HTML file to write the changes to.
    """
    models = [_model(old), _model(new)]
    sides = zip(models, (old, new), strict=True)
    logs = [strings(side, reading) if model is None else None for model, side in sides]
    names = [_name(old, SIDES[0]), _name(new, SIDES[1])]
    return [Change(**json.loads(change)) for change in _native.diff(models, logs, names, report)]


def _name(side: Model | Data, otherwise: str) -> str:
    return os.fspath(side) if isinstance(side, str | os.PathLike) else otherwise


def _model(side: Model | Data) -> _native.Model | None:
    if isinstance(side, str | os.PathLike):
        return _native.Model.load_if_model(side)
    return side._native if isinstance(side, Model) else None
