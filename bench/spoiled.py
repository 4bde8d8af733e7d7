"""The default settings on ordinary data: copied, dirty, and with many kinds of anomaly."""

import gzip
import math
import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from harness import Bench, has_module, header, row
from sources import SOURCES, String, with_fault, write_strings

# No default was tuned on samples from this seed.
SEED = 2
TRAINING_STRINGS = 1_000
TEST_STRINGS = 10_000
# The share of faulty cases in the training part of a process log, and that part's share of the log.
DIRT = 0.01
TRAINING_SHARE = 0.7
# What the n-gram baseline adds to each count.
PSEUDO_COUNT = 0.1

PROCESS_LOGS = ["receipt.csv", "SEPSIS.xes", "helpdesk.csv", "BPIC12.xes", "BPIC13_i.xes"]
METHODS = ["pdfa", "ppta", "alergia", "rlips", "mdi", "markov", "hmm", "pnfa", "mixture"]

Scorer: TypeAlias = Callable[[String], float]


def read_strings(path: Path) -> list[String]:
    """The words of each line of a file, which may be gzipped."""
    content = path.read_bytes()
    text = (gzip.decompress(content) if path.suffix == ".gz" else content).decode()
    return [line.split() for line in text.splitlines() if line.strip()]


def learn(bench: Bench, strings: list[String], *options: str) -> None:
    """Learns from strings of words."""
    path = write_strings(bench.scratch / "train.txt", strings)
    bench.learn(path, "--format", "lines", "--symbols", "words", *options)


def measure(bench: Bench, normal: list[String], anomalies: list[String]) -> dict[str, Any]:
    """What `eval` says of the model on normal strings and anomalies."""
    marked = [["+", *string] for string in normal] + [["-", *string] for string in anomalies]
    return bench.evaluate(write_strings(bench.scratch / "test.txt", marked))


