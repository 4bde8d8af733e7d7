"""Pronunciation, translation and tagging beside Phonetisaurus, and OSTIA on random functions."""

import json
import os
import random
import subprocess
import time
import unicodedata
from collections import defaultdict
from pathlib import Path
from statistics import mean

from harness import Bench, Command, has_module, header, ratio, row

LANGUAGES = ("ady", "bul", "fre", "gre", "hun", "jpn", "kor", "vie")
# Phonetisaurus needs these decomposed, and its chunks allowed to grow.
DECOMPOSED = ("kor", "vie")
# Its own order and longest chunk. The beam is gramina's.
GIVEN = ("-k", "8", "--max-chunk", "2")
BEAM = "10"

Pairs = list[tuple[str, str]]


def read_pairs(path: Path) -> Pairs:
    """The two sides of each line."""
    return [(line.split("\t")[0], line.split("\t")[1]) for line in path.read_text().splitlines()]


def phonetisaurus(bench: Bench, command: Command) -> tuple[float, str]:
    """The seconds and the output of one of its programs."""
    from phonetisaurus import guess_environment

    environment = {**os.environ, **guess_environment()}
    start = time.perf_counter()
    done = subprocess.run(
        command, cwd=bench.scratch, env=environment, check=True, capture_output=True, text=True
    )
    return time.perf_counter() - start, done.stdout


def peer_on_lexicon(
    bench: Bench, train: Path, test: Path, is_decomposed: bool
) -> tuple[float, float, float]:
    """Its word error in percent, and its seconds to train and to decode."""

    def spelled(word: str) -> str:
        return (unicodedata.normalize("NFD", word) if is_decomposed else word).replace(" ", "=")

    lexicon, words = bench.scratch / "lexicon", bench.scratch / "words"
    lexicon.write_text(
        "".join(f"{spelled(word)}\t{sounds}\n" for word, sounds in read_pairs(train))
    )
    right = defaultdict(set)
    for word, sounds in read_pairs(test):
        right[spelled(word)].add(sounds)
    words.write_text("".join(f"{word}\n" for word in right))
    grow = ["--grow"] if is_decomposed else []
    training, _ = phonetisaurus(
        bench, ["phonetisaurus-train", "--lexicon", lexicon, "--seq2_del", *grow]
    )
    decode: Command = [
        "phonetisaurus-g2pfst",
        "--model=train/model.fst",
        f"--wordlist={words}",
        f"--beam={BEAM}",
    ]
    decoding, lines = phonetisaurus(bench, decode)
    answers = [line.split("\t") for line in lines.splitlines()]
    hits = sum(fields[-1] in right[fields[0]] for fields in answers)
    return 100 * (1 - hits / len(right)), training, decoding


def lexicon_row(bench: Bench, name: str, train: Path, test: Path) -> list[float | None]:
    """Prints the row of one lexicon, and returns its figures."""
    inputs = bench.scratch / "inputs.txt"
    inputs.write_text("".join(f"{word}\n" for word in dict(read_pairs(test))))
    given = bench.learn(train, *GIVEN)
    given_error = 100 * (1 - bench.evaluate(test)["accuracy"])
    default = bench.learn(train)
    error = 100 * (1 - bench.evaluate(test)["accuracy"])
    decoding = bench.seconds(bench.apply_command("predict", inputs))
    theirs = (
        peer_on_lexicon(bench, train, test, name in DECOMPOSED)
        if has_module("phonetisaurus")
        else (None, None, None)
    )
    figures = [error, given_error, theirs[0], default, given, theirs[1], decoding, theirs[2]]
    row(name, *figures, ratio(theirs[1], given), ratio(theirs[2], decoding))
    return figures


def lexicon_header() -> None:
    """Starts the table of lexicons."""
    errors = ("Word error, %", "With settings given", "Phonetisaurus")
    times = ("Default, s", "Given, s", "Its training, s", "Decoding, s", "Its decoding, s")
    header("Lexicon", *errors, *times, "Training ratio", "Decoding ratio")


def g2p(bench: Bench) -> None:
    """Eight small lexicons."""
    lexicon_header()
    rows = []
    for name in LANGUAGES:
        train, test = (
            bench.unpack(f"pairs/g2p/{name}.{part}.tsv.gz") for part in ("train", "test")
        )
        rows.append(lexicon_row(bench, name, train, test))
    row("mean", *(None if None in column else mean(column) for column in zip(*rows, strict=True)))


def cmudict(bench: Bench) -> None:
    """One large lexicon."""
    lexicon_header()
    train, test = (bench.unpack(f"pairs/cmudict/{part}.tsv.gz") for part in ("train", "test"))
    lexicon_row(bench, "CMUdict", train, test)


def slots(tags: list[str]) -> set[tuple[int, int, str]]:
    """The start, the end and the name of each run of tags, as CoNLL's scorer finds them."""
    runs: list[tuple[int, int, str]] = []
    for at, tag in enumerate(tags):
        if tag.startswith("I-") and runs and runs[-1][1:] == (at, tag[2:]):
            runs[-1] = (runs[-1][0], at + 1, tag[2:])
        elif tag != "O":
            runs.append((at, at + 1, tag[2:]))
    return set(runs)


def sentences(bench: Bench) -> None:
    """Translation and tagging."""
    header("Data", "Wholly right, %", "Wrong words, %", "Slot F1", "Seconds")
    for name in ("eutrans", "atis-slots"):
        train, test = (bench.unpack(f"pairs/{name}/{part}.tsv.gz") for part in ("train", "test"))
        seconds = bench.learn(train)
        result = bench.evaluate(test)
        f1 = None
        if name == "atis-slots":
            rows = bench.json_rows("predict", bench.model, test)
            both = [
                (slots(own["output"]), slots(right.split()))
                for own, (_, right) in zip(rows, read_pairs(test), strict=True)
            ]
            f1 = 200 * sum(len(a & b) for a, b in both) / sum(len(a) + len(b) for a, b in both)
        row(name, 100 * result["accuracy"], 100 * result["symbol_error_rate"], f1, seconds)


def write_function(path: Path, seed: int, count: int, lengths: range) -> None:
    """Pairs of a random 50-state function. Each step, and the end, writes up to three symbols."""
    rng = random.Random(seed)
    steps = {
        (state, letter): (rng.randrange(50), rng.choices("wxyz", k=rng.randint(0, 3)))
        for state in range(50)
        for letter in "abcd$"
    }
    rng.seed(f"{seed} {lengths}")
    with path.open("w") as file:
        for _ in range(count):
            letters = rng.choices("abcd", k=rng.choice(lengths))
            state, outputs = 0, []
            for letter in [*letters, "$"]:
                state, written = steps[state, letter]
                outputs += written
            print(json.dumps({"input": letters, "output": outputs}), file=file)


def ostia(bench: Bench) -> None:
    """10,000 pairs of each of ten random functions, tested on 2,000 longer inputs."""
    header("Seed", "States", "Accuracy", "Seconds")
    train, test = bench.scratch / "train.jsonl", bench.scratch / "test.jsonl"
    for seed in range(10):
        write_function(train, seed, 10_000, range(1, 16))
        write_function(test, seed, 2_000, range(16, 40))
        seconds = bench.learn(train, "--method", "ostia")
        row(seed, bench.info()["states"], bench.evaluate(test)["accuracy"], seconds)
