"""Tables and other containers are read as they are meant, or refused."""

import datetime
import pickle
import sys
import uuid

import dask
import dask.dataframe as dd
import gramina
import gramina.dask
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from aalpy.utils import bisimilar, generate_random_dfa, load_automaton_from_file
from aalpy.utils import generate_random_moore_machine as random_moore
from gramina.sklearn import DFAClassifier, SequenceClassifier

LOG = pd.DataFrame(
    {
        "case": [9, 9, 3, 3, 5],
        "activity": ["pay", "order", "order", "cancel", "order"],
        "time": [2, 1, 1, 2, 1],
        "paid": [True, True, False, False, False],
    }
)


def tree(data, learn=gramina.learn, **reading):
    return learn(data, method="pta", **reading).export("dot")


TRACES = tree([["order", "pay"], ["order", "cancel"], ["order"]])


def odd_frames():
    yield LOG.assign(cost=[1.5, None, 2, 3, 4]).convert_dtypes(dtype_backend="pyarrow")
    yield LOG.assign(blob=[b"\xff"] * 5, mixed=[1, "a", None, 2.5, object()])
    yield LOG.assign(time=pd.to_timedelta(LOG.time * 0.75, unit="s"))
    yield LOG.assign(time=[datetime.time(hour) for hour in LOG.time])
    yield LOG.assign(time=[datetime.date(2026, 1, day) for day in LOG.time])
    yield LOG.assign(case=[uuid.UUID(int=case) for case in LOG.case])
    yield LOG.astype({"activity": "category", "case": float}).set_index("case")


def test_every_kind_of_table():
    nested = [{"trace": {"id": c}, "event": {"action": a}, "ts": t} for c, a, t, _ in LOG.values]
    tables = [
        pl.from_pandas(LOG).with_columns(pl.col("activity").cast(pl.Categorical)),
        pa.Table.from_pandas(LOG),
        LOG.to_dict("records"),
        LOG.to_records(index=False),
        LOG.sort_values("time").groupby("case").activity.agg(list).reset_index(),
        nested,
        pl.DataFrame(nested),
    ]
    for table in [*tables, *odd_frames()]:
        assert tree(table) == TRACES, table


def test_pandas_without_pyarrow(monkeypatch):
    frames = list(odd_frames())[1:]
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    for frame in frames:
        assert tree(frame) == TRACES, frame


def test_strings_in_one_column():
    lists = [["order", "pay"], ["order", "cancel"], ["order"]]
    texts = ["order > pay", "order > cancel", "order"]
    for strings in (lists, texts):
        for make in (pd.DataFrame, pl.DataFrame, pa.table):
            assert tree(make({"steps": strings})) == TRACES
        assert tree(pl.Series(strings)) == tree(pa.array(strings)) == TRACES
    wide = pd.DataFrame(lists, columns=["first", "second"])
    assert tree(wide, sequence_column=wide.columns) == TRACES


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        ([("ab", True), ("b", False)], "give the labels apart"),
        (np.array([[1], [2], [1]]), "one string or many"),
        ([{"a", "b"}], "no order"),
        (pl.DataFrame({"sequence": ["a"]}).lazy(), "collect"),
        (dd.from_pandas(LOG), "gramina.dask"),
        (7, "cannot read"),
        ([__file__], "names of files"),
        (pd.DataFrame({"sequence": ["ab", None, "b"]}), "line 2"),
    ],
)
def test_what_cannot_be_understood_is_refused(data, advice):
    with pytest.raises(gramina.DataError, match=advice):
        gramina.learn(data)


def test_labels_are_matched_by_index_or_refused():
    paid = LOG.groupby("case").paid.first()
    assert DFAClassifier().fit(LOG, paid).score(LOG, paid) == 1
    with pytest.raises(gramina.DataError, match="no case '5'"):
        gramina.learn(LOG, paid.rename({5: 6}))

    table = pd.DataFrame({"text": ["a", "ab", "b", "bb"], "y": [1, 1, 0, 0]}, index=[7, 5, 8, 6])
    for strings in (table.text, table[["text"]]):
        fitted = DFAClassifier().fit(strings, table.y[::-1])
        assert fitted.predict(strings).tolist() == [1, 1, 0, 0]
        assert fitted.score(strings, table.y.sort_index()) == 1
    counted = table.reset_index(drop=True)
    for strings, labels in [(counted.text, counted.y[::-1]), (table.text, table.y.rename({7: 1}))]:
        with pytest.raises(gramina.DataError, match="to_numpy"):
            gramina.learn(strings, labels)


