import doctest
import inspect
import json
import os
import pickle
import random
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import gramina
import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from aalpy.utils import generate_random_dfa
from gramina._options import Learning
from hmmlearn.hmm import CategoricalHMM


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("orders.csv", {}),
        ("requests.csv", {}),
        ("multiples-of-three.txt", {}),
        ("visits.txt", {"method": "hmm", "states": 3}),
    ],
)
def test_the_command_gives_the_same_model_file(command, examples, name, options):
    command(
        "learn",
        examples / name,
        "--seed=5",
        "-o",
        "m.json",
        *(f"--{k}={v}" for k, v in options.items()),
    )
    lines = (examples / name).read_text().splitlines()
    if name.endswith(".csv"):
        at_hand = (pd.read_csv(examples / name),)
    elif lines[0][0] in "+-":
        at_hand = ([line[1:] for line in lines], [line[0] for line in lines])
    else:
        at_hand = ([line.split() for line in lines],)
    for data in ((examples / name,), at_hand):
        assert gramina.learn(*data, seed=5, **options).export("json") == Path("m.json").read_text()


def test_an_event_table_is_ordered_by_its_timestamps(examples):
    table = pd.read_csv(examples / "orders.csv", parse_dates=["timestamp"]).sample(
        frac=1, random_state=0
    )
    table = table.assign(timestamp=table.timestamp.dt.tz_localize("Asia/Tokyo")).rename(
        columns={"case": "who"}
    )
    model, clean = gramina.learn(table, case_column="who"), gramina.learn(examples / "orders.csv")
    assert model.export("csv") == clean.export("csv")
    assert len(model.detect(table)) == 300
    table.loc[table.index[4], "activity"] = None
    with pytest.raises(gramina.DataError, match="line 5: this event has no activity"):
        gramina.learn(table, case_column="who")


def test_integers_are_symbols_and_counts_are_repeats():
    rows = np.array([[1, 20, 3], [1, 3, 3]])
    model = gramina.learn(rows, counts=[3, 1], method="ppta", smoothing="none")
    assert model.alphabet == ["1", "20", "3"]
    assert 2 ** model.log2_prob([rows[0], [1, 3, 3], "1 20 3"]) == pytest.approx([0.75, 0.25, 0.75])
    assert model.next([[1]]) == [{"20": 0.75, "3": 0.25}]


def test_a_model_pickles_and_draws_itself(examples):
    model = gramina.learn(examples / "visits.txt")
    assert pickle.loads(pickle.dumps(model)).export("json") == model.export("json")
    assert model._repr_svg_().startswith("<svg")
    assert gramina.learn(examples / "requests.csv")._repr_svg_() is None


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: gramina.learn(["a", "a"], [1, 0]), gramina.DataError, "labelled"),
        (lambda: gramina.learn(["a", "b"], [1]), gramina.DataError, "2 strings but 1 labels"),
        (lambda: gramina.learn(["a", None]), gramina.DataError, "string 2"),
        (lambda: gramina.learn(["a"], counts=[0.5]), gramina.DataError, "whole number"),
        (lambda: gramina.learn(["a"], alpha=0.1), gramina.UsageError, "does not apply"),
        (lambda: gramina.learn(["a"], alhpa=0.1), gramina.UsageError, "alhpa"),
        (lambda: gramina.learn("absent.txt"), FileNotFoundError, "absent.txt"),
        (lambda: gramina.Model("{}"), gramina.ModelError, "not a gramina model"),
        (lambda: gramina.regex("a").log2_prob(["a"]), gramina.ModelError, "no probabilities"),
        (lambda: gramina.query(lambda _: None, "a"), gramina.DataError, "None"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_query_keeps_its_answers_when_the_oracle_fails():
    questions_left = iter(range(100, -1, -1))

    def fragile(text):
        return 1 / next(questions_left) != 0 and "ab" in text

    answers = {}
    with pytest.raises(ZeroDivisionError):
        gramina.query(fragile, "ab", answers=answers)
    assert answers["a", "b"] is True
    model = gramina.query(lambda text: "ab" in text, "ab", answers=answers)
    assert model.counterexample(gramina.regex("[ab]*ab[ab]*")) is None
    assert gramina.query(model, method="lstar").states == 3


def test_a_long_call_frees_other_threads_reports_and_stops_on_ctrl_c():
    # A job that a shell starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    rng, stages = random.Random(0), []
    strings = list({"".join(rng.choices("ab", k=20)) for _ in range(3000)})

    def interrupt():
        while not stages:
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        gramina.learn(
            strings,
            [rng.random() < 0.5 for _ in strings],
            time_limit=600,
            progress=lambda *news: stages.append(news),
        )


def test_hmmlearn(examples):
    model = gramina.learn(examples / "visits.txt", method="hmm", states=4)
    theirs, strings = model.to_hmmlearn(), model.sample(20)
    features = [
        [[model.alphabet.index(a)] for a in s] + [[len(model.alphabet) + 1]] for s in strings
    ]
    assert [theirs.score(rows) / np.log(2) for rows in features] == pytest.approx(
        model.log2_prob(strings)
    )
    assert gramina.from_hmmlearn(theirs, model.alphabet).log2_prob(strings) == pytest.approx(
        model.log2_prob(strings)
    )

    endless = CategoricalHMM(2, random_state=0).fit([[0], [1], [1], [0], [1]] * 9)
    ours = gramina.from_hmmlearn(endless, ["y", "x"], end=0.5).log2_prob(["yxx"])
    assert ours == pytest.approx(endless.score([[0], [1], [1]]) / np.log(2) - 4)


def test_aalpy():
    random.seed(0)
    theirs = generate_random_dfa(8, ["a", "b"], 3)
    model = gramina.from_aalpy(theirs)
    assert all(theirs.execute_sequence(theirs.initial_state, s)[-1] for s in model.sample(30) if s)
    assert model.to_aalpy() == theirs
    moore = gramina.learn(["a", "b", "ab"], ["x", "y", "z"], method="pta")
    assert gramina.from_aalpy(moore.to_aalpy()).predict(["a", "b", "ab"]).tolist() == [
        "x",
        "y",
        "z",
    ]


def test_the_notebook(examples):
    notebook = nbformat.read(examples / "orders.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": examples}}).execute()
    outputs = [output["data"] for cell in notebook.cells for output in cell.get("outputs", [])]
    assert "image/svg+xml" in outputs[1]
    assert re.findall(r"order-\d+", json.dumps(outputs[2]["text/html"])) == [
        "order-304",
        "order-308",
        "order-310",
    ]


