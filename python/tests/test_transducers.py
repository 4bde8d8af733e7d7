"""Transducers and translators: in the package, in OpenFst and in the report."""

import json
import subprocess

import gramina
import pytest
from gramina.sklearn import SequenceTranslator
from sklearn.model_selection import cross_val_score


def read_pairs(path):
    return [tuple(line.split("\t")) for line in path.read_text().splitlines()]


def test_python_gives_what_the_command_does(command, examples, tmp_path):
    command("learn", examples / "lexicon.tsv", "-o", "m.json")
    model = gramina.learn(read_pairs(examples / "lexicon.tsv"))
    assert model.export("json") == (tmp_path / "m.json").read_text()
    (tmp_path / "words").write_text("cereza\nguijarro\n")
    rows = [
        json.loads(row)
        for row in command("predict", "m.json", "words", "--best=3", "--json").splitlines()
    ]
    for row, own in zip(rows, model.translations(["cereza", "guijarro"], 3), strict=True):
        assert row["best"] == [{"output": it.symbols, "prob": it.probability} for it in own]
    assert (
        model.translate(["cereza"]) == ["θ e ɾ e θ a"] == [" ".join(model.outputs(["cereza"])[0])]
    )


def test_any_right_output_counts(examples):
    model = gramina.learn(examples / "lexicon.tsv", k=4, max_chunk=2)
    tests = [("casa", "k a θ a"), ("mesa", "m e s"), ("casa", "k a s a")]
    evaluation = model.evaluate(tests)
    assert (evaluation.strings, evaluation.accuracy, evaluation.symbol_error_rate) == (
        2,
        0.5,
        1 / 7,
    )


def test_the_estimator(examples):
    inputs, outputs = zip(*read_pairs(examples / "phrases.tsv"), strict=True)
    assert cross_val_score(SequenceTranslator(k=3, max_chunk=3), inputs, outputs, cv=3).min() > 0.8
    tokens = [[side.split() for side in sides] for sides in (inputs, outputs)]
    assert SequenceTranslator(k=3, max_chunk=3).fit(*tokens).predict([["veo", "el", "gato"]]) == [
        ["I", "see", "the", "cat"]
    ]
    capitals = SequenceTranslator().fit(["ab", "ba", "abb"], ["AB", "BA", "ABB"])
    assert capitals.predict(["aab"]) == ["AAB"]


def through_openfst(folder, symbols):
    arcs = "".join(f"{at} {at + 1} {name} {name}\n" for at, name in enumerate(symbols))
    tables = "--isymbols=m.syms --osymbols=m.syms"
    script = f"fstcompile {tables} m.att | fstarcsort > m.fst && fstcompile {tables}"
    script += f" | fstcompose - m.fst | fstshortestpath | fsttopsort | fstprint {tables}"
    lines = subprocess.check_output(
        script, shell=True, cwd=folder, input=f"{arcs}{len(symbols)}\n", text=True
    )
    rows = [line.split("\t") for line in lines.splitlines()]
    return [row[3] for row in rows if len(row) > 3 and row[3] != "<eps>"] if rows else None


def test_openfst_gives_the_outputs_of_a_transducer(examples, tmp_path):
    model = gramina.learn(examples / "numbers.tsv", within="regex:[0-9]{3}")
    model.save(tmp_path / "m.att")
    inputs = ["742", "000", "015", "900", "12", "1234"]
    assert [through_openfst(tmp_path, list(digits)) for digits in inputs] == model.outputs(inputs)


def test_openfst_holds_part_of_a_translator(examples, tmp_path):
    model = gramina.learn(examples / "lexicon.tsv", k=4, max_chunk=2)
    with pytest.warns(UserWarning, match="cannot hold the model's networks"):
        model.save(tmp_path / "m.att")
    words = ["cama", "chocolate", "pollo", "taco"]
    assert [through_openfst(tmp_path, list(word)) for word in words] == model.outputs(words)


def test_the_report_runs_a_transducer(report, examples, tmp_path):
    model = gramina.learn(examples / "numbers.tsv", within="regex:[0-9]{3}")
    model.save(tmp_path / "report.html")
    page = report()
    for digits in ("742", "010", "12", "1234"):
        page.fill("#string", digits)
        (output,) = model.translate([digits])
        assert page.inner_text("#verdict").startswith(
            f"Output: {output}" if output else "No answer"
        )