@pytest.mark.parametrize("classes", [[-1, 1], ["Abc", "abc"], ["1", "yes"], ["NA", "no"]])
def test_any_two_classes_stay_two(classes):
    strings, labels = ["a", "aa", "b", "bb"] * 3, [classes[0], classes[0], *classes[1:] * 2] * 3
    batches = DFAClassifier().partial_fit(strings[2:4], labels[2:4], classes=classes)
    batches.partial_fit(strings, labels)
    for fitted in (
        batches,
        DFAClassifier().fit(strings, labels),
        SequenceClassifier().fit(strings, labels),
    ):
        assert fitted.classes_.tolist() == classes
        assert fitted.predict(strings).tolist() == labels


@pytest.mark.parametrize("classes", [["x", "y", "z"], [0, 1, 2]])
def test_classes_that_no_batch_has_shown_yet(classes):
    fitted = DFAClassifier().partial_fit(["a", "b"], classes[:2], classes=classes)
    assert fitted.classes_.tolist() == classes
    assert fitted.predict_proba(["b"]).tolist() == [[0, 1, 0]]
    assert fitted.partial_fit(["c"], classes[2:]).predict(list("abc")).tolist() == classes


@pytest.mark.parametrize(
    "table",
    [
        LOG.assign(case=["9", " 9 ", "3", "3 ", "5"]),
        LOG.assign(time=["02/01/26", "01/02/26", "01/01/26", "02/01/26", "01/25/26"]),
        LOG.assign(time=pd.to_datetime(LOG.time, unit="D").where(LOG.case != 5))
        .rename(columns={"time": "logged"})
        .iloc[[4, 0, 2, 1, 3]],
        pd.DataFrame({"sequence": [["order", "pay"], ["order", "cancel"], ["order"]]}),
        pd.DataFrame({"sequence": ["order > pay", "order > cancel", "order"]}),
    ],
)
def test_dask_settles_once_for_the_whole_table(table):
    with dask.config.set(scheduler="synchronous"):
        parts = dd.from_pandas(table.reset_index(drop=True), npartitions=5)
        assert tree(parts, gramina.dask.learn) == tree(table) == TRACES


def test_integers_stay_integers_for_an_oracle_and_for_aalpy():
    answers = {}
    model = gramina.query(lambda bits: sum(bits) % 3 == 0, [0, 1], answers=answers)
    assert model.accepts([[1, 0, 1, 1], [1]]).tolist() == [True, False]
    assert answers[(1,)] is False
    for machine in (generate_random_dfa(4, [0, 1]), random_moore(4, [0, 1], [5, 6, 7])):
        model = pickle.loads(pickle.dumps(gramina.from_aalpy(machine)))
        assert bisimilar(model.to_aalpy(), machine)


def test_aalpy_loads_ampersands_and_outputs(tmp_path):
    strings = [["R&D"], ["R&D", "R&D"], [], ["z"]]
    gramina.learn(strings, ["cat", "dog", "dog", "dog"], method="rpni").save(tmp_path / "m.dot")
    machine = load_automaton_from_file(tmp_path / "m.dot", "moore")
    assert machine.execute_sequence(machine.initial_state, ["R&D", "R&D"]) == ["cat", "dog"]


def test_a_normal_string_says_what_was_expected_too(examples):
    model = gramina.learn(examples / "orders.csv")
    strings = [["Receive order"], *model.sample(5, seed=0)]
    findings = pickle.loads(pickle.dumps(model.detect(strings)))
    assert [finding.anomalous for finding in findings[:2]] == [True, False]
    for string, finding in zip(strings, findings, strict=True):
        following = model.next([string[: finding.position - 1]])[0]
        assert finding.expected and finding.expected.items() <= following.items()