def test_the_docs(examples, tmp_path, monkeypatch):
    assert doctest.testmod(gramina) == (0, 3)
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(examples)
    for page in ("README.md", "docs/python.md", "docs/machines.md", "docs/transducers.md"):
        blocks = re.findall(r"```python\n(.*?)```", (examples.parent / page).read_text(), re.DOTALL)
        assert blocks
        exec("\n".join(blocks), {"__name__": "__main__"})


EVENTS = {"case": [2, 2, 1, 1], "activity": [7, 8, 7, 9], "timestamp": [2, 1, 3, 4]}


def test_a_table_reads_the_same_however_pandas_holds_it():
    log = pd.DataFrame(EVENTS)
    expected = gramina.learn(log, method="ppta").export("json")
    for table in (log.set_index("case"), log.set_index(["timestamp", "case"]), log.astype(float)):
        assert gramina.learn(table, method="ppta").export("json") == expected


def test_labels_that_are_indexed_by_case_go_with_their_case():
    log = pd.DataFrame(EVENTS)
    labels = log.assign(out=["good", "good", "bad", "bad"]).groupby("case").out.first()
    for y in (labels, labels.rename_axis(None), ["good", "bad"]):
        assert list(gramina.learn(log, y, method="pta").predict([[8, 7], [7, 9]])) == [
            "good",
            "bad",
        ]


def test_what_is_not_strings_is_refused():
    for data in ({"ab": 10, "b": 5}, [b"ab"]):
        with pytest.raises(gramina.DataError):
            gramina.learn(data)
    with pytest.raises(gramina.UsageError):
        gramina.learn(list("abcde"), "label")
    with pytest.raises(gramina.UsageError):
        gramina.query(gramina.regex("(aaa)*"), max_states=1)


def test_evaluate_gives_what_the_command_does(examples, tmp_path):
    for name in ("multiples-of-three.txt", "orders.csv", "requests.csv"):
        model = gramina.learn(examples / name)
        model.save(tmp_path / "model.json")
        command = ["gramina", "eval", tmp_path / "model.json", examples / name, "--json"]
        expected = json.loads(subprocess.check_output([sys.executable, "-m", *command]))
        assert model.evaluate(examples / name) == gramina.Evaluation(**expected)


