"""Time and memory at a usual size and at ten times that, and whether time limits hold."""

import random
from datetime import datetime, timedelta
from pathlib import Path

from harness import Bench, Command, header, row

USUAL = {"strings": 10_000, "length": 10, "symbols": 20, "classes": 3}


class Process:
    """A random automaton of 30 states, each of which prefers a few symbols."""

    def __init__(self, seed: int, symbols: int) -> None:
        self.rng = rng = random.Random(seed)
        width = max(3, symbols // 10)
        self.rows = [
            [(a, rng.randrange(30)) for a in rng.sample(range(symbols), width)] for _ in range(30)
        ]

    def walk(self, length: int) -> tuple[list[int], int]:
        state, string = 0, []
        for _ in range(self.rng.randint(length // 2, length + length // 2)):
            symbol, state = self.rng.choice(self.rows[state])
            string.append(symbol)
        return string, state


def sample(path: Path, method: str, strings: int, length: int, symbols: int, classes: int) -> None:
    processes = [Process(seed, symbols) for seed in range(classes if method == "classifier" else 1)]
    with path.open("w") as file:
        file.write("label,sequence\n")
        for at in range(strings):
            string, state = processes[at % len(processes)].walk(length)
            label = {"search": state % 2, "classifier": f"c{at % classes}"}.get(method, "")
            file.write(f"{label},{' '.join(map(str, string))}\n")


def cost(bench: Bench, command: Command) -> str:
    seconds, megabytes = bench.measure(command)
    return f"{seconds:.2f} s" + (f", {megabytes:.0f} MB" if megabytes else "")


def scale(bench: Bench) -> None:
    header("Method", "Ten times the", "learn", "predict", "detect")
    path = bench.scratch / "sample.csv"
    for method in ("pdfa", "search", "classifier"):
        for larger in (None, *USUAL):
            if larger == "classes" and method != "classifier":
                continue
            sample(
                path,
                method,
                **{name: size * (10 if name == larger else 1) for name, size in USUAL.items()},
            )
            costs = [
                cost(bench, bench.learning(path)),
                cost(bench, [bench.binary, "predict", bench.model, path]),
            ]
            detecting = (
                cost(bench, [bench.binary, "detect", bench.model, path])
                if method == "pdfa"
                else None
            )
            row(method, larger, *costs, detecting)


def event_log(path: Path, cases: int) -> None:
    """Ten events a case over 50 activities, with a thousand cases open at a time."""
    process, now = Process(0, 50), datetime(2026, 1, 1)
    with path.open("w") as file:
        file.write("case,activity,timestamp\n")
        for first in range(0, cases, 1000):
            walks = [process.walk(10)[0] for _ in range(1000)]
            for step in range(15):
                now += timedelta(minutes=1)
                file.writelines(
                    f"case-{first + at},Activity {walk[step]},{now}\n"
                    for at, walk in enumerate(walks)
                    if step < len(walk)
                )


def events(bench: Bench) -> None:
    header("Cases", "Events", "States", "learn")
    path = bench.scratch / "events.csv"
    for cases in (100_000, 1_000_000):
        event_log(path, cases)
        learning = cost(bench, bench.learning(path))
        with path.open() as file:
            row(cases, sum(1 for _ in file) - 1, bench.info()["states"], learning)


def streaming(bench: Bench) -> None:
    header("Lines", "predict", "detect")
    process, path = Process(0, 20), bench.scratch / "lines.txt"
    lines = "".join(" ".join(map(str, process.walk(10)[0])) + "\n" for _ in range(10_000))
    path.write_text(lines)
    bench.learn(path)
    for copies in (20, 200):
        path.write_text(lines * copies)
        row(
            10_000 * copies,
            *(cost(bench, [bench.binary, job, bench.model, path]) for job in ("predict", "detect")),
        )


METHODS = {
    "labels": "pta rpni edsm search exact genetic",
    "none": "ppta alergia rlips mdi pdfa ktss markov hmm pnfa mixture",
    "classes": "classifier",
}


def noise(path: Path, kind: str, strings: int, symbols: int) -> None:
    """Random strings with random labels: there is nothing to learn."""
    rng, lines = random.Random(0), {}
    for _ in range(strings):
        label = rng.choice({"labels": ["0", "1"], "none": [""], "classes": list("abcde")}[kind])
        lines[" ".join(map(str, rng.choices(range(symbols), k=rng.randint(10, 30))))] = label
    path.write_text(
        "label,sequence\n" + "".join(f"{label},{text}\n" for text, label in lines.items())
    )


def hostile(bench: Bench) -> None:
    header("Labels", "Symbols", "learn, 50,000 random strings")
    path = bench.scratch / "noise.csv"
    for kind in METHODS:
        for symbols in (2, 50_000):
            noise(path, kind, 50_000, symbols)
            row(kind, symbols, cost(bench, bench.learning(path)))


def limits(bench: Bench) -> None:
    header("Method", "Seconds under --time-limit 3s, on 50,000 random strings")
    path = bench.scratch / "noise.csv"
    for kind, methods in METHODS.items():
        noise(path, kind, 50_000, 10)
        for method in methods.split():
            row(method, bench.learn(path, "--method", method, "--time-limit", "3s"))
