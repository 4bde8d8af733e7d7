"""Each export, loaded by the tool that it is for, gives the same verdicts or probabilities."""

import csv
import itertools
import json
import math
import re
import subprocess
from xml.etree import ElementTree

import gramina
import kenlm
import pytest
import stormpy
from aalpy.utils import load_automaton_from_file

pytestmark = pytest.mark.filterwarnings("ignore:.*cannot hold")

AWKWARD = [
    "<script>",
    'a"b',
    "{x}",
    "a|b",
    "=1+1",
    "back\\slash",
    "two words",
    "bell\a",
    "<eps>",
    "P",
]


def strings(alphabet, longest):
    return [list(s) for n in range(longest + 1) for s in itertools.product(alphabet, repeat=n)]


def word(name):
    escaped = re.sub(r"[\x00-\x20\\]", lambda match: f"\\x{ord(match[0]):02x}", name)
    return escaped.replace("<eps>", "\\x3ceps>")


@pytest.fixture(scope="module")
def walks():
    return [list(s) for s in gramina.regex("(a(b|cc)*d)*").sample(300)]


@pytest.fixture(scope="module")
def awkward():
    return gramina.learn([AWKWARD, AWKWARD[:2], AWKWARD[:2] * 2], method="ktss", k=2)


@pytest.mark.parametrize("pattern", ["(ba*a)*", "(a|b)*a(a|b)b?", r"[\]^-]\.|\\*", "a{0}"])
def test_python_re(pattern):
    model = gramina.regex(pattern)
    exported = re.compile(model.export("regex").rstrip("\n"))
    for text in map("".join, strings([*model.alphabet, "z"], 5)):
        assert bool(exported.fullmatch(text)) == bool(re.fullmatch(pattern, text)), text


def test_python_re_on_words(awkward):
    exported, tests = awkward.export("regex").rstrip("\n"), [*strings(AWKWARD[:4], 4), AWKWARD]
    assert [bool(re.fullmatch(exported, " ".join(s))) for s in tests] == list(
        awkward.accepts(tests)
    )


def test_aalpy(tmp_path):
    model = gramina.regex("(ba*a)*c?")
    model.save(tmp_path / "m.dot")
    dfa, tests = load_automaton_from_file(tmp_path / "m.dot", "dfa"), strings("abc", 5)[1:]
    assert [dfa.execute_sequence(dfa.initial_state, s)[-1] for s in tests] == list(
        model.accepts(tests)
    )


def test_graphviz_and_xml_see_symbols_as_text(awkward):
    shown = [name.replace("\a", "\\u{7}") for name in AWKWARD]
    drawn = subprocess.check_output(["dot", "-Tsvg"], input=awkward.export("dot"), text=True)
    for svg in (drawn, awkward.export("svg")):
        texts = [
            node.text for node in ElementTree.fromstring(svg).iter() if node.tag.endswith("}text")
        ]
        assert set(shown) <= {re.sub(r"^then | \(\d+\)$", "", text) for text in texts}


def openfst(folder, string):
    """-ln of the sum over the string's paths."""
    arcs = "".join(f"{at} {at + 1} {word(name)}\n" for at, name in enumerate(string))
    compile = "fstcompile --acceptor --arc_type=log64 --isymbols=m.syms"
    script = f"{compile} m.att | fstarcsort > m.fst && {compile} | fstcompose - m.fst"
    script += " | fstshortestdistance --reverse --delta=1e-12"
    lines = subprocess.check_output(
        script, shell=True, cwd=folder, input=f"{arcs}{len(string)}\n", text=True
    )
    return float(lines.split()[1]) if lines else math.inf


@pytest.mark.parametrize("options", [{"smoothing": "none"}, {"method": "hmm", "states": 3}])
def test_openfst_probabilities(tmp_path, walks, options):
    model, tests = gramina.learn(walks, **options), [*walks[:6], ["d"]]
    model.save(tmp_path / "m.att")
    assert [openfst(tmp_path, s) for s in tests] == pytest.approx(
        -math.log(2) * model.log2_prob(tests), rel=1e-5
    )


