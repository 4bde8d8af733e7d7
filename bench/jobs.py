"""Users' jobs from end to end: anomalies, classes, event logs and the Python package."""

import random
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from harness import Bench, has_module, header, row


def hdfs(bench: Bench) -> None:
    seconds = bench.learn(bench.data / "hdfs/train.txt")
    print(f"Learned in {seconds:.1f} s.\n")
    header("--false-alarms", "Lines", "Anomalies found, %", "False alarms, %")
    for rate in ([], ["--false-alarms", "0.1%"]):
        files = [bench.data / f"hdfs/test_{name}.txt" for name in ("abnormal", "normal")]
        rows = [bench.rows("detect", bench.model, file, *rate) for file in files]
        for name, lines in (("all", slice(None)), ("even", slice(1, None, 2))):
            flags = [[line["anomalous"] for line in found[lines]] for found in rows]
            row(
                rate[-1] if rate else "default",
                name,
                *(f"{100 * sum(f) / len(f):.2f}" for f in flags),
            )


def chromosomes(bench: Bench) -> None:
    header("Options", "Accuracy, %", "Seconds")
    for options in ([], ["--time-limit", "120s"]):
        seconds = bench.learn(bench.data / "chromosomes/train.csv", *options)
        accuracy = bench.evaluate(bench.data / "chromosomes/test.csv")["accuracy"]
        row(" ".join(options) or "none", 100 * accuracy, seconds)


def logs(bench: Bench) -> None:
    header("Log", "Traces", "Events", "States", "Seconds to a report", "Same as the one above")
    before = None
    for name in ("receipt.csv", "receipt.xes", "SEPSIS.xes", "BPIC12.xes"):
        log = bench.data / f"event-logs/{name}.gz"
        seconds = bench.learn(log, "-o", bench.scratch / "report.html")
        counts, model = bench.evaluate(log), bench.model.read_bytes()
        events = counts["events"] - counts["strings"]
        row(name, counts["strings"], events, bench.info()["states"], seconds, model == before)
        before = model


def timed(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def python(bench: Bench) -> None:
    """The estimators on lists in memory, beside the command on the same strings in a file."""
    if not has_module("gramina"):
        return
    from gramina.sklearn import DFAClassifier, SequenceDensity

    rng = random.Random(0)
    strings = ["".join(rng.choices("01", k=rng.randint(1, 30))) for _ in range(100_000)]
    labels = [int(string, 2) % 23 < 11 for string in strings]
    marked, bare = bench.scratch / "marked.txt", bench.scratch / "bare.txt"
    marked.write_text("".join(f"{'-+'[y]} {x}\n" for x, y in zip(strings, labels, strict=True)))
    bare.write_text("\n".join(strings))
    header("Work", "Python, ms", "Command, ms", "Ratio")
    dfa, density = DFAClassifier(), SequenceDensity()
    predicting = [bench.binary, "predict", bench.model, bare]
    jobs: list[tuple[str, Callable[..., Any], Any, Any]] = [
        ("DFA, fit", dfa.fit, (strings, labels), bench.learning(marked)),
        ("DFA, predict", dfa.predict, (strings,), predicting),
        ("PDFA, fit", density.fit, (strings,), bench.learning(bare)),
        ("PDFA, score_samples", density.score_samples, (strings,), predicting),
    ]
    for name, work, arguments, command in jobs:
        pairs = [(timed(work, *arguments), bench.seconds(command)) for _ in range(5)]
        ours, theirs = (1000 * median(times) for times in zip(*pairs, strict=True))
        row(name, ours, theirs, ours / theirs)
