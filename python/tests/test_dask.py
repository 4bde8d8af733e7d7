"""A real cluster of two worker processes gives what one process does."""

import os
from pathlib import Path

import dask.dataframe as dd
import gramina
import gramina.dask
import pandas as pd
import pytest
from distributed import Client, LocalCluster


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(processes=True, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def log(examples):
    """With whole days for timestamps, the file's order must break many ties."""
    table = pd.read_csv(examples / "orders.csv", parse_dates=["timestamp"])
    return table.assign(timestamp=table.timestamp.dt.floor("D"))


def test_learning_and_scoring(client, log, examples):
    model = gramina.dask.learn(dd.from_pandas(log, npartitions=11))
    assert model.export("json") == gramina.learn(log).export("json")

    new = pd.read_csv(examples / "orders-new.csv")
    parts = dd.from_pandas(new, npartitions=20)
    found = gramina.dask.detect(model, parts).compute().sort_values("id")
    assert found.to_dict("records") == sorted(
        map(vars, model.detect(new)), key=lambda row: row["id"]
    )
    scores = gramina.dask.score(model, parts).compute()
    assert dict(zip(scores.id, scores.log2_prob, strict=True)) == dict(
        zip(new.case.unique(), model.log2_prob(new), strict=True)
    )


def test_rows_of_strings(client, examples):
    table = pd.read_csv(examples / "requests.csv")
    parts = dd.from_pandas(table, npartitions=4)
    model = gramina.dask.learn(parts)
    assert model.export("json") == gramina.learn(table).export("json")
    scores = gramina.dask.score(model, parts).compute()
    assert list(scores.id) == list(table.index) and list(scores.prediction) == list(
        model.predict(table)
    )


@pytest.mark.parametrize(
    ("method", "name"), [("search", "multiples-of-three.txt"), ("mixture", "coins.txt")]
)
def test_runs_are_combined(client, examples, method, name):
    runs = [gramina.learn(examples / name, method=method, seed=seed) for seed in (4, 5)]
    spread = gramina.dask.learn(examples / name, method=method, runs=2, seed=4)
    assert spread.export("json") == gramina.combine(runs).export("json")


def test_a_worker_that_dies_midway_changes_nothing(client, log, tmp_path):
    marker = str(tmp_path / "died")

    def die_once(part, partition_info=None):
        if partition_info and partition_info["number"] == 5 and not Path(marker).exists():
            Path(marker).touch()
            os._exit(1)
        return part

    parts = dd.from_pandas(log, npartitions=11).map_partitions(die_once, meta=log.iloc[:0])
    assert gramina.dask.learn(parts).export("json") == gramina.learn(log).export("json")
    assert Path(marker).exists()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_files_of_a_raw_log(client, examples, tmp_path):
    def rotate(name):
        lines = (examples / name).read_text().splitlines(keepends=True)
        paths = [tmp_path / f"{part}-{name}" for part in range(3)]
        size = len(lines) // len(paths) + 1
        for part, path in enumerate(paths):
            path.write_text("".join(lines[part * size : (part + 1) * size]))
        return paths

    old, new = rotate("shop.log"), rotate("shop-new.log")
    model = gramina.dask.learn(old)
    assert model.export("json") == gramina.learn(examples / "shop.log").export("json")
    found = gramina.dask.detect(model, new).compute().to_dict("records")
    expected = list(map(vars, model.detect(new)))
    assert sum(row["anomalous"] for row in found) >= 3
    assert sorted(found, key=lambda row: str(row["id"])) == sorted(
        expected, key=lambda row: str(row["id"])
    )
    assert gramina.dask.count_traces(old)["count"].sum() == model.info["strings"]