def copies(bench: Bench) -> None:
    """False alarms and perplexity after learning from a sample that is copied in whole or part."""
    header("Source", "Copies", "States", "Stated, %", "False alarms, %", "Perplexity over clean's")
    for name, make_source in SOURCES.items():
        draw = make_source(random.Random(SEED))
        sample = [draw() for _ in range(TRAINING_STRINGS)]
        test = [draw() for _ in range(TEST_STRINGS)]
        half = sample[: len(sample) // 2]
        versions = {"none": sample, "2": sample * 2, "5": sample * 5, "half": sample + half}
        perplexities = []
        for version, strings in versions.items():
            learn(bench, strings)
            result = measure(bench, test, [["unknown"]])
            info = bench.info()
            perplexities.append(result["perplexity"])
            rates = 100 * info["expected_false_alarms"], 100 * result["false_alarms"]
            row(name, version, info["states"], *rates, f"{perplexities[-1] / perplexities[0]:.3f}")


def promises(bench: Bench) -> None:
    """The false alarms of every method over the rate that it states, on samples exported twice."""
    header("Source", *METHODS)
    for name, make_source in SOURCES.items():
        draw = make_source(random.Random(SEED))
        sample = [draw() for _ in range(TRAINING_STRINGS)]
        test = [draw() for _ in range(TEST_STRINGS)]
        ratios = []
        for method in METHODS:
            effort = ["--time-limit", "3s"] if method in ("mdi", "hmm", "pnfa", "mixture") else []
            learn(bench, sample * 2, "--method", method, "--false-alarms", "1%", *effort)
            false_alarms = measure(bench, test, [["unknown"]])["false_alarms"]
            ratios.append(false_alarms / bench.info()["expected_false_alarms"])
        row(name, *ratios)


def read_split(bench: Bench, name: str) -> list[list[String]]:
    """The training strings, the normal test strings and the anomalies of a data set."""
    parts = ["train", "test_normal", "test_abnormal"]
    return [read_strings(next((bench.data / name).glob(f"{part}.*"))) for part in parts]


def anomalies(bench: Bench) -> None:
    """Real anomalies, after learning from normal strings and some anomalies that are not tested."""
    header("Data", "Anomalies in training", "Found, %", "False alarms, %", "AUC", "F1")
    cases = [("hdfs", dirt) for dirt in (0, 0.002, 0.01, 0.03)] + [("adfa", 0), ("openstack", 0)]
    for name, dirt in cases:
        train, normal, abnormal = read_split(bench, name)
        random.Random(SEED).shuffle(abnormal)
        planted = round(dirt * len(train))
        learn(bench, train + abnormal[:planted])
        result = measure(bench, normal, abnormal[planted:])
        rates = f"{100 * result['recall']:.2f}", 100 * result["false_alarms"]
        row(name, planted, *rates, result["auc"], result["f1"])

    train, _, abnormal = read_split(bench, "hdfs")
    planted = round(DIRT * len(train))
    mixed = random.Random(SEED).sample(abnormal, planted) + train
    findings = bench.json_rows("outliers", write_strings(bench.scratch / "mixed.txt", mixed))
    flags = [finding["anomalous"] for finding in findings]
    share = 100 * sum(flags) / len(flags)
    print(f"\n`outliers` finds {sum(flags[:planted])} of {planted}, among {share:.2f}% of HDFS.")


def ngram_scorers(train: list[String], n: int) -> list[Scorer]:
    """The highest and the mean surprise under an n-gram model with additive smoothing."""

    def grams(string: String) -> list[tuple[str, ...]]:
        padded = ["^"] * (n - 1) + string + ["$"]
        return [tuple(padded[at : at + n]) for at in range(len(string) + 1)]

    counts = Counter(gram for string in train for gram in grams(string))
    contexts = Counter(gram[:-1] for string in train for gram in grams(string))
    events = len({gram[-1] for gram in counts}) + 1

    def surprises(string: String) -> list[float]:
        return [
            math.log2((contexts[gram[:-1]] + PSEUDO_COUNT * events) / (counts[gram] + PSEUDO_COUNT))
            for gram in grams(string)
        ]

    return [lambda s: max(surprises(s)), lambda s: sum(surprises(s)) / (len(s) + 1)]


def count_vector_scores(train: list[String], test: list[String]) -> list[float]:
    """The mean Manhattan distance from each string's counts of symbols to the five nearest."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.neighbors import NearestNeighbors

    vectors = CountVectorizer(analyzer=list).fit_transform(train + test).toarray()
    neighbours = NearestNeighbors(metric="manhattan").fit(vectors[: len(train)])
    return list(neighbours.kneighbors(vectors[len(train) :])[0].mean(axis=1))


def traces_of(bench: Bench, log: str) -> list[String]:
    """The traces of a process log, as gramina reads them."""
    path = bench.data / f"event-logs/{log}.gz"
    bench.learn(path, "--method", "ktss", "-k", "2")
    # In a 2-testable acceptor, the state after each event stands for its activity.
    rows = bench.json_rows("predict", bench.model, path, "--path")
    return [[f"a{state}" for state in trace["path"][1:]] for trace in rows]


def faults(bench: Bench) -> None:
    """The AUC at finding a skipped, added or swapped event, with some such faults in training."""
    if not has_module("sklearn"):
        return
    from sklearn.metrics import roc_auc_score

    header("Log", "gramina", "The best of four n-gram scores", "Count vectors")
    for log in PROCESS_LOGS:
        rng = random.Random(SEED)
        traces = traces_of(bench, log)
        rng.shuffle(traces)
        alphabet = sorted({event for trace in traces for event in trace})
        cut = round(TRAINING_SHARE * len(traces))
        dirty = round(DIRT * cut)
        train = [with_fault(rng, trace, alphabet) for trace in traces[:dirty]] + traces[dirty:cut]
        normal = traces[cut:]
        faulty = [with_fault(rng, trace, alphabet) for trace in normal]
        learn(bench, train)
        test = normal + faulty
        truth = [False] * len(normal) + [True] * len(faulty)
        scorers = ngram_scorers(train, 2) + ngram_scorers(train, 3)
        aucs = [
            measure(bench, normal, faulty)["auc"],
            max(roc_auc_score(truth, list(map(scorer, test))) for scorer in scorers),
            roc_auc_score(truth, count_vector_scores(train, test)),
        ]
        row(log, *(f"{auc:.4f}" for auc in aucs))


def scrambled(bench: Bench) -> None:
    """Finding cases whose events are shuffled, with none or 1% of those in training."""
    header("Log", "Scrambled in training", "Found, %", "False alarms, %")
    for log in PROCESS_LOGS:
        rng = random.Random(SEED)
        traces = traces_of(bench, log)
        rng.shuffle(traces)
        cut = round(TRAINING_SHARE * len(traces))
        shuffled = [rng.sample(trace, len(trace)) for trace in traces]
        faulty = [new for new, old in zip(shuffled[cut:], traces[cut:], strict=True) if new != old]
        for dirty in (0, round(DIRT * cut)):
            learn(bench, shuffled[:dirty] + traces[dirty:cut])
            result = measure(bench, traces[cut:], faulty)
            row(log, dirty, 100 * result["recall"], 100 * result["false_alarms"])