def test_a_symbol_may_be_called_unknown(tmp_path):
    model = gramina.learn([["(unknown)", "a"], ["a"]], method="hmm", states=2)
    model.save(tmp_path / "m.att")
    assert [openfst(tmp_path, [name]) for name in ("(unknown)", "((unknown))")] == pytest.approx(
        -math.log(2) * model.log2_prob([["(unknown)"], ["new"]]), rel=1e-5
    )


def test_openfst_verdicts(tmp_path, awkward):
    awkward.save(tmp_path / "m.att")
    assert [openfst(tmp_path, s) for s in (AWKWARD, AWKWARD[:3])] == [0, math.inf]


def storm(path, formula):
    program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties(formula, program)
    chain = stormpy.build_model(program, properties)
    return stormpy.model_checking(chain, properties[0]).get_value(chain.initial_states[0])


def test_storm(tmp_path, walks, awkward):
    model = gramina.learn(walks, smoothing="none")
    model.save(tmp_path / "m.prism")
    assert storm(tmp_path / "m.prism", 'P=? [F "end"]') == pytest.approx(1)
    for string in ("ad", "abd", "accd"):
        formula = "".join(f'X ("sym_{a}" & (' for a in string) + 'X "end"' + "))" * len(string)
        assert storm(tmp_path / "m.prism", f"P=? [{formula}]") == pytest.approx(
            2 ** model.log2_prob([list(string)])[0]
        )
    awkward.save(tmp_path / "m.prism")
    assert [storm(tmp_path / "m.prism", f'Pmax=? [F<={n} "accept"]') for n in (1, 2)] == [0, 1]
    gramina.learn([AWKWARD], method="hmm", states=2).save(tmp_path / "m.prism")
    assert storm(tmp_path / "m.prism", 'P=? [F "end"]') == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize("k", [1, 2, 4])
def test_kenlm(tmp_path, walks, k):
    model = gramina.learn([*walks, ["two words", "a"]], method="markov", k=k)
    model.save(tmp_path / "m.arpa")
    theirs, tests = (
        kenlm.Model(str(tmp_path / "m.arpa")),
        strings(["a", "c", "d", "two words", "new"], 4),
    )
    scores = [theirs.score(" ".join(map(word, s))) / math.log10(2) for s in tests]
    assert scores == pytest.approx(model.log2_prob(tests), rel=1e-5)


def test_csv_holds_the_whole_table(walks):
    model = gramina.learn(walks, smoothing="none")
    rows = {(r["source"], r["symbol"]): r for r in csv.DictReader(model.export("csv").splitlines())}
    state, bits = "0", 0
    for symbol in [*max(walks, key=len), ""]:
        state, bits = (
            rows[state, symbol]["target"],
            bits + math.log2(float(rows[state, symbol]["probability"])),
        )
    assert bits == pytest.approx(model.log2_prob([max(walks, key=len)])[0])


def test_a_format_says_what_it_cannot_hold(tmp_path, walks):
    model = gramina.learn(walks)
    with pytest.warns(match="smoothing"):
        model.save(tmp_path / "m.att")
    with pytest.warns(match="smoothing"):
        model.export("att")
    with pytest.raises(gramina.UsageError, match="only Markov chains"):
        model.export("arpa")
    with pytest.raises(gramina.LimitError, match="longer than"):
        gramina.regex("(a|b)*a(a|b){9}c(a|b){9}a(a|b)*").export("regex")
    assert json.loads(model.export("json"))["format"] == "gramina"


def test_mealy_machines_go_to_aalpy_and_back(tmp_path, examples):
    old, new = (gramina.load(examples / f"login-{version}.dot") for version in (1, 2))
    old.save(tmp_path / "m.dot")
    theirs = load_automaton_from_file(tmp_path / "m.dot", "mealy")
    tests = strings(old.alphabet, 4)[1:]
    assert [theirs.execute_sequence(theirs.initial_state, s) for s in tests] == old.outputs(tests)
    theirs.save(str(tmp_path / "back"))
    assert gramina.load(tmp_path / "back.dot").differences(old) == []
    assert old.differences(new)[0] == (["USER", "PASS", "USER", "LIST"], ["refused", "files"])
