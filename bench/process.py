"""What comes next in a business process, and how long it has left, on logs split by time."""

import csv
import gzip
from datetime import datetime
from pathlib import Path
from statistics import mean, median
from xml.etree import ElementTree

from harness import Bench, header, row

LOGS = ["helpdesk.csv", "SEPSIS.xes", "BPIC12.xes", "BPIC13_i.xes"]
TRAINING_SHARE = 0.8
SECONDS_PER_DAY = 86_400

# Each event's activity, lifecycle value and time.
Case = list[tuple[str, str, datetime]]


def read_cases(path: Path) -> list[Case]:
    """The cases of a gzipped log, in order of their starts."""
    cases: dict[object, Case] = {}
    with gzip.open(path, "rt") as file:
        if ".csv" in path.suffixes:
            for case, activity, time in list(csv.reader(file))[1:]:
                cases.setdefault(case, []).append((activity, "", datetime.fromisoformat(time)))
        else:
            for trace in ElementTree.parse(file).iterfind("{*}trace"):
                for event in trace.iterfind("{*}event"):
                    values = {field.attrib["key"]: field.attrib["value"] for field in event}
                    moment = datetime.fromisoformat(values["time:timestamp"])
                    phase = values.get("lifecycle:transition", "")
                    cases.setdefault(trace, []).append((values["concept:name"], phase, moment))
    return sorted(cases.values(), key=lambda case: case[0][2])


def write_cases(path: Path, cases: list[Case]) -> Path:
    """Writes an event table."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["case", "activity", "lifecycle", "time"])
        for number, case in enumerate(cases):
            writer.writerows((number, name, phase, time.isoformat()) for name, phase, time in case)
    return path


def split(cases: list[Case]) -> tuple[list[Case], list[Case]]:
    """The cases that start first, and the rest."""
    cut = int(TRAINING_SHARE * len(cases))
    return cases[:cut], cases[cut:]


def next_event(bench: Bench) -> None:
    """How often the likeliest next event is the right one, and how many cases are flagged."""
    header("Log", "Default, %", "markov, %", "Flagged, %", "Flagged as slow, %")
    for name in LOGS:
        train, test = split(read_cases(bench.data / f"event-logs/{name}.gz"))
        training = write_cases(bench.scratch / "train.csv", train)
        tests = write_cases(bench.scratch / "test.csv", test)
        accuracies = []
        for options in (["--method", "markov"], []):
            bench.learn(training, *options)
            accuracies.append(100 * bench.evaluate(tests)["next_accuracy"])
        findings = bench.json_rows("detect", bench.model, tests)
        reasons = [finding["reason"] for finding in findings if finding["anomalous"]]
        flagged = [100 * count / len(test) for count in (len(reasons), reasons.count("slow-step"))]
        row(name, *reversed(accuracies), *flagged)


def remaining(bench: Bench) -> None:
    """The error of the time left, on every prefix of 2 to n - 1 events of the test cases."""
    header("Log", "Mean error, days", "Of a constant", "In the 80% interval, %")
    for name in LOGS:
        cases = read_cases(bench.data / f"event-logs/{name}.gz")
        train, test = split([case for case in cases if len(case) >= 3])
        bench.learn(write_cases(bench.scratch / "train.csv", train))
        prefixes = [case[:length] for case in test for length in range(2, len(case))]
        table = write_cases(bench.scratch / "prefixes.csv", prefixes)
        rows = bench.json_rows("predict", bench.model, table, "--remaining")
        truths = times_left(test)
        pairs = list(zip(rows, truths, strict=True))
        error = mean(abs(answer["remaining_seconds"] - truth) for answer, truth in pairs)
        constant = median(times_left(train))
        baseline = mean(abs(constant - truth) for truth in truths)
        inside = mean(
            answer["remaining_low"] <= truth <= answer["remaining_high"] for answer, truth in pairs
        )
        row(name, error / SECONDS_PER_DAY, baseline / SECONDS_PER_DAY, 100.0 * inside)


def times_left(cases: list[Case]) -> list[float]:
    """The seconds from each event but the first and the last to the end of its case."""
    return [(case[-1][2] - event[2]).total_seconds() for case in cases for event in case[1:-1]]
