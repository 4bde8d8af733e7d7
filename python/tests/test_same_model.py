"""One random log gives one model in any format, layout, order and split, by any front end."""

import json
import random
import subprocess
import sys
from xml.sax.saxutils import quoteattr

import dask
import dask.dataframe as dd
import gramina
import gramina.dask
import pandas as pd
import polars as pl
import pytest

pytestmark = pytest.mark.filterwarnings("ignore:left out")

ACTIVITIES = ["Open ticket", "Prüfen", "R&D", "wait, then retry", "7", "Close"]


def random_log(seed):
    """Events in order of time. Odd seeds give whole days, so that many times are equal."""
    rng = random.Random(seed)
    first, *middle, last = rng.sample(ACTIVITIES, len(ACTIVITIES))
    rows = []
    for case in range(80):
        time = pd.Timestamp("2026-03-10") + pd.Timedelta(hours=rng.uniform(0, 120))
        steps = [(first, "complete")]
        for activity in middle:
            if rng.random() < 0.8:
                phases = ["start", "complete"] if activity == middle[0] else ["complete"]
                steps += [(activity, phase) for phase in phases]
        for activity, phase in [*steps, (last, "complete")]:
            time += pd.Timedelta(hours=rng.uniform(0.1, 12))
            rows.append((f"c{case}", activity, phase, time.floor("s")))
    log = pd.DataFrame(rows, columns=["case", "activity", "lifecycle", "time"])
    log = log.sort_values("time", kind="stable", ignore_index=True)
    return log.assign(time=log.time.dt.floor("D")) if seed % 2 else log


def expected(log):
    """The prefix tree of the log, by the literal rules."""
    has_phases = log.groupby("activity").lifecycle.transform("nunique") > 1
    symbols = log.activity.where(~has_phases, log.activity + "+" + log.lifecycle)
    return essence(gramina.learn(symbols.groupby(log.case).agg(list).tolist(), method="ppta"))


def essence(model):
    stored = json.loads(model.export("json"))["model"]
    return stored["alphabet"], stored["automaton"]


def orders(log, seed):
    yield log
    yield log[::-1]
    yield log.sort_values("case", kind="stable")
    yield pd.concat([log, log])
    if seed % 2 == 0:
        yield log.sample(frac=1, random_state=seed)


def splits(log):
    day = log.time.dt.floor("D")
    yield [log]
    yield [part for _, part in log.groupby(day)]
    yield [log[day.between(start, start + pd.Timedelta(days=2))] for start in day.unique()]


def layouts(log):
    yield log
    yield log.assign(time=log.time.dt.strftime("%d/%m/%Y %I:%M:%S %p"))
    yield log.assign(time=log.time.astype("datetime64[s]").astype("int64"))
    yield log.assign(date=log.time.dt.strftime("%b %d, %Y"), time=log.time.dt.strftime("%H:%M:%S"))
    names = ["case:concept:name", "concept:name", "lifecycle:transition", "time:timestamp"]
    yield log.assign(time=log.time.dt.tz_localize("UTC")).set_axis(names, axis="columns")


def write_xes(log, path):
    def attribute(key, value):
        return f'<string key="{key}" value={quoteattr(str(value))}/>'

    keys = ["concept:name", "lifecycle:transition", "time:timestamp"]
    traces = []
    for case, events in log.groupby("case", sort=False):
        rows = events[["activity", "lifecycle", "time"]].itertuples(index=False)
        inner = "".join(f"<event>{''.join(map(attribute, keys, row))}</event>" for row in rows)
        traces.append(f"<trace>{attribute('concept:name', case)}{inner}</trace>")
    path.write_text(f"<log>{''.join(traces)}</log>", encoding="utf-8")


WRITERS = {
    "csv": lambda log, path: log.to_csv(path, index=False),
    "tsv.gz": lambda log, path: log.to_csv(path, sep="\t"),
    "jsonl": lambda log, path: log.to_json(path, orient="records", lines=True, date_format="iso"),
    "parquet": lambda log, path: log.to_parquet(path),
    "zstd.parquet": lambda log, path: pl.from_pandas(log).write_parquet(path),
    "xes": write_xes,
}


def arrangements(seed):
    """The parts of the log in each order and split, with the model that they should give."""
    log = random_log(seed)
    want = expected(log)
    return [(parts, want) for ordered in orders(log, seed) for parts in splits(ordered)]


@pytest.mark.parametrize("seed", range(2))
def test_files(seed, tmp_path):
    rng = random.Random(seed)
    for number, (parts, want) in enumerate(arrangements(seed)):
        for extension, write in WRITERS.items():
            layout = 0 if extension == "xes" else rng.randrange(5)
            paths = [tmp_path / f"{number}-{at}.{extension}" for at in range(len(parts))]
            for part, path in zip(parts, paths, strict=True):
                write(list(layouts(part))[layout], path)
            rng.shuffle(paths)
            assert essence(gramina.learn(paths, method="ppta")) == want, (number, extension, layout)
        # The command has the same readers, so one format for each arrangement is enough for it.
        paths = sorted(tmp_path.glob(f"{number}-*.{rng.choice(['csv', 'jsonl', 'xes'])}"))
        command = [sys.executable, "-m", "gramina", "learn", *paths, "-m", "ppta"]
        subprocess.run([*command, "-o", tmp_path / "m.json"], check=True, capture_output=True)
        assert essence(gramina.load(tmp_path / "m.json")) == want, paths


@pytest.mark.parametrize("seed", range(4))
def test_frames(seed):
    for parts, want in arrangements(seed):
        for laid_out in zip(*map(layouts, parts), strict=True):
            for frames in (list(laid_out), [pl.from_pandas(frame) for frame in laid_out]):
                assert essence(gramina.learn(frames, method="ppta")) == want


@pytest.mark.parametrize("seed", range(2))
def test_dask(seed):
    log = random_log(seed)
    for number, ordered in enumerate(orders(log, seed)):
        table = list(layouts(ordered))[(seed + number) % 5].reset_index(drop=True)
        with dask.config.set(scheduler="synchronous"):
            model = gramina.dask.learn(dd.from_pandas(table, npartitions=7), method="ppta")
        assert essence(model) == expected(log)
        assert model.export("json") == gramina.learn(table, method="ppta").export("json")