def test_evaluate_counts_and_says_what_it_leaves_out():
    odd = gramina.regex("a(aa)*")
    with pytest.warns(UserWarning, match="left out 1 unlabelled string"):
        result = odd.evaluate(["a", "aa", "aaa"], [True, True, None], [3, 1, 1])
    assert (result.accuracy, result.confusion, result.perplexity) == (0.75, [[0, 0], [1, 3]], None)
    tree = gramina.learn(["ab"], method="ppta", smoothing="none")
    assert tree.evaluate(["ba"]).perplexity == float("inf")


def test_errors_name_keywords_and_places():
    with pytest.raises(gramina.UsageError, match='`k` does not .* method="ktss", "markov"'):
        gramina.learn(["ab"], method="alergia", k=2)
    with pytest.raises(gramina.UsageError, match="max_states: invalid value"):
        gramina.learn(["ab"], max_states=-1)
    model = gramina.learn(["a", "b"], [True, False], incremental=True)
    with pytest.raises(gramina.DataError) as caught:
        model.update(["aa", "ab"], [True, None])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.line, error.options) == (2, ("labels",))
    assert "--" not in str(error)


def test_the_keywords_that_are_passed_on_are_those_of_learn():
    parameters = inspect.signature(gramina.learn).parameters.values()
    keywords = {each.name for each in parameters if each.kind == each.KEYWORD_ONLY}
    assert set(Learning.__annotations__) == keywords | set(gramina.Reading.__annotations__)


def test_one_class_of_a_classifier_can_be_drawn(examples):
    model = gramina.learn(examples / "requests.csv")
    with pytest.raises(gramina.UsageError, match="of_class"):
        model.export("svg")
    assert "<svg" in model.of_class(model.labels[0]).export("svg")


def test_a_series_of_labels_is_matched_to_a_series_of_strings():
    strings = pd.Series(["a", "aa", "aaa", "aaaa"], index=list("wxyz"))
    labels = pd.Series([True, False, True, False], index=list("wxyz"))
    assert gramina.regex("a(aa)*").evaluate(strings, labels[::-1]).accuracy == 1


def test_a_class_may_be_called_nan_and_no_strings_are_an_error():
    model = gramina.learn(["a", "b", "c"], ["nan", "pita", None], method="pta")
    assert sorted(model.labels) == ["nan", "pita"]
    with pytest.raises(gramina.DataError, match="holds no strings"):
        model.evaluate([])


def test_odd_strings_are_set_aside_and_are_outliers():
    strings = ["open read close"] * 500 + ["open crash", "close open", "read read read"]
    model = gramina.learn(strings)
    assert [finding.id for finding in model.set_aside(strings)] == [501, 502, 503]
    odd = [finding for finding in gramina.outliers(strings) if finding.anomalous]
    assert [finding.id for finding in odd] == [501, 502, 503]
    assert (odd[0].reason, odd[0].symbol) == ("rare-symbol", "crash")


def test_the_normal_label_is_asked_for_and_remembered():
    strings, labels = ["a b"] * 200 + ["b a"] * 4, [0] * 200 + [1] * 4
    with pytest.raises(gramina.DataError) as caught:
        gramina.learn(strings, labels, method="pdfa")
    assert "normal" in caught.value.options
    result = gramina.learn(strings, labels, normal=0).evaluate(strings, labels)
    assert (result.normal, result.anomalies, result.auc, result.f1) == (["0"], 4, 1, 1)


def test_notes_are_warnings_at_the_callers_line():
    with pytest.warns(UserWarning, match="leaves out the 1 negative string") as caught:
        model = gramina.learn(["ab", "ba"], ["+", "-"], method="pdfa")
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match='has not seen, such as "z"'):
        model.log2_prob(["az"])
    with pytest.warns(UserWarning, match="20 strings counted as copies"):
        gramina.learn([f"{n:b}" for n in range(20)] * 2)


def test_an_expression_with_knowledge_and_with_questions():
    ids = ["AB-1234", "XK-0917", "QT-5560", "MZ-7208"]
    assert gramina.learn(ids, method="regex").regex == "[A-Z]{2}-[0-9]{4}"
    assert gramina.learn(ids, includes="regex:Z-[0-9]{4}").accepts(["Z-1234"]).all()
    with pytest.raises(gramina.DataError, match="XK-0917"):
        gramina.learn(ids, within=gramina.regex("[A-Q]+-[0-9]+"))

    wanted = re.compile("[A-Z]{2,3}-[0-9]{4}")
    assert gramina.query_sample(wanted.fullmatch, ids).regex == wanted.pattern
    with pytest.raises(ZeroDivisionError):
        gramina.query_sample(lambda text: 1 / 0, ids)
