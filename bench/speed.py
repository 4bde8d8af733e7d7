"""The speed of the merge engine and of prediction."""

import random
from collections.abc import Iterable
from statistics import geometric_mean

from harness import (
    Bench,
    Command,
    announce_flexfringe,
    flexfringe,
    has_module,
    header,
    peer,
    ratio,
    row,
)

ALL_PAIRS = ("--largestblue", "0", "--extend", "1")


def races(bench: Bench, rival: str, heats: Iterable[tuple[str, Command, Command | None]]) -> None:
    header("Problem", "States", "gramina, ms", f"{rival}, s", "Ratio")
    ratios = []
    for name, ours, theirs in heats:
        our_time, their_time = bench.race(ours, theirs)
        ratios.append(ratio(their_time, our_time))
        row(name, bench.info()["states"], our_time * 1000, their_time, ratios[-1])
    known = [value for value in ratios if value]
    row("Geometric mean", "", "", "", geometric_mean(known) if known else None)


def edsm(bench: Bench) -> None:
    announce_flexfringe()
    heats = []
    for name in "a14b256":
        train = bench.unpack(f"abbadingo/train.{name}.gz")
        theirs = flexfringe("edsm.ini", *ALL_PAIRS, train)
        heats.append((name, bench.learning(train, "--method", "edsm"), theirs))
    races(bench, "FlexFringe", heats)
    name, ours, theirs = heats[-1]
    our_peak, their_peak = bench.measure(ours)[1], bench.measure(theirs)[1] if theirs else None
    print()
    header("Problem", "gramina, MB", "FlexFringe, MB", "Ratio")
    row(name, our_peak, their_peak, ratio(their_peak, our_peak))


def alergia(bench: Bench) -> None:
    announce_flexfringe()
    for alpha in ("0.05", "0.5"):
        heats = []
        for name in ("1", "3", "7", "9", "11"):
            train = bench.unpack(f"pautomac/{name}.pautomac.train.gz")
            # FlexFringe wants a label on each string.
            first, *lines = train.read_text().splitlines()
            train.write_text("".join([f"{first}\n", *(f"1 {line}\n" for line in lines)]))
            ours = bench.learning(train, "--method", "alergia", "--alpha", alpha)
            heats.append((f"{name}, α = {alpha}", ours, flexfringe("alergia.ini", train)))
        races(bench, "FlexFringe", heats)
        print()


def rpni(bench: Bench) -> None:
    present = has_module("aalpy")
    heats = []
    for name in "a2":
        train = bench.unpack(f"abbadingo/train.{name}.gz")
        theirs = peer("aalpy_rpni.py", train) if present else None
        heats.append((name, bench.learning(train, "--method", "rpni"), theirs))
    races(bench, "AALpy", heats)


def predict(bench: Bench) -> None:
    header("Model", "Million symbols a second")
    cases = [
        ("DFA, Abbadingo 6", "abbadingo/train.6.gz", "edsm", 2),
        ("PDFA, PAutomaC 7", "pautomac/7.pautomac.train.gz", "alergia", 1),
        ("PDFA, HDFS", "hdfs/train.txt", "alergia", 0),
        ("PDFA, ATIS words", "atis/train.txt", "alergia", 0),
    ]
    for name, file, method, fields in cases:
        train = bench.unpack(file)
        bench.learn(train, "--method", method)
        lines = train.read_text().splitlines()[1 if fields else 0 :]
        symbols = sum(len(line.split()) - fields for line in lines)
        copies = 30_000_000 // symbols
        head = f"{len(lines) * copies} {len(bench.info()['alphabet'])}\n" if fields else ""
        train.write_text(head + "".join(f"{line}\n" for line in lines) * copies)
        seconds, _ = bench.race([bench.binary, "predict", bench.model, train], None)
        row(name, symbols * copies / seconds / 1e6)


def sizes(bench: Bench) -> None:
    header("Problem", "Nominal states", "EDSM's states", "Seconds")
    for names, nominal in (("a14", 64), ("b2", 128), ("c36", 256), ("rs", 512)):
        for name in names:
            seconds = bench.learn(bench.data / f"abbadingo/train.{name}.gz", "--method", "edsm")
            row(name, nominal, bench.info()["states"], seconds)


def tuning(bench: Bench) -> None:
    header("ATIS", "Seconds", "States", "Test perplexity")
    for method in ("alergia", "mdi"):
        seconds = bench.learn(bench.data / "atis/train.txt", "--method", method)
        perplexity = bench.evaluate(bench.data / "atis/test.txt")["perplexity"]
        row(method, seconds, bench.info()["states"], perplexity)
    print()
    header("One string of a million symbols", "Seconds to learn", "Seconds to predict")
    string = "".join(random.Random(0).choices("abcd", k=1_000_000))
    long = bench.scratch / "long.txt"
    long.write_text(f"+ {string}\n- abc\n")
    for method in ("rpni", "alergia"):
        seconds = bench.learn(long, "--method", method)
        row(method, seconds, bench.seconds([bench.binary, "predict", bench.model, long]))
