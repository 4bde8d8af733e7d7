"""The report's box of strings agrees with `predict`."""

import random
import re

import gramina
import pytest

pytestmark = pytest.mark.filterwarnings("ignore:.*symbols that the model has not seen")


def verdicts(page, texts):
    """Types them inside the page, which is far quicker than from here."""
    return page.evaluate(
        """(texts) => texts.map((text) => {
            const box = document.getElementById("string");
            box.value = text;
            box.dispatchEvent(new Event("input"));
            return document.getElementById("verdict").textContent;
        })""",
        texts,
    )


def random_strings(symbols, count, seed):
    rng = random.Random(seed)
    return [rng.choices(symbols, k=rng.randint(1, 6)) for _ in range(count)]


@pytest.fixture
def page_of(report, tmp_path):
    def visit(model):
        model.save(tmp_path / "report.html")
        return report()

    return visit


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "alergia", "smoothing": "none"},
        {"method": "alergia", "smoothing": "additive"},
        {"method": "alergia", "smoothing": "back-off"},
        {"method": "markov", "k": 1},
        {"method": "markov", "k": 3},
        {"method": "hmm", "states": 3, "iterations": 5},
        {"method": "pnfa", "states": 3, "iterations": 5},
    ],
)
def test_probabilities(page_of, options):
    training = ["".join(s) for s in random_strings("aabc", 300, 0) if "cc" not in "".join(s)]
    model = gramina.learn(training, **options)
    texts = ["".join(string) for string in random_strings("aabbccx", 100, 1)]
    for said, bits in zip(verdicts(page_of(model), texts), model.log2_prob(texts), strict=True):
        found = re.search(r"probability (\S+)$", said)
        assert (float(found[1]) if found else 0) == pytest.approx(2**bits, rel=0.006), said


def test_names_with_spaces_split_alike(page_of, examples):
    model = gramina.learn(examples / "orders.csv")
    names = [*model.alphabet, "Pick item", "Cancel order", "order"]
    strings = [["Receive order", *string] for string in random_strings(names, 40, 2)]
    texts = [separator.join(string) for string in strings for separator in (" ", ", ", " ,")]
    for said, bits in zip(verdicts(page_of(model), texts), model.log2_prob(texts), strict=True):
        assert float(said.split()[-1]) == pytest.approx(2**bits, rel=0.006), said


@pytest.mark.parametrize("pattern", ["(ab|c)*a?", r"\w+é?[^a]"])
def test_acceptors(page_of, pattern):
    model = gramina.regex(pattern)
    texts = ["".join(string) for string in random_strings("aabcéж😀-", 200, 3)]
    said = [verdict == "Accepted" for verdict in verdicts(page_of(model), texts)]
    assert said == list(model.accepts(texts)) and any(said)


def test_named_classes(page_of):
    training = random_strings(["go", "stop"], 30, 4)
    model = gramina.learn(training, [f"c{len(s) % 3}" for s in training], method="pta")
    texts = [" ".join(string) for string in random_strings(["go", "stop"] * 4 + ["x"], 80, 5)]
    said = [re.match(r"Class (\w+)", it)[1] for it in verdicts(page_of(model), texts)]
    assert said == list(model.predict(texts))


@pytest.mark.parametrize("method", ["mealy", "moore", "mdp"])
def test_machines(page_of, examples, method):
    traces = gramina.load(examples / "login-1.dot").sample(12, seed=0)
    model = gramina.learn(traces, method=method)
    strings = random_strings([*model.alphabet * 5, "x"], 100, 6)
    guesses = [None] * len(strings) if method == "mdp" else model.first_guesses(strings)
    said = verdicts(page_of(model), [" ".join(string) for string in strings])
    for verdict, outputs, guess in zip(said, model.outputs(strings), guesses, strict=True):
        if outputs is None:
            assert verdict.startswith("No answer")
        else:
            sure = len(outputs) if guess is None else guess
            marked = outputs[:sure] + [f"{output} (guess)" for output in outputs[sure:]]
            assert verdict == "Outputs: " + " → ".join(marked)
