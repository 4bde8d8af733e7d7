"""Raw logs: their templates, planted faults and changes, and the speed of reading and following."""

import json
import subprocess
import time
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from statistics import mean, median

from harness import Bench, has_module, header, peer, ratio, row
from service import CHANGES, FAULTS, Planted, write_log

SYSTEMS = ["BGL", "HDFS", "HealthApp", "Linux", "OpenSSH", "OpenStack", "Spark", "Windows"]
MILLION = 1_000_000
# About 2,000 cases, and about 20,000.
SMALL = 20_000
LARGE = 200_000
RUNS = 20


def groups(templates: list[str]) -> set[frozenset[int]]:
    """The lines of each template."""
    lines = defaultdict(set)
    for number, template in enumerate(templates):
        lines[template].add(number)
    return {frozenset(group) for group in lines.values()}


def templates(bench: Bench) -> None:
    """The share of lines whose group holds exactly the lines of their true template."""
    header("Log", "Grouping accuracy")
    accuracies = []
    for name in SYSTEMS:
        truth = bench.unpack(f"raw-logs/{name}.templates.txt.gz").read_text().splitlines()
        found = bench.json_rows("templates", bench.data / f"raw-logs/{name}.log.gz")
        right = groups(truth) & groups([line["template"] for line in found])
        accuracies.append(sum(map(len, right)) / len(truth))
        row(name, accuracies[-1])
    row("Mean", mean(accuracies))


def mining(bench: Bench) -> None:
    """A million lines to their templates, beside Drain3."""
    header("Log", "gramina, s", "Drain3, s", "Ratio")
    log = bench.scratch / "million.log"
    for name in ("service", "HDFS", "OpenSSH", "BGL"):
        if name == "service":
            write_log(log, MILLION, seed=1)
        else:
            lines = bench.unpack(f"raw-logs/{name}.log.gz").read_text().splitlines()
            log.write_text(("\n".join(lines) + "\n") * (MILLION // len(lines)))
        drain = peer("drain3_mine.py", log) if has_module("drain3") else None
        ours, theirs = bench.median_seconds([bench.binary, "templates", log], drain)
        row(name, ours, theirs, ratio(theirs, ours))


def planted(bench: Bench) -> None:
    """Faults in 6% of the cases of a later stretch of the log."""
    header("Training lines", "Command", *(f"{fault}, %" for fault in FAULTS), "False alarms, %")
    training, test = bench.scratch / "train.log", bench.scratch / "test.log"
    kinds = write_log(test, LARGE, seed=12, planted=Planted(FAULTS, 0.06))
    for lines in (SMALL // 10, SMALL, LARGE):
        write_log(training, lines, seed=11)
        bench.learn(training)
        everything = bench.json_rows("detect", bench.model, test)
        ids = [finding["id"] for finding in everything]
        # A fault near either end may lie outside the log.
        margin = len(ids) // 20
        totals = Counter(kinds.get(case) for case in ids[margin:-margin])
        followed = bench.json_rows("detect", bench.model, test, "--follow")
        for name, findings in (("detect", everything), ("detect --follow", followed)):
            flagged = {finding["id"] for finding in findings if finding["anomalous"]}
            found = Counter(kinds.get(case) for case in flagged & set(ids[margin:-margin]))
            false_alarms = len(flagged - kinds.keys()) / len(set(ids) - kinds.keys())
            shares = [100 * found[fault] / totals[fault] for fault in FAULTS]
            row(lines, name, *shares, 100 * false_alarms)


def changes(bench: Bench) -> None:
    """In how many runs `diff` ranks a change in 5% of the cases first, or finds none if none is."""
    header("Change", "Lines", f"Logs, of {RUNS}", f"Models, of {RUNS}")
    for kind, lines in product([*CHANGES, None], (SMALL, 3 * SMALL)):
        right: Counter[str] = Counter()
        for run in range(RUNS):
            for side, change in enumerate((None, Planted([kind], 0.05) if kind else None)):
                write_log(bench.scratch / f"{side}.log", lines, 100 + 2 * run + side, change)
                bench.learn(bench.scratch / f"{side}.log", "-o", bench.scratch / f"{side}.json")
            for ending in ("log", "json"):
                sides = [bench.scratch / f"{side}.{ending}" for side in (0, 1)]
                rows = bench.json_rows("diff", *sides)
                is_first = kind and rows and CHANGES[kind] in rows[0]["symbol"]
                right[ending] += bool(is_first if kind else not rows)
        row(kind or "none", lines, right["log"], right["json"])


def service(bench: Bench) -> None:
    """The cost of learning from a large log, and of following one."""
    header("Lines", "Work", "Seconds", "MB")
    log = bench.scratch / "service.log"
    for lines in (MILLION, 10 * MILLION):
        write_log(log, lines, seed=2)
        detect = bench.apply_command("detect", log)
        commands = {
            "learn": bench.learn_command(log),
            "detect": detect,
            "detect --follow": [*detect, "--follow"],
        }
        for name, command in commands.items():
            cost = bench.cost(command)
            row(lines, name, cost.seconds, cost.megabytes)
    delays = finding_delays(bench.binary, bench.model)
    print(
        f"\nFrom a line to its finding: median {median(delays):.0f} ms, at most {max(delays):.0f}"
    )


def finding_delays(binary: Path, model: Path) -> list[float]:
    """The milliseconds from writing an odd line to reading its finding."""
    command: list[str | Path] = [binary, "detect", model, "--follow", "--json"]
    delays = []
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        assert child.stdin and child.stdout
        for number in range(RUNS):
            time.sleep(0.2)
            start = time.perf_counter()
            print(
                f"2026-03-02 09:00:00 ERROR req-{number} Disk on fire", file=child.stdin, flush=True
            )
            assert json.loads(child.stdout.readline())["id"] == f"req-{number}"
            delays.append(1000 * (time.perf_counter() - start))
    return delays
