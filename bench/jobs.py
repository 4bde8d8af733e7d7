"""Users' jobs from end to end: classes, event logs and the Python package."""

import random
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from harness import Bench, Command, has_module, header, row
from scale import write_event_log

# The sample on which Python is compared with the command, and how often each side runs.
PYTHON_STRINGS = 100_000
PYTHON_MAX_LENGTH = 30
PYTHON_RUNS = 5
# These cases have about a million events.
FRAME_CASES = 100_000


def chromosomes(bench: Bench) -> None:
    """The accuracy of the default classifier on the Copenhagen chromosomes."""
    header("Options", "Accuracy, %", "Seconds")
    for options in ([], ["--time-limit", "120s"]):
        seconds = bench.learn(bench.data / "chromosomes/train.csv", *options)
        accuracy = bench.evaluate(bench.data / "chromosomes/test.csv")["accuracy"]
        row(" ".join(options) or "none", 100 * accuracy, seconds)


def logs(bench: Bench) -> None:
    """The time from a process log to a report. One log as CSV and as XES must give one model."""
    header("Log", "Traces", "Events", "States", "Seconds to a report", "Same as the one above")
    previous_model = None
    for name in ("receipt.csv", "receipt.xes", "SEPSIS.xes", "BPIC12.xes"):
        log = bench.data / f"event-logs/{name}.gz"
        seconds = bench.learn(log, "-o", bench.scratch / "report.html")
        counts = bench.evaluate(log)
        traces = counts["strings"]
        # `eval` counts the end of each trace as an event.
        events = counts["events"] - traces
        model = bench.model.read_bytes()
        row(name, traces, events, bench.info()["states"], seconds, model == previous_model)
        previous_model = model


def compare_with_command(
    bench: Bench, name: str, call: Callable[[], object], command: Command
) -> None:
    """Prints the median times of a Python call and of a command, which take turns."""
    python_times = []
    command_times = []
    for _ in range(PYTHON_RUNS):
        start = time.perf_counter()
        call()
        python_times.append(time.perf_counter() - start)
        command_times.append(bench.seconds(command))
    python_ms = 1000 * median(python_times)
    command_ms = 1000 * median(command_times)
    row(name, python_ms, command_ms, python_ms / command_ms)


def python(bench: Bench) -> None:
    """The estimators on lists in memory, beside the command on the same strings in a file."""
    if not has_module("gramina"):
        return
    from gramina.sklearn import DFAClassifier, SequenceDensity

    rng = random.Random(0)
    strings = []
    for _ in range(PYTHON_STRINGS):
        length = rng.randint(1, PYTHON_MAX_LENGTH)
        strings.append("".join(rng.choices("01", k=length)))
    # A DFA of 23 states, one for each remainder, gives these labels.
    labels = [int(string, 2) % 23 < 11 for string in strings]
    labelled = bench.scratch / "marked.txt"
    with labelled.open("w") as file:
        for string, label in zip(strings, labels, strict=True):
            print("+" if label else "-", string, file=file)
    unlabelled = bench.scratch / "bare.txt"
    unlabelled.write_text("\n".join(strings))

    header("Work", "Python, ms", "Command, ms", "Ratio")
    dfa = DFAClassifier()
    pdfa = SequenceDensity()
    learn_dfa = bench.learn_command(labelled)
    learn_pdfa = bench.learn_command(unlabelled)
    predict = bench.apply_command("predict", unlabelled)
    compare_with_command(bench, "DFA, fit", lambda: dfa.fit(strings, labels), learn_dfa)
    compare_with_command(bench, "DFA, predict", lambda: dfa.predict(strings), predict)
    compare_with_command(bench, "PDFA, fit", lambda: pdfa.fit(strings), learn_pdfa)
    compare_with_command(bench, "PDFA, score_samples", lambda: pdfa.score_samples(strings), predict)


def frames(bench: Bench) -> None:
    """A million events in a data frame, beside the command on the same events in a file."""
    if not (has_module("gramina") and has_module("pandas") and has_module("polars")):
        return
    import gramina
    import pandas
    import polars

    path = bench.scratch / "events.csv"
    write_event_log(path, FRAME_CASES)
    learn = bench.learn_command(path)
    detect = bench.apply_command("detect", path)
    header("Work", "Python, ms", "Command, ms", "Ratio")
    for name, frame in (("pandas", pandas.read_csv(path)), ("polars", polars.read_csv(path))):
        compare_with_command(bench, f"{name}, learn", partial(gramina.learn, frame), learn)
        model = gramina.load(bench.model)
        compare_with_command(bench, f"{name}, detect", partial(model.detect, frame), detect)
