"""Learn automata from example strings and event logs.

>>> import gramina
>>> model = gramina.learn(["a", "aaa", "aa", ""], [True, True, False, False])
>>> model.predict(["aaaaa"]).tolist()
['True']

The scikit-learn estimators are in `gramina.sklearn`, and the calls for a cluster in `gramina.dask`.
"""

from importlib.metadata import version

from ._asking import query, query_sample
from ._data import Data
from ._errors import DataError, GraminaError, LimitError, ModelError, UsageError
from ._inbound import from_aalpy, from_hmmlearn
from ._learning import combine, learn, outliers
from ._logs import diff, line_templates, templates
from ._model import Model, load, regex
from ._options import Progress, Reading
from ._results import Change, Evaluation, Finding, Remaining, Translation
from ._systems import query_mealy

__version__ = version("gramina")
__all__ = [
    "Change",
    "Data",
    "DataError",
    "Evaluation",
    "Finding",
    "GraminaError",
    "LimitError",
    "Model",
    "ModelError",
    "Progress",
    "Reading",
    "Remaining",
    "Translation",
    "UsageError",
    "combine",
    "diff",
    "from_aalpy",
    "from_hmmlearn",
    "learn",
    "line_templates",
    "load",
    "outliers",
    "query",
    "query_mealy",
    "query_sample",
    "regex",
    "templates",
]
